"""`replay`."""

from dataclasses import replace
from pathlib import Path
from typing import Annotated

import typer

from planner_exec.cli.terminal import Exit, JsonOption, StageArgument, Terminal
from planner_exec.core.notation import written


def replay(
    stage: StageArgument,
    file: Annotated[Path, typer.Argument(help="A JSON list of actions, a trace, or a key log.")],
    seed: Annotated[
        int | None, typer.Option(help="The world's seed: by default a trace's own, or else 0.")
    ] = None,
    as_json: JsonOption = False,
) -> None:
    """Do recorded actions again, and show where a trace first differs."""
    from planner_exec.worlds import open_world, replay

    # The file comes first, so that a bad one does not leave an engine running.
    recording = replay.read_recording(file)
    recording = recording if seed is None else replace(recording, seed=seed)
    result = replay.replay(open_world(stage), recording)
    terminal = Terminal(as_json)
    for number, (action, outcome) in enumerate(result.steps, 1):
        terminal.step(number, action, outcome)
    if result.unreachable:
        terminal.say(f"No way is open to {result.unreachable!r}; {result.unplayed} actions remain.")
    elif result.unplayed:
        terminal.say(f"{result.unplayed} more actions came after the end.")
    wording, effect = result.first_difference, result.first_changed_effect
    if recording.outcomes and not wording:
        terminal.say("Every outcome is as recorded.")
    for heading, found in (
        ("First difference", wording),
        ("First difference in more than wording", effect if effect != wording else None),
    ):
        if found:
            terminal.say(f"{heading}: step {found.step}, {written(found.action)}")
            terminal.say(f"  before: {found.before}\n  now:    {found.now}")
    verdict = f"{'Won' if result.won else 'Not won'} after {len(result.steps)} actions."
    terminal.say(verdict if result.score is None else f"{verdict} Score: {result.score:g}.")
    terminal.result(result.summary())
    raise typer.Exit(Exit.SUCCESS if result.won else Exit.NEGATIVE)
