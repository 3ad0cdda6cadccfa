"""Balancing a hidden load by bisection. Nothing here knows the load."""

from bisect import bisect_left
from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import product
from math import log2
from typing import NamedTuple

from planner_exec import Action, Brief, Moves, View
from planner_exec.gimmicks._panel import Gauge, Phrase

SPARE = Gauge("Spare weights", "手元の分銅")
ON_LEFT = Gauge("Left pan, beside the load", "左の皿(荷のほか)")
ON_RIGHT = Gauge("Right pan", "右の皿")
LOWER_PAN = Gauge("Lower pan", "下がっている皿")


class Pans(NamedTuple):
    left: tuple[int, ...] = ()
    right: tuple[int, ...] = ()

    @property
    def balances(self) -> int:
        """The load that these weights would balance."""
        return sum(self.right) - sum(self.left)

    def moves_to(self, goal: "Pans") -> list[Action]:
        """Heaviest first, since the tilt after a big change says the most."""
        changes = [
            (weight, tool, pan)
            for pan, now, wanted in zip(self._fields, self, goal, strict=True)
            for tool, more, less in (("take_weight", now, wanted), ("put_weight", wanted, now))
            for weight in (Counter(more) - Counter(less)).elements()
        ]
        changes.sort(key=lambda change: (-change[0], change[1] == "put_weight"))
        return [Action(tool, (str(weight), pan)) for weight, tool, pan in changes]


def arrangements(weights: Sequence[int]) -> dict[int, list[Pans]]:
    """Each load that the weights can balance, with the ways to do it."""
    ways: dict[int, list[Pans]] = {}
    for pans in dict.fromkeys(_placings(sorted(weights))):
        if pans.balances > 0:
            ways.setdefault(pans.balances, []).append(pans)
    return ways


def bisect_load(brief: Brief) -> Moves:
    """Tests next whichever load tells the most for each move that it takes to set up."""
    pans = _pans(brief.view)
    ways = arrangements([*SPARE.numbers(brief.view), *pans.left, *pans.right])
    loads = _agreeing(sorted(ways), brief.view)
    while loads:
        pans = _pans(brief.view)
        routes = [(load, pans.moves_to(goal)) for load in loads for goal in ways[load]]
        goal, route = max(routes, key=lambda r: _information(r[0], loads) / len(r[1]))
        for move in route:
            yield move
            loads = _agreeing(loads, brief.view)
            if goal not in loads:
                break
    lacking = Phrase("these weights cannot balance the load", "手元の分銅では釣り合わない")
    return lacking(SPARE.language(brief.view))


def _information(guess: int, loads: list[int]) -> float:
    """The bits that the tilt is expected to give once the pans are set for the guess."""
    lighter = bisect_left(loads, guess)
    shares = (count / len(loads) for count in (lighter, 1, len(loads) - lighter - 1) if count)
    return -sum(share * log2(share) for share in shares)


def _placings(weights: Sequence[int]) -> Iterator[Pans]:
    for places in product(("spare", *Pans._fields), repeat=len(weights)):
        placed = list(zip(weights, places, strict=True))
        yield Pans(*(tuple(w for w, place in placed if place == pan) for pan in Pans._fields))


def _pans(view: View) -> Pans:
    return Pans(tuple(ON_LEFT.numbers(view)), tuple(ON_RIGHT.numbers(view)))


def _agreeing(loads: list[int], view: View) -> list[int]:
    """Those that would tilt the scale as it is tilted now."""
    level = _pans(view).balances
    if LOWER_PAN.read(view) == ["left"]:
        return [load for load in loads if load > level]
    return [load for load in loads if load < level]
