"""Whether what a player gave a lock is the answer."""

import unicodedata
from collections.abc import Sequence

from planner_exec.core.text import name_key

_KATAKANA = {code: code - 0x60 for code in range(ord("ァ"), ord("ヶ") + 1)}
_ARROWS = "→>"


def answer_key(text: str) -> str:
    """Width, case, the kind of kana, spaces and punctuation do not count."""
    return "".join(_words(text))


def is_sequence(given: str, steps: Sequence[str], choices: Sequence[str]) -> bool:
    """Arrows and punctuation may part the steps, unless the lock has them as steps."""
    known = [*map(name_key, (*steps, *choices))]
    marks = "".join(step for step in known if not _words(step, between=_ARROWS))
    between = "".join(arrow for arrow in _ARROWS if arrow not in marks)
    typed, wanted, offered = (
        _words(text, marks, between) for text in (given, " ".join(steps), " ".join(known))
    )
    # Run together, 1 then 12 would pass for 11 then 2.
    if len(typed) > 1 and {*typed} <= {*offered}:
        return typed == wanted
    return "".join(typed) == "".join(wanted)


def _words(text: str, kept: str = "", between: str = "") -> list[str]:
    return "".join(
        " " if c in between or (unicodedata.category(c)[0] in "PZ" and c not in kept) else c
        for c in name_key(text).translate(_KATAKANA)
    ).split()
