"""Progress and running spend, on standard error."""

import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager

from rich.console import Console
from rich.progress import BarColumn, MofNCompleteColumn, Progress, TextColumn, TimeElapsedColumn

from planner_exec.reports.display import dollars
from planner_exec.reports.run import Run
from planner_exec.text import printable
from planner_exec.trace.events import Event, Reply
from planner_exec.usage import Usage


@contextmanager
def progress(total: int) -> Iterator[Callable[[Event | Run], None]]:
    """A live bar on a terminal; elsewhere, one line per finished run."""
    live = sys.stderr.isatty()
    bar = Progress(
        BarColumn(bar_width=20),
        MofNCompleteColumn(),
        TimeElapsedColumn(),
        TextColumn("{task.description}", markup=False),
        console=Console(stderr=True),
        transient=True,
    )
    task = bar.add_task("starting", total=total)
    spent, finished = Usage(), 0

    def on_event(event: Event | Run) -> None:
        nonlocal spent, finished
        if isinstance(event, Reply):
            spent += Usage() if event.reused else event.usage
        elif isinstance(event, Run):
            finished += 1
        else:
            return
        so_far = f"so far {spent.tokens:,} tokens, cost {dollars(spent.cost)}"
        bar.update(task, completed=finished, description=so_far)
        if isinstance(event, Run) and not live:
            line = f"[{finished}/{total}] {event.stage}, {event.strategy}: {event.stop_reason}"
            print(printable(f"{line}; {so_far}"), file=sys.stderr)

    if live:
        with bar:
            yield on_event
    else:
        yield on_event
