"""Whether a gimmick keeps the plugin contract."""

import random
from collections.abc import Callable, Iterable, Iterator
from contextlib import closing
from copy import deepcopy
from functools import partial
from itertools import product
from typing import Any

from planner_exec.core.environment import Action, Brief, Outcome, Parameter, View
from planner_exec.core.errors import InputError
from planner_exec.core.gimmick import Gimmick
from planner_exec.core.guard import PluginFault, guarded
from planner_exec.core.notation import written
from planner_exec.worlds.escape.checking.gimmicks import SEEDS, Flaw, StrictMachine
from planner_exec.worlds.escape.phrases import PHRASES
from planner_exec.worlds.specialists import specialist

_MOST_MOVES = 2000
_RANDOM_MOVES = 60
# A mechanism is never sent a value of the wrong type, so these are of the right one.
_BAD_VALUES: dict[str, list[Any]] = {
    "string": ["", "no such thing", "²", "鍵" * 200],
    "integer": [-(10**9), 10**9],
    "number": [-1e18, 1e18],
    "boolean": [],
    "array": [[], [None], ["no such thing"], [[]]],
    "object": [{}, {"no such thing": None}],
}
_PLAIN_VALUES: dict[str, list[Any]] = {
    "string": ["a", "0"],
    "integer": [-1, 0, 1, 2],
    "number": [-1, 0, 0.5],
    "boolean": [False, True],
    "array": [[0]],
    "object": [{"a": 0}],
}


def check_gimmick(gimmick: Gimmick) -> None:
    """Raises AssertionError, listing each way in which a configured gimmick breaks the contract."""
    if not isinstance(gimmick, Gimmick):
        raise InputError(f"check_gimmick takes an instance of a Gimmick, not {gimmick!r}")
    if not hasattr(gimmick, "kind"):
        raise InputError(f"{type(gimmick).__name__} must declare its kind")
    checks: dict[str, Callable[[StrictMachine], object]] = {
        "view": _describes_itself,
        "reachable success": StrictMachine.winning_actions,
        "determinism": _repeats_itself,
        "bad arguments": _shrugs_off_bad_arguments,
    }
    for name in gimmick.specialists:
        checks[f"specialist {name}"] = partial(_comes_to_an_end, name)
    failures: dict[str, str] = {}
    for name, check in checks.items():
        try:
            for language, seed in product(PHRASES, SEEDS):
                with closing(StrictMachine(gimmick, language, seed)) as machine:
                    check(machine)
        except (Flaw, PluginFault) as flaw:
            # One cause can fail several checks; it is listed under the first.
            failures.setdefault(str(flaw), f"- {name} ({language}, seed {seed}): {flaw}")
    if failures:
        heading = f"{gimmick.kind} breaks the gimmick contract:"
        raise AssertionError("\n".join([heading, *failures.values()]))


def _describes_itself(machine: StrictMachine) -> None:
    if not (machine.view.task.strip() and machine.view.tools):
        raise Flaw("its view needs a task and at least one tool")
    machine.can_be_ruined()


def _repeats_itself(machine: StrictMachine) -> None:
    seed, fresh = machine.seed, deepcopy(machine.view)
    solution = machine.winning_actions()
    machine.reset(seed)
    if machine.view != fresh:
        raise Flaw("reset does not bring back the first view of the same seed")
    for actions in (solution, list(_random_actions(fresh, solution, random.Random(seed)))):
        if _transcript(machine, seed, actions) != _transcript(machine, seed, actions):
            raise Flaw("the same seed and actions gave different outcomes")


def _shrugs_off_bad_arguments(machine: StrictMachine) -> None:
    """At the start, and half-way to the win. What is refused must leave the rest as it was."""
    seed = machine.seed
    solution = machine.winning_actions()
    for done in {0, len(solution) // 2}:
        first, rest = solution[:done], solution[done:]
        expected = _transcript(machine, seed, solution)[done:]
        _transcript(machine, seed, first)
        for bad in list(_bad_actions(machine.view, solution)):
            _transcript(machine, seed, first)
            before = deepcopy(machine.view)
            [(outcome, after)] = _played(machine, [bad])
            if not outcome.ok and (after != before or _played(machine, rest) != expected):
                raise Flaw(f"{_brief(bad)} was refused, yet it changed something")


def _comes_to_an_end(name: str, machine: StrictMachine) -> None:
    """It has read no clue, so it need not win."""
    try:
        algorithm = specialist(machine.gimmick, name).algorithm
    except InputError as error:
        if isinstance(error.__cause__, PluginFault):
            return  # a bundled policy need not suit every configuration
        raise Flaw(str(error)) from error
    brief = Brief(machine.view)
    moves = guarded("it", lambda: algorithm(brief))

    def next_move(outcome: Any) -> object:
        try:
            return moves.send(outcome)
        except StopIteration as end:
            return end

    outcome = None
    for _ in range(_MOST_MOVES):
        action = guarded("it", partial(next_move, outcome))
        if isinstance(action, StopIteration):
            return
        if not isinstance(action, Action):
            raise Flaw(f"it yielded {action!r}, which is not an Action")
        [(outcome, brief.view)] = _played(machine, [action])
        if outcome.won or outcome.done:
            return
    raise Flaw(f"it neither won nor gave up in {_MOST_MOVES:,} moves")


def _transcript(
    machine: StrictMachine, seed: int, actions: Iterable[Action]
) -> list[tuple[Outcome, View]]:
    machine.ruined = False
    machine.reset(seed)
    return _played(machine, actions)


def _played(machine: StrictMachine, actions: Iterable[Action]) -> list[tuple[Outcome, View]]:
    seen = []
    for action in actions:
        try:
            outcome = machine.step(action)
        except Flaw as flaw:
            raise Flaw(f"on {_brief(action)}, {flaw}") from flaw
        seen.append(deepcopy((outcome, machine.view)))
        if outcome.won or machine.ruined:
            break
    return seen


def _bad_actions(view: View, solution: list[Action]) -> Iterator[Action]:
    """Calls that are sound but for one argument."""
    for tool in view.tools:
        plain = tuple(_plain_values(parameter, view)[0] for parameter in tool.parameters)
        sound = next((action.args for action in solution if action.tool == tool.name), plain)
        for place, parameter in enumerate(tool.parameters):
            for value in _BAD_VALUES[parameter.type]:
                yield Action(tool.name, (*sound[:place], value, *sound[place + 1 :]))


def _random_actions(view: View, solution: list[Action], rng: random.Random) -> Iterator[Action]:
    """Steps of the solution out of order, among calls that any player might make."""
    for _ in range(_RANDOM_MOVES):
        tool = rng.choice(view.tools)
        values = tuple(rng.choice(_plain_values(p, view)) for p in tool.parameters)
        yield rng.choice(solution) if rng.random() < 0.2 else Action(tool.name, values)


def _plain_values(parameter: Parameter, view: View) -> list[Any]:
    names = view.names(parameter) if parameter.among else ()
    return list(parameter.choices or names or _PLAIN_VALUES[parameter.type])


def _brief(action: Action) -> str:
    text = written(action)
    return text if len(text) <= 60 else f"{text[:59]}…"
