"""What facts say outright about a code. Whatever needs interpreting is left to a model."""

import re
import unicodedata
from collections.abc import Iterable, Iterator

_WORDS = ("zero", "one", "two", "three", "four", "five", "six", "seven", "eight", "nine")
_ORDINALS = ("first", "second", "third", "fourth", "fifth", "sixth", "seventh", "eighth")
_NUMERALS = str.maketrans("〇零一二三四五六七八九", "00123456789")
_QUOTES = str.maketrans("‘’“”", "''\"\"")

_HEDGE = re.compile(
    r"\b(not|never|no|if|unless|or|old|former|wrong|false|sum|product|difference|plus|minus|twice"
    r"|half|double|times|add|subtract|backwards?|reversed?|mirror(ed)?|from the (right|end))\b"
    r"|n't|ない|なら|以前|昔|古い|嘘|合計|の和|の差|の積|倍|逆|足[しす]|引[いく]|[右下後]ろ?から"
)
# A value counts only where its clause ends: "is 4 more than the first" states no digit.
_CLAUSE_END = (
    r"\s*(?:$|[.,;!)。、]|and (?:the|its)\b|だ|です|である|で、|と(?:ある|あった|書|刻|記|彫))"
)
# The end of a quotation ends the clause too, unless only the value was quoted.
_END = rf"""(?:["'」』]?(?={_CLAUSE_END})|(?(quoted)(?!)|(?:[」』]|["'](?!\w))))"""
_IS = r"""(?: is|\s*[:=は])\s*、?(?:an? )?(?P<quoted>["'「『])?"""
_A_CODE = r"(?<!area )(?<!zip )(?<!postal )\b(?:code|passcode|combination|pin)"
_CODE = re.compile(
    rf"(?:{_A_CODE}(?: (?:of|for|to) [\w' ]{{1,30}}?)?|暗証番号|(?<![\u3400-\u9fff])番号|コード)"
    rf"{_IS}(?P<code>\d(?:[ -]?\d)+){_END}"
)
_DIGIT = re.compile(
    rf"(?:\b(?P<ordinal>{'|'.join(_ORDINALS)}|last|final|\d(?:st|nd|rd|th)) (?:digit|figure)"
    r"|\bdigit (?P<number>\d)"
    r"|(?<!\d)(?P<keta>\d)(?:桁目|番目の数字)(?:の数字)?|(?P<end>最初|最後)の(?:桁|数字))"
    rf"(?: of [\w' ]{{0,30}}?(?:{_A_CODE}|lock))?{_IS}(?P<value>\d|{'|'.join(_WORDS)}){_END}"
)


def stated_codes(facts: Iterable[str], length: int) -> list[str]:
    found = (re.sub(r"\D", "", m["code"]) for s in _plain(facts) for m in _CODE.finditer(s))
    return list(dict.fromkeys(code for code in found if len(code) == length))


def stated_digits(facts: Iterable[str], length: int) -> dict[int, str]:
    """By position from 0. A position that the facts disagree on is left out."""
    places = {word: place for place, word in enumerate(_ORDINALS, 1)}
    places |= {"last": length, "final": length, "最初": 1, "最後": length}
    claims: dict[int, set[str]] = {}
    for sentence in _plain(facts):
        for match in _DIGIT.finditer(sentence):
            where = match["ordinal"] or match["number"] or match["keta"] or match["end"]
            value = match["value"]
            digit = str(_WORDS.index(value)) if value in _WORDS else value
            claims.setdefault((places.get(where) or int(where[0])) - 1, set()).add(digit)
    return {p: said.pop() for p, said in claims.items() if len(said) == 1 and 0 <= p < length}


def _plain(facts: Iterable[str]) -> Iterator[str]:
    """The sentences that neither deny nor qualify what they say."""
    for fact in facts:
        text = (
            unicodedata.normalize("NFKC", fact).casefold().translate(_QUOTES).translate(_NUMERALS)
        )
        for sentence in re.split(r"(?<=[.!?])['\"]?\s+|(?<=。)|\n", text):
            if not _HEDGE.search(sentence):
                yield sentence
