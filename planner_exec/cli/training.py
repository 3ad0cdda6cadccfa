"""`train`."""

import shlex
import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

from typer import Option

from planner_exec.cli.terminal import JsonOption, StageArgument, Terminal

if TYPE_CHECKING:
    from planner_exec.training.curve import Point

_LINES = 20


def train(
    stage: StageArgument,
    seed: Annotated[int, Option(help="The same seed and steps give the same policy.")] = 0,
    out: Annotated[
        Path | None, Option(help="A directory, or a .json file.  [default: policies/KIND-SEED]")
    ] = None,
    steps: Annotated[int | None, Option(help="Left out, as many as the gimmick suggests.")] = None,
    minutes: Annotated[float, Option(help="Stop and save after this long.")] = 20,
    kind: Annotated[str | None, Option(help="Which gimmick, where a stage has several.")] = None,
    as_json: JsonOption = False,
) -> None:
    """Train a specialist that costs no tokens. Ctrl-C saves what it has learnt."""
    from planner_exec.training import trainer

    with _progress() as show:
        training = trainer.train(
            stage, seed=seed, out=out, steps=steps, minutes=minutes, kind=kind, on_progress=show
        )
    policy, _, chart = training.files
    terminal = Terminal(as_json)
    terminal.say(f"{training!r}\nLearning curve: {chart}")
    command = ["planner-exec", "run", stage, "--specialist", str(policy)]
    terminal.say(f"To play it: {shlex.join(command)}")
    terminal.result(training.summary())


@contextmanager
def _progress() -> Iterator[Callable[["Point", int], None]]:
    from planner_exec.cli.progress import Bar

    lines = 0

    def show(point: "Point", steps: int) -> None:
        nonlocal lines
        bar.update(point.steps, steps, str(point))
        if not sys.stderr.isatty() and point.steps * _LINES // steps > lines:
            lines = point.steps * _LINES // steps
            print(f"[{min(point.steps / steps, 1):.0%}] {point}", file=sys.stderr, flush=True)

    with Bar() as bar:
        yield show
