"""A stage as data for someone to read."""

from collections.abc import Callable
from typing import Any

from planner_exec.worlds.escape.spellings import KEYS

IN_JAPANESE = {key: spelling for spelling, key in KEYS.items() if not spelling.isascii()}
_NAMED_BY_THE_DESIGNER = ("states", "set", "config")
_LEADING = ("name", "required item", "required items", "verb", "answer")


def respelt(data: Any, spell: Callable[[str], str] = str) -> Any:
    """With the format's keys as `spell` has them, and without pictures' data."""
    if isinstance(data, list):
        return [respelt(element, spell) for element in data]
    if not isinstance(data, dict):
        return data
    return {
        spell(key): value if key in _NAMED_BY_THE_DESIGNER else respelt(value, spell)
        for key, value in sorted(data.items(), key=lambda entry: entry[0] not in _LEADING)
        if key != "data"
    }
