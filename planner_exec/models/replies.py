"""Reading a LangChain reply: what it says, how it ended and what it used."""

import json
import re
from collections.abc import Iterator
from typing import Any

from langchain_core.messages import AIMessage

from planner_exec.core.messages import Message, ToolCall, compact_json
from planner_exec.core.redaction import redacted
from planner_exec.core.usage import Usage
from planner_exec.models.base import Answer

UNPARSED = "\ufeff"
"""Put before a call's arguments, it makes LangChain hand them on as the text that they are."""

# Providers' names for how a reply ended.
_FINISH_FIELDS = ("normalized_finish_reason", "finish_reason", "stop_reason", "done_reason")
_CUT_OFF = {"length", "max_tokens", "model_context_window_exceeded", "incomplete"}
_REFUSED = {"refusal", "content_filter", "safety", "prohibited_content"}
_MOST_TOKENS = 10**8  # no context window comes near it
_HALF_A_CHARACTER = re.compile("[\ud800-\udfff]")


def judged(reply: AIMessage, message: Message, cap: int) -> Answer:
    """The message, with how it ended and what it used."""
    finishes = {str(reply.response_metadata.get(key)).lower() for key in _FINISH_FIELDS}
    is_blocked = (reply.response_metadata.get("prompt_feedback") or {}).get("block_reason")
    refused = bool(finishes & _REFUSED or is_blocked) or any(_refusals(reply))
    cut_off = bool(finishes & _CUT_OFF) and not refused
    tier = reply.response_metadata.get("service_tier")
    written = _details(reply)
    hour, short = (written.get(f"ephemeral_{ttl}_input_tokens") or 0 for ttl in ("1h", "5m"))
    hour_share = hour / (hour + short) if hour + short else None
    return Answer(message, _usage(reply, message, cap), cut_off, refused, tier, hour_share)


def from_native(reply: AIMessage, turn: int = 0) -> Message:
    given = [(c["id"], c["name"], compact_json(c["args"])) for c in reply.tool_calls]
    given += [(c["id"], c["name"] or "", c["args"] or "") for c in reply.invalid_tool_calls]
    calls: dict[str, ToolCall] = {}
    for position, (given_id, name, arguments) in enumerate(given):
        call_id = safe(given_id or "")
        while not call_id or call_id in calls:
            call_id += f"call{turn:03}{position:02}"
        calls[call_id] = ToolCall(call_id, safe(name), safe(arguments.removeprefix(UNPARSED)))
    text = "\n".join(filter(None, (str(reply.text), *_refusals(reply))))
    return Message("assistant", safe(text), tuple(calls.values()))


def safe(text: str) -> str:
    """Fit to be stored and sent again: a server may echo a key, or end within a character."""
    return _HALF_A_CHARACTER.sub("\ufffd", redacted(text))


def parsed_arguments(text: str) -> dict[str, Any] | None:
    """None unless they are an object that JSON can hold."""
    try:
        arguments = json.loads(text, strict=False)
        json.dumps(arguments, allow_nan=False, ensure_ascii=False).encode()
    except (ValueError, RecursionError):
        return None
    return arguments if isinstance(arguments, dict) else None


def _refusals(reply: AIMessage) -> Iterator[str]:
    blocks = [block for block in reply.content if isinstance(block, dict)]
    for holder in (reply.additional_kwargs, *(block.get("value", block) for block in blocks)):
        if isinstance(holder, dict) and isinstance(refusal := holder.get("refusal"), str):
            yield refusal


def _usage(reply: AIMessage, message: Message, cap: int) -> Usage | None:
    """None where the counts cannot be true. Null ones arrive as zeros."""
    reported = reply.usage_metadata
    if not reported:
        return None
    sent, received = reported["input_tokens"], reported["output_tokens"]

    def detail(*names: str) -> int:
        # Service tiers prefix the names, as in flex_cache_read.
        return max(0, sum(n or 0 for key, n in _details(reply).items() if key.endswith(names)))

    # Some providers count reasoning apart from the output, or in the total alone, and bill it.
    hidden, reasoning = reported["total_tokens"] - sent - received, detail("reasoning")
    if reasoning > received or 0 < hidden == reasoning:
        received += reasoning
    elif 0 < hidden <= cap - received:
        received, reasoning = received + hidden, reasoning or hidden
    is_empty = not (str(reply.text) or message.calls)
    if not (0 < sent < _MOST_TOKENS and (0 if is_empty else 1) <= received < _MOST_TOKENS):
        return None
    cached = min(detail("cache_read"), sent)
    written = detail("cache_creation", "ephemeral_5m_input_tokens", "ephemeral_1h_input_tokens")
    return Usage(sent, cached, min(written, sent - cached), received, reasoning)


def _details(reply: AIMessage) -> dict[str, Any]:
    reported: Any = reply.usage_metadata or {}
    return {**reported.get("input_token_details", {}), **reported.get("output_token_details", {})}
