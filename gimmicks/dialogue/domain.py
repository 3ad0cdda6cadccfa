"""A domain: a character, what they may want, and what there is to serve them."""

from collections.abc import Iterator
from functools import cached_property
from typing import Annotated, Any, Self

from pydantic import AfterValidator, BeforeValidator, Field, field_validator, model_validator

from planner_exec.gimmicks.dialogue.acts import RESERVED, key
from planner_exec.gimmicks.dialogue.knowledge import KnowledgeBase
from planner_exec.gimmicks.dialogue.wording import (
    NO_WORDS,
    Line,
    Part,
    SlotTemplates,
    Templates,
    Words,
)


def _not_reserved(text: str) -> str:
    if text.startswith(RESERVED) and text.endswith(">"):
        raise ValueError("a name in angle brackets is reserved")
    return text


def _without_blanks(entry: Any) -> Any:
    if not isinstance(entry, dict):
        return entry
    return {slot: value for slot, value in entry.items() if value is not None and value != ""}


Name = Annotated[Line, AfterValidator(_not_reserved)]
Entry = Annotated[dict[Name, Name], BeforeValidator(_without_blanks), Field(min_length=1)]


class Slot(Part):
    name: Words = NO_WORDS
    values: dict[Name, Words] = Field(default_factory=dict)
    """Words for values. One that no entry or goal has can still be misheard."""
    listed: bool = True
    """False for a slot that the knowledge base lacks and any entry can meet."""
    templates: SlotTemplates = Field(default_factory=SlotTemplates)

    @field_validator("values", mode="before")
    @classmethod
    def _may_be_a_list(cls, given: Any) -> Any:
        return _as_mapping(given)


class Goal(Part):
    wants: dict[Name, Name] = Field(min_length=1)
    asks: tuple[Name, ...] = ()


class Domain(Part):
    character: Words = NO_WORDS
    task: Words = NO_WORDS
    slots: dict[Name, Slot] = Field(min_length=1)
    knowledge_base: list[Entry] = Field(min_length=1)
    goals: list[Goal] = Field(min_length=1)
    opening_slots: tuple[Name, ...] = ()
    rule_slots: tuple[Name, ...] = ()
    templates: Templates = Field(default_factory=Templates)

    @field_validator("slots", mode="before")
    @classmethod
    def _may_be_a_list(cls, given: Any) -> Any:
        return _as_mapping(given)

    @model_validator(mode="after")
    def _uses_its_own_slots(self) -> Self:
        for place, slots in self._uses():
            for slot in slots:
                if slot not in self.slots:
                    known = ", ".join(self.slots)
                    raise ValueError(f"{place}: unknown slot {slot!r}; choose from {known}")
                if slots.count(slot) > 1:
                    raise ValueError(f"{place}: {slot!r} is there twice")
                if place.endswith(("asks", "]")) and not self.slots[slot].listed:
                    raise ValueError(f"{place}: {slot!r} is not listed, so it can only be wanted")
        for number, goal in enumerate(self.goals):
            if both := [slot for slot in goal.asks if slot in goal.wants]:
                raise ValueError(f"goals[{number}]: {both[0]!r} is both wanted and asked about")
        return self

    @model_validator(mode="after")
    def _names_each_slot_apart(self) -> Self:
        owners: dict[str, str] = {}
        for slot in self.slots:
            for name in self.names(slot):
                if (owner := owners.setdefault(key(name), slot)) != slot:
                    raise ValueError(f"slots.{slot}: {name!r} also names the slot {owner!r}")
        return self

    def _uses(self) -> Iterator[tuple[str, tuple[str, ...]]]:
        yield "opening_slots", self.opening_slots
        yield "rule_slots", self.rule_slots
        for number, entry in enumerate(self.knowledge_base):
            yield f"knowledge_base[{number}]", tuple(entry)
        for number, goal in enumerate(self.goals):
            yield f"goals[{number}].wants", tuple(goal.wants)
            yield f"goals[{number}].asks", goal.asks

    def names(self, slot: str) -> list[str]:
        """All that a player may call it."""
        return [slot, slot.replace("_", " "), *self.slots[slot].name.every()]

    def words(self, slot: str, value: str) -> Words:
        """For a value of the vocabulary."""
        return self.slots[slot].values.get(value, NO_WORDS)

    @cached_property
    def knowledge(self) -> KnowledgeBase:
        unlisted = [name for name, slot in self.slots.items() if not slot.listed]
        return KnowledgeBase(self.knowledge_base, unlisted)

    @cached_property
    def checklist(self) -> tuple[str, ...]:
        """What the rule baseline asks: by default, every slot that some goal constrains."""
        wanted = {slot for goal in self.goals for slot in goal.wants}
        return self.rule_slots or tuple(slot for slot in self.slots if slot in wanted)

    @cached_property
    def vocabulary(self) -> dict[str, list[str]]:
        """Each slot's values, in one spelling each."""
        found = {name: {key(v): v for v in slot.values} for name, slot in self.slots.items()}
        for values in (*self.knowledge_base, *(goal.wants for goal in self.goals)):
            for slot, value in values.items():
                found[slot].setdefault(key(value), value)
        return {slot: list(values.values()) for slot, values in found.items()}


def _as_mapping(given: Any) -> Any:
    """Names with nothing more to say of them can be a list, or keys without values."""
    if isinstance(given, list | tuple) and all(isinstance(n, str | int | float) for n in given):
        return {name: {} for name in given}
    return {name: more or {} for name, more in given.items()} if isinstance(given, dict) else given
