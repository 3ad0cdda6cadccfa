"""Which choices a quick play takes, going by their text alone."""

import random
from collections.abc import Sequence

from planner_exec.core.text import one_line
from planner_exec.worlds.ink.runtime import Told
from planner_exec.worlds.ink.script import ending_in, is_bad

_MOST_CHOICES = 25
"""In one go, so that a search can keep to its time limit."""


class Skimmer:
    def __init__(self) -> None:
        self.taken: list[int] = []
        self._dice = random.Random(0)
        self._tries: dict[int, list[int]] = {}
        """Of choices that are offered together, by the hash of their texts."""

    def first(self, choices: Sequence[str]) -> int:
        self.taken = []
        return self._take(self._tries.setdefault(hash((*choices,)), [0] * len(choices)))

    def onward(self, told: Told, choices: Sequence[str]) -> int | None:
        """None where the state is worth reading: at new choices, or at a tag of an ending."""
        tries = self._tries.get(hash((*map(one_line, choices),)))
        is_tagged = any(ending_in(tag) or is_bad(tag) for tag in told.tags)
        if not tries or is_tagged or len(self.taken) >= _MOST_CHOICES:
            return None
        return self._take(tries)

    def _take(self, tries: list[int]) -> int:
        """With chance in it, since strict turns would always pair the same choices."""
        choice = min(range(len(tries)), key=lambda n: (tries[n] + 0.01) * self._dice.random())
        tries[choice] += 1
        self.taken.append(choice)
        return choice
