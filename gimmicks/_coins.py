"""Finding the odd coin in the fewest weighings. Nothing here knows which it is."""

import re
from collections.abc import Iterable
from typing import NamedTuple

from planner_exec import Action, Brief, Moves
from planner_exec.gimmicks._panel import Gauge, Phrase

COINS = Gauge("Coins", "硬貨の枚数")
ODD_ONE = Gauge("The odd one may be", "偽物の重さの候補")
WEIGHINGS_LEFT = Gauge("Weighings left", "残りの計量回数")
WEIGHED = Gauge("Weighed (> is heavier than)", "計量の記録(> は左が重い)")
DIRECTIONS = {1: Phrase("heavier", "重い"), -1: Phrase("lighter", "軽い")}

_TOO_FEW = Phrase(
    "{} coins need {} weighings, and the scale allows {}",
    "硬貨{}枚には{}回の計量が必要だが、{}回しか量れない",
)

Suspect = tuple[int, int]
"""A coin, and 1 if it would be heavier or -1 if lighter."""


class Weighing(NamedTuple):
    left: tuple[int, ...]
    right: tuple[int, ...]

    def tilt(self, odd: Suspect) -> str:
        coin, direction = odd
        return "<=>"[1 + direction * ((coin in self.left) - (coin in self.right))]

    def record(self, tilt: str) -> str:
        return f"{_spaced(self.left)} {tilt} {_spaced(self.right)}"


def suspects(coins: int, directions: Iterable[int], records: Iterable[str]) -> list[Suspect]:
    """What the recorded weighings leave possible."""
    possible = [(coin, direction) for direction in directions for coin in range(1, coins + 1)]
    for record in records:
        left, tilt, right = re.split("([<=>])", record)
        weighing = Weighing(tuple(map(int, left.split())), tuple(map(int, right.split())))
        possible = [suspect for suspect in possible if weighing.tilt(suspect) == tilt]
    return possible


def trisect_coins(brief: Brief) -> Moves:
    [coins] = COINS.numbers(brief.view)
    shown = ODD_ONE.read(brief.view)
    directions = [d for d, word in DIRECTIONS.items() if any(text in word for text in shown)]
    needed = _weighings_needed(coins, direction_known=len(directions) == 1)
    while True:
        records = WEIGHED.read(brief.view)
        [remaining] = WEIGHINGS_LEFT.numbers(brief.view)
        if (allowed := len(records) + remaining) < needed:
            return _TOO_FEW(COINS.language(brief.view), coins, needed, allowed)
        possible = suspects(coins, directions, records)
        if remaining and len({coin for coin, _ in possible}) > 1:
            yield Action("weigh", tuple(map(_spaced, _next_weighing(coins, possible))))
        else:
            # If someone else wasted the weighings, this fails and brings a fresh set of coins.
            yield Action("name_coin", (possible[0][0],))


def _weighings_needed(coins: int, *, direction_known: bool) -> int:
    weighings = 1
    while (3**weighings if direction_known else 3**weighings // 2) < coins:
        weighings += 1
    return weighings


def _next_weighing(coins: int, possible: list[Suspect]) -> Weighing:
    heavy, light = ([coin for coin, d in possible if d == direction] for direction in DIRECTIONS)
    genuine = [coin for coin in range(1, coins + 1) if coin not in (*heavy, *light)]
    if heavy == light:
        return _split_unweighed(heavy, genuine)
    # Two like suspects on opposite pans tilt it opposite ways, so each tilt keeps a third.
    pairs = [pair for like in (heavy, light) for pair in zip(like[::2], like[1::2], strict=False)]
    pairs = pairs[: (len(possible) + 1) // 3] or [(heavy[0], genuine[0])]
    return Weighing(*zip(*pairs, strict=True))


def _split_unweighed(unweighed: list[int], genuine: list[int]) -> Weighing:
    """Weighs as many as the later weighings could tell apart, should the scale tilt."""
    separable = 1
    while 3 * separable + (1 if genuine else -1) < 2 * len(unweighed):
        separable *= 3
    chosen = unweighed[: min(separable, len(unweighed) - 1)]
    if len(chosen) % 2:
        chosen = [*chosen, genuine[0]] if genuine else chosen[:-1]
    half = len(chosen) // 2
    return Weighing(tuple(chosen[:half]), tuple(chosen[half:]))


def _spaced(coins: Iterable[int]) -> str:
    return " ".join(map(str, coins))
