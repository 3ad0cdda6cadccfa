"""One logged message, in any of LangChain's or OpenAI's forms."""

from collections.abc import Iterator, Mapping
from contextlib import suppress
from dataclasses import dataclass
from datetime import UTC, datetime
from typing import Any

from langchain_core.messages import AIMessage

from planner_exec.core.errors import unknown
from planner_exec.core.messages import Message, ToolCall, compact_json
from planner_exec.core.text import as_text
from planner_exec.models.base import Answer
from planner_exec.models.replies import judged

Data = Mapping[str, Any]

_ROLES: dict[str, Any] = {
    **dict.fromkeys(("system", "developer"), "system"),
    **dict.fromkeys(("user", "human"), "user"),
    **dict.fromkeys(("assistant", "ai"), "assistant"),
    **dict.fromkeys(("tool", "function"), "tool"),
}
_CALLS = ("function_call", "custom_tool_call", "tool_call", "tool_use")
_RESULTS = ("function_call_output", "custom_tool_call_output", "tool_result")
_THOUGHTS = ("reasoning", "thinking", "redacted_thinking")
_LONGEST_REPLY = 10**6


@dataclass(eq=False)
class Entry:
    message: Message
    place: str
    uncounted: int = 0
    """Images and other blocks that have no text."""
    is_item: bool = False
    """The Responses API gives one reply as several items."""
    answer: Answer | None = None
    """What the provider recorded of a reply."""
    model: str = ""
    time: float | None = None

    def learn(self, data: Data) -> None:
        """Take the usage, model and time from a message, or from what was logged around it."""
        data = {**(data.get("response_metadata") or {}), **{k: v for k, v in data.items() if v}}
        self.model = str(data.get("model_name") or data.get("model") or self.model)
        self.time = _seconds(_first(data, "timestamp", "created_at", "created")) or self.time
        counts = data.get("usage_metadata") or _as_metadata(_first(data, "usage", "token_usage"))
        if counts:
            total = {"total_tokens": counts["input_tokens"] + counts["output_tokens"]}
            tier = {"service_tier": str(data.get("service_tier", "")) or None}
            reply = AIMessage("", usage_metadata=total | counts, response_metadata=tier)
            self.answer = judged(reply, self.message, _LONGEST_REPLY)


def plain(value: Any) -> Any:
    """Without the class or the envelope that LangChain or an SDK puts around it."""
    match value := value.model_dump() if hasattr(value, "model_dump") else value:
        case {"lc": _, "id": [*_, str(name)], "kwargs": dict(fields)}:
            return {"type": name, **fields}
        case {"type": str(kind), "data": dict(fields)}:
            return {**fields, "type": kind}
        case [str(role), content] if role.lower() in _ROLES or isinstance(value, tuple):
            return {"role": role, "content": content}
    return value


def entries_of(data: Any, place: str) -> Iterator[Entry]:
    data = {"role": "user", "content": data} if isinstance(data, str) else data
    if not (isinstance(data, Mapping) and (data.get("role") or data.get("type"))):
        raise ValueError(f"a message needs a role or a type, and this is {data!r:.60}")
    kind = str(data.get("role") or data["type"])
    if kind in _RESULTS:
        text, uncounted = _text(_first(data, "output", "content"))
        call_id = str(_first(data, "call_id", "tool_use_id"))
        yield Entry(Message("tool", text, answers=call_id), place, uncounted)
    elif kind in _CALLS:
        yield Entry(Message("assistant", "", (_call(data),)), place, is_item=True)
    elif kind.endswith("_call"):  # a tool that the provider runs itself
        yield Entry(Message("assistant", ""), place, uncounted=1, is_item=True)
    elif kind not in (*_THOUGHTS, "item_reference", "remove"):
        yield from _spoken(kind, data, place)


def _spoken(kind: str, data: Data, place: str) -> Iterator[Entry]:
    role = _ROLES.get(kind.lower().removesuffix("chunk").removesuffix("message"))
    if role is None:
        raise ValueError(unknown("role", kind[:60], _ROLES))
    content = data.get("content") or data.get("refusal")
    blocks = [b for b in content if isinstance(b, Mapping)] if isinstance(content, list) else []
    results = [block for block in blocks if block.get("type") in _RESULTS]
    for block in results:
        yield from entries_of(block, place)
    text, uncounted = _text(content)
    calls = (*map(_call, _calls(data) or (b for b in blocks if b.get("type") in _CALLS)),)
    answers = str(_first(data, "tool_call_id", "name")) if role == "tool" else None
    entry = Entry(Message(role, text, calls, answers), place, uncounted)
    entry.is_item = data.get("type") == "message"
    entry.learn(data)
    if text or uncounted or not results:
        yield entry


def _calls(data: Data) -> list[Any]:
    """LangChain may keep the provider's own form beside its own."""
    for holder in (data, data.get("additional_kwargs") or {}):
        calls = [*(holder.get("tool_calls") or ()), *(holder.get("invalid_tool_calls") or ())]
        if calls or holder.get("function_call"):
            return calls or [holder["function_call"]]
    return []


def _call(data: Data) -> ToolCall:
    function = data.get("function") or data.get("custom") or data
    name, given = str(function.get("name") or ""), _first(function, "arguments", "args", "input")
    arguments = given if isinstance(given, str) else compact_json(given or {})
    return ToolCall(str(_first(data, "call_id", "id") or name), name, arguments)


def _text(content: Any) -> tuple[str, int]:
    """The text, and how many blocks have none."""
    texts, uncounted = [], 0
    for block in content if isinstance(content, list) else [content]:
        match block:
            case {"type": str(kind)} if kind in (*_CALLS, *_RESULTS, *_THOUGHTS):
                pass
            case str(text) | {"type": _, "text": str(text)} | {"refusal": str(text)}:
                texts.append(text)
            case {"type": str()} if block is not content:
                uncounted += 1
            case _ if block is not None:  # data that was logged before it became text
                return as_text(content), 0
    return "\n".join(texts), uncounted


def _as_metadata(usage: Data | None) -> dict[str, Any] | None:
    """A provider's own usage in LangChain's form."""
    if not usage or (sent := _first(usage, "prompt_tokens", "input_tokens")) is None:
        return None
    inputs = _first(usage, "prompt_tokens_details", "input_tokens_details") or {}
    outputs = _first(usage, "completion_tokens_details", "output_tokens_details") or {}
    read, written = (usage.get(f"cache_{way}_input_tokens") or 0 for way in ("read", "creation"))
    return {
        # Anthropic's count leaves out what the cache held.
        "input_tokens": sent if "prompt_tokens" in usage else sent + read + written,
        "output_tokens": _first(usage, "completion_tokens", "output_tokens") or 0,
        "input_token_details": {
            "cache_read": inputs.get("cached_tokens") or read,
            "cache_creation": inputs.get("cache_write_tokens") or written,
        },
        "output_token_details": {"reasoning": outputs.get("reasoning_tokens") or 0},
    }


def _first(data: Data, *keys: str) -> Any:
    return next((data[key] for key in keys if data.get(key) is not None), None)


def _seconds(time: object) -> float | None:
    if isinstance(time, int | float):
        return time / 1000 if time > 1e11 else time  # so large a number counts milliseconds
    with suppress(ValueError):
        moment = datetime.fromisoformat(str(time))
        return moment.replace(tzinfo=moment.tzinfo or UTC).timestamp()
    return None
