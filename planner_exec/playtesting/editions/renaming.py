"""Which name in a new edition is which in the old."""

import re
from collections import defaultdict
from collections.abc import Collection, Iterator, Mapping
from itertools import product
from typing import Any

from planner_exec.core.text import terms

_LEAST_ALIKE = 0.4
_LEAST_SHARED = 0.2

Traits = dict[str, tuple[set[object], set[object]]]
"""By name: the places where it stands, and the words around it."""


def renames(
    old: Any, old_names: Collection[str], new: Any, new_names: Collection[str]
) -> dict[str, str]:
    """Of two editions as JSON. A name that has gone is matched to one that has come, if they
    stand in the same places or among the same words."""
    if not are_of_one_game(old, new):
        return {}
    gone, come = (
        _traits(old, {*old_names} - {*new_names}),
        _traits(new, {*new_names} - {*old_names}),
    )
    likeness = {(a, b): [*map(_overlap, gone[a], come[b])] for a, b in product(gone, come)}
    found: dict[str, str] = {}
    for before, after in sorted(likeness, key=lambda pair: -sum(likeness[pair])):
        is_free = before not in found and after not in found.values()
        if is_free and max(likeness[before, after]) >= _LEAST_ALIKE:
            found[before] = after
    return found


def are_of_one_game(old: Any, new: Any) -> bool:
    words = (
        {word for _, text in strings(edition) for word in terms(text)} for edition in (old, new)
    )
    return _overlap({*next(words)}, {*next(words)}) >= _LEAST_SHARED


def renamed_text(text: str, renames: Mapping[str, str]) -> str:
    names = "|".join(map(re.escape, sorted(renames, key=len, reverse=True)))
    whole = rf"(?<![A-Za-z])(?:{names})(?![A-Za-z])"
    return re.sub(whole, lambda name: renames[name[0]], text) if renames else text


def strings(value: Any, place: tuple[object, ...] = ()) -> Iterator[tuple[tuple[object, ...], str]]:
    if isinstance(value, str):
        yield place, value
    elif isinstance(value, dict | list | tuple):
        for key, part in value.items() if isinstance(value, dict) else enumerate(value):
            yield from strings(part, (*place, key))


def _traits(edition: Any, names: Collection[str]) -> Traits:
    traits: Traits = defaultdict(lambda: (set(), set()))
    for place, name in strings(edition) if names else ():
        if name in names and place[0] != "notes":
            entry = edition[place[0]][place[1]] if len(place) > 1 else name
            traits[name][0].add(place)
            traits[name][1].update(word for _, text in strings(entry) for word in terms(text))
    return dict(traits)


def _overlap(some: set[object], others: set[object]) -> float:
    return len(some & others) / max(len(some | others), 1)
