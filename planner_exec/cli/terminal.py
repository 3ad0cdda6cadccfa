"""Output. Whatever a stage or a model wrote is printed as text, never as markup or control."""

import json
import sys
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager, redirect_stdout
from enum import IntEnum
from typing import Annotated, TextIO

import typer

from planner_exec.core.environment import Action, Outcome
from planner_exec.core.notation import changes, written
from planner_exec.core.redaction import redacted
from planner_exec.core.text import one_line, printable

StageArgument = Annotated[str, typer.Argument(help="A bundled name, a path, or KIND:ARGUMENT.")]
JsonOption = Annotated[
    bool, typer.Option("--json", help="Print one JSON value; all else goes to standard error.")
]

HOW_TO_GO_ON = "The same command with --resume goes on from here."

_outputs: list[TextIO] = []


class Exit(IntEnum):
    SUCCESS = 0
    NEGATIVE = 1
    BAD_INPUT = 2
    MODEL_FAILED = 3
    CUT_SHORT = 4
    INTERRUPTED = 130


def complain(message: str) -> None:
    print(f"error: {printable(one_line(redacted(message)))}", file=sys.stderr)


@contextmanager
def stray_output_to_stderr() -> Iterator[None]:
    """A plugin's own prints must not land in the middle of a command's JSON."""
    _outputs.append(sys.stdout)
    try:
        with redirect_stdout(sys.stderr):
            yield
    finally:
        _outputs.pop()


def real_output() -> TextIO:
    return _outputs[-1] if _outputs else sys.stdout


class Terminal:
    def __init__(self, as_json: bool = False) -> None:
        self._as_json = as_json
        self._stream = sys.stderr if as_json else real_output()

    def say(self, text: str = "") -> None:
        print(printable(text), file=self._stream, flush=True)

    def step(self, number: int, action: Action, outcome: Outcome) -> None:
        verdict = "ok" if outcome.ok else "no"
        self.say(
            one_line(f"{number}. {verdict} {written(action)}: {outcome.text} {changes(outcome)}")
        )

    def table(self, rows: Sequence[Mapping[str, str]]) -> None:
        from rich import box
        from rich.console import Console
        from rich.table import Table
        from rich.text import Text

        table = Table(box=box.SIMPLE_HEAD, show_edge=False, pad_edge=False, collapse_padding=True)
        for heading in rows[0]:
            is_name = heading in ("Stage", "Player", "Strategy")
            table.add_column(Text(heading), justify="left" if is_name else "right", overflow="fold")
        for row in rows:
            table.add_row(*(Text(printable(cell)) for cell in row.values()))
        Console(file=self._stream, width=None if self._stream.isatty() else 200).print(table)

    def result(self, value: object) -> None:
        if self._as_json:
            print(json.dumps(value, indent=1, default=repr), file=real_output())
