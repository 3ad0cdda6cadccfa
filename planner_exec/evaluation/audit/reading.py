"""A history, a request body or a log, from a value or a file, as records of messages."""

import json
import re
from collections.abc import Iterable, Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass, field, replace
from os import PathLike
from pathlib import Path
from typing import Any

from langchain_core.tools import BaseTool
from langchain_core.utils.function_calling import convert_to_openai_function
from pydantic import ValidationError

from planner_exec.core.environment import Tool
from planner_exec.core.errors import InputError
from planner_exec.core.messages import Message
from planner_exec.evaluation.audit.entries import Data, Entry, entries_of, plain
from planner_exec.files.reading import read_text
from planner_exec.files.tree import fault
from planner_exec.models.tokens import count_tools
from planner_exec.worlds.tools.functions import tool_of
from planner_exec.worlds.tools.sources import as_function

NO_REPLY = Message("assistant", "", signed="not logged")

_REPLY = {"assistant"}
_NEXT_VALUE = re.compile(r"\S")


@dataclass(eq=False)
class Record:
    """Messages that were logged together."""

    entries: list[Entry] = field(default_factory=list)
    tools: tuple[Tool, ...] = ()
    responses: int = 0
    """How many were logged as such, and not just as messages."""

    def add(self, data: Any, place: str) -> None:
        with _blaming(place):
            for entry in entries_of(plain(data), place):
                last = self.entries[-1] if self.entries else None
                if last and last.message is NO_REPLY:
                    self.entries[-1], entry.time = entry, entry.time or last.time
                    entry.model = entry.model or last.model
                elif last and entry.is_item and {last.message.role, entry.message.role} == _REPLY:
                    old, new = last.message, entry.message
                    last.message = replace(
                        old, text=old.text + new.text, calls=old.calls + new.calls
                    )
                    last.uncounted += entry.uncounted
                    last.answer = entry.answer or last.answer
                else:
                    self.entries.append(entry)

    def close(self, place: str) -> Entry:
        """The last reply, or a stand-in for one that was not logged."""
        if not self.entries or self.entries[-1].message.role != "assistant":
            self.entries.append(Entry(NO_REPLY, place))
        return self.entries[-1]


def read_records(source: Any) -> list[Record]:
    is_file = isinstance(source, str | PathLike)
    log = _Log()
    for place, value in _values_in(Path(source)) if is_file else [("", source)]:
        with _blaming(place or "the history"):
            log.add(value, place)
    records = [r for r in log.records if any(e.message is not NO_REPLY for e in r.entries)]
    if not records:
        raise fault(str(source) if is_file else "the history", None, "there are no messages")
    return records


def read_tools(source: Any, place: str = "tools") -> tuple[Tool, ...]:
    is_file = isinstance(source, str | PathLike)
    tools: list[Tool] = []
    for where, value in _values_in(Path(source)) if is_file else [(place, source)]:
        with _blaming(where):
            listed = value.get("tools", [value]) if isinstance(value, Mapping) else value
            tools += map(_tool, listed)
            count_tools(tools)  # a malformed schema fails here, where its place is known
    return (*tools,)


