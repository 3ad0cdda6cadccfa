"""Anthropic's Messages API: its rules for a request, signed thinking and the prompt cache."""

import json
import re
from hashlib import sha256
from itertools import accumulate

from langchain_core.messages import AIMessage, HumanMessage, SystemMessage, ToolMessage

from planner_exec.models.offline import OfflinePlayer
from support.providers import Bill, Provider, Response, picture_tokens

RATES = {"input": 2, "read": 0.2, "5m": 2.5, "1h": 4, "output": 10}  # dollars a million tokens
LOOKBACK = 20
THOUGHT_TOKENS = 40
UNSUPPORTED = {
    *("minimum", "maximum", "exclusiveMinimum", "exclusiveMaximum", "multipleOf"),
    *("minLength", "maxLength", "maxItems", "uniqueItems", "prefixItems", "oneOf", "not"),
}


class Anthropic(Provider):
    MODEL = "claude-sonnet-5"  # thinks unless told not to, and takes no thinking budget
    MINIMUM = 1024  # tokens in the shortest prefix that is cached

    def __init__(self):
        super().__init__()
        self.reasoning_returned = 0  # valid signatures in the latest request
        self.cache = set()  # digests of prefixes; none expires
        self.thoughts = []  # every thinking block given
        self.thought_before = {}  # by the id of a tool call

    def answer(self, path, headers, request):
        if path.partition("?")[0] != "/v1/messages":
            return self.refuse(404, "not_found_error", "no such route")
        if not (headers.get("x-api-key") or headers.get("Authorization", "").partition(" ")[2]):
            return self.refuse(401, "authentication_error", "an API key is required")
        if request.get("model") != self.MODEL:
            return self.refuse(404, "not_found_error", f"model: {request.get('model')}")
        try:
            check_settings(request)
            check_history(request.get("messages"))
            self.check_thinking(request)
            marks = breakpoints(request)
        except AssertionError as flaw:
            return self.refuse(400, "invalid_request_error", str(flaw))
        content = self.compose(request)
        message = {
            "id": f"msg_{len(self.bills)}",
            "type": "message",
            "role": "assistant",
            "model": self.MODEL,
            "content": content,
            "stop_reason": "tool_use" if of_type("tool_use", content) else "end_turn",
            "stop_sequence": None,
            "usage": self.charge(request, marks, content),
        }
        if not request.get("stream"):
            return Response(200, message)
        stream = "".join(f"event: {e['type']}\ndata: {json.dumps(e)}\n\n" for e in events(message))
        return Response(200, stream.encode(), {"Content-Type": "text/event-stream"})

    def refuse(self, status, kind, reason):
        self.rejected.append(reason)
        return Response(status, {"type": "error", "error": {"type": kind, "message": reason}})

    def check_thinking(self, request):
        sent = of_type("thinking", [block for _, block in prompt(request)])
        self.reasoning_returned = sum(block in self.thoughts for block in sent)
        assert self.reasoning_returned == len(sent), "invalid `signature` in `thinking` block"
        messages = request["messages"]
        if thinks(request) and of_type("tool_result", messages[-1]["content"]):
            turn = blocks(messages[-2]["content"])
            for call in of_type("tool_use", turn):
                thought = self.thought_before.get(call["id"], turn[0])
                assert turn[0] == thought, "a turn with `tool_use` must start with its `thinking`"

    def compose(self, request):
        number = len(self.bills)
        reply = AIMessage(self.replies.pop(0)) if self.replies else play(request)
        calls = [
            {"type": "tool_use", "id": f"toolu_{number}_{n}", "name": c["name"], "input": c["args"]}
            for n, c in enumerate(reply.tool_calls)
        ]
        content = blocks(reply.content or []) + calls
        if not thinks(request):
            return content
        shown = request.get("thinking", {}).get("display") == "summarized"
        text = "Choosing the next step." if shown else ""
        thought = {"type": "thinking", "thinking": text, "signature": digest(self.url, number)}
        self.thoughts.append(thought)
        self.thought_before.update({call["id"]: thought for call in calls})
        return [thought, *content]

    def charge(self, request, marks, content):
        entries = [(role, unmarked(block)) for role, block in prompt(request)]
        sizes = list(accumulate(tokens(block) for _, block in entries))
        # A change of these settings spoils the cached messages, but not the tools or the system.
        settings = [request.get(name) for name in ("thinking", "tool_choice", "output_config")]
        keys, key = [], ""
        for role, block in entries:
            key = digest(key, role, block, role in ("user", "assistant") and settings)
            keys.append(key)
        marks = {at: ttl for at, ttl in marks.items() if sizes[at] >= self.MINIMUM}
        reach = [n for at in marks for n in range(max(0, at - LOOKBACK + 1), at + 1)]
        read = covered = max((sizes[n] for n in reach if keys[n] in self.cache), default=0)
        written = {"5m": 0, "1h": 0}
        for at, ttl in marks.items():
            written[ttl] += max(0, sizes[at] - covered)
            covered = max(covered, sizes[at])
            self.cache.add(keys[at])
        reasoning = THOUGHT_TOKENS * thinks(request)
        output = sum(map(tokens, content))
        used = {"input": sizes[-1] - covered, "read": read, "output": output, **written}
        dollars = sum(RATES[kind] * count for kind, count in used.items()) / 1e6
        self.bills.append(Bill(sizes[-1], read, covered - read, output, reasoning, dollars))
        return {
            "input_tokens": used["input"],
            "cache_read_input_tokens": read,
            "cache_creation_input_tokens": covered - read,
            "cache_creation": {f"ephemeral_{ttl}_input_tokens": n for ttl, n in written.items()},
            "output_tokens": output,
            "output_tokens_details": {"thinking_tokens": reasoning},
        }


