"""Ways to a goal."""

import heapq
from dataclasses import dataclass
from itertools import count
from typing import NamedTuple

from planner_exec.worlds.escape.checking.landmarks import landmarks
from planner_exec.worlds.escape.checking.moves import Move, members
from planner_exec.worlds.escape.checking.puzzle import Position
from planner_exec.worlds.escape.checking.reduction import Future, Node, Reducer, Relevance


class CutShort(Exception):
    """A search has looked at all the states that it may."""


@dataclass
class Allowance:
    states: int

    def spend(self) -> None:
        if self.states <= 0:
            raise CutShort
        self.states -= 1


class Trail(NamedTuple):
    """A position and the way to it."""

    at: Position
    length: int = 0
    last: "tuple[Trail, Node, Move] | None" = None

    def then(self, node: Node, move: Move, at: Position) -> "Trail":
        return Trail(at, self.length + 1, (self, node, move))

    def node(self, relevance: Relevance) -> Node:
        if self.last is None:
            return relevance.first(self.at)
        _, previous, move = self.last
        return relevance.next(previous, move, self.at)

    def moves(self) -> list[Move]:
        path, trail = [], self
        while trail.last:
            trail, _, move = trail.last
            path.append(move)
        return path[::-1]


class Solver:
    """Finds a way to make any one of the moves in `goals`."""

    def __init__(self, reducer: Reducer, goals: int) -> None:
        self._reducer, self._puzzle, self._goals = reducer, reducer.puzzle, goals
        self._unavoidable, self._choices = landmarks(self._puzzle, reducer.before, goals)
        self._stocks = self._counted_items()
        self._relevance = Relevance(self._puzzle, goals, with_harm=False)

    def solve(self, start: Position, allowance: Allowance, *, shortest: bool) -> list[Move] | None:
        """A* if the way must be shortest, and greedy otherwise. None proves that there is none."""
        order = count()
        frontier = [(0, 0, next(order), Trail(start))]
        best: dict[Future, int] = {}
        while frontier:
            trail = heapq.heappop(frontier)[-1]
            if trail.at.fired & self._goals:
                return trail.moves()
            allowance.spend()
            node = trail.node(self._relevance)
            future = node.future
            if future in best and (not shortest or best[future] <= trail.length):
                continue
            best[future] = trail.length
            for move in self._reducer.towards(node, self._goals):
                if move.wins and not move.bit & self._goals:
                    continue
                step = trail.then(node, move, self._puzzle.after(trail.at, move))
                estimate = self._at_least(step.at) + (step.length if shortest else 0)
                heapq.heappush(frontier, (estimate, -step.length, next(order), step))
        return None

    def _at_least(self, at: Position) -> int:
        """A lower bound on the moves that are left."""
        unavoidable = self._unavoidable & ~at.fired
        moves = unavoidable.bit_count()
        for choice in self._choices:
            lacking = 0
            if (item := self._stocks.get(choice)) is not None:
                lacking = (self._puzzle.takers[item] & unavoidable).bit_count() - at.held(item)
            moves += max(lacking, not choice & at.fired)
        return moves

    def _counted_items(self) -> dict[int, int]:
        """Items that come one at a time, by the set of moves that give them."""
        puzzle = self._puzzle
        return {
            puzzle.givers[item]: item
            for item in members(puzzle.item_facts)
            if puzzle.givers[item] in self._choices
            and all(move.gained.count(item) == 1 for move in puzzle.each(puzzle.givers[item]))
        }
