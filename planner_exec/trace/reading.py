"""Traces back into events."""

import json
from dataclasses import replace
from functools import cache
from pathlib import Path
from typing import Any, get_args

from pydantic import TypeAdapter

from planner_exec.environment import Tool
from planner_exec.errors import InputError
from planner_exec.messages import Message
from planner_exec.text import one_line
from planner_exec.trace.events import FORMAT, Event, Request

_EVENTS = {kind.__name__.lower(): kind for kind in get_args(Event)}


def read_trace(path: Path) -> list[Event]:
    try:
        *lines, last = path.read_bytes().split(b"\n")
    except OSError as error:
        raise InputError(f"cannot read {path}: {error.strerror}") from error
    if _json_object(last):  # otherwise it was torn by a crash, and all before it is sound
        lines.append(last)
    _check_format(path, _json_object(lines[0]) if lines else {})
    decoder = _Decoder()
    for number, line in enumerate(lines, 1):
        try:
            if line.strip():
                decoder.read(json.loads(line))
        except (ValueError, LookupError, TypeError, AttributeError) as error:
            cause = one_line(str(error))[:200]
            raise InputError(f"{path}, line {number}: damaged trace ({cause})") from error
    return decoder.events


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


class _Decoder:
    def __init__(self) -> None:
        self.events: list[Event] = []
        self._messages: dict[int, Message] = {}
        self._toolsets: dict[int, tuple[Tool, ...]] = {}

    def read(self, record: dict[str, Any]) -> None:
        match record["type"]:
            case "message":
                self._messages[record["id"]] = _adapter(Message).validate_python(record)
            case "tools":
                tools = _adapter(tuple[Tool, ...]).validate_python(record["tools"])
                self._toolsets[record["id"]] = tools
            case "request":
                request = _adapter(Request).validate_python(record | {"messages": (), "tools": ()})
                messages = tuple(
                    self._messages[number]
                    for first, last in record["messages"]
                    for number in range(first, last + 1)
                )
                tools = self._toolsets[record["tools"]]
                self.events.append(replace(request, messages=messages, tools=tools))
            case kind:
                if kind == "reply":
                    record["message"] = self._messages[record["message"]]
                self.events.append(_adapter(_EVENTS[kind]).validate_python(record))
