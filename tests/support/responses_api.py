"""The Responses API in terms of chat completions, for the loopback server."""

from itertools import count, pairwise

_REASONS = {"length": "max_output_tokens", "content_filter": "content_filter"}
_numbers = count()


def as_chat_request(request):
    items = request["input"]
    ids = [item["id"] for item in items if "id" in item]
    assert len(ids) == len(set(ids)), "an item's id is repeated"
    for item, after in pairwise([*items, {}]):
        if item.get("type") == "reasoning":
            assert "id" in after, "reasoning comes without the item that followed it"
        elif str(after.get("id")).startswith("fc_"):
            assert "id" in item, "a stored call comes without its reasoning"
    messages = []
    for item in items:
        match item.get("type", "message"):
            case "message":
                content = item["content"]
                parts = [{"text": content}] if isinstance(content, str) else content
                text = "".join(p["text"] for p in parts if p.get("type") != "input_image")
                messages.append({"role": item["role"], "content": text})
            case "function_call":
                if messages[-1]["role"] != "assistant":
                    messages.append({"role": "assistant", "content": None})
                function = {"name": item["name"], "arguments": item["arguments"]}
                call = {"id": item["call_id"], "type": "function", "function": function}
                messages[-1].setdefault("tool_calls", []).append(call)
            case "function_call_output":
                result = {"tool_call_id": item["call_id"], "content": item["output"]}
                messages.append({"role": "tool", **result})
    chat = {"model": request["model"], "messages": messages}
    if "tools" in request:
        chat["tools"] = [{"type": "function", "function": tool} for tool in request["tools"]]
    return chat


def as_response(completion):
    """Whatever is malformed in the completion stays so."""
    choices = completion.get("choices")
    choice = choices[0] if choices else {}
    reason = _REASONS.get(choice.get("finish_reason"))
    return {
        "id": f"resp_{next(_numbers)}",
        "object": "response",
        "created_at": 0,
        "model": completion["model"],
        "status": "failed" if "error" in completion else "incomplete" if reason else "completed",
        "error": completion.get("error"),
        "incomplete_details": reason and {"reason": reason},
        "output": choices and list(_items(choice["message"] or {})),
        "usage": _usage(completion.get("usage")),
    }


def _items(message):
    yield {"type": "reasoning", "id": f"rs_{next(_numbers)}", "summary": []}
    content = message.get("content") or []
    parts = [{"type": "text", "text": content}] if isinstance(content, str) else content
    parts = [part | {"type": "output_text"} if part["type"] == "text" else part for part in parts]
    if message.get("refusal"):
        parts.append({"type": "refusal", "refusal": message["refusal"]})
    if parts:
        label = f"msg_{next(_numbers)}"
        yield {"type": "message", "id": label, "role": "assistant", "content": parts}
    for call in message.get("tool_calls") or []:
        labels = {"id": f"fc_{next(_numbers)}", "call_id": call.get("id")}
        yield {"type": "function_call", **labels, **(call.get("function") or {})}


def _usage(usage):
    if not isinstance(usage, dict):
        return usage
    return {
        name.replace("prompt_", "input_").replace("completion_", "output_"): value
        for name, value in usage.items()
    }
