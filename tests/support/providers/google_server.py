"""Google's Gemini API: its rules for a request, thought signatures and the implicit cache."""

import json
from base64 import b64encode, urlsafe_b64decode
from hashlib import sha256
from os.path import commonprefix

from langchain_core.messages import AIMessage, HumanMessage, SystemMessage, ToolMessage

from planner_exec.models.offline import OfflinePlayer
from support.providers import Bill, Provider, Response, picture_tokens

RATES = {"input": 0.5, "read": 0.05, "output": 3}  # dollars a million tokens
THOUGHT_TOKENS = 40
BYPASS = "skip_thought_signature_validator"


class Google(Provider):
    MODEL = "gemini-3-flash-preview"
    MINIMUM = 1024  # tokens in the shortest prefix that is cached

    def __init__(self):
        super().__init__()
        self.reasoning_returned = 0  # valid signatures in the latest request
        self.bypassed = 0  # uses of the bypass value, over all requests
        self.cache = []  # earlier prompts; none expires, and a hit is certain, unlike Google's
        self.signatures = set()

    def answer(self, path, headers, request):
        route, _, method = path.partition("?")[0].partition(":")
        known = method in ("generateContent", "streamGenerateContent")
        if not known or route != f"/v1beta/models/{self.MODEL}":
            return self.refuse(404, "NOT_FOUND", f"{route}:{method} is not found")
        if not headers.get("x-goog-api-key"):
            return self.refuse(403, "PERMISSION_DENIED", "an API key is required")
        try:
            check_settings(request.get("generationConfig", {}))
            check_history(request.get("contents"))
            self.check_signatures(request["contents"])
        except (AssertionError, ValueError) as flaw:
            return self.refuse(400, "INVALID_ARGUMENT", str(flaw))
        parts = self.compose(request)
        usage = self.charge(request, parts)
        reply = {
            "candidates": [{"content": {"role": "model", "parts": parts}, "finishReason": "STOP"}],
            "usageMetadata": usage,
            "modelVersion": self.MODEL,
        }
        if method == "generateContent":
            return Response(200, reply)
        stream = f"data: {json.dumps(reply)}\r\n\r\n"
        return Response(200, stream.encode(), {"Content-Type": "text/event-stream"})

    def refuse(self, code, status, reason):
        self.rejected.append(reason)
        return Response(code, {"error": {"code": code, "message": reason, "status": status}})

    def check_signatures(self, contents):
        sent = [value for content in contents for value in each("thoughtSignature", content)]
        self.bypassed += sent.count(BYPASS)
        real = [urlsafe_b64decode(value) for value in sent if value != BYPASS]
        self.reasoning_returned = sum(value in self.signatures for value in real)
        assert self.reasoning_returned == len(real), "Corrupted thought signature."
        for content in reversed(contents):
            if content.get("role") != "model" and not each("functionResponse", content):
                break  # the current turn starts here
            if calls := [part for part in content["parts"] if "functionCall" in part]:
                assert calls[0].get("thoughtSignature"), "a call is missing its thought_signature"

    def compose(self, request):
        reply = AIMessage(self.replies.pop(0)) if self.replies else play(request)
        parts = [{"functionCall": {"name": c["name"], "args": c["args"]}} for c in reply.tool_calls]
        parts = parts or [{"text": reply.text}]
        signature = sha256(f"{self.url} {len(self.bills)}".encode()).digest()
        self.signatures.add(signature)
        parts[0]["thoughtSignature"] = b64encode(signature).decode()
        return parts

    def charge(self, request, parts):
        contents = [request.get("systemInstruction", {"parts": []}), *request["contents"]]
        prompt = json.dumps(request["tools"]) if request.get("tools") else ""
        prompt += "".join(f"{c.get('role', '')}:{written(c['parts'])}" for c in contents)
        prefixes = (commonprefix([prompt, old]) for old in self.cache)  # noqa: RUF071
        shared = max(map(len, prefixes), default=0) // 3
        self.cache.append(prompt)
        total, read = len(prompt) // 3, shared if shared >= self.MINIMUM else 0
        visible = len(written(parts)) // 3
        output = visible + THOUGHT_TOKENS
        used = {"input": total - read, "read": read, "output": output}
        dollars = sum(RATES[kind] * count for kind, count in used.items()) / 1e6
        self.bills.append(Bill(total, read, 0, output, THOUGHT_TOKENS, dollars))
        usage = {
            "promptTokenCount": total,
            "cachedContentTokenCount": read,
            "candidatesTokenCount": visible,
            "thoughtsTokenCount": THOUGHT_TOKENS,
            "totalTokenCount": total + output,
        }
        return {name: count for name, count in usage.items() if count}  # zeros are left out


