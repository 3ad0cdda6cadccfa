"""Progress and running spend, on standard error."""

import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import Self

from rich.console import Console
from rich.progress import BarColumn, Progress, TextColumn, TimeElapsedColumn

from planner_exec.agent.results.display import dollars
from planner_exec.agent.results.run import Run
from planner_exec.core.text import printable
from planner_exec.core.usage import Usage
from planner_exec.trace.events import Event, Reply, Start


class Bar:
    """A live bar on a terminal, and nothing elsewhere."""

    def __init__(self) -> None:
        self._bar = Progress(
            BarColumn(bar_width=20),
            TimeElapsedColumn(),
            TextColumn("{task.description}", markup=False),
            console=Console(stderr=True),
            transient=True,
        )
        self._task = self._bar.add_task("starting", total=None)

    def __enter__(self) -> Self:
        if sys.stderr.isatty():
            self._bar.start()
        return self

    def __exit__(self, *_: object) -> None:
        if sys.stderr.isatty():
            self._bar.stop()

    def update(self, done: int, total: int, text: str) -> None:
        self._bar.update(self._task, completed=done, total=total, description=text)


@contextmanager
def progress(total: int) -> Iterator[Callable[[Event | Run], None]]:
    """A bar on a terminal; elsewhere, one line per finished run."""
    spent, finished = Usage(), 0
    watched: set[tuple[str, str, int]] = set()

    def on_event(event: Event | Run) -> None:
        nonlocal spent, finished
        if isinstance(event, Start):
            watched.add((event.stage, event.strategy, event.seed))
        elif isinstance(event, Reply):
            spent += Usage() if event.reused else event.usage
        elif isinstance(event, Run):
            finished += 1
            if (event.stage, event.strategy, event.seed) not in watched:  # it had ended earlier
                spent += event.paid
        else:
            return
        so_far = f"so far {spent.tokens:,} tokens"
        so_far += "" if spent.cost is None else f", cost {dollars(spent.cost)}"
        bar.update(finished, total, f"{finished}/{total} {so_far}")
        if isinstance(event, Run) and not sys.stderr.isatty():
            ending = f"{event.stop_reason}{' (assisted)' if event.assists else ''}"
            line = (
                f"[{finished}/{total}] {event.stage}, {event.persona or event.strategy}: {ending}"
            )
            print(printable(f"{line}; {so_far}"), file=sys.stderr)

    with Bar() as bar:
        yield on_event
