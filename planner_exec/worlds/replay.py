"""Do recorded actions again."""

import json
from collections.abc import Sequence
from contextlib import closing
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from planner_exec.environment import Action, Environment, Outcome
from planner_exec.errors import InputError
from planner_exec.notation import CHANGES
from planner_exec.trace.events import Start, Step
from planner_exec.trace.reading import read_trace


@dataclass(frozen=True)
class Recording:
    actions: Sequence[Action]
    seed: int = 0


@dataclass(frozen=True)
class Replay:
    steps: list[tuple[Action, Outcome]]
    unplayed: int
    """Actions left over when the episode ended."""

    @property
    def won(self) -> bool:
        return any(outcome.won for _, outcome in self.steps)

    def summary(self) -> dict[str, Any]:
        steps = [
            {"action": action.as_list(), "ok": outcome.ok, "message": outcome.text}
            | {field: list(getattr(outcome, field)) for field in CHANGES}
            for action, outcome in self.steps
        ]
        return {"won": self.won, "steps": steps, "unplayed": self.unplayed}


def replay(world: Environment, recording: Recording) -> Replay:
    steps = []
    with closing(world):
        world.reset(recording.seed)
        for action in recording.actions:
            outcome = world.step(action)
            steps.append((action, outcome))
            if outcome.done or outcome.won:
                break
    return Replay(steps, len(recording.actions) - len(steps))


def read_recording(path: Path) -> Recording:
    """A JSON list of actions, or a trace."""
    try:
        data = path.read_bytes()
    except OSError as error:
        raise InputError(f"cannot read {path}: {error.strerror}") from error
    if data.startswith(b"{"):
        start, *events = read_trace(path)
        assert isinstance(start, Start)
        return Recording([event.action for event in events if isinstance(event, Step)], start.seed)
    try:
        entries = json.loads(data)
    except (ValueError, RecursionError) as error:
        raise InputError(f"{path} is neither a JSON list of actions nor a trace: {error}") from None
    if not isinstance(entries, list):
        raise InputError(f"{path} must hold a list of actions")
    for number, entry in enumerate(entries, 1):
        if not (isinstance(entry, list) and entry and isinstance(entry[0], str)):
            raise InputError(f"{path}, action {number}: expected [tool, argument, ...]")
    return Recording([Action(tool, tuple(args)) for tool, *args in entries])
