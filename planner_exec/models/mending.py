"""Putting a raw OpenAI-protocol reply into the shape that LangChain expects.

LangChain raises on much that servers do send, and the usage that came with it would be lost.
"""

from typing import Any

from planner_exec.core.messages import compact_json
from planner_exec.models.replies import UNPARSED, parsed_arguments

Json = dict[str, Any]

_CHAT_NAMES = ("prompt_tokens", "completion_tokens")
_RESPONSES_NAMES = ("input_tokens", "output_tokens")
_SIGNED = ("extra_content", "thought_signature", "provider_specific_fields")
# What DeepSeek, Moonshot, LiteLLM and SGLang put beside the totals, and OpenAI in their details.
_DETAILS = (
    {
        "prompt_cache_hit_tokens": "cached_tokens",
        "cached_tokens": "cached_tokens",
        "cache_read_input_tokens": "cached_tokens",
        "cache_creation_input_tokens": "cache_write_tokens",
    },
    {"reasoning_tokens": "reasoning_tokens"},
)


def mended_completion(body: Json) -> Json | None:
    """From /chat/completions. None if it holds neither a reply nor usage."""
    choice = next(iter(_objects(body.get("choices"))), {})
    message = {} if body.get("error") else _object(choice.get("message"))
    usage = _usage(body, _CHAT_NAMES)
    if not (message or usage):
        return None
    parts = _parts(message.get("content"))
    # Providers add fields of their own, such as reasoning, which their LangChain classes read.
    mended = {key: value for key, value in message.items() if key.startswith("reasoning")} | {
        "role": "assistant",
        "content": "".join(part.get("text", "") for part in parts),
        "refusal": _text(message.get("refusal")) or "".join(p.get("refusal", "") for p in parts),
        "tool_calls": list(map(_tool_call, _objects(message.get("tool_calls")))),
    }
    finish = _text(choice.get("finish_reason"))
    choices = [{"index": 0, "message": mended, "finish_reason": finish}]
    return _labels(body) | {"choices": choices, "usage": usage}


def mended_response(body: Json) -> Json | None:
    """From /responses. None if it holds neither a reply nor usage."""
    items = [] if body.get("error") else _objects(body.get("output"))
    usage = _usage(body, _RESPONSES_NAMES)
    if not (items or usage):
        return None
    return _labels(body) | {
        "status": _text(body.get("status")) or "completed",
        "incomplete_details": {
            "reason": _text(_object(body.get("incomplete_details")).get("reason"))
        },
        "output": [_item(item) for item in items if _text(item.get("type"))],
        "usage": usage,
    }


def signatures_in(completion: Json) -> Json:
    """Of a mended completion, the reasoning that a server wants back and `ChatOpenAI` drops."""
    message = completion["choices"][0]["message"]
    found = {key: message.get(key) for key in ("reasoning_content", "reasoning_details")}
    calls = [
        {key: value for key, value in call.items() if key in _SIGNED and value}
        for call in message["tool_calls"]
    ]
    return {key: v for key, v in found.items() if v} | ({"calls": calls} if any(calls) else {})


def _labels(body: Json) -> Json:
    names = ("id", "object", "model", "service_tier", "system_fingerprint")
    return {name: body[name] for name in names if _text(body.get(name))}


def _item(item: Json) -> Json:
    if item["type"] == "message":
        return item | {"id": _text(item.get("id")), "content": _parts(item.get("content"))}
    if item["type"] == "function_call":
        return item | _function(item) | {"call_id": _text(item.get("call_id"))}
    return item


def _parts(content: object) -> list[Json]:
    """The text and the refusals, as the Responses API writes them. Thoughts are left out."""
    parts: list[Json] = []
    for given in content if isinstance(content, list) else [content]:
        part = {"text": given} if isinstance(given, str) else _object(given)
        if refusal := _text(part.get("refusal")):
            parts.append({"type": "refusal", "refusal": refusal})
        elif part.get("type") in (None, "text", "output_text") and _text(part.get("text")):
            parts.append({"type": "output_text", "text": part["text"], "annotations": []})
    return parts


def _tool_call(call: Json) -> Json:
    function = _function(_object(call.get("function")))
    return call | {"id": _text(call.get("id")), "type": "function", "function": function}


def _function(call: Json) -> Json:
    given = call.get("arguments")
    text = "" if given is None else given if isinstance(given, str) else compact_json(given)
    text = text if text.strip() else "{}"
    is_malformed = parsed_arguments(text) is None
    return {"name": _text(call.get("name")), "arguments": UNPARSED + text if is_malformed else text}


def _usage(body: Json, names: tuple[str, str]) -> Json | None:
    """Any two of input, output and total are enough, under either API's names."""
    given = _object(body.get("usage"))
    total = _count(given.get("total_tokens"))
    sent, received = (
        _count(given.get(one, given.get(other)))
        for one, other in zip(_CHAT_NAMES, _RESPONSES_NAMES, strict=True)
    )
    if total is not None:
        sent = total - received if sent is None and received is not None else sent
        received = total - sent if received is None and sent is not None else received
    if sent is None or received is None or sent <= 0 or received < 0:
        return None
    usage: Json = {names[0]: sent, names[1]: received, "total_tokens": total or sent + received}
    for name, aliases in zip((f"{name}_details" for name in names), _DETAILS, strict=True):
        usage[name] = {kind: _count(count) for kind, count in _object(given.get(name)).items()}
        for alias, kind in aliases.items():
            usage[name][kind] = usage[name].get(kind) or _count(given.get(alias))
    return usage


def _count(value: object) -> int | None:
    digits = str(value).removesuffix(".0")
    return int(digits) if digits.isascii() and digits.isdigit() and len(digits) < 16 else None


def _text(value: object) -> str:
    return value if isinstance(value, str) else ""


def _object(value: object) -> Json:
    return value if isinstance(value, dict) else {}


def _objects(value: object) -> list[Json]:
    values = value if isinstance(value, list) else [value]
    return [entry for entry in values if isinstance(entry, dict)]
