"""One spelling for the keys, names and prose that people type in many."""

import re
import unicodedata
from functools import lru_cache

from planner_exec.core.text import name_key, one_line

_INVISIBLE = re.compile("[\u00ad\u200b\u200e\u200f\u2060\ufeff]")
_OTHER_WIDTH = re.compile("[\uff01-\uffee]+")


def clean_name(text: str) -> str:
    """Only widths are folded: NFKC throughout would also rewrite ① and ㎡."""
    if not text.isascii():
        text = _OTHER_WIDTH.sub(lambda run: unicodedata.normalize("NFKC", run[0]), text)
        text = unicodedata.normalize("NFC", _INVISIBLE.sub("", text))
    return one_line(text)


def clean_prose(text: str) -> str:
    """Full-width characters and Japanese punctuation are the author's, and stay."""
    return unicodedata.normalize("NFC", text).strip()


@lru_cache(maxsize=256)
def folded(word: str) -> str:
    """What `keep item`, `keep_item` and `KeepItem` share."""
    return re.sub("[ _-]", "", name_key(clean_name(word)))