def blocks(content):
    return [{"type": "text", "text": content}] if isinstance(content, str) else content


def of_type(kind, content):
    return [block for block in blocks(content) if block.get("type") == kind]


def text_of(content):
    return "\n".join(block["text"] for block in of_type("text", content))


def thinks(request):
    return request.get("thinking", {}).get("type") != "disabled"


def digest(*values):
    return sha256(json.dumps(values, sort_keys=True).encode()).hexdigest()


def prompt(request):
    """Every block with its role, in the order that the cache sees."""
    return [
        *(("tools", tool) for tool in request.get("tools", [])),
        *(("system", block) for block in blocks(request.get("system") or [])),
        *((m["role"], block) for m in request["messages"] for block in blocks(m["content"])),
    ]


def unmarked(block):
    block = {name: value for name, value in block.items() if name != "cache_control"}
    if block.get("type") == "tool_result":
        block["content"] = text_of(block.get("content", []))
    return block


def tokens(block):
    if block.get("type") == "thinking":
        return THOUGHT_TOKENS
    if block.get("type") == "image":
        return picture_tokens(block["source"]["data"], block["source"]["media_type"])
    text = block.get("text") or block.get("content") or json.dumps(block, ensure_ascii=False)
    return len(text) // 3 + 1


def breakpoints(request):
    """The lifetime that each marked block asks for, by its position in the prompt."""
    entries = prompt(request)
    asked = [
        (at, part["cache_control"])
        for at, (_, block) in enumerate(entries)
        for part in [*blocks(block.get("content", [])), block]
        if part.get("cache_control")
    ]
    if automatic := request.get("cache_control"):
        asked.append((len(entries) - 1, automatic))
    marks = {}
    for at, control in asked:
        ttl = control.get("ttl", "5m")
        assert control.get("type") == "ephemeral" and ttl in ("5m", "1h"), "bad cache_control"
        assert marks.setdefault(at, ttl) == ttl, "one block has two different values of ttl"
    assert len(marks) <= 4, "at most 4 blocks may have cache_control"
    assert list(marks.values()) == sorted(marks.values()), "a ttl of 1h comes after one of 5m"
    return marks


def check_settings(request):
    assert isinstance(request.get("max_tokens"), int), "max_tokens: Field required"
    budget = request.get("thinking", {}).get("budget_tokens", 0)
    assert request["max_tokens"] > budget, "max_tokens must exceed thinking.budget_tokens"
    assert not budget, "this model takes adaptive thinking, not budget_tokens"
    for block in blocks(request.get("system") or []):
        assert block["text"].strip(), "system: text content blocks must be non-empty"
    schemas = [tool["input_schema"] for tool in request.get("tools", []) if tool.get("strict")]
    if form := request.get("output_config", {}).get("format"):
        assert form.get("type") == "json_schema" and "schema" in form, "bad output_config.format"
        schemas.append(form["schema"])
    for schema in schemas:
        check_schema(schema, schema)


