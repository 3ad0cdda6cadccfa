"""`check`."""

import re
from pathlib import Path
from typing import Annotated

import typer

from planner_exec.cli.terminal import Exit, JsonOption, StageArgument, Terminal
from planner_exec.core.errors import InputError
from planner_exec.core.notation import written
from planner_exec.core.text import one_line

_PICTURE = re.compile(r"\.(a?png|jpe?g|gif|webp|avif|hei[cf]|bmp|tiff?|ico|svgz|pdf|e?ps)", re.I)


def check(
    stage: StageArgument,
    chart: Annotated[
        Path | None,
        typer.Option(help="Write the puzzle dependency chart: SVG for .svg, else Mermaid text."),
    ] = None,
    max_states: Annotated[
        int | None, typer.Option(min=1, help="Stop each search after this many states.")
    ] = None,
    seconds: Annotated[
        float | None, typer.Option(help="Search a story for this many seconds of CPU time.")
    ] = None,
    as_json: JsonOption = False,
) -> None:
    """Prove that a stage or story can be won and cannot be ruined, with no model."""
    from planner_exec.worlds import kind_of
    from planner_exec.worlds.checking import any_world
    from planner_exec.worlds.escape.checking import Verdict

    if chart and _PICTURE.fullmatch(chart.suffix):
        raise InputError(f"cannot draw {chart}; use .svg for a picture, or .mmd for Mermaid text")
    if chart and kind_of(stage):
        raise InputError("only a stage has a puzzle dependency chart; leave out --chart")
    verdict = any_world.check(stage, max_states=max_states, seconds=seconds)
    if chart and isinstance(verdict, Verdict):
        drawing = verdict.svg() if chart.suffix.lower() == ".svg" else verdict.mermaid()
        try:
            chart.write_text(drawing, encoding="utf-8")
        except OSError as error:
            raise InputError(f"cannot write {chart}: {error.strerror}") from error
    terminal = Terminal(as_json)
    if verdict.solution:
        seed = f", with seed {verdict.seed}" * bool(verdict.seed)
        terminal.say("A shortest solution:" if verdict.shortest else f"A solution{seed}:")
    for number, action in enumerate(verdict.solution, 1):
        terminal.say(one_line(f"{number}. {written(action)}"))
    terminal.say(repr(verdict))
    terminal.result(verdict.summary())
    raise typer.Exit(Exit.NEGATIVE if verdict.has_errors else Exit.SUCCESS)
