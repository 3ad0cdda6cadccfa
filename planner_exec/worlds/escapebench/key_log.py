"""The benchmark's solutions: JSON objects in a row, which leave the moves out."""

import json
import re
from collections.abc import Iterator
from pathlib import Path

from planner_exec.core.environment import Action, Environment
from planner_exec.core.errors import InputError
from planner_exec.core.notation import written
from planner_exec.core.text import find_name, one_line
from planner_exec.files.decoding import decode
from planner_exec.files.tree import excerpt, fault
from planner_exec.worlds.escapebench.engine import EscapeBenchGame
from planner_exec.worlds.escapebench.hints import HintedGame, KeyStep
from planner_exec.worlds.places import PlaceNotes

_CALL = re.compile(r"\s*(click|apply|input|craft)\((.*)\)\s*", re.DOTALL)
_NOT_SPACE = re.compile(r"\S")


def read_key_log(path: Path, data: bytes) -> Iterator[KeyStep]:
    """Each action, after the scene in which it is done."""
    text, end = decode(data, str(path)), 0
    while start := _NOT_SPACE.search(text, end):
        line = text.count("\n", 0, start.start()) + 1
        try:
            entry, end = json.JSONDecoder().raw_decode(text, start.start())
            yield _key_step(entry)
        except json.JSONDecodeError as error:
            raise fault(str(path), error.lineno, f"damaged key log: {error.msg}") from None
        except (ValueError, RecursionError) as error:
            raise fault(str(path), line, str(error)) from None


def load_solution(path: Path, world: EscapeBenchGame) -> list[KeyStep]:
    """A key log that wins the game. Any other would spoil a run only when its hints came."""
    try:
        steps = list(read_key_log(path, path.read_bytes()))
    except OSError as error:
        raise InputError(f"cannot read {path}: {error.strerror}") from error
    trial = EscapeBenchGame(world.game, world.name)
    for number, (scene, action) in enumerate(steps, 1):
        _require_scene(scene, trial)
        trial.play.jump(scene)
        outcome = trial.step(action)
        if outcome.won:
            return steps
        if not outcome.ok:
            failure = f"{written(action)} fails in {world.name}: {one_line(outcome.text)}"
            raise InputError(f"{path}, key step {number}: {failure}")
    raise InputError(f"{path} does not win {world.name}: it ends after {len(steps)} key steps")


def moves_to(scene: str, world: Environment) -> list[Action] | None:
    """A shortest way to a logged scene by the exits that are open now, if there is one."""
    if isinstance(world, PlaceNotes):
        world = world.world
    if isinstance(world, HintedGame):
        world = world.world
    if not isinstance(world, EscapeBenchGame):
        raise InputError(f"a key log needs an escapebench:FILE game, and {world.name} is not one")
    _require_scene(scene, world)
    route = world.play.route(scene)
    return None if route is None else [Action("move", (label,)) for label in route]


def _require_scene(scene: str, world: EscapeBenchGame) -> None:
    if not find_name(scene, (known.name for known in world.game.scenes)):
        raise InputError(f"the key log names the scene {scene!r}, which {world.name} does not have")


def _key_step(entry: object) -> KeyStep:
    match entry:
        case {"position": str(position), "action_answer": str(answer)}:
            return KeyStep(position.rpartition("->")[2].strip(), _action(answer))
    raise ValueError("expected an object with the texts 'position' and 'action_answer'")


def _action(text: str) -> Action:
    if call := _CALL.fullmatch(text):
        verb, inside = call.groups()
        # From the right, since an answer may hold commas.
        arguments = [inside] if verb == "click" else inside.rsplit(",", 1)
        if verb == "click" or len(arguments) == 2:
            return Action(verb, tuple(argument.strip() for argument in arguments))
    raise ValueError(
        f"expected click(A), apply(A, B), input(A, B) or craft(A, B), found {excerpt(text)!r}"
    )
