"""Put every question to a stage of format 2."""

from collections.abc import Iterator
from contextlib import suppress
from itertools import islice

from oxidd.util import DDMemoryError

from planner_exec.core.environment import Action
from planner_exec.worlds.escape.checking.definitions import duplicates
from planner_exec.worlds.escape.checking.gimmicks import try_gimmicks
from planner_exec.worlds.escape.checking.notes import noted_route, stale_notes
from planner_exec.worlds.escape.checking.reachability import unsolvable
from planner_exec.worlds.escape.checking.search import CutShort
from planner_exec.worlds.escape.checking.stateful.space import Path, Space
from planner_exec.worlds.escape.checking.stateful.transitions import Translation
from planner_exec.worlds.escape.checking.stateful.unreached import (
    dangling,
    defined_names,
    unreached,
)
from planner_exec.worlds.escape.checking.verdict import (
    EndingVerdict,
    Problem,
    Softlock,
    Verdict,
)
from planner_exec.worlds.escape.rules import Rules
from planner_exec.worlds.escape.script import EXAMINE, GO
from planner_exec.worlds.escape.stage import GOAL, Stage
from planner_exec.worlds.messages import Message, joined, say, some

_QUESTIONS = ("other endings", "whether ruinable", "dead content")
_MOST_SOFTLOCKS = 10
_FEWEST_SAVED = 2
_SHARE_SAVED = 1 / 4


def check_stateful(stage: Stage, max_states: int) -> Verdict:
    rules, (unworkable, ruinable) = Rules(stage), try_gimmicks(stage)
    translation = Translation(rules, unworkable, ruinable)
    space, known = Space(translation, max_states), defined_names(translation)
    problems = [Problem("gimmick", "error", message) for message in unworkable.values()]
    softlocks: list[Softlock] = []
    unsettled, stop = [*_QUESTIONS], say("out of memory")
    try:
        space.explore()
        problems += unreached(space, known["item"])
        unsettled = unsettled[1:2]
        softlocks = sorted(islice(_softlocks(space), _MOST_SOFTLOCKS), key=lambda s: len(s.path))
        unsettled = []
    except CutShort:
        stop = say("at max states", n=max_states)
    except DDMemoryError:
        pass
    ways: dict[str, Path] = {}
    for name in rules.script.endings:
        with suppress(DDMemoryError):
            ways[name] = space.way_to_end(name) or []
    is_traced = len(ways) == len(rules.script.endings)
    unsettled += [] if is_traced else _QUESTIONS[:1]
    is_explored = _QUESTIONS[0] not in unsettled
    endings = [_ending(rules, e, ways.get(e, []), is_explored) for e in rules.script.endings]
    wins = [ending.path for ending in endings if ending.reachable and ending.kind != "bad"]
    solution = min(wins, key=len, default=[])
    solvable = bool(wins) or (False if is_explored else None)

    problems += _about_endings(space, ways, endings, solvable)
    softlocks = softlocks if solvable else []
    for path in (softlock.path for softlock in softlocks):
        message = say("softlock", action=path[-1], cause="")
        problems.append(Problem("softlock", "error", message, path))
    problems += _shortcut(rules, endings)
    problems += (*dangling(translation, known), *duplicates(stage, rules, known))
    problems += stale_notes(stage.notes, rules, known)
    if unsettled:
        message = say("cut short", stop=stop, questions=some(map(say, unsettled)))
        problems.append(Problem("cut-short", "warning", message))
    shortest = len(solution) if solution and is_traced else None
    return Verdict(stage, solvable, shortest, solution, softlocks, not unsettled, problems, endings)


def _ending(rules: Rules, name: str, way: Path, is_explored: bool) -> EndingVerdict:
    path, limit = [transition.action for transition in way], rules.script.stage.move_limit
    if limit and len(path) > limit.moves:
        path, is_explored = [], True
    if limit and not path and name == rules.script.out_of_moves:
        path = [Action(EXAMINE, (rules.start.visible or (*rules.objects,))[:1])] * limit.moves
    reachable = bool(path) or (False if is_explored else None)
    is_shortest = is_explored or name != rules.script.out_of_moves
    shortest = len(path) if path and is_shortest else None
    return EndingVerdict(name, rules.script.endings[name].kind, reachable, shortest, path)


def _softlocks(space: Space) -> Iterator[Softlock]:
    wins = [name for name, ending in space.translation.script.endings.items() if ending.wins]
    winning = space.able_to_end(wins)
    if (lost := space.reached & ~winning).satisfiable():
        found = set()
        for step in space.fatal_steps(winning, lost):
            if step[1].action not in found and (path := space.shortest([step])):
                found.add(step[1].action)
                yield Softlock([transition.action for transition in path])


def _about_endings(
    space: Space, ways: dict[str, Path], endings: list[EndingVerdict], solvable: bool | None
) -> Iterator[Problem]:
    def why(name: str) -> Message:
        if way := ways[name]:
            return say("over the limit", n=len(way))
        if not (steps := space.last_steps(name)):
            return say("nothing gives", name=GOAL) if name == GOAL else say("nothing leads")
        if any(ending.name == name for ending, _ in space.translation.script.automatic):
            return say("never holds")
        return say("never happens", actions=some(t.action for _, t in steps))

    missed = [ending for ending in endings if ending.reachable is False]
    if solvable is False:
        causes = [
            say("for ending", name=e.name, cause=why(e.name)) for e in missed if e.kind != "bad"
        ]
        cause = joined(causes, "semicolon") or say("only bad endings")
        yield Problem("unsolvable", "error", unsolvable(cause))
    for ending in missed:
        if solvable or ending.kind == "bad":
            message = say("unreachable ending", name=ending.name, cause=why(ending.name))
            yield Problem("ending", "warning" if ending.kind == "bad" else "error", message)


def _shortcut(rules: Rules, endings: list[EndingVerdict]) -> Iterator[Problem]:
    """Only a way to the very ending that the designer's route reaches can be one."""
    state, needed = rules.start, []
    for action in noted_route(rules.script.stage.notes):
        before, state = state, rules.apply(state, action)[0]
        is_find = before.inventory != state.inventory
        needed += [action] if action.tool not in (EXAMINE, GO) or is_find else []
    path = next((ending.path for ending in endings if ending.name == state.ending), [])
    taken = {(action.tool, frozenset(action.args)) for action in path}
    things = {(action.tool, action.args[-1]) for action in path}
    # Working a switch less often, or talking less, is no way round a puzzle.
    skipped = [
        action
        for action in dict.fromkeys(needed)
        if (action.tool, frozenset(action.args)) not in taken and _is_a_puzzle(action, things)
    ]
    if path and len(skipped) >= max(_FEWEST_SAVED, _SHARE_SAVED * len({*needed})):
        message = say("shortcut to", name=state.ending, n=len(path), skipped=some(skipped, 50))
        yield Problem("shortcut", "warning", message, path)


def _is_a_puzzle(action: Action, done: set[tuple[str, str]]) -> bool:
    is_respelt = action.tool == "enter" and (action.tool, action.args[-1]) in done
    return action.tool not in ("do", "talk") and not is_respelt
