"""Events as lines of JSON, with each message, set of tools and picture stored once."""

import json
from collections.abc import Iterable, Iterator, Mapping
from contextlib import suppress
from dataclasses import is_dataclass, replace
from typing import Any

from planner_exec.core.environment import Action, Image, Outcome, Tool
from planner_exec.core.messages import Message
from planner_exec.core.pictures import digest
from planner_exec.core.redaction import redacted
from planner_exec.core.text import safe_repr
from planner_exec.core.values import Unrestored, packed
from planner_exec.trace.events import Event, Reply, Request, Result, Start, Step
from planner_exec.trace.pictures import held_in


class Encoder:
    def __init__(
        self,
        messages: Mapping[int, Message],
        toolsets: Mapping[int, tuple[Tool, ...]],
        pictures: Iterable[str] = (),
    ) -> None:
        """Given what the file holds already."""
        self._ids: dict[object, int] = {v: n for n, v in (*messages.items(), *toolsets.items())}
        self._next_id = {"message": len(messages), "tools": len(toolsets)}
        self._pictures = {*pictures}
        self._definitions: list[str] = []

    def data(self, event: Event) -> bytes:
        # A lone surrogate becomes its JSON escape instead of an encoding error.
        return "".join(f"{line}\n" for line in self.lines(event)).encode(errors="backslashreplace")

    def lines(self, event: Event) -> Iterator[str]:
        fields = dict(vars(event))
        if isinstance(event, Start):
            self._pictures.update(held_in(event.world))
        if isinstance(event, Step | Result):
            if images := event.outcome.images:
                fields["outcome"] = replace(event.outcome, images=self._references(images))
            fields |= _storable(event.action, fields["outcome"])
        if planned := fields.pop("planned", None):
            fields["planned"] = _in_json(planned)
        if isinstance(event, Request):
            fields["messages"] = _spans(
                self._id("message", m, self._fields(m)) for m in event.messages
            )
            fields["tools"] = self._id("tools", event.tools, {"tools": event.tools})
        elif isinstance(event, Reply):
            fields["message"] = self._id("message", event.message, self._fields(event.message))
        definitions, self._definitions = self._definitions, []
        yield from definitions
        yield encoded({"type": type(event).__name__.lower(), **fields})

    def _id(self, kind: str, value: object, fields: dict[str, Any]) -> int:
        number = self._ids.get(value)
        if number is None:
            number = self._ids[value] = self._next_id[kind]
            self._next_id[kind] += 1
            self._definitions.append(encoded({"type": kind, "id": number, **fields}))
        return number

    def _fields(self, message: Message) -> dict[str, Any]:
        fields = {k: v for k, v in vars(message).items() if v or k not in ("signed", "images")}
        return fields | {"images": self._references(message.images)} if message.images else fields

    def _references(self, images: tuple[Image, ...]) -> tuple[Image, ...]:
        for image in images:
            if (key := digest(image.url)) not in self._pictures:
                self._pictures.add(key)
                self._definitions.append(encoded({"type": "picture", "id": key, "url": image.url}))
        return tuple(replace(image, url=digest(image.url)) for image in images)


def encoded(value: object) -> str:
    try:
        return redacted(json.dumps(value, ensure_ascii=False, default=_plain))
    except (TypeError, ValueError, RecursionError):
        return encoded(safe_repr(value))


def _storable(action: Action, outcome: Outcome) -> dict[str, Any]:
    """A tool may give and take values that JSON cannot hold, such as a dict keyed by tuples."""
    fields: dict[str, Any] = {"action": _in_json(action)}
    if outcome.value is None:
        return fields
    try:
        value = packed(outcome.value)
    except RecursionError:
        value = packed(Unrestored(type(outcome.value).__name__, outcome.text))
    return fields | {"outcome": replace(outcome, value=value), "packed": True}


def action_key(action: Action) -> str:
    """The same for a call and for its record."""
    return encoded(as_json(action.as_list()))


def _in_json(action: Action) -> Action:
    return replace(action, args=tuple(map(as_json, action.args)))


def as_json(value: object) -> object:
    if isinstance(value, list):
        with suppress(RecursionError):
            return [*map(as_json, value)]
    return value if value is None or isinstance(value, str) else json.loads(encoded(value))


def _plain(value: object) -> object:
    is_a_record = is_dataclass(value) and hasattr(value, "__dict__")
    return vars(value) if is_a_record and not isinstance(value, Unrestored) else safe_repr(value)


def _spans(numbers: Iterable[int]) -> list[list[int]]:
    """Runs of consecutive numbers as [first, last], which keeps a resent history short."""
    spans: list[list[int]] = []
    for number in numbers:
        if spans and spans[-1][1] == number - 1:
            spans[-1][1] = number
        else:
            spans.append([number, number])
    return spans
