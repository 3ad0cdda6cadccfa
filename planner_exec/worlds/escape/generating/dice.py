"""Chance that repeats on every Python version."""

from collections.abc import Iterable, Sequence
from random import Random
from typing import TypeVar

T = TypeVar("T")


class Dice:
    """Built on `random()` alone: Python does not promise that `choice` or `shuffle` will repeat."""

    def __init__(self, seed: int) -> None:
        # As a number, a seed would lose its sign.
        self._random = Random(str(seed)).random
        self._decks: dict[tuple[object, ...], list[int]] = {}

    def chance(self, probability: float) -> bool:
        return self._random() < probability

    def between(self, low: int, high: int) -> int:
        return low + int(self._random() * (high - low + 1))

    def pick(self, options: Sequence[T]) -> T:
        return options[self.between(0, len(options) - 1)]

    def shuffled(self, options: Iterable[T]) -> list[T]:
        return sorted(options, key=lambda _: self._random())

    def deal(self, options: tuple[T, ...]) -> T:
        """Like `pick`, but every option has its turn before any comes again."""
        deck = self._decks.setdefault(options, [])
        if not deck:
            deck += self.shuffled(range(len(options)))
        return options[deck.pop()]
