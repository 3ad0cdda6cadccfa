"""What can vary in a stage of format 2, and the names by which a designer speaks of it."""

import re
from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import NamedTuple

from planner_exec.core.errors import nearest
from planner_exec.core.text import name_key
from planner_exec.worlds.escape.spellings import NEXT, OFF, ON, PREVIOUS


class Variable(NamedTuple):
    """Its values are numbers from 0. An item's is how many are held."""

    kind: str
    """A flag, state, counter, room, topic, item or event; `check` adds kinds of its own."""
    name: str = ""


ROOM = Variable("room")
Change = tuple[Variable, tuple[int, ...]]
"""With the value that each of its values becomes."""


class Mistake(ValueError):
    """In a condition or a change."""


@dataclass
class Vocabulary:
    named: dict[str, Variable] = field(default_factory=dict)
    """Flags, counters, ids and things with states, by the keys of their names."""
    items: dict[str, str] = field(default_factory=dict)
    labels: dict[Variable, tuple[str, ...]] = field(default_factory=dict)
    """For each value of a flag, a state, a counter, the room or a character's open topic."""

    def add(self, variable: Variable, labels: tuple[str, ...] = ()) -> None:
        other = self.named.setdefault(name_key(variable.name), variable)
        if other != variable or variable in self.labels:
            what = {"state": "thing", "event": "id"}.get(other.kind, other.kind)
            raise Mistake(f"the {what} {other.name!r} has that name already")
        if labels:
            self.labels[variable] = labels

    def variable(self, name: str) -> Variable:
        if (found := self.named.get(name_key(name))) is None:
            known = {key: variable.name for key, variable in self.named.items()}
            advice = f"write `has {name}`" if name_key(name) in self.items else _guess(name, known)
            raise Mistake(f"{name!r} is no flag, counter, id or thing with states; {advice}")
        return found

    def item(self, name: str) -> Variable:
        if (found := self.items.get(name_key(name))) is None:
            raise Mistake(f"nothing gives the item {name!r}; {_guess(name, self.items)}")
        return Variable("item", found)

    def value(self, variable: Variable, word: str) -> int:
        key = name_key(word)
        if variable.kind in ("flag", "event"):
            if key not in (*ON, *OFF):
                raise Mistake(f"{variable.name} can be on or off, not {word!r}")
            return int(key in ON)
        labels = self.labels.get(variable, ())
        keys = [*map(name_key, labels)]
        if key in keys:
            return keys.index(key)
        if variable.kind == "counter":
            raise Mistake(f"{variable.name} counts from 0 to {labels[-1]}, not {word!r}")
        what = "room" if variable == ROOM else f"state of {variable.name}"
        raise Mistake(
            f"{word!r} is no {what}; {_guess(word, dict(zip(keys, labels, strict=True)))}"
        )

    def change(self, name: str, word: str) -> Change:
        variable, key = self.variable(name), name_key(word).replace("−", "-")
        if variable.kind == "event":
            raise Mistake(f"{name!r} is an id, which cannot be set; list it under flags instead")
        if not word:
            raise Mistake(f"say what {name!r} becomes, as in `set: {{lamp: on}}`")
        size = len(labels := self.labels[variable])
        if variable.kind == "counter" and (step := re.fullmatch(r"([+-]) ?(\d{1,4})", key)):
            by = int(step[1] + step[2])
            return variable, tuple(min(max(n + by, 0), size - 1) for n in range(size))
        if key in (*NEXT, *PREVIOUS) and key not in map(name_key, labels):
            by = 1 if key in NEXT else -1
            return variable, tuple((n + by) % size for n in range(size))
        return variable, (self.value(variable, word),) * size


def _guess(name: str, known: Mapping[str, str]) -> str:
    if guess := nearest(name_key(name), known):
        return f"did you mean {known[guess]!r}?"
    names = [*known.values()]
    return f"there {'are ' + ', '.join(names[:12]) if names else 'is none'}"
