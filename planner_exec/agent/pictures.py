"""Pictures in prompts. Strategies write only text, in which each picture stands in words.

A picture takes the place of its words in the first request that reports it, and stays for as long
as that message is resent. After that the words stand for it again.
"""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace

from planner_exec.core.environment import Image
from planner_exec.core.messages import Message
from planner_exec.core.pictures import WITHHELD
from planner_exec.trace.events import MEMORY, Reply, Request, Step
from planner_exec.trace.writing import Trace

Places = Mapping[int, tuple[Image, ...]]
"""By the position of the message that reports them."""


class Pictures:
    """Of one conversation. The trace says which have been reported, in this one or another."""

    def __init__(self, trace: Trace) -> None:
        self._trace, self._events_read = trace, 0
        self._request: Request | None = None
        self._seen: set[Image] = set()
        self._unreported: dict[Image, int] = {}
        self._placed: dict[Message, tuple[Image, ...]] = {}

    @property
    def unreported(self) -> Mapping[Image, int]:
        """Each with the step that first showed it."""
        for event in self._trace.events[self._events_read :]:
            self._events_read += 1
            if isinstance(event, Step):
                new = [image for image in event.outcome.images if image not in self._seen]
                self._seen.update(new)
                self._unreported |= dict.fromkeys(new, event.number)
            elif isinstance(event, Request):
                self._request = event
            elif isinstance(event, Reply) and event.role != MEMORY and self._request:
                for image in [*self._unreported]:
                    if any(_reports(message, image) for message in self._request.messages):
                        del self._unreported[image]
        return self._unreported

    @property
    def in_prompt(self) -> list[Image]:
        return [image for images in self._placed.values() for image in images]

    def attached(self, messages: Sequence[Message]) -> tuple[Message, ...]:
        """For a turn that decides."""
        waiting = [*self.unreported]
        if not (waiting or self._placed):
            return (*messages,)
        places = self._kept(messages)
        for at in range(_after_last_reply(messages), len(messages)):
            if new := tuple(image for image in waiting if _reports(messages[at], image)):
                places[at], waiting = new, [image for image in waiting if image not in new]
        self._placed = {messages[at]: images for at, images in places.items()}
        return (*_illustrated(messages, places),)

    def resent(self, messages: Sequence[Message]) -> tuple[Message, ...]:
        """For a turn that only extends the last prompt, which a provider has cached."""
        return (*_illustrated(messages, self._kept(messages)),)

    def withheld(self, messages: Sequence[Message]) -> tuple[Message, ...]:
        """Without the words of pictures that are yet to be sent, which a note would give away."""
        labels = {image.in_words: WITHHELD for image in self.unreported}
        return tuple(_relabelled(message, labels) for message in messages)

    def _kept(self, messages: Sequence[Message]) -> dict[int, tuple[Image, ...]]:
        """Only in the history: a prompt that is written afresh may happen to read the same."""
        left = dict(self._placed)
        history = messages[: _after_last_reply(messages)] if left else ()
        return {at: left.pop(message) for at, message in enumerate(history) if message in left}


def _reports(message: Message, image: Image) -> bool:
    is_told = message.role in ("user", "tool") and image.in_words in message.text
    return is_told or image in message.images


def _after_last_reply(messages: Sequence[Message]) -> int:
    return max((at + 1 for at, m in enumerate(messages) if m.role == "assistant"), default=0)


def _illustrated(messages: Sequence[Message], places: Places) -> Iterator[Message]:
    """Pictures are numbered through the prompt, and a second look refers to the first."""
    labels: dict[str, str] = {}
    after_results: dict[str, Image] = {}
    number = 0
    for at, message in enumerate(messages):
        attached = {}
        for image in places.get(at, ()):
            number += 1
            labels[image.in_words] = label = f"[Picture {number}]"
            # One at a time, since two pictures may have the same words.
            message = replace(message, text=message.text.replace(image.in_words, label, 1))
            attached[label] = image
        message = _relabelled(message, labels)
        if message.role != "tool":
            yield replace(message, images=(*attached.values(),)) if attached else message
            continue
        # Some APIs take no picture in a tool's result, and none takes a message amid the results.
        yield message
        after_results |= attached
        if after_results and not any(m.role == "tool" for m in messages[at + 1 : at + 2]):
            yield Message("user", " ".join(after_results), images=(*after_results.values(),))
            after_results = {}


def _relabelled(message: Message, labels: Mapping[str, str]) -> Message:
    text = message.text
    for words, label in labels.items() if message.role != "assistant" else ():
        text = text.replace(words, label)
    return message if text == message.text else replace(message, text=text)