def each(field, content):
    return [part[field] for part in content["parts"] if field in part]


def written(parts):
    bare = [{k: v for k, v in part.items() if k != "thoughtSignature"} for part in parts]
    return "".join(map(as_text, bare))


def as_text(part):
    if blob := part.get("inlineData"):  # three characters stand for a token
        return "###" * picture_tokens(blob["data"], blob.get("mimeType") or blob["mime_type"])
    return part.get("text", json.dumps(part, ensure_ascii=False))


def check_settings(config):
    if "responseJsonSchema" in config:
        assert "responseSchema" not in config, "responseSchema excludes responseJsonSchema"
        assert config.get("responseMimeType") == "application/json", "a schema needs a JSON type"
        check_schema(config["responseJsonSchema"], config["responseJsonSchema"])


def check_schema(schema, root, required=()):
    """Keywords that Gemini lacks may be sent. `required` holds the references that must recur."""
    if not isinstance(schema, dict):
        return
    if reference := schema.get("$ref"):
        assert all(name.startswith("$") for name in schema), "schema: $ref must stand alone"
        assert reference not in required, "schema: a cycle runs through required properties"
        target = root
        for step in reference.split("/")[1:]:
            assert step in target, f"schema: {reference} is not defined"
            target = target[step]
        check_schema(target, root, (*required, reference))
    properties = schema.get("properties", {})
    inner = [properties.get(name) for name in schema.get("required", [])]
    for child in [*inner, *schema.get("anyOf", []), *schema.get("oneOf", []), schema.get("items")]:
        check_schema(child, root, required)


def check_history(contents):
    assert contents, "contents is not specified"
    waiting, previous = [], None
    for content in contents:
        role = content.get("role", "user")
        assert role in ("user", "model"), "a role must be user or model"
        assert content.get("parts"), "contents.parts must not be empty"
        answered = sorted(result["name"] for result in each("functionResponse", content))
        assert answered == waiting, "function responses must match the calls of the turn before"
        waiting = sorted(call["name"] for call in each("functionCall", content))
        assert not waiting or previous == "user", "a function call must follow a user turn"
        previous = role
    assert not waiting, "a function call has no response"


def play(request):
    system = request.get("systemInstruction")
    history = [SystemMessage("\n".join(each("text", system)))] if system else []
    calls = []
    for at, content in enumerate(request["contents"]):
        if content.get("role") == "model":
            calls = [
                {"id": f"call_{at}_{n}", "name": call["name"], "args": call.get("args", {})}
                for n, call in enumerate(each("functionCall", content))
            ]
            history.append(AIMessage("".join(each("text", content)), tool_calls=calls))
            continue
        for call, result in zip(calls, each("functionResponse", content), strict=False):
            output = result["response"].get("output", result["response"])
            text = output if isinstance(output, str) else json.dumps(output)
            history.append(ToolMessage(text, tool_call_id=call["id"]))
        history += map(HumanMessage, each("text", content))
    declared = [f for tool in request.get("tools", []) for f in tool["functionDeclarations"]]
    tools = [{"function": {"name": f["name"], "parameters": parameters(f)}} for f in declared]
    return OfflinePlayer().invoke(history, tools=tools)


def parameters(function):
    names = ("parameters", "parametersJsonSchema", "parameters_json_schema")
    return {"properties": {}} | next((function[name] for name in names if name in function), {})
