"""Positions, and the moves between them.

The property tests hold `Puzzle.allows` and `Puzzle.after` to the rules.
"""

import heapq
from collections import defaultdict
from collections.abc import Callable, Collection, Iterable
from typing import NamedTuple

from planner_exec.worlds.escape.checking.moves import Kind, Move, Translation, members, union
from planner_exec.worlds.escape.rules import Rules
from planner_exec.worlds.escape.stage import Stage


class Position(NamedTuple):
    facts: int
    spares: tuple[int, ...] = ()
    """Each copy of an item beyond the first, sorted."""
    fired: int = 0

    def held(self, item: int) -> int:
        return (self.facts >> item & 1) + self.spares.count(item)


class Puzzle:
    def __init__(
        self, stage: Stage, unworkable: Collection[str] = (), ruinable: Collection[str] = ()
    ) -> None:
        """`unworkable` and `ruinable` name objects, for what was found of their gimmicks."""
        self.rules = rules = Rules(stage)
        translation = Translation(rules, ruinable)
        self.moves, bits = translation.moves, translation.bits
        areas = dict.fromkeys(thing.area for thing in rules.objects.values() if thing.area)
        gimmicks = (name for name, thing in rules.objects.items() if thing.gimmick)
        self.start = Position(
            bits("object", (o for o in rules.objects if o not in rules.start.hidden_objects))
            | bits("area", (a for a in areas if a not in rules.start.hidden_areas))
            | bits("gimmick", (g for g in gimmicks if g not in unworkable))
        )
        self.facts = list(translation.numbers)
        self.item_facts = self.of_kind("item")
        self.winning = union(move.bit for move in self.moves if move.wins)
        self.repeating = union(move.bit for move in self.moves if move.repeats)
        self.needers = self.by_fact(move.needs for move in self.moves)
        self.givers = self.by_fact(move.gives for move in self.moves)
        self.takers = self.by_fact(move.takes for move in self.moves)
        self._rivals = union(rival.bit for move in self.moves for rival in move.rivals)
        self.behind = [0] * len(self.moves)
        """For each move, those that have it for a rival."""
        for move in self.moves:
            for rival in move.rivals:
                self.behind[rival.index] |= move.bit
        self.possible = self.outlook(self.start, self.moves)
        """The moves that are not plainly out of reach, each after those that it can build on."""

    def of_kind(self, kind: Kind) -> int:
        return union(1 << number for number, fact in enumerate(self.facts) if fact.kind == kind)

    def each(self, moves: int) -> list[Move]:
        return [self.moves[index] for index in members(moves)]

    def by_fact(self, facts_of_each_move: Iterable[int]) -> list[int]:
        moves = [0] * len(self.facts)
        for index, facts in enumerate(facts_of_each_move):
            for fact in members(facts):
                moves[fact] |= 1 << index
        return moves

    def needing(self, facts: int) -> int:
        return union(self.needers[fact] for fact in members(facts))

    def affected(self, facts: int, moves: int) -> int:
        """The moves that may open or close when these facts change and these moves go."""
        direct = self.needing(facts) | moves
        return direct | union(self.behind[index] for index in members(direct & self._rivals))

    def closure(self, seeds: int, among: int, leads_to: Callable[[Move], int]) -> int:
        """The seeds, and all of `among` that they lead to, step by step."""
        found = fresh = seeds
        while fresh:
            fresh = union(map(leads_to, self.each(fresh))) & among
            fresh ^= fresh & found
            found |= fresh
        return found

    def allows(self, at: Position, move: Move) -> bool:
        return (
            at.facts & move.needs == move.needs
            and (move.repeats or not at.fired & move.bit)
            and (move.needs_twice is None or move.needs_twice in at.spares)
            and self.rival_ahead(at, move) is None
        )

    def rival_ahead(self, at: Position, move: Move) -> Move | None:
        for rival in move.rivals:
            if not at.fired & rival.bit and at.facts & rival.requires == rival.requires:
                return rival
        return None

    def after(self, at: Position, move: Move) -> Position:
        flags = ~self.item_facts
        facts = at.facts & ~(move.takes & flags) | move.gives & flags
        spares = list(at.spares)
        for item in move.consumed:
            if item in spares:
                spares.remove(item)
            else:
                facts ^= 1 << item
        for item in move.gained:
            if facts >> item & 1:
                spares.append(item)
            facts |= 1 << item
        return Position(facts, tuple(sorted(spares)), at.fired | move.bit)

    def positions(self, path: Iterable[Move]) -> list[Position]:
        """From the start, and after each move for as long as the moves are allowed."""
        passed = [self.start]
        for move in path:
            if not self.allows(passed[-1], move):
                break
            passed.append(self.after(passed[-1], move))
        return passed

    def outlook(self, at: Position, moves: Iterable[Move]) -> list[Move]:
        """The moves that could still be made if nothing were ever used up or hidden.

        They come as repeated passes over `moves` would find them, though none is looked at twice.
        """
        unfired = [move for move in moves if move.repeats or not at.fired & move.bit]
        absent = ~at.facts
        lacks = [members(move.needs & absent) for move in unfired]
        waiting = defaultdict(list)
        for place, facts in enumerate(lacks):
            for fact in facts:
                waiting[fact].append(place)
        ready = [(0, place) for place, facts in enumerate(lacks) if not facts]
        reached = []
        while ready:
            lap, place = heapq.heappop(ready)
            reached.append(move := unfired[place])
            for fact in members(0 if move.wins else move.gives):  # nothing follows a win
                for other in waiting.pop(fact, ()):
                    lacks[other].remove(fact)
                    if not lacks[other]:
                        heapq.heappush(ready, (lap + (other < place), other))
        return reached
