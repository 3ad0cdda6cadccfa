"""What might open a lock, from what has been read."""

import re
import unicodedata
from collections.abc import Sequence
from random import Random

from planner_exec.core.text import terms

_WORD = "[A-Za-z]{2,}|[ァ-ヺー]{2,}|[\u3400-\u9fff々]+"
_LIKELIEST_FIRST = (
    "([0-9]{2,})",
    r"""(?:(?<!\w)["'“]|[「『])([^"'”」』]{1,20})["'”」』]""",
    r"\b([A-Z]{3,})\b",
    rf"[:、,] ?({_WORD})(?=[.,。、]|$)",
    f"({_WORD})",
)
_GUESSED_ORDERS = 12


def answers(texts: Sequence[str], choices: Sequence[str], rng: Random) -> list[str]:
    """The likeliest first. `choices` are the parts of a sequence, if the lock takes one."""
    if choices:
        part = "|".join(map(re.escape, sorted(choices, key=len, reverse=True)))
        read = (re.findall(f"(?i)(?<![a-z])(?:{part})(?![a-z])", text) for text in texts)
        guessed = (rng.sample(choices, len(choices)) for _ in range(_GUESSED_ORDERS))
        return [*dict.fromkeys(" ".join(order) for order in (*read, *guessed) if len(order) > 1)]
    plain = [unicodedata.normalize("NFKC", text) for text in texts]
    found = (word for form in _LIKELIEST_FIRST for text in plain for word in re.findall(form, text))
    return [*dict.fromkeys(w.lower() for w in found if terms(w) or not w.isascii())]
