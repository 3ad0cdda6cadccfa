"""The puzzles of one area, built backwards from its door.

Each action makes something that just one later action needs, and nothing else makes it. So every
action of the route is necessary, and none can spoil another.
"""

from dataclasses import dataclass, field
from typing import Any, ClassVar

from planner_exec.worlds.escape.generating.dice import Dice
from planner_exec.worlds.escape.generating.wording import Emblem, Lock, Names, Recipe, Wording
from planner_exec.worlds.escape.stage import GOAL, Combination, Reaction, StageObject

LOOK_ALIKES = 3

Step = tuple[str, ...]


@dataclass(frozen=True)
class Prize:
    """What an action gives: an item, or an object that comes into view."""

    noun: str
    name: str
    is_object: bool = False

    @property
    def effect(self) -> dict[str, Any]:
        return {"objects_to_show" if self.is_object else "items_to_retrieve": (self.name,)}


@dataclass(frozen=True)
class Choice:
    """Look-alike objects, of which only a clue tells the right one."""

    group: str
    emblem: Emblem
    step: Step
    decoys: tuple[str, ...]


@dataclass
class AreaDraft:
    name: str
    next_area: str | None
    words: Wording
    dice: Dice
    names: Names
    tool_brought: Prize | None
    wants_choice: bool
    actions: ClassVar[int] = 9
    """About how many one takes."""

    objects: list[StageObject] = field(default_factory=list)
    combinations: list[Combination] = field(default_factory=list)
    route: list[Step] = field(default_factory=list)
    choice: Choice | None = None
    tool_kept: Prize | None = None
    # With two tools of one kind in hand, a reader could not tell which to use.
    _tool_kinds: set[str] = field(default_factory=set)

    def build(self, length: int) -> None:
        """Fill the area with puzzles that take exactly `length` actions, the door included."""
        if length == 1:
            way_out = self.words.open_exit
            self._examine(way_out.noun, way_out.look, **self._leaving())
            return
        if self.tool_brought:
            self._tool_kinds.add(self.tool_brought.noun)
        side = self.dice.between(2, length - 3) if length >= 5 and self.dice.chance(0.7) else 0
        door = self.dice.deal(self.words.doors)
        key = self._obtain(door.item, length - 1 - side)
        bolt = self._bolt(side) if side else {}
        self._use(key, door, **self._leaving(), **bolt)

    def add(self, name: str, look: str, *reactions: Reaction, hidden: bool = False) -> None:
        self.objects.append(
            StageObject(name=name, message=look, hidden=hidden, area=self.name, reactions=reactions)
        )

    def _leaving(self) -> dict[str, Any]:
        if self.next_area is None:
            return {"message": self._say(self.words.endings), "items_to_retrieve": (GOAL,)}
        return {
            "message": self._say(self.words.arrivals, area=self.next_area),
            "areas_to_hide": (self.name,),
            "areas_to_show": (self.next_area,),
        }

    def _bolt(self, length: int) -> dict[str, Any]:
        """A second chain, which ends at a mechanism that the door waits for."""
        mechanism = self.dice.deal(self.words.mechanisms)
        name = self.names.fresh(mechanism.noun)
        self._use(self._obtain(mechanism.item, length - 1), mechanism, name, id=name)
        waiting = self._say(self.words.still_bolted, mechanism=name)
        return {"requires": (name,), "not_yet_message": waiting}

    def _obtain(self, noun: str, length: int) -> Prize:
        item = Prize(noun, self.names.fresh(noun))
        self._supply(item, length)
        return item

    def _supply(self, prize: Prize, length: int) -> None:
        """Make `prize` cost exactly `length` actions."""
        recipe = self.words.recipes.get(prize.noun)
        if length == 1:
            self._start_chain(prize)
        # Below four actions, any other puzzle might leave no room for the choice.
        elif self.wants_choice and (length < 4 or self.dice.chance(0.3)):
            self._behind_choice(prize, length)
        elif recipe and length >= 3:
            self._from_parts(prize, recipe, length)
        elif not prize.is_object and self.dice.chance(0.15):
            self._in_packet(prize, length)
        else:
            self._behind_obstacle(prize, length)

    def _start_chain(self, prize: Prize) -> None:
        if tool := self.tool_brought:
            # Its earlier uses lie behind a one-way door, so wearing it out here is safe.
            self.tool_brought = None
            obstacle = self.dice.deal(self._obstacles_for(tool.noun))
            self._overcome(obstacle, tool, prize, reused=True)
        else:
            place = self.dice.deal(self.words.hiding_places)
            found = self._say(self.words.finds, prize=prize.name)
            self._examine(self.names.fresh(place.noun), place.look, message=found, **prize.effect)

    def _from_parts(self, prize: Prize, recipe: Recipe, length: int) -> None:
        share = self.dice.between(1, length - 2)
        first = self._obtain(recipe.parts[0], share).name
        second = self._obtain(recipe.parts[1], length - 1 - share).name
        self.combinations.append(
            Combination(item1=first, item2=second, resultItem=prize.name, message=recipe.done)
        )
        self.route.append(("combine_item", first, second))

    def _in_packet(self, prize: Prize, length: int) -> None:
        kind = self.dice.deal(self.words.packets)
        packet = Prize(kind.noun, self.names.fresh(kind.noun), is_object=True)
        self._supply(packet, length - 1)
        found = self._say(self.words.rewards, prize=prize.name)
        self._examine(packet.name, kind.look, hidden=True, message=found, **prize.effect)

    def _behind_obstacle(self, prize: Prize, length: int) -> None:
        obstacle = self.dice.deal(self.words.obstacles)
        while obstacle.item in self._tool_kinds:
            obstacle = self.dice.deal(self.words.obstacles)
        self._tool_kinds.add(obstacle.item)
        self._overcome(obstacle, self._obtain(obstacle.item, length - 1), prize)

    def _overcome(self, obstacle: Lock, tool: Prize, prize: Prize, *, reused: bool = False) -> None:
        may_keep = self.next_area and not self.tool_kept and len(self._obstacles_for(tool.noun)) > 1
        keep = bool(may_keep) and self.dice.chance(0.5)
        message = self._say(self.words.rewards, prize=prize.name)
        if keep:
            self.tool_kept = tool
        if keep != reused:
            fate = self.words.tool_kept if keep else self.words.tool_spent
            message = self.words.joined(message, self._say(fate, tool=tool.noun))
        self._use(tool, obstacle, message=message, keep_item=keep, **prize.effect)

    def _behind_choice(self, prize: Prize, length: int) -> None:
        self.wants_choice = False
        kind = self.dice.deal(self.words.look_alikes)
        key = self._obtain(kind.item, length - 1)
        group = self.names.fresh(kind.noun)
        mark = self.dice.deal(self.words.marks)
        emblems = self.dice.shuffled(self.words.emblems)[:LOOK_ALIKES]
        names = [self.words.marked.format(group=group, emblem=emblem.noun) for emblem in emblems]
        looks = [self.words.joined(kind.look, mark.format(emblem=e.noun)) for e in emblems]
        found = self._say(self.words.rewards, prize=prize.name)
        right = kind.model_copy(update={"look": looks[0]})
        self._use(key, right, names[0], message=found, **prize.effect)
        for name, look in zip(names[1:], looks[1:], strict=True):
            self.add(name, look)
        self.choice = Choice(group, emblems[0], self.route[-1], tuple(names[1:]))

    def _examine(self, name: str, look: str, *, hidden: bool = False, **effects: Any) -> None:
        self.add(name, look, Reaction(**effects), hidden=hidden)
        self.route.append(("examine", name))

    def _use(
        self, item: Prize, lock: Lock, name: str = "", *, message: str = "", **effects: Any
    ) -> None:
        name = name or self.names.fresh(lock.noun)
        effects |= {"required_item": item.name, "message": self.words.joined(lock.done, message)}
        self.add(name, lock.look, Reaction(**effects))
        self.route.append(("use_item", item.name, name))

    def _obstacles_for(self, tool: str) -> tuple[Lock, ...]:
        return tuple(obstacle for obstacle in self.words.obstacles if obstacle.item == tool)

    def _say(self, patterns: tuple[str, ...], **names: str) -> str:
        return self.dice.deal(patterns).format(**names)
