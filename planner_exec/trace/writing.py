"""Append-only JSON Lines, with each message and each set of tools stored once."""

import json
import re
from collections.abc import Iterable
from dataclasses import is_dataclass
from datetime import datetime
from pathlib import Path
from secrets import token_hex
from typing import Any

from planner_exec.environment import Tool
from planner_exec.errors import InputError
from planner_exec.messages import Message
from planner_exec.trace.events import Event, Reply, Request, Start


class Trace:
    def __init__(self, directory: Path, start: Start) -> None:
        label = re.sub(r"[^\w-]+", "_", f"{start.stage[:40]}-{start.strategy}-{start.seed}")
        self.path = directory / f"{label}-{datetime.now():%Y%m%d-%H%M%S}-{token_hex(3)}.jsonl"
        self.events: list[Event] = []
        self._message_ids: dict[Message, int] = {}
        self._toolset_ids: dict[tuple[Tool, ...], int] = {}
        try:
            directory.mkdir(parents=True, exist_ok=True)
            # A lone surrogate becomes its JSON escape instead of an encoding error.
            self._file = self.path.open("x", encoding="utf-8", errors="backslashreplace")
        except OSError as error:
            raise InputError(f"cannot write a trace in {directory}: {error.strerror}") from error
        self.add(start)

    def add(self, event: Event) -> None:
        fields = dict(vars(event))
        if isinstance(event, Request):
            fields["messages"] = _spans(map(self._message_id, event.messages))
            fields["tools"] = self._toolset_id(event.tools)
        elif isinstance(event, Reply):
            fields["message"] = self._message_id(event.message)
        self._write(type(event).__name__.lower(), fields)
        self._file.flush()
        self.events.append(event)

    def close(self) -> None:
        self._file.close()

    def _message_id(self, message: Message) -> int:
        number = self._message_ids.get(message)
        if number is None:
            number = self._message_ids[message] = len(self._message_ids)
            self._write("message", {"id": number, **vars(message)})
        return number

    def _toolset_id(self, tools: tuple[Tool, ...]) -> int:
        if tools not in self._toolset_ids:
            self._toolset_ids[tools] = len(self._toolset_ids)
            self._write("tools", {"id": self._toolset_ids[tools], "tools": tools})
        return self._toolset_ids[tools]

    def _write(self, kind: str, fields: dict[str, Any]) -> None:
        line = json.dumps({"type": kind, **fields}, ensure_ascii=False, default=_plain)
        self._file.write(line + "\n")


def _plain(value: object) -> object:
    return vars(value) if is_dataclass(value) and hasattr(value, "__dict__") else repr(value)


def _spans(numbers: Iterable[int]) -> list[list[int]]:
    """Runs of consecutive numbers as [first, last], which keeps a resent history short."""
    spans: list[list[int]] = []
    for number in numbers:
        if spans and spans[-1][1] == number - 1:
            spans[-1][1] = number
        else:
            spans.append([number, number])
    return spans
