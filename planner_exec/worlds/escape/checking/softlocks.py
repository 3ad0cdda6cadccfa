"""Plays after which a winnable stage cannot be won."""

from collections.abc import Iterator

import networkx as nx

from planner_exec.worlds.escape.checking.moves import Move
from planner_exec.worlds.escape.checking.puzzle import Position
from planner_exec.worlds.escape.checking.reduction import Future, Reducer, Relevance
from planner_exec.worlds.escape.checking.search import Allowance, CutShort, Solver, Trail

# One softlock settles the verdict. Others are a courtesy, worth this many more states.
_STATES_FOR_MORE = 4000


class SoftlockSearch:
    def __init__(self, reducer: Reducer, solver: Solver, max_states: int) -> None:
        self._reducer, self._puzzle, self._solver = reducer, reducer.puzzle, solver
        self._allowance = Allowance(max_states)

    def run(self) -> list[list[Move]]:
        """One path for each fatal move found. An empty list proves that no move is ever fatal."""
        found: dict[Move, list[Move]] = {}
        try:
            for lost in self._lost_plays():
                if lost[-1] not in found:
                    path = self._until_fatal(lost)
                    if path[-1] not in found:
                        found[path[-1]] = path
                        found[path[-1]] = self._without_detours(path)
                self._allowance.states = min(self._allowance.states, _STATES_FOR_MORE)
        except CutShort:
            if not found:
                raise
        return sorted(found.values(), key=len)

    def _lost_plays(self) -> Iterator[list[Move]]:
        puzzle = self._puzzle
        relevance = Relevance(puzzle, puzzle.winning, with_harm=True)
        trails: dict[Future, Trail] = {}
        graph: nx.DiGraph[Future | str] = nx.DiGraph()
        graph.add_node("ended")
        stack: list[tuple[Future | str, Trail]] = [("start", Trail(puzzle.start))]
        while stack:
            parent, trail = stack.pop()
            if trail.at.fired & puzzle.winning:
                graph.add_edge(parent, "ended")
                continue
            self._allowance.spend()
            node = trail.node(relevance)
            future = node.future
            graph.add_edge(parent, future)
            if future in trails:
                continue
            moves = self._reducer.onwards(node)
            if not moves:
                graph.add_edge(future, "ended")
                yield trail.moves()
                continue
            trails[future] = trail
            # What takes most away is tried first, as the likeliest to be fatal.
            for move in sorted(moves, key=lambda move: move.takes.bit_count()):
                stack.append((future, trail.then(node, move, puzzle.after(trail.at, move))))
        # Some plays never end: all that is left is to combine items round and round.
        ending = nx.ancestors(graph, "ended")
        yield from (trail.moves() for future, trail in trails.items() if future not in ending)

    def _until_fatal(self, lost: list[Move]) -> list[Move]:
        """Bisects, since a lost game stays lost. The last move is the usual culprit."""
        positions = self._puzzle.positions(lost)
        winnable, unwinnable = 0, len(lost)
        probe = unwinnable - 1
        while unwinnable - winnable > 1:
            if self._can_win(positions[probe]):
                winnable = probe
            else:
                unwinnable = probe
            probe = (winnable + unwinnable) // 2
        return lost[:unwinnable]

    def _without_detours(self, path: list[Move]) -> list[Move]:
        """Only the moves that the fatal one cannot do without, if it is still fatal then."""
        needed = self._reducer.before[path[-1].index]
        direct = [*(move for move in path[:-1] if move.bit & needed), path[-1]]
        positions = self._puzzle.positions(direct)
        if len(direct) < len(path) and len(positions) > len(direct):
            *_, before, after = positions
            if not self._can_win(after) and self._can_win(before):
                return direct
        return path

    def _can_win(self, at: Position) -> bool:
        return self._solver.solve(at, self._allowance, shortest=False) is not None
