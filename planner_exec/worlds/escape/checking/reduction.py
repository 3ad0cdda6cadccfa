"""Which moves a search must try from a position.

docs/reference/checking.md says why they are enough.
"""

from collections.abc import Hashable
from typing import NamedTuple

import networkx as nx

from planner_exec.worlds.escape.checking.landmarks import forerunners
from planner_exec.worlds.escape.checking.moves import Move, members, union
from planner_exec.worlds.escape.checking.puzzle import Position, Puzzle


class Future(NamedTuple):
    """The part of a position that still bears on the goals."""

    moves: int
    """None, if the goals are plainly out of reach."""
    facts: int
    spares: Hashable


class Reducer:
    def __init__(self, puzzle: Puzzle) -> None:
        self.puzzle = puzzle
        self.before = forerunners(puzzle)
        self._threatens = self._threats()
        self._clashes = list(self._threatens)
        for move in puzzle.moves:
            for other in members(self._threatens[move.index]):
                self._clashes[other] |= move.bit
        self._circular = self._circular_combinations()

    def future(self, at: Position, goals: int, *, with_harm: bool) -> Future:
        """Keeps the moves that can help towards a goal and, if asked, those that can hinder."""
        waiting = self.puzzle.outlook(at, self.puzzle.possible)[::-1]
        kept, wanted, read = 0, goals, 0
        while True:
            rest = []
            for move in waiting:
                matters = move.gives & read or (with_harm and move.takes & read)
                if move.bit & wanted or (matters and not move.wins):
                    kept |= move.bit
                    read |= move.needs
                    for rival in move.rivals:
                        wanted |= rival.bit
                else:
                    rest.append(move)
            if len(rest) == len(waiting):
                return Future(kept, at.facts & read, tuple(s for s in at.spares if read >> s & 1))
            waiting = rest

    def towards(self, at: Position, future: Future, goals: int) -> list[Move]:
        """Moves, one of which begins a shortest way to a goal if there is any way."""
        return self._stubborn(at, future.moves, goals & future.moves, both_ways=False)

    def onwards(self, at: Position, future: Future) -> list[Move]:
        """Moves that between them keep every ending within reach, the bad ones too."""
        allowed = [move for move in self.puzzle.each(future.moves) if self.puzzle.allows(at, move)]
        fewest = allowed
        for seed in allowed:
            if len(fewest) == 1:
                break
            moves = self._stubborn(at, future.moves, seed.bit, both_ways=True)
            # Going round in a circle could put the other moves off for ever.
            if len(moves) < len(fewest) and not any(m.bit & self._circular for m in moves):
                fewest = moves
        return fewest

    def _stubborn(self, at: Position, among: int, seeds: int, *, both_ways: bool) -> list[Move]:
        """The allowed moves of a set that no move outside it can enable or clash with."""
        chosen, done, allowed = seeds, 0, []
        while pending := chosen & ~done:
            done |= pending
            for move in self.puzzle.each(pending):
                if self.puzzle.allows(at, move):
                    allowed.append(move)
                    chosen |= self._in_the_way(at, move, among, both_ways)
                elif not self.before[move.index] & chosen & ~at.fired:
                    options = (enablers & among & ~chosen for enablers in self._enablers(at, move))
                    chosen |= min(options, key=int.bit_count)
        return allowed

    def _in_the_way(self, at: Position, move: Move, among: int, both_ways: bool) -> int:
        """The moves that this one can stop and, if asked, those that can stop it."""
        puzzle = self.puzzle
        others = (self._clashes if both_ways else self._threatens)[move.index]
        for item in members(move.needs & puzzle.item_facts):
            users = puzzle.needers[item] & among
            if users & puzzle.repeating or at.held(item) < users.bit_count():
                if item in move.consumed and not move.wins:
                    others |= users
                elif both_ways:
                    others |= puzzle.takers[item]
        return others & among

    def _enablers(self, at: Position, move: Move) -> list[int]:
        """For each thing that stops the move, the moves that can put it right."""
        options = [self.puzzle.givers[fact] for fact in members(move.needs & ~at.facts)]
        if move.needs_twice is not None and move.needs_twice not in at.spares:
            options.append(self.puzzle.givers[move.needs_twice])
        if rival := self.puzzle.rival_ahead(at, move):
            options.append(rival.bit)
        return options

    def _threats(self) -> list[int]:
        """For each move, those that it can stop or undo by showing, hiding or happening."""
        puzzle = self.puzzle
        overtaken = puzzle.by_fact(union(r.requires for r in m.rivals) for m in puzzle.moves)
        flags = ~puzzle.item_facts
        return [
            0
            if move.wins
            else union(puzzle.needers[fact] for fact in members(move.takes & flags))
            | union(puzzle.givers[fact] for fact in members(move.takes & flags))
            | union(puzzle.takers[fact] | overtaken[fact] for fact in members(move.gives & flags))
            for move in puzzle.moves
        ]

    def _circular_combinations(self) -> int:
        """Those whose result can be turned back into what they use up."""
        recipes = [move for move in self.puzzle.moves if move.repeats]
        becomes = nx.DiGraph((item, move.gained[0]) for move in recipes for item in move.consumed)
        components = enumerate(nx.strongly_connected_components(becomes))
        circle = {item: number for number, items in components for item in items}
        return union(
            move.bit
            for move in recipes
            if any(circle[item] == circle[move.gained[0]] for item in move.consumed)
        )