class _Log:
    def __init__(self) -> None:
        self.records: list[Record] = []
        self._loose: Record | None = None
        self._by_response: dict[str, Record] = {}

    def add(self, value: Any, place: str) -> None:
        is_snapshot = hasattr(value, "next") and hasattr(value, "values")  # from get_state
        value = plain(value.values if is_snapshot else value)
        if isinstance(value, Mapping):
            request = plain(value.get("request") or value.get("body") or value)
            if "messages" in request or ("input" in request and "type" not in request):
                return self._add_request(request, value, place)
            if "choices" in value or value.get("object") == "response":
                return self._add_response(value, place)
        elif isinstance(value, Iterable) and not isinstance(value, str | bytes):
            self._loose = None
            for number, item in enumerate(value, 1):
                self.add(item, f"{place}, message {number}".removeprefix(", "))
            self._loose = None
            return None
        if self._loose is None:
            self.records.append(loose := Record())
            self._loose = loose
        return self._loose.add(value, place or "the history")

    def _add_request(self, request: Data, around: Data, place: str) -> None:
        self._loose, within = None, f"{place}, " if place else ""
        # The provider holds the earlier messages of such a request, and bills them again.
        record = self._by_response.pop(request.get("previous_response_id") or "", None)
        if record is None:
            self.records.append(record := Record())
            if system := request.get("instructions") or request.get("system"):
                record.add({"role": "system", "content": system}, f"{within}instructions")
        # In a list, so that text in a log is never taken for a path.
        tools = [*(request.get("tools") or request.get("functions") or ())]
        record.tools = read_tools(tools, f"{within}tools")
        messages = request.get("messages", request.get("input"))
        if not isinstance(messages, str | list | tuple):
            raise ValueError(f"the messages must be a list, not {messages!r:.60}")
        for number, message in enumerate([messages] if isinstance(messages, str) else messages, 1):
            record.add(message, f"{within}message {number}")
        if response := plain(around.get("response")):
            self._add_response(response, place, record)
        reply = record.close(place or "the request")
        for data in (request, around):
            reply.learn({**data, "model": reply.model or data.get("model")})

    def _add_response(self, response: Any, place: str, record: Record | None = None) -> None:
        if not self.records:
            raise ValueError("a response comes before any request")
        record = record or self.records[-1]
        if isinstance(response, str):
            response = {"role": "assistant", "content": response}
        response = response.get("body") or response
        replies = [choice["message"] for choice in response.get("choices", ())[:1]]
        for reply in replies or response.get("output") or [response] * ("content" in response):
            record.add(reply, place)
        record.close(place).learn(response)
        record.responses += 1
        self._by_response[str(response.get("id"))] = record


def _tool(source: Any) -> Tool:
    if not (isinstance(source, Mapping) or callable(source) or isinstance(source, BaseTool)):
        raise ValueError(f"a tool is a schema, a function or a LangChain tool, not {source!r:.60}")
    if not isinstance(source, Mapping | type):
        return as_function(source).tool
    if isinstance(source, Mapping):
        source = {"name": source.get("type"), **(source.get("function") or source)}
        if not source["name"]:
            raise ValueError("a tool needs a name")
        source.setdefault("parameters", source.get("inputSchema"))
    function = convert_to_openai_function(source)
    description, schema = function.get("description") or "", function.get("parameters") or {}
    return tool_of(str(function["name"]), str(description), schema, None)


def _values_in(path: Path) -> Iterator[tuple[str, Any]]:
    """One JSON value or many, each with the place where it starts."""
    try:
        text = read_text(path)
    except OSError as error:
        raise fault(f"{path!s:.200}", None, error.strerror or str(error)) from error
    decoder, line, counted, end = json.JSONDecoder(), 1, 0, 0
    while found := _NEXT_VALUE.search(text, end):
        line += text.count("\n", counted, found.start())
        counted = found.start()
        try:
            value, end = decoder.raw_decode(text, counted)
        except (ValueError, RecursionError) as error:
            raise fault(str(path), line, f"not valid JSON: {error}") from error
        is_whole_file = line == 1 and isinstance(value, list) and not _NEXT_VALUE.search(text, end)
        yield str(path) if is_whole_file else f"{path}, line {line}", value


@contextmanager
def _blaming(place: str) -> Iterator[None]:
    """A log may hold any shape at any depth, so whatever does not fit is named by its place."""
    try:
        yield
    except InputError:
        raise
    except ValidationError as error:
        first = error.errors()[0]
        raise fault(place, None, f"{'.'.join(map(str, first['loc']))}: {first['msg']}") from error
    except KeyError as error:
        raise fault(place, None, f"{error} is missing") from error
    except (TypeError, AttributeError, OverflowError, RecursionError) as error:
        raise fault(place, None, f"a field has the wrong type ({error})") from error
    except ValueError as error:
        raise fault(place, None, str(error)) from error
