"""The shape of a language's word lists, and unique names made from them."""

from collections.abc import Iterator
from functools import cache
from importlib.resources import files
from itertools import count, product
from typing import Literal

import yaml
from pydantic import BaseModel, ConfigDict

from planner_exec.worlds.escape.generating.dice import Dice

Language = Literal["en", "ja"]
Phrases = tuple[str, ...]


class _Entry(BaseModel):
    model_config = ConfigDict(frozen=True, extra="forbid")


class Thing(_Entry):
    noun: str
    look: str


class Lock(Thing):
    """Its `look` tells a reader which item it needs, and `done` what that item did."""

    item: str
    done: str


class Recipe(_Entry):
    parts: tuple[str, str]
    done: str


class Emblem(_Entry):
    noun: str
    riddle: str


class Control(Thing):
    verb: str
    states: dict[str, str]


class RoomWording(_Entry):
    """What only format 2 has."""

    is_in_state: str
    is_in_room: str
    has: str
    happened: str
    switch: Control
    dial: Control
    dial_clue: str
    dial_holds: str
    shut: str
    word_lock: Thing
    character: Thing
    belongings: Phrases
    small_talk: Thing
    thanks: str
    open_verb: str
    keepsake: Thing
    normal_ending: Thing
    true_ending: Thing
    nudge: str
    steps: dict[str, str]
    """By tool, with its arguments by position."""


class Wording(_Entry):
    space: str
    numbered: str
    marked: str
    conditions: Phrases
    colours: Phrases
    ranks: Phrases
    wings: Phrases
    rooms: Phrases
    papers: Phrases
    writers: Phrases

    premises: Phrases
    finds: Phrases
    rewards: Phrases
    tool_kept: Phrases
    tool_spent: Phrases
    still_bolted: Phrases
    arrivals: Phrases
    endings: Phrases
    clues: Phrases
    marks: Phrases

    open_exit: Thing
    hiding_places: tuple[Thing, ...]
    packets: tuple[Thing, ...]
    red_herrings: tuple[Thing, ...]
    obstacles: tuple[Lock, ...]
    look_alikes: tuple[Lock, ...]
    mechanisms: tuple[Lock, ...]
    doors: tuple[Lock, ...]
    recipes: dict[str, Recipe]
    emblems: tuple[Emblem, ...]
    format_2: RoomWording

    def joined(self, *texts: str) -> str:
        return self.space.join(filter(None, texts))


@cache
def load_wording(language: Language) -> Wording:
    text = files(__package__).joinpath(f"{language}.yaml").read_text(encoding="utf-8")
    return Wording.model_validate(yaml.safe_load(text))


class Names:
    """Never gives a name twice: a noun goes bare, then with one qualifier, two, and a number."""

    def __init__(self, words: Wording, dice: Dice, outer: Phrases, inner: Phrases) -> None:
        self._words, self._dice = words, dice
        self._outer, self._inner = outer, inner
        self._unused: dict[str, Iterator[str]] = {}

    def fresh(self, noun: str) -> str:
        return next(self._unused.setdefault(noun, self._variants(noun)))

    def _variants(self, noun: str) -> Iterator[str]:
        yield noun
        for qualifier in self._dice.shuffled(self._outer + self._inner):
            yield self._words.joined(qualifier, noun)
        for outer, inner in self._dice.shuffled(product(self._outer, self._inner)):
            yield self._words.joined(outer, inner, noun)
        for number in count(2):
            yield self._words.numbered.format(noun=noun, number=number)
