"""A stage without its prose: moves that need, give and take facts.

Sets of facts and sets of moves are the bits of an integer, which keeps a state small and a test
of it to one operation. The property tests hold `Puzzle.allows` and `Puzzle.after` to the rules.
"""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace
from functools import reduce
from operator import or_
from typing import Literal, NamedTuple

from planner_exec.environment import Action
from planner_exec.worlds.escape.rules import Rules, live_reactions
from planner_exec.worlds.escape.stage import GOAL, Combination, Stage, StageObject

Kind = Literal["item", "object", "area", "event"]


def members(bits: int) -> Iterator[int]:
    while bits:
        lowest = bits & -bits
        yield lowest.bit_length() - 1
        bits ^= lowest


def union(sets: Iterable[int]) -> int:
    return reduce(or_, sets, 0)


class Fact(NamedTuple):
    """An item is held, an object or an area is not hidden, or an event has happened."""

    kind: Kind
    name: str


@dataclass(frozen=True, eq=False, slots=True)
class Move:
    """A reaction or a combination."""

    index: int
    bit: int
    action: Action
    items: tuple[str, ...]
    needs: int
    gives: int
    takes: int
    gained: tuple[int, ...]
    consumed: tuple[int, ...]
    """`gained` and `consumed` list item facts with repeats, for items are counted."""
    needs_twice: int | None = None
    repeats: bool = False
    requires: int = 0
    rivals: tuple["Move", ...] = ()
    """Earlier reactions to the same action. One that is ready and has not fired goes first."""

    @property
    def wins(self) -> bool:
        return GOAL in self.items

    @property
    def is_only_text(self) -> bool:
        return not (self.gives or self.takes)


class Position(NamedTuple):
    facts: int
    spares: tuple[int, ...] = ()
    """Each copy of an item beyond the first, sorted."""
    fired: int = 0

    def held(self, item: int) -> int:
        return (self.facts >> item & 1) + self.spares.count(item)


class Puzzle:
    def __init__(self, stage: Stage) -> None:
        self.rules = rules = Rules(stage)
        self._numbers: dict[Fact, int] = {}
        self.moves: list[Move] = []
        for thing in rules.objects.values():
            self._add_reactions(thing)
        for recipe in rules.combinations.values():
            self._add_combination(recipe)
        areas = dict.fromkeys(thing.area for thing in rules.objects.values() if thing.area)
        self.start = Position(
            self._bits("object", (o for o in rules.objects if o not in rules.start.hidden_objects))
            | self._bits("area", (a for a in areas if a not in rules.start.hidden_areas))
        )
        self.facts = list(self._numbers)
        self.item_facts = union(1 << n for n, fact in enumerate(self.facts) if fact.kind == "item")
        self.winning = union(move.bit for move in self.moves if move.wins)
        self.repeating = union(move.bit for move in self.moves if move.repeats)
        self.needers = self.by_fact(move.needs for move in self.moves)
        self.givers = self.by_fact(move.gives for move in self.moves)
        self.takers = self.by_fact(move.takes for move in self.moves)
        self.possible = self.outlook(self.start, self.moves)
        """The moves that are not plainly out of reach, each after those that it can build on."""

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

    def _add_reactions(self, thing: StageObject) -> None:
        in_view = self._bits("object", [thing.name]) | self._bits("area", [thing.area])
        earlier: dict[str, tuple[Move, ...]] = {}
        for _, reaction in live_reactions(thing):
            item = reaction.required_item
            shows = self._bits("object", reaction.objects_to_show)
            shows |= self._bits("area", reaction.areas_to_show)
            hides = self._bits("object", reaction.objects_to_hide)
            hides |= self._bits("area", reaction.areas_to_hide)
            requires = self._bits("event", reaction.requires)
            move = self._next_move(
                Action("use_item", (item, thing.name))
                if item
                else Action("examine", (thing.name,)),
                needed=[item],
                consumed=[item] if item and not reaction.keep_item else [],
                gained=reaction.items_to_retrieve,
                event=reaction.id,
            )
            move = replace(
                move,
                needs=move.needs | in_view | requires,
                gives=move.gives | shows,
                takes=move.takes | hides & ~shows,
                requires=requires,
                rivals=earlier.get(item, ()),
            )
            earlier[item] = (*move.rivals, move)
            self.moves.append(move)

    def _add_combination(self, recipe: Combination) -> None:
        pair = (recipe.item1, recipe.item2)
        move = self._next_move(
            Action("combine_item", pair),
            needed=pair,
            consumed=recipe.consumed,
            gained=(recipe.result_item,),
            event=recipe.id,
        )
        twice = self._number("item", recipe.item1) if recipe.item1 == recipe.item2 else None
        self.moves.append(replace(move, repeats=True, needs_twice=twice))

    def _next_move(
        self,
        action: Action,
        *,
        needed: Iterable[str],
        consumed: Iterable[str],
        gained: tuple[str, ...],
        event: str,
    ) -> Move:
        lost = tuple(self._number("item", item) for item in consumed)
        return Move(
            index=len(self.moves),
            bit=1 << len(self.moves),
            action=action,
            items=gained,
            needs=self._bits("item", needed),
            gives=self._bits("item", gained) | self._bits("event", [event]),
            takes=union(1 << item for item in lost),
            gained=tuple(self._number("item", item) for item in gained),
            consumed=lost,
        )

    def _number(self, kind: Kind, name: str) -> int:
        return self._numbers.setdefault(Fact(kind, name), len(self._numbers))

    def _bits(self, kind: Kind, names: Iterable[str]) -> int:
        return union(1 << self._number(kind, name) for name in names if name)
