"""Examine what is new; then try untried pairs, the hinted ones first; then retries and gimmicks."""

from collections import Counter
from collections.abc import Mapping
from hashlib import blake2b
from itertools import combinations, product
from random import Random

from planner_exec.core.environment import Action
from planner_exec.core.text import terms
from planner_exec.models.offline.exploring import explore
from planner_exec.models.offline.random_moves import Parameters, random_move
from planner_exec.models.offline.reading import Situation

BATCH = 8
_ROOM_TOOLS = ("examine", "examine_new", "use_item", "combine_item")


def next_actions(
    situation: Situation, tools: Mapping[str, Parameters], seed: int, turn: int
) -> list[Action]:
    """`tools` is empty for a planner, who hands gimmicks over instead of working them."""

    def gimmick_moves() -> list[Action]:
        if not tools:
            return [Action("solve", (name,)) for name in situation.gimmicks][:BATCH]
        rng = Random(f"{seed}:{turn}")
        own = {name: tools[name] for name in tools if name not in _ROOM_TOOLS}
        if situation.is_format_2:
            own = {name: parameters for name, parameters in own.items() if "gimmick" in parameters}
        return list(filter(None, (random_move(own, situation, rng) for _ in range(BATCH))))

    if situation.suggested:
        return situation.suggested
    if tools and "examine" not in tools:
        return gimmick_moves()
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
    spent = situation.tried | situation.worth_retrying
    untried = [action for action in dict.fromkeys(pairs) if action not in spent]
    hints = _Hints(situation)
    untried.sort(key=lambda action: -hints.strength(*action.args))
    if situation.is_format_2:
        # A planner's prompt has no count of turns, but it changes with each plan.
        rng = Random(f"{seed}:{turn}:{situation.results}")
        return [*gimmick_moves(), *explore(situation, untried, rng)]
    if not untried:
        # An object may answer differently by now.
        order = sorted(situation.visible, key=lambda name: lot(f"{name}{len(situation.tried)}"))
        rest = gimmick_moves() or [Action("examine", (name,)) for name in order]
        # Half a batch at most, since a note does not say whether its action was put off or done.
        again = [action for action in dict.fromkeys(pairs) if action in situation.worth_retrying]
        return [*again[: BATCH // 2], *rest][:BATCH]
    return untried[:BATCH]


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
