"""Put every question to a stage, and gather the answers."""

from contextlib import suppress
from dataclasses import replace
from os import PathLike
from typing import NamedTuple

from planner_exec.core.errors import InputError
from planner_exec.worlds.escape.checking.definitions import (
    dangling,
    defined_names,
    described,
    duplicates,
)
from planner_exec.worlds.escape.checking.gimmicks import try_gimmicks
from planner_exec.worlds.escape.checking.moves import Move, members
from planner_exec.worlds.escape.checking.notes import noted_route, stale_notes
from planner_exec.worlds.escape.checking.puzzle import Puzzle
from planner_exec.worlds.escape.checking.reachability import (
    unreachable,
    unreachable_moves,
    why_unsolvable,
)
from planner_exec.worlds.escape.checking.reduction import Reducer
from planner_exec.worlds.escape.checking.search import Allowance, CutShort, Solver
from planner_exec.worlds.escape.checking.shortcuts import shortcuts
from planner_exec.worlds.escape.checking.softlocks import SoftlockSearch
from planner_exec.worlds.escape.checking.verdict import (
    EndingVerdict,
    Problem,
    Softlock,
    Verdict,
)
from planner_exec.worlds.escape.loading import load_stage
from planner_exec.worlds.escape.stage import GOAL, Stage
from planner_exec.worlds.messages import say, some

MAX_STATES = 20_000


class _Answer(NamedTuple):
    solvable: bool | None
    solution: list[Move]
    proved: bool


def check(stage: Stage | str | PathLike[str], *, max_states: int = MAX_STATES) -> Verdict:
    """Whether a stage can be won, how fast, whether a player can ruin it, and what else is amiss.

    Each search stops after `max_states` states, and the verdict then claims only what it proved.
    """
    if max_states < 1:
        raise InputError(f"max_states must be at least 1, not {max_states}")
    if not isinstance(stage, Stage):
        stage = load_stage(stage)
    if stage.format_version == 1:
        verdict = _check_format_1(stage, max_states)
    else:
        from planner_exec.worlds.escape.checking.stateful.checker import check_stateful

        verdict = check_stateful(stage, max_states)
    problems = [*verdict.problems, *(Problem("file", "warning", doubt) for doubt in stage.doubts)]
    return replace(verdict, problems=sorted(problems, key=lambda p: p.severity != "error"))


def _check_format_1(stage: Stage, max_states: int) -> Verdict:
    """Its moves never undo each other, so a search can leave most orders of play out."""
    unworkable, ruinable = try_gimmicks(stage)
    puzzle = Puzzle(stage, unworkable, ruinable)
    reducer = Reducer(puzzle)
    solver = Solver(reducer, puzzle.winning)
    solvable, solution, proved = _solve(puzzle, solver, max_states)
    way, shortest = (
        [move.action for move in solution],
        len(solution) if solvable and proved else None,
    )
    unsettled = [] if proved else [say("whether shortest" if solvable else "whether winnable")]
    problems = [Problem("gimmick", "error", message) for message in unworkable.values()]
    fatal_paths: list[list[Move]] = []
    if solvable:
        try:
            fatal_paths = SoftlockSearch(reducer, solver, max_states).run()
        except CutShort:
            unsettled.append(say("whether ruinable"))
        problems += (_softlock(reducer, path) for path in fatal_paths)
        found = shortcuts(puzzle, solution, noted_route(stage.notes))
        problems += (replace(problem, path=way) for problem in found)
    elif proved:
        problems.append(Problem("unsolvable", "error", why_unsolvable(puzzle)))
    problems += dangling(puzzle)
    problems += duplicates(stage, puzzle.rules, known := defined_names(puzzle))
    problems += unreachable(puzzle, unreachable_moves(reducer, solution, Allowance(max_states)))
    problems += stale_notes(stage.notes, puzzle.rules, known)
    if unsettled:
        message = say("cut short", stop=say("at states", n=max_states), questions=some(unsettled))
        problems.append(Problem("cut-short", "warning", message))
    return Verdict(
        stage=stage,
        solvable=solvable,
        shortest=shortest,
        solution=way,
        softlocks=[Softlock([move.action for move in path]) for path in fatal_paths],
        exhaustive=not unsettled,
        problems=problems,
        endings=[EndingVerdict(GOAL, "good", solvable, shortest, way)],
    )


def _solve(puzzle: Puzzle, solver: Solver, max_states: int) -> _Answer:
    for shortest in (True, False):
        with suppress(CutShort):
            way = solver.solve(puzzle.start, Allowance(max_states), shortest=shortest)
            return _Answer(way is not None, way or [], proved=shortest or way is None)
    return _Answer(None, [], proved=False)


def _softlock(reducer: Reducer, path: list[Move]) -> Problem:
    puzzle, fatal = reducer.puzzle, path[-1]
    before = puzzle.positions(path)[-2]
    useful = reducer.future(before, puzzle.winning, with_harm=False).moves & ~fatal.bit
    lost = [described(puzzle.facts[f]) for f in members(fatal.takes) if puzzle.needers[f] & useful]
    cause = say("cause", cause=say("takes away", what=some(lost))) if lost else ""
    message = say("softlock", action=fatal.action, cause=cause)
    return Problem("softlock", "error", message, [move.action for move in path])
