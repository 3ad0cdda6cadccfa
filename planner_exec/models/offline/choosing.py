"""A turn in a story: the choice that was taken least, as far as the prompt remembers."""

import re
from collections import Counter
from collections.abc import Collection, Sequence
from random import Random

from langchain_core.messages import AIMessage, BaseMessage

from planner_exec.core.environment import Action

_SIGNATURE = "\nchoose(number: integer)"
_OFFER = re.compile(r"^(?:.*?: )??([0-9]+)\. (.*)", re.MULTILINE)
_TAKEN = re.compile(r"choose\(([0-9]+)\)")


def is_a_story(messages: Sequence[BaseMessage], tools: Collection[str]) -> bool:
    return "choose" in tools or _SIGNATURE in messages[0].text


def next_choice(messages: Sequence[BaseMessage], seed: int) -> Action:
    offers: dict[int, str] = {}
    taken: Counter[str | None] = Counter()
    # A state in the system prompt is the current one, so it has the last word.
    for message in sorted(messages, key=lambda message: message.type == "system"):
        if isinstance(message, AIMessage):
            called = [call["args"].get("number", 0) for call in message.tool_calls]
            taken.update(map(offers.get, [*called, *map(int, _TAKEN.findall(message.text))]))
        else:
            offers = _last_offers(message.text) or offers
    # With no journal, a choice is remembered by the note on what came of it.
    taken.update(text for text in offers.values() if f"\n{text}: " in messages[-1].text)
    rng = Random(f"{seed}:{[message.text for message in messages]}")
    number = min(offers, key=lambda n: (taken[offers[n]], rng.random()), default=1)
    return Action("choose", (number,))


def _last_offers(text: str) -> dict[int, str]:
    offers: dict[int, str] = {}
    for number, words in _OFFER.findall(text):
        offers = ({} if number == "1" else offers) | {int(number): words}
    return offers
