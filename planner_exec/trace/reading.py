"""Traces back into events."""

import json
from dataclasses import replace
from functools import cache
from pathlib import Path
from typing import Any, get_args

from pydantic import TypeAdapter

from planner_exec.core.environment import Tool
from planner_exec.core.errors import InputError
from planner_exec.core.messages import Message
from planner_exec.core.text import one_line
from planner_exec.core.values import unpacked
from planner_exec.trace.events import FORMAT, Consequence, End, Event, Request
from planner_exec.trace.pictures import held_in

_EVENTS = {kind.__name__.lower(): kind for kind in get_args(Event)}


def read_trace(path: Path) -> list[Event]:
    return decode(path, read_lines(path)).events


def read_lines(path: Path) -> bytes:
    """Empty if the run was killed before it had written one."""
    try:
        return whole_lines(path.read_bytes())
    except OSError as error:
        raise InputError(f"cannot read {path}: {error.strerror}") from error


def lines_so_far(path: Path) -> bytes:
    """Of a trace that may not have been begun."""
    return read_lines(path) if path.exists() else b""


def whole_lines(data: bytes) -> bytes:
    """Without a last line that a crash has torn. All before it is sound."""
    last = data.rpartition(b"\n")[2]
    return data + b"\n" if _json_object(last) else data[: len(data) - len(last)]


def decode(path: Path, data: bytes) -> "Decoder":
    lines = data.split(b"\n")
    _check_format(path, _json_object(lines[0]))
    decoder = Decoder()
    for number, line in enumerate(lines, 1):
        try:
            if line.strip():
                decoder.read(json.loads(line))
        except (ValueError, LookupError, TypeError, AttributeError, RecursionError) as error:
            cause = one_line(str(error))[:200]
            raise InputError(f"{path}, line {number}: damaged trace ({cause})") from error
    return decoder


def _json_object(line: bytes) -> dict[str, Any]:
    try:
        value = json.loads(line)
    except (ValueError, RecursionError):
        return {}
    return value if isinstance(value, dict) else {}


def _check_format(path: Path, first: dict[str, Any]) -> None:
    version = first.get("format")
    if first.get("type") != "start" or not isinstance(version, int):
        raise InputError(f"{path} is not a trace: it does not begin with a start record")
    if version > FORMAT:
        raise InputError(
            f"{path} has trace format {version}, and this release reads up to {FORMAT}; "
            "upgrade planner-exec"
        )


@cache
def _adapter(kind: Any) -> TypeAdapter[Any]:
    return TypeAdapter(kind)


def decode_part(data: bytes) -> "Decoder":
    """Lines that this library kept in memory or in a checkpoint, with no start record."""
    decoder = Decoder()
    for line in data.split(b"\n")[:-1]:
        decoder.read(json.loads(line))
    return decoder


class Decoder:
    def __init__(self) -> None:
        self.events: list[Event] = []
        self.messages: dict[int, Message] = {}
        self.toolsets: dict[int, tuple[Tool, ...]] = {}
        self.pictures: dict[str, str] = {}

    def reopen(self) -> None:
        """An end that the run has gone on from is void, with what was written in winding up."""
        if self.events and isinstance(self.events[-1], End):
            self.events.pop()
            while isinstance(self.events[-1], Consequence):
                self.events.pop()

    def read(self, record: dict[str, Any]) -> None:
        for image in record.get("outcome", record).get("images", ()):
            if not image["url"].startswith("data:"):
                image["url"] = self.pictures[image["url"]]
        match record["type"]:
            case "picture":
                self.pictures[record["id"]] = _adapter(str).validate_python(record["url"])
            case "message":
                self.messages[record["id"]] = _adapter(Message).validate_python(record)
            case "tools":
                tools = _adapter(tuple[Tool, ...]).validate_python(record["tools"])
                self.toolsets[record["id"]] = tools
            case "request":
                request = _adapter(Request).validate_python(record | {"messages": (), "tools": ()})
                messages = tuple(
                    self.messages[number]
                    for first, last in record["messages"]
                    for number in range(first, last + 1)
                )
                tools = self.toolsets[record["tools"]]
                self._add(replace(request, messages=messages, tools=tools))
            case kind:
                if record.get("packed"):
                    record["outcome"]["value"] = unpacked(record["outcome"]["value"])
                if kind == "start":
                    self.pictures |= held_in(record.get("world"))
                if kind == "reply":
                    record["message"] = self.messages[record["message"]]
                self._add(_adapter(_EVENTS[kind]).validate_python(record))

    def _add(self, event: Event) -> None:
        self.reopen()
        self.events.append(event)
