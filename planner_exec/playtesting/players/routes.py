"""The way on from wherever a player stands. No player sees it, but as an assist."""

from collections import defaultdict
from collections.abc import Sequence
from functools import cached_property
from typing import Any

from oxidd.util import DDMemoryError

from planner_exec.core.environment import Action
from planner_exec.playtesting.analysis.stage_puzzles import BEST_FIRST, StagePuzzles
from planner_exec.trace.events import Step
from planner_exec.worlds.escape.checking import Verdict
from planner_exec.worlds.escape.checking.checker import MAX_STATES
from planner_exec.worlds.escape.checking.gimmicks import try_gimmicks
from planner_exec.worlds.escape.checking.moves import Move
from planner_exec.worlds.escape.checking.puzzle import Position, Puzzle
from planner_exec.worlds.escape.checking.reduction import Reducer
from planner_exec.worlds.escape.checking.search import Allowance, CutShort, Solver
from planner_exec.worlds.escape.checking.stateful.space import Space
from planner_exec.worlds.escape.checking.stateful.transitions import Translation
from planner_exec.worlds.escape.rules import State
from planner_exec.worlds.escape.script import EXAMINE, SOLVE


class Routes:
    def __init__(self, verdict: Verdict) -> None:
        self._verdict = verdict
        self.puzzles = StagePuzzles(verdict)

    def __reduce__(self) -> tuple[Any, ...]:
        return Routes, (self._verdict,)  # a worker searches again; diagrams cannot be pickled

    def onward(self, steps: Sequence[Step], state: State) -> list[Action] | None:
        """Up to the next puzzle or find. Empty if no win is left; None if that is not known."""
        done = [self.puzzles.canonical(step.action) for step in steps if step.outcome.ok]
        try:
            if self.puzzles.script.is_format_1:
                return self._in_format_1(done, state)
            return self._in_format_2({a.args[0] for a in done if a.tool == EXAMINE}, state)
        except (CutShort, DDMemoryError):
            return None

    def _in_format_2(self, examined: set[str], state: State) -> list[Action]:
        endings = sorted(self.puzzles.stage.endings, key=lambda e: BEST_FIRST.index(e.kind))
        names = dict.fromkeys([*(e.name for e in endings), *self.puzzles.script.endings])
        wins = (name for name in names if self.puzzles.script.endings[name].wins)
        aim = next((name for name in wins if self._space.next_step(state, examined, name)), None)
        way: list[Action] = []
        while aim and not state.ending and (step := self._space.next_step(state, examined, aim)):
            way.append(action := step.action)
            state, outcome = self.puzzles.rules.apply(state, action)
            examined = examined | {action.args[0]} if action.tool == EXAMINE else examined
            if outcome.gained or self.puzzles.canonical(action) in self.puzzles.actions:
                break
        return way

    @cached_property
    def _space(self) -> Space:
        space = Space(
            Translation(self.puzzles.rules, *try_gimmicks(self.puzzles.stage)), MAX_STATES
        )
        space.explore()
        return space

    def _in_format_1(self, done: Sequence[Action], state: State) -> list[Action]:
        way = self._solver.solve(self._position(done, state), Allowance(MAX_STATES), shortest=False)
        is_ruined = way and way[0].action.tool == SOLVE and way[0].action.args[0] in state.ruined
        return [] if not way or is_ruined else [way[0].action]

    def _position(self, done: Sequence[Action], state: State) -> Position:
        puzzle, at = self._puzzle, self._puzzle.start
        last = {action: number for number, action in enumerate(done)}
        for number, action in enumerate(done):
            moves = self._moves[action]
            if action.tool != SOLVE:
                moves = [move for move in moves if puzzle.allows(at, move)]
            elif number != last[action] or action.args[0] not in state.solved:
                continue  # a gimmick that is solved was solved by the last move at it
            at = puzzle.after(at, moves[0]) if moves else at
        return at

    @cached_property
    def _puzzle(self) -> Puzzle:
        return Puzzle(self.puzzles.stage)

    @cached_property
    def _solver(self) -> Solver:
        return Solver(Reducer(self._puzzle), self._puzzle.winning)

    @cached_property
    def _moves(self) -> dict[Action, list[Move]]:
        moves = defaultdict(list)
        for move in self._puzzle.moves:
            moves[self.puzzles.canonical(move.action)].append(move)
        return moves
