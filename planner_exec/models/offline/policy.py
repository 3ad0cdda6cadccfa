"""Examine what is new; otherwise try untried pairs, those that the text hints at first."""

from collections import Counter
from hashlib import blake2b
from itertools import combinations, product

from planner_exec.environment import Action
from planner_exec.models.offline.reading import Situation
from planner_exec.text import terms

BATCH = 8


def next_actions(situation: Situation, seed: int) -> list[Action]:
    if new := [name for name in situation.visible if name not in situation.examined]:
        return [Action("examine", (name,)) for name in new[:BATCH]]

    def lot(name: str) -> bytes:
        return blake2b(f"{seed}:{name!r}".encode(), digest_size=8).digest()

    # One order for the whole run, so that unhinted attempts sweep item by item.
    holding = sorted(situation.holding, key=lot)
    pairs = [
        *(
            Action("use_item", pair)
            for pair in product(holding, sorted(situation.visible, key=lot))
        ),
        *(Action("combine_item", pair) for pair in combinations(holding, 2)),
    ]
    untried = [action for action in dict.fromkeys(pairs) if action not in situation.tried]
    if not untried:
        # An object may answer differently by now.
        order = sorted(situation.visible, key=lambda name: lot(f"{name}{len(situation.tried)}"))
        return [Action("examine", (name,)) for name in order[:BATCH]]
    hints = _Hints(situation)
    return sorted(untried, key=lambda action: -hints.strength(*action.args))[:BATCH]


class _Hints:
    def __init__(self, situation: Situation) -> None:
        self._texts = situation.texts
        self._words = {name: terms(f"{name} {text}") for name, text in self._texts.items()}
        self._spread = Counter(word for words in self._words.values() for word in words)
        self._mentioned_in = {
            name: {source for source, words in self._words.items() if terms(name) & words}
            for name in (*situation.holding, *situation.visible)
        }

    def strength(self, first: str, second: str) -> float:
        """Texts that speak of both count most, then rare words that their own texts share."""
        origin = self._texts.get(first, "").strip()
        if origin and origin in self._texts.get(second, ""):
            return 0  # the text names both only because the item was found there
        if terms(first) & terms(second):
            return 1  # every mention of the shared word would pass for a mention of both
        together = len(self._mentioned_in[first] & self._mentioned_in[second])
        shared = self._words.get(first, frozenset()) & self._words.get(second, frozenset())
        return together + sum(self._spread[word] <= 3 for word in shared) / 2
