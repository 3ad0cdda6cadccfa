"""An area as a room of format 2.

Word locks and characters are links in its chains. A switch or a dial guards its door, and goes
round, so no turn of one is past mending.
"""

from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Any, ClassVar

from planner_exec.worlds.escape.generating.puzzles import LOOK_ALIKES, AreaDraft, Prize, Step
from planner_exec.worlds.escape.generating.wording import Control, Lock, Recipe, RoomWording
from planner_exec.worlds.escape.stage import (
    Ending,
    Exit,
    Hint,
    Reaction,
    Room,
    Stage,
    StageObject,
    Thing,
    TieredHint,
)

_GUARDS = (("switch",), ("dial",), ("switch", "dial"))
_LINKS = (("word lock",), ("character",), ("character", "word lock"))
_SHORTEST_CHAIN = 3  # what a guard must leave for the other puzzles


@dataclass
class RoomDraft(AreaDraft):
    actions: ClassVar[int] = 12

    exits: list[Exit] = field(default_factory=list)
    items: list[Thing] = field(default_factory=list)
    tiered_hints: list[TieredHint] = field(default_factory=list)
    clues: list[Hint] = field(default_factory=list)
    _links: list[str] = field(default_factory=list)

    @property
    def _own(self) -> RoomWording:
        return self.words.format_2

    def build(self, length: int) -> None:
        """`length` includes the walk to the next room."""
        left = length - bool(self.next_area)
        guards, self._links = self.dice.deal(_GUARDS), [*self.dice.deal(_LINKS)]
        door: dict[str, Any] = {}
        opening: dict[str, Any] = {}
        if "switch" in guards and left > _SHORTEST_CHAIN:
            door["visible_when"] = (self._control(self._own.switch, 1)[1],)
        if "dial" in guards and (spare := left - len(self.route) - _SHORTEST_CHAIN) > 0:
            opening = self._dial(self.dice.between(1, min(spare, len(self._own.dial.states) - 1)))
        if left == 1:
            self._open_exit()
        else:
            super().build(left - len(self.route))
        way_out = self.objects.pop()
        reaction = way_out.reactions[0].model_copy(update=opening)
        door["reactions"] = (reaction,) if self.next_area else self._endings(reaction)
        self.objects.append(way_out.model_copy(update=door))
        if self.next_area:
            self._lead_on(self.next_area, way_out.name)

    def add(self, name: str, look: str, *reactions: Reaction, hidden: bool = False) -> None:
        self._put(name, look, reactions=reactions, hidden=hidden)

    def _put(self, name: str, look: str, **parts: Any) -> None:
        self.objects.append(StageObject(name=name, message=look, room=self.name, **parts))

    def _leaving(self) -> dict[str, Any]:
        if self.next_area:
            return {}
        return {"message": self._say(self.words.endings), "ending": self._own.normal_ending.noun}

    def _open_exit(self) -> None:
        name, verb = self.words.open_exit.noun, self._own.open_verb
        self.add(name, "", Reaction(verb=verb, **self._leaving()))
        self.route.append(("do", verb, name))
        self._hint_at_last_step()

    def _lead_on(self, room: str, door: str) -> None:
        way = {
            "to": room,
            "when": self._own.happened.format(event=door),
            "message": self._say(self.words.arrivals, area=room),
            "not_yet_message": self._own.shut,
            "one_way": True,
        }
        self.exits.append(Exit.model_validate(way))
        self.route.append(("go", room))
        self._hint_at_last_step()

    def _endings(self, leaving: Reaction) -> tuple[Reaction, ...]:
        """The true one takes one action more, to find the keepsake."""
        own, place = self._own, self.dice.deal(self.words.hiding_places)
        found = self._say(self.words.finds, prize=own.keepsake.noun)
        finding = Reaction(message=found, **Prize("", own.keepsake.noun).effect)
        self.add(self.names.fresh(place.noun), place.look, finding)
        self.items.append(Thing(name=own.keepsake.noun, message=own.keepsake.look))
        when = (*leaving.when, own.has.format(item=own.keepsake.noun))
        return leaving.model_copy(update={"when": when, "ending": own.true_ending.noun}), leaving

    def _control(self, kind: Control, turns: int) -> tuple[str, str]:
        """Its name, and the condition that it has been worked so many times."""
        name = self.names.fresh(kind.noun)
        states = {state: self.words.joined(kind.look, text) for state, text in kind.states.items()}
        self._put(name, "", states=states, verb=kind.verb)
        self.route += [("do", kind.verb, name)] * turns
        is_set = self._own.is_in_state.format(thing=name, state=[*states][turns])
        self._hint_at_last_step(until=is_set)
        return name, is_set

    def _dial(self, turns: int) -> dict[str, Any]:
        own = self._own
        name, is_set = self._control(own.dial, turns)
        paper, state = (
            self.names.fresh(self.dice.deal(self.words.papers)),
            [*own.dial.states][turns],
        )
        self.add(paper, own.dial_clue.format(room=self.name, dial=name, state=state))
        self.clues.append(Hint(step=self.route[-1], source=("examine", paper), quote=state))
        return {"when": (is_set,), "not_yet_message": own.dial_holds.format(dial=name)}

    def _supply(self, prize: Prize, length: int) -> None:
        if length == 1 or prize.is_object or not self._links:
            super()._supply(prize, length)
        elif self._links.pop() == "character":
            self._from_character(prize, length)
        else:
            self._behind_word_lock(prize, length)

    def _behind_word_lock(self, prize: Prize, length: int) -> None:
        kind = self._own.word_lock
        box = Prize(kind.noun, self.names.fresh(kind.noun), is_object=True)
        self._supply(box, length - 1)
        emblems = self.dice.shuffled(self.words.emblems)[:LOOK_ALIKES]
        right = self.dice.pick(emblems)
        painted = (", " if self.words.space else "、").join(emblem.noun for emblem in emblems)
        found = self._say(self.words.rewards, prize=prize.name)
        lock = {"answer": right.noun, "message": found, "id": box.name, **prize.effect}
        look = kind.look.format(riddle=right.riddle, emblems=painted)
        self._put(box.name, look, hidden=True, lock=lock)
        self._took(("enter", right.noun, box.name), box.name)
        self.clues.append(
            Hint(step=self.route[-1], source=("examine", box.name), quote=right.riddle)
        )

    def _from_character(self, prize: Prize, length: int) -> None:
        own = self._own
        belonging = self._obtain(self.dice.deal(own.belongings), length - 1).name
        name = self.names.fresh(
            own.character.noun.format(writer=self.dice.deal(self.words.writers))
        )
        chat = {
            "name": own.small_talk.noun,
            "message": own.small_talk.look.format(belonging=belonging),
        }
        trade = {
            "name": belonging,
            "when": own.has.format(item=belonging),
            "items_to_lose": belonging,
            "message": own.thanks.format(belonging=belonging, prize=prize.name),
            "id": name,
            **prize.effect,
        }
        self._put(name, own.character.look.format(belonging=belonging), topics=(chat, trade))
        self._took(("talk", belonging, name), name)

    # Each step has an id, by which its hint is known to be spent.

    def _from_parts(self, prize: Prize, recipe: Recipe, length: int) -> None:
        super()._from_parts(prize, recipe, length)
        self.combinations.append(self.combinations.pop().model_copy(update={"id": prize.name}))
        self._took(self.route.pop(), prize.name)

    def _examine(self, name: str, look: str, *, hidden: bool = False, **effects: Any) -> None:
        super()._examine(name, look, hidden=hidden, id=name, **effects)
        self._took(self.route.pop(), name)

    def _use(
        self, item: Prize, lock: Lock, name: str = "", *, message: str = "", **effects: Any
    ) -> None:
        name = name or self.names.fresh(lock.noun)
        super()._use(item, lock, name, message=message, **effects | {"id": name})
        self._took(self.route.pop(), name)

    def _took(self, step: Step, event: str) -> None:
        self.route.append(step)
        self._hint_at_last_step(until=self._own.happened.format(event=event))

    def _hint_at_last_step(self, until: str = "") -> None:
        own, (tool, *args) = self._own, self.route[-1]
        tiers = (own.nudge.format(name=args[-1]), own.steps[tool].format(*args))
        here = own.is_in_room.format(room=self.name)
        self.tiered_hints.append(
            TieredHint(tiers=tiers, when=(here,), until=(until,) if until else ())
        )


def with_rooms(stage: Stage, drafts: Sequence[RoomDraft]) -> Stage:
    own = drafts[0].words.format_2
    clues = (*stage.notes.hints, *(clue for draft in drafts for clue in draft.clues))
    parts = {
        "format_version": 2,
        "areas": (),
        "rooms": tuple(Room(name=draft.name, exits=(*draft.exits,)) for draft in drafts),
        "items": tuple(item for draft in drafts for item in draft.items),
        "endings": (
            Ending(name=own.normal_ending.noun, kind="normal", message=own.normal_ending.look),
            Ending(name=own.true_ending.noun, kind="true", message=own.true_ending.look),
        ),
        "hints": tuple(hint for draft in drafts for hint in draft.tiered_hints),
        "notes": stage.notes.model_copy(update={"hints": clues}),
    }
    return stage.model_copy(update=parts)
