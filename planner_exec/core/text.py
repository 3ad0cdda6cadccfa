"""Names, words and sentences, in English and Japanese."""

import json
import re
import unicodedata
from collections.abc import Iterable
from contextlib import suppress
from dataclasses import fields, is_dataclass
from datetime import date, time
from enum import Enum
from functools import lru_cache

_KANJI = "\u3400-\u9fff々"
_KATAKANA = "ァ-ヺー"
_HIRAGANA = "ぁ-ゖ"
_JAPANESE = re.compile(f"[{_KANJI}{_KATAKANA}{_HIRAGANA}]")
_WORD = re.compile(f"[{_KANJI}]+|[{_KATAKANA}]+|[^\\W_{_KANJI}{_KATAKANA}{_HIRAGANA}]+")
_SENTENCE = re.compile(r".+?(?:[.!?]+['\")’”]*(?:\s+|$)|[。！？]+[」』）]*\s*|$)", re.DOTALL)
_UNPRINTABLE = re.compile("[\x00-\x08\x0b-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069\ud800-\udfff]")
_FILLER = frozenset(
    re.findall(
        r"\w+",
        """a all an and any are as at be been but by can do for from had has have he her his i if in
        into is it its me my no not of off on one or out s she so some than that the their them then
        there they this to too up was were what when which who will with would you your""",
    )
)


def one_line(text: str) -> str:
    return " ".join(text.split())


def name_key(name: str) -> str:
    """What two spellings of one name share: case, width and spacing do not count."""
    return one_line(unicodedata.normalize("NFKC", name)).casefold()


def find_name(name: str, among: Iterable[str]) -> str | None:
    """The spelling of `name` that `among` uses."""
    names = list(among)
    if name in names:
        return name
    key = name_key(name)
    return next((known for known in names if name_key(known) == key), None)


def is_japanese(text: str) -> bool:
    """Whether Japanese script carries the text, rather than a stray quotation in it."""
    return 4 * len(_JAPANESE.findall(text)) > len(re.findall("[A-Za-z]", text))


def sentences(text: str) -> list[str]:
    """Pieces that join back into `text`."""
    return _SENTENCE.findall(text)


@lru_cache(maxsize=8192)
def terms(text: str) -> frozenset[str]:
    """Content words, for matching one text against another."""
    found: set[str] = set()
    for word in _WORD.findall(name_key(text)):
        if re.match(f"[{_KANJI}]", word):
            # Compounds have no spaces: pairs match words, single characters match verb stems.
            found.update(word, (word[i : i + 2] for i in range(len(word) - 1)))
        elif word not in _FILLER:
            found.add(_stem(word))
    return frozenset(found)


def _stem(word: str) -> str:
    return re.sub("(?<=[a-z]{3})(ing|ed|es|(?<!s)s|e)$", "", word)


def safe_repr(value: object) -> str:
    try:
        return repr(value)
    except Exception:  # a tool's result must be recorded whatever it is
        return f"<{type(value).__name__}>"


def as_text(value: object) -> str:
    """A tool's result or argument in words: JSON where it can be."""
    if isinstance(value, str):
        return value
    with suppress(Exception):
        text = json.dumps(value, ensure_ascii=False, default=_plain)
        return str(json.loads(text)) if text.startswith('"') else text  # a lone date has no quotes
    with suppress(Exception):
        return str(value)
    return safe_repr(value)


def _plain(value: object) -> object:
    if isinstance(value, type):
        return str(value)
    if hasattr(value, "model_dump"):
        return value.model_dump(mode="json", by_alias=False, fallback=_plain)
    if is_dataclass(value):
        return {field.name: getattr(value, field.name) for field in fields(value)}
    if isinstance(value, date | time):
        return value.isoformat()
    if isinstance(value, set | frozenset):
        return sorted(value, key=repr)
    return value.value if isinstance(value, Enum) else str(value)


def printable(text: str) -> str:
    """Text that cannot drive a terminal: control characters are spelled out."""
    return _UNPRINTABLE.sub(lambda match: ascii(match[0])[1:-1], text)