def check_schema(schema, root, followed=()):
    assert not (found := UNSUPPORTED & set(schema)), f"schema: {sorted(found)} not supported"
    assert schema.keys() & {"type", "anyOf", "allOf", "$ref", "enum", "const"}, "schema: no type"
    assert schema.get("minItems", 0) <= 1, "schema: minItems must be 0 or 1"
    assert not any(isinstance(v, dict | list) for v in schema.get("enum", [])), "schema: bad enum"
    if "object" in schema.get("type", ""):
        assert schema.get("additionalProperties") is False, "schema: an object must be closed"
    if reference := schema.get("$ref"):
        assert reference.startswith("#"), "schema: external references are not supported"
        assert reference not in followed, "schema: recursion is not supported"
        target = root
        for step in reference.split("/")[1:]:
            assert step in target, f"schema: {reference} is not defined"
            target = target[step]
        check_schema(target, root, (*followed, reference))
    inner = [*schema.get("anyOf", []), *schema.get("allOf", [])]
    inner += [schema["items"]] if "items" in schema else []
    for each in [*inner, *schema.get("properties", {}).values()]:
        check_schema(each, root, followed)


def check_history(messages):
    assert messages, "messages: at least one message is required"
    assert messages[-1]["role"] != "assistant", "this model does not support prefill"
    seen, waiting = set(), []
    for message in messages:
        content = blocks(message["content"])
        assert content, "messages must have non-empty content"
        for block in of_type("text", content):
            assert block["text"].strip(), "text content blocks must be non-empty"
        for block in of_type("image", content):
            assert message["role"] == "user" and tokens(block), "only a user may send an image"
        results = of_type("tool_result", content)
        answered = sorted(result["tool_use_id"] for result in results)
        assert answered == sorted(waiting), "`tool_result` ids must match the preceding `tool_use`"
        assert content[: len(results)] == results, "`tool_result` blocks must come first"
        waiting = [call["id"] for call in of_type("tool_use", content)]
        for name in waiting:
            assert re.fullmatch("[a-zA-Z0-9_-]+", name), "tool_use.id does not match its pattern"
            assert name not in seen, "`tool_use` ids must be unique"
            seen.add(name)


def play(request):
    history = [SystemMessage(text_of(request["system"]))] if request.get("system") else []
    for message in request["messages"]:
        content = message["content"]
        if message["role"] == "assistant":
            uses = of_type("tool_use", content)
            calls = [{"id": use["id"], "name": use["name"], "args": use["input"]} for use in uses]
            history.append(AIMessage(text_of(content), tool_calls=calls))
            continue
        for result in of_type("tool_result", content):
            text = text_of(result.get("content", []))
            history.append(ToolMessage(text, tool_call_id=result["tool_use_id"]))
        # The client merges neighbouring user messages into the blocks of one.
        history += [HumanMessage(block["text"]) for block in of_type("text", content)]
    tools = [
        {"function": {"name": t["name"], "parameters": {"properties": {}} | t["input_schema"]}}
        for t in request.get("tools", [])
    ]
    return OfflinePlayer().invoke(history, tools=tools)


def events(message):
    usage = message["usage"]
    opening = usage | {"output_tokens": 1, "output_tokens_details": None}
    start = message | {"content": [], "stop_reason": None, "usage": opening}
    yield {"type": "message_start", "message": start}
    for index, block in enumerate(message["content"]):
        if block["type"] == "tool_use":
            empty = {"input": {}}
            deltas = [{"type": "input_json_delta", "partial_json": json.dumps(block["input"])}]
        else:
            empty = {name: "" for name in block if name != "type"}
            deltas = [{"type": f"{name}_delta", name: block[name]} for name in empty if block[name]]
        yield {"type": "content_block_start", "index": index, "content_block": block | empty}
        for delta in deltas:
            yield {"type": "content_block_delta", "index": index, "delta": delta}
        yield {"type": "content_block_stop", "index": index}
    # The closing counts are cumulative, and do not split the writes by lifetime.
    closing = {name: value for name, value in usage.items() if name != "cache_creation"}
    stop = {"stop_reason": message["stop_reason"], "stop_sequence": None}
    yield {"type": "message_delta", "delta": stop, "usage": closing}
    yield {"type": "message_stop"}
