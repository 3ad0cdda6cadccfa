"""Do recorded actions again."""

import json
import re
from collections.abc import Callable, Sequence
from contextlib import closing
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from planner_exec.core.environment import Action, Environment, Outcome
from planner_exec.core.errors import InputError
from planner_exec.core.notation import CHANGES, observation
from planner_exec.files.decoding import decode
from planner_exec.trace.events import Start, Step
from planner_exec.trace.reading import read_trace
from planner_exec.worlds.escape.engine import EscapeGame

_KEY_LOG = re.compile(rb'(\xef\xbb\xbf)?\s*\{\s*"(position|action_answer)"')


@dataclass(frozen=True)
class Recording:
    actions: Sequence[Action]
    seed: int = 0
    outcomes: Sequence[Outcome] = ()
    """What the actions did at the time, where a trace says."""
    scenes: Sequence[str] = ()
    """Where each action is done, in a key log, which leaves the moves out."""
    is_a_playtests: bool = False
    """Its player may have been let past gimmicks."""


@dataclass(frozen=True)
class Difference:
    step: int
    action: Action
    before: str
    now: str


@dataclass(frozen=True)
class Replay:
    steps: list[tuple[Action, Outcome]]
    unplayed: int
    """Actions left over when the episode ended, or a scene could not be reached."""
    score: float | None
    unreachable: str | None
    """The key log's scene to which no way was open."""
    first_difference: Difference | None
    """The first step whose outcome is not the recorded one, if only in its wording."""
    first_changed_effect: Difference | None

    @property
    def won(self) -> bool:
        return any(outcome.won for _, outcome in self.steps)

    def summary(self) -> dict[str, Any]:
        steps = [
            {"action": action.as_list(), "ok": outcome.ok, "message": outcome.text}
            | {field: list(getattr(outcome, field)) for field in CHANGES}
            for action, outcome in self.steps
        ]
        differences = {
            name: found and {**vars(found), "action": found.action.as_list()}
            for name in ("first_difference", "first_changed_effect")
            for found in [getattr(self, name)]
        }
        return {
            "won": self.won,
            "score": self.score,
            "steps": steps,
            "unplayed": self.unplayed,
            "unreachable": self.unreachable,
            **differences,
        }


def replay(world: Environment, recording: Recording) -> Replay:
    steps: list[tuple[Action, Outcome]] = []
    played, unreachable = 0, None
    # A list of actions may come from `check`. A trace holds only what its player could do.
    step = world.step
    if isinstance(world, EscapeGame) and (recording.is_a_playtests or not recording.outcomes):
        step = world.step_as_designer
    with closing(world):
        world.reset(recording.seed)
        for action in recording.actions:
            moves = _moves_to(recording.scenes[played], world) if recording.scenes else []
            if moves is None:
                unreachable = recording.scenes[played]
                break
            steps += [(move, step(move)) for move in moves]
            outcome = step(action)
            steps.append((action, outcome))
            played += 1
            if outcome.done or outcome.won:
                break
        score = world.view().score

    def first_difference(aspect: Callable[[Outcome], object]) -> Difference | None:
        pairs = zip(steps, recording.outcomes, strict=False)
        for number, ((action, now), before) in enumerate(pairs, 1):
            if aspect(now) != aspect(before):
                return Difference(number, action, observation(before), observation(now))
        return None

    return Replay(
        steps,
        unplayed=len(recording.actions) - played,
        score=score,
        unreachable=unreachable,
        first_difference=first_difference(lambda outcome: (outcome.text, _effect(outcome))),
        first_changed_effect=first_difference(_effect),
    )


def _moves_to(scene: str, world: Environment) -> list[Action] | None:
    # Imported on use, here and below, so that replaying a stage does not pay for it.
    from planner_exec.worlds.escapebench.key_log import moves_to

    return moves_to(scene, world)


def _effect(outcome: Outcome) -> object:
    return outcome.ok, outcome.won, [sorted(getattr(outcome, field)) for field in CHANGES]


def read_recording(path: Path) -> Recording:
    """A JSON list of actions, a trace, or an EscapeBench key log."""
    try:
        data = path.read_bytes()
    except OSError as error:
        raise InputError(f"cannot read {path}: {error.strerror}") from error
    if _KEY_LOG.match(data):
        from planner_exec.worlds.escapebench.key_log import read_key_log

        scenes, actions = zip(*read_key_log(path, data), strict=True)
        return Recording(actions, scenes=scenes)
    if data.startswith(b"{"):
        start, *events = read_trace(path)
        assert isinstance(start, Start)
        steps = [event for event in events if isinstance(event, Step)]
        return Recording(
            [step.action for step in steps],
            start.seed,
            [step.outcome for step in steps],
            is_a_playtests=bool(start.settings.get("persona")) or start.strategy == "blind",
        )
    text = decode(data, str(path))
    try:
        entries = json.loads(text)
    except (ValueError, RecursionError) as error:
        raise InputError(f"{path} is neither a JSON list of actions nor a trace: {error}") from None
    if not isinstance(entries, list):
        raise InputError(f"{path} must hold a list of actions")
    for number, entry in enumerate(entries, 1):
        if not (isinstance(entry, list) and entry and isinstance(entry[0], str)):
            raise InputError(f"{path}, action {number}: expected [tool, argument, ...]")
    return Recording([Action(tool, tuple(args)) for tool, *args in entries])
