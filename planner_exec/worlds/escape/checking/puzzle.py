"""Positions, and the moves between them.

The property tests hold `Puzzle.allows` and `Puzzle.after` to the rules.
"""

from collections.abc import Collection, Iterable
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
        """The moves that could still be made if nothing were ever used up or hidden."""
        facts = at.facts
        reached: list[Move] = []
        waiting = [move for move in moves if move.repeats or not at.fired & move.bit]
        while True:
            blocked = []
            for move in waiting:
                if facts & move.needs != move.needs:
                    blocked.append(move)
                    continue
                reached.append(move)
                if not move.wins:  # nothing follows a win
                    facts |= move.gives
            if len(blocked) == len(waiting):
                return reached
            waiting = blocked
