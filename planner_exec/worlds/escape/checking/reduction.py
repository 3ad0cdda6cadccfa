"""Which moves a search must try from a position.

docs/reference/checking.md says why they are enough. What is known of a position is worked out from
the one before, so a step costs as much as it changes, however long the stage.
"""

from collections.abc import Hashable
from dataclasses import dataclass
from functools import cache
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


class Wave(NamedTuple):
    """A stubborn set part of the way through its growth, while all that is `done` is blocked."""

    chosen: int
    done: int = 0
    previous: "Wave | None" = None


@dataclass(slots=True)
class Node:
    """A position in a search."""

    at: Position
    future: Future
    allowed: int
    """Among the moves of the future."""
    wave: Wave | None = None
    """The way back from the goals, as far as it is known to hold here."""


class Relevance:
    """Keeps the moves that can help towards a goal and, if asked, those that can hinder."""

    def __init__(self, puzzle: Puzzle, goals: int, *, with_harm: bool) -> None:
        self._puzzle, self._goals, self._with_harm = puzzle, goals, with_harm
        self._keeps, self._kept_by = cache(self._find_keeps), cache(self._find_kept_by)

    def first(self, at: Position) -> Node:
        puzzle = self._puzzle
        reached = union(move.bit for move in puzzle.outlook(at, puzzle.possible))
        kept = puzzle.closure(self._goals & reached, reached, self._keeps)
        read = union(move.needs for move in puzzle.each(kept))
        return Node(at, _future(at, kept, read), self._allowed(at, kept))

    def next(self, node: Node, move: Move, at: Position) -> Node:
        """After a move of the node's future that does not win, and leads to `at`."""
        puzzle, earlier = self._puzzle, node.future
        spent = 0 if move.repeats else move.bit
        gone = spent | self._cut_off(at, earlier.moves ^ spent, earlier.facts & move.takes)
        kept = self._still_relevant(earlier.moves ^ gone, gone)
        dropped = earlier.moves ^ kept
        changed, doubtful = move.gives | move.takes, move.gives
        for other in puzzle.each(dropped):
            changed |= other.gives
            doubtful |= other.needs
        read = earlier.facts | move.gives  # no other fact can be both so and needed
        read ^= union(1 << f for f in members(doubtful & read) if not puzzle.needers[f] & kept)
        affected, wave = puzzle.affected(changed, dropped | move.bit), node.wave
        while wave and wave.chosen & affected:
            wave = wave.previous
        allowed = node.allowed ^ node.allowed & affected | self._allowed(at, affected & kept)
        return Node(at, _future(at, kept, read), allowed, wave)

    def _cut_off(self, at: Position, moves: int, taken: int) -> int:
        """Those of the moves that the loss of some facts puts out of reach."""
        puzzle = self._puzzle
        if not (seeds := puzzle.needing(taken ^ taken & at.facts) & moves):
            return 0
        absent = ~at.facts
        doubtful = puzzle.closure(seeds, moves, lambda move: puzzle.needing(move.gives & absent))
        sure, suspects = moves & ~(doubtful | puzzle.winning), puzzle.each(doubtful)
        lacking = members(union(move.needs for move in suspects) & absent)
        supplied = union(1 << fact for fact in lacking if puzzle.givers[fact] & sure)
        reached = puzzle.outlook(at._replace(facts=at.facts | supplied), suspects)
        return doubtful ^ union(move.bit for move in reached)

    def _still_relevant(self, moves: int, gone: int) -> int:
        """Without those that were kept only for the sake of the moves that are gone."""
        puzzle = self._puzzle
        doubtful = puzzle.closure(gone, moves, self._keeps) ^ gone
        sure = moves ^ doubtful
        seeds = union(move.bit for move in puzzle.each(doubtful) if self._kept_by(move) & sure)
        return sure | puzzle.closure(seeds | self._goals & doubtful, doubtful, self._keeps)

    def _find_keeps(self, move: Move) -> int:
        """The moves that matter if this one does."""
        puzzle, needs = self._puzzle, members(move.needs)
        moves = union(puzzle.givers[fact] for fact in needs)
        if self._with_harm:
            moves |= union(puzzle.takers[fact] for fact in needs)
        return moves ^ moves & puzzle.winning | union(rival.bit for rival in move.rivals)

    def _find_kept_by(self, move: Move) -> int:
        facts = move.gives | move.takes if self._with_harm else move.gives
        return self._puzzle.needing(0 if move.wins else facts) | self._puzzle.behind[move.index]

    def _allowed(self, at: Position, moves: int) -> int:
        return union(m.bit for m in self._puzzle.each(moves) if self._puzzle.allows(at, m))


def _future(at: Position, moves: int, read: int) -> Future:
    return Future(moves, at.facts & read, tuple(s for s in at.spares if read >> s & 1))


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
        return Relevance(self.puzzle, goals, with_harm=with_harm).first(at).future

    def towards(self, node: Node, goals: int) -> list[Move]:
        """Moves, one of which begins a shortest way to a goal if there is any way."""
        start = node.wave or Wave(goals & node.future.moves)
        moves, node.wave = self._stubborn(node, start, both_ways=False)
        return moves

    def onwards(self, node: Node) -> list[Move]:
        """Moves that between them keep every ending within reach, the bad ones too."""
        fewest = allowed = self.puzzle.each(node.allowed)
        for seed in allowed:
            if len(fewest) == 1:
                break
            moves, _ = self._stubborn(node, Wave(seed.bit), both_ways=True)
            # Going round in a circle could put the other moves off for ever.
            if len(moves) < len(fewest) and not any(m.bit & self._circular for m in moves):
                fewest = moves
        return fewest

    def _stubborn(self, node: Node, wave: Wave, *, both_ways: bool) -> tuple[list[Move], Wave]:
        """The allowed moves of a set that no move outside it can enable or clash with.

        With them comes the last wave before any was met.
        """
        at, among = node.at, node.future.moves
        chosen, done, allowed = wave.chosen, wave.done, []
        while pending := chosen ^ done:
            done = chosen
            for move in self.puzzle.each(pending):
                if move.bit & node.allowed:
                    allowed.append(move)
                    chosen |= self._in_the_way(at, move, among, both_ways)
                elif not self.before[move.index] & chosen & ~at.fired:
                    options = (enablers & among & ~chosen for enablers in self._enablers(at, move))
                    chosen |= min(options, key=int.bit_count)
            if not allowed:
                wave = Wave(chosen, done, wave)
        return allowed, wave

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
