"""A stage without its prose: moves that need, give and take facts.

Sets of facts and sets of moves are the bits of an integer, which keeps a state small and a test
of it to one operation.
"""

from collections.abc import Collection, Iterable
from dataclasses import dataclass, replace
from functools import reduce
from operator import or_
from typing import Literal, NamedTuple

from planner_exec.core.environment import Action
from planner_exec.worlds.escape.rules import FAIL, SOLVE, Rules, live_reactions
from planner_exec.worlds.escape.stage import GOAL, Attachment, Combination, Effects, StageObject

Kind = Literal["item", "object", "area", "event", "clue", "gimmick"]


def members(bits: int) -> list[int]:
    """From the lowest. They are taken from the top, where a long integer is quickest to read."""
    found = []
    while bits:
        found.append(highest := bits.bit_length() - 1)
        bits ^= 1 << highest
    return found[::-1]


def union(sets: Iterable[int]) -> int:
    return reduce(or_, sets, 0)


class Fact(NamedTuple):
    """Something that is so, by its kind.

    An item is held, an object or an area is not hidden, an event has happened, a clue has been
    examined, or an object's gimmick can still be solved.
    """

    kind: Kind
    name: str


@dataclass(frozen=True, eq=False, slots=True)
class Move:
    """A reaction, a combination, a look at a clue, or the whole play of a gimmick."""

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
    implied: bool = False
    """The designer did not write it: a look that no reaction answers, or a gimmick's failure."""

    @property
    def wins(self) -> bool:
        return GOAL in self.items

    @property
    def is_only_text(self) -> bool:
        return not (self.gives or self.takes)


class Translation:
    """The moves of a stage, and a number for each fact that they name."""

    def __init__(self, rules: Rules, ruinable: Collection[str]) -> None:
        self.numbers: dict[Fact, int] = {}
        self.moves: list[Move] = []
        things = rules.objects.values()
        gimmicks = [thing.gimmick for thing in things if thing.gimmick]
        reactions = (reaction for thing in things for _, reaction in live_reactions(thing))
        self._ids = {part.id for part in (*reactions, *gimmicks)}
        self._ids |= {recipe.id for recipe in rules.combinations.values()}
        self._clues = {clue for gimmick in gimmicks for clue in gimmick.clues} - self._ids
        for thing in things:
            self._add_reactions(thing)
            if thing.gimmick:
                self._add_gimmick(thing, thing.gimmick, thing.name in ruinable)
        for recipe in rules.combinations.values():
            self._add_combination(recipe)

    def _add_reactions(self, thing: StageObject) -> None:
        examine = Action("examine", (thing.name,))
        read = self.bits("clue", self._clues & {thing.name})
        earlier: dict[str, tuple[Move, ...]] = {}
        for _, reaction in live_reactions(thing):
            item = reaction.required_item
            action = Action("use_item", (item, thing.name)) if item else examine
            move = self._move_on(thing, action, [item] if item else [], reaction)
            gives = move.gives if item else move.gives | read
            move = replace(move, gives=gives, rivals=earlier.get(item, ()))
            earlier[item] = (*move.rivals, move)
            self.moves.append(move)
        answers = earlier.get("", ())
        if read and all(answer.requires for answer in answers):
            look = self._move_on(thing, examine, [], Effects())
            self.moves.append(replace(look, gives=read, rivals=answers, implied=True))

    def _add_gimmick(self, thing: StageObject, gimmick: Attachment, ruinable: bool) -> None:
        unsolved = self.bits("gimmick", [thing.name])
        clues = union(self.bits("event" if c in self._ids else "clue", [c]) for c in gimmick.clues)
        items = list(dict.fromkeys(gimmick.needs))
        solve = self._move_on(thing, Action(SOLVE, (thing.name,)), items, gimmick)
        needs = solve.needs | unsolved
        self.moves.append(replace(solve, needs=needs | clues, takes=solve.takes | unsolved))
        if ruinable:  # it takes no clue to get it wrong
            fail = self._move_on(thing, Action(FAIL, (thing.name,)), [], Effects())
            self.moves.append(replace(fail, needs=needs, takes=unsolved, implied=True))

    def _move_on(
        self, thing: StageObject, action: Action, items: list[str], effects: Effects
    ) -> Move:
        in_view = self.bits("object", [thing.name]) | self.bits("area", [thing.area])
        shows = self.bits("object", effects.objects_to_show)
        shows |= self.bits("area", effects.areas_to_show)
        hides = self.bits("object", effects.objects_to_hide)
        hides |= self.bits("area", effects.areas_to_hide)
        requires = self.bits("event", effects.requires)
        move = self._next_move(
            action,
            needed=items,
            consumed=[] if effects.keep_item else items,
            gained=effects.items_to_retrieve,
            event=effects.id,
        )
        return replace(
            move,
            needs=move.needs | in_view | requires,
            gives=move.gives | shows,
            takes=move.takes | hides & ~shows,
            requires=requires,
        )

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
            needs=self.bits("item", needed),
            gives=self.bits("item", gained) | self.bits("event", [event]),
            takes=union(1 << item for item in lost),
            gained=tuple(self._number("item", item) for item in gained),
            consumed=lost,
        )

    def _number(self, kind: Kind, name: str) -> int:
        return self.numbers.setdefault(Fact(kind, name), len(self.numbers))

    def bits(self, kind: Kind, names: Iterable[str]) -> int:
        return union(1 << self._number(kind, name) for name in names if name)
