"""Deducing a code from stated facts and the lock's feedback. Nothing here knows the code."""

import re
from collections import defaultdict
from itertools import product
from string import digits

from planner_exec import Action, Brief, Moves, View
from planner_exec.gimmicks._panel import Gauge, Phrase
from planner_exec.gimmicks._statements import stated_codes, stated_digits

DIGITS = Gauge("Digits", "桁数")
WRONG = Gauge("Wrong codes", "外れた番号")
MARKED = Gauge("Wrong codes (right/misplaced)", "外れた番号(一致/位置違い)")
ATTEMPTS_LEFT = Gauge("Attempts left", "残りの入力回数")
SHAKES = Gauge("Seized; shakes needed", "固着中。揺する回数")

MOST_UNKNOWN_DIGITS = 5
_MOST_STATED_CODES = 3

_LACKS_DIGITS = Phrase(
    "no clue plainly states digit {} of the code", "番号の{}桁目をはっきり示す手がかりがない"
)
_LACKS_CODE = Phrase(
    "no clue plainly states a code that works", "正しい番号をはっきり示す手がかりがない"
)
_LACKS_ATTEMPTS = Phrase(
    "{} attempts are too few to be sure of telling {} possible codes apart",
    "残り{}回では{}通りの番号を確実には絞れない",
)


def marks(guess: str, code: str) -> tuple[int, int]:
    """How many digits are right, and how many more are in the code but misplaced."""
    right = sum(map(str.__eq__, guess, code))
    return right, sum(min(guess.count(d), code.count(d)) for d in set(guess)) - right


def deduce_code(brief: Brief) -> Moves:
    view, language = brief.view, DIGITS.language(brief.view)
    [length] = DIGITS.numbers(view)
    known = stated_digits(brief.facts, length)
    stated = stated_codes(brief.facts, length)
    if len(known) == length:
        stated = list(dict.fromkeys([*stated, "".join(known[p] for p in range(length))]))
    if len(stated) <= _MOST_STATED_CODES:
        while (codes := _possible(stated, brief.view)) and _affordable(codes, brief.view):
            yield from _enter(codes[0], brief)
    if MARKED.is_in(view):
        # If the feedback refutes the clues, they were about something else.
        for trusted in (known, {}):
            if length - len(trusted) > MOST_UNKNOWN_DIGITS:
                break
            spellings = product(*(trusted.get(place, digits) for place in range(length)))
            codes = _possible(list(map("".join, spellings)), brief.view)
            left = ATTEMPTS_LEFT.numbers(brief.view)
            if codes and left and not _always_found(codes, left[0]):
                return _LACKS_ATTEMPTS(language, left[0], len(codes))
            while codes:
                yield from _enter(_most_telling(codes), brief)
                codes = _possible(codes, brief.view)
    if stated or not known:
        return _LACKS_CODE(language)
    unknown = (str(place + 1) for place in range(length) if place not in known)
    return _LACKS_DIGITS(language, ", ".join(unknown))


def _enter(code: str, brief: Brief) -> Moves:
    while SHAKES.read(brief.view):
        yield Action("shake_lock")
    yield Action("enter_code", (code,))
    return None


def _affordable(codes: list[str], view: View) -> bool:
    return all(len(codes) <= left for left in ATTEMPTS_LEFT.numbers(view))


def _possible(codes: list[str], view: View) -> list[str]:
    """Those that agree with every attempt so far."""
    for record in MARKED.read(view):
        guess, right, misplaced = re.findall(r"\d+", record)
        codes = [code for code in codes if marks(guess, code) == (int(right), int(misplaced))]
    wrong = WRONG.read(view)
    return [code for code in codes if code not in wrong]


def _most_telling(codes: list[str]) -> str:
    return max(codes, key=lambda code: len(set(code)))


def _always_found(codes: list[str], attempts: int) -> bool:
    """Whether entering the most telling code each time opens the lock, whichever is right."""
    if len(codes) <= attempts or attempts <= 1:
        return len(codes) <= attempts
    guess = _most_telling(codes)
    alike = defaultdict(list)
    for code in codes:
        alike[marks(guess, code)].append(code)
    return all(_always_found(rest, attempts - 1) for rest in alike.values())
