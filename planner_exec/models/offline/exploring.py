"""A turn on a format 2 stage: try what is untried here, work the controls, look again, move on.

The prompt may have forgotten what was done, so where nothing is known to be new, chance decides.
"""

import re
from collections.abc import Iterator, Sequence
from itertools import product
from random import Random

from planner_exec.core.environment import Action
from planner_exec.models.offline.answers import answers
from planner_exec.models.offline.reading import Result, Situation, names_in

_MOST_OF_A_KIND = 16
_MOST_AT_ONCE = 4
_TURNS_FOR_A_LAP = (3, 6)
_USUALLY = 0.75  # not always, as a forgetful prompt makes old things look new
_TOPICS = re.compile(r"\(Talk about: (.+?)\.\)|（話題: (.+?)）")
_LOCK = re.compile(
    r"\(It takes (?:an answer|a sequence of: (.+?))\.\)"
    r"|（(?:答えを入力できる。|次の中から順に入力できる: (.+?))）"
)
_FOR_GOOD = re.compile(
    "$|It has no effect|They do not combine|That is not it|何も起こらない|このふたつは|違うようだ"
)


def explore(situation: Situation, untried: Sequence[Action], rng: Random) -> list[Action]:
    """`untried` holds the uses and combinations that are left, the likeliest first."""
    here = _Room(situation, rng)
    # These come first, since working a control may hide what they need.
    new = [*here.new_topics(), *untried[:_MOST_OF_A_KIND]]
    plan = [*new, *here.too_early(), *here.old_topics(), *here.entries()]
    if not new:
        plan += here.working_controls()
    return [*plan, *here.new_verbs(), *here.looks(), *here.way_on(is_busy=bool(new))]


class _Room:
    def __init__(self, situation: Situation, rng: Random) -> None:
        self._situation, self._rng = situation, rng
        self._at_hand = [*dict.fromkeys([*situation.visible, *situation.holding])]
        self._latest = {result.action: result for result in situation.results}
        worked = {result.action for result in situation.results if result.ok}
        self._workings = [Action("do", pair) for pair in product(situation.verbs, self._at_hand)]
        self._controls = [action for action in self._workings if action in worked]
        self._offers = {
            action.args[-1]: text
            for action, text, ok in situation.results
            if ok and action.args and action.tool in ("examine", "talk", "enter")
        }
        """What each thing last said, which shows its topics or its lock."""

    def new_verbs(self) -> list[Action]:
        return self._some([action for action in self._workings if action not in self._latest])

    def new_topics(self) -> list[Action]:
        return [topic for topic in self._topics() if topic not in self._latest]

    def old_topics(self) -> list[Action]:
        """A character may have more to say by now."""
        return self._some([topic for topic in self._topics() if topic in self._latest])

    def too_early(self) -> list[Action]:
        uses = product(self._situation.holding, self._situation.visible)
        tries = (*(Action("use_item", pair) for pair in uses), *self._workings)
        return self._some([a for a in tries if a in self._latest and _was_early(self._latest[a])])

    def working_controls(self) -> Iterator[Action]:
        """What was too early is tried at each position. An exit can be tried only at the last."""
        waiting = self.too_early()[:_MOST_AT_ONCE]
        for control in self._some(self._controls, self._rng.randint(1, _MOST_AT_ONCE)):
            for _ in range(self._rng.randint(*_TURNS_FOR_A_LAP) if waiting else 1):
                yield from (control, *waiting)

    def looks(self) -> list[Action]:
        return self._some([Action("examine", (name,)) for name in self._at_hand])

    def entries(self) -> Iterator[Action]:
        read = [r.text for r in reversed(self._situation.results) if r.ok]
        texts = [*dict.fromkeys(_TOPICS.sub("", _LOCK.sub("", text)) for text in read)]
        for name in self._at_hand:
            if lock := _LOCK.search(offer := self._offers.get(name, "")):
                choices = names_in(lock[1] or lock[2] or "")
                words = answers([_LOCK.sub("", offer), *texts], choices, self._rng)
                tries = (Action("enter", (word, name)) for word in words)
                left = [a for a in tries if a not in self._latest or _was_early(self._latest[a])]
                # A lock's own words for a wrong answer cannot be told from "not yet".
                half = _MOST_OF_A_KIND // 2
                yield from left[:half]
                yield from self._some([a for a in left[half:] if a not in self._latest], half)

    def way_on(self, *, is_busy: bool) -> list[Action]:
        situation = self._situation
        ways = [Action("go", (room,)) for room in situation.exits.get(situation.place, [])]
        unseen = [way for way in ways if way.args[0] not in situation.exits]
        if is_busy and self._rng.random() < _USUALLY:
            return []
        is_drawn = unseen and self._rng.random() < _USUALLY
        return self._some(unseen if is_drawn else ways, 1)

    def _topics(self) -> list[Action]:
        return [
            Action("talk", (topic, name))
            for name in self._situation.visible
            for listed in _TOPICS.findall(self._offers.get(name, ""))[-1:]
            for topic in names_in("".join(listed))
        ]

    def _some(self, actions: list[Action], most: int = 2 * _MOST_OF_A_KIND) -> list[Action]:
        return self._rng.sample(actions, min(most, len(actions)))


def _was_early(result: Result) -> bool:
    return not result.ok and not _FOR_GOOD.match(result.text)
