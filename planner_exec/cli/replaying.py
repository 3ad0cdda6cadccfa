"""`replay`."""

from pathlib import Path
from typing import Annotated

import typer

from planner_exec.cli.terminal import Exit, JsonOption, StageArgument, Terminal


def replay(
    stage: StageArgument,
    file: Annotated[Path, typer.Argument(help="A JSON list of actions, or a trace.")],
    as_json: JsonOption = False,
) -> None:
    """Do recorded actions again, with no model."""
    from planner_exec.worlds import open_world, replay

    result = replay.replay(open_world(stage), replay.read_recording(file))
    terminal = Terminal(as_json)
    for number, (action, outcome) in enumerate(result.steps, 1):
        terminal.step(number, action, outcome)
    terminal.say(f"{'Won' if result.won else 'Not won'} after {len(result.steps)} actions.")
    if result.unplayed:
        terminal.say(f"{result.unplayed} more actions came after the end.")
    terminal.result(result.summary())
    raise typer.Exit(Exit.SUCCESS if result.won else Exit.NEGATIVE)
