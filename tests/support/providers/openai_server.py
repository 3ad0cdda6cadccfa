"""OpenAI's Chat Completions and Responses APIs, unstreamed, with the cache of GPT-5.6 onwards."""

import json
import re
from hashlib import sha256
from itertools import accumulate, pairwise

from langchain_core.messages import convert_to_messages, convert_to_openai_messages

from planner_exec.models.offline import OfflinePlayer
from support.providers import Bill, Provider, Response, picture_tokens
from support.responses_api import as_chat_request, as_response
from support.server import check_history

# From genai_prices. Dollars a million tokens: fresh input, cache read, cache write, output.
RATES = {"gpt-6.2-sol": (2, 0.1, 2.5, 10), "gpt-6-luna": (0.1, 0.01, 0.125, 0.5)}
TIERS = {"default": 1, "priority": 2, "flex": 0.5}
NO_FLEX = {"gpt-6.2-sol"}  # no rate is published
LONG_CONTEXT = 272_000
SHORTEST_PREFIX = 1024
REASONING_TOKENS = 37
MARKER = "prompt_cache_breakpoint"


class OpenAI(Provider):
    """A model that is not in RATES is billed as gpt-6.2-sol. The cache never expires."""

    def __init__(self):
        super().__init__()
        self.reasoning_returned = 0  # valid reasoning items in the latest request
        self._reasoning = {}  # each reasoning item's id: whether it is stored
        self._reasoning_of = {}  # each call's or message's id: its reasoning item's id
        self._cache = set()

    def answer(self, path, headers, request):
        self.reasoning_returned = 0
        if not re.fullmatch(r"Bearer \S+", headers.get("Authorization", "")):
            return self._refuse(401, "no API key was given as a Bearer token")
        serve = {"/v1/chat/completions": self._chat, "/v1/responses": self._responses}.get(path)
        if not serve:
            return self._refuse(404, f"Invalid URL (POST {path})")
        try:
            assert not request.get("stream"), "this server does not stream"
            tier = _tier(request)
            assert tier in TIERS, f"Invalid value for 'service_tier': {tier!r}"
            assert tier != "flex" or request["model"] not in NO_FLEX, "this model has no flex tier"
            return Response(200, serve(request) | {"service_tier": tier})
        except (AssertionError, KeyError, ValueError) as flaw:
            return self._refuse(400, str(flaw))

    def _refuse(self, status, reason):
        self.rejected.append(reason)
        error = {"message": reason, "type": "invalid_request_error", "param": None, "code": None}
        return Response(status, {"error": error})

    def _chat(self, request):
        effort = request.get("reasoning_effort")
        if _version(request) >= (5, 0):
            assert "max_tokens" not in request, "'max_tokens' is unsupported by this model"
        if _version(request) >= (5, 6) and request.get("tools"):
            assert effort == "none", "tools need /v1/responses, or a reasoning_effort of 'none'"
        return self._complete(request, request, request["messages"], effort)

    def _responses(self, request):
        items = request["input"]
        items = [{"role": "user", "content": items}] if isinstance(items, str) else items
        if request.get("instructions"):
            items = [{"role": "developer", "content": request["instructions"]}, *items]
        stored = request.get("store") is not False
        self._check_reasoning(items, stored)
        # Without their ids, since which items need reasoning depends on the effort.
        plain = [_without(item, "id") for item in items if item.get("type") != "reasoning"]
        chat = as_chat_request(request | {"input": plain})
        effort = (request.get("reasoning") or {}).get("effort")
        response = as_response(self._complete(request, chat, items, effort))
        reasoning, *rest = response["output"]
        if not response["usage"]["output_tokens_details"]["reasoning_tokens"]:
            return response | {"output": rest}
        self._reasoning[reasoning["id"]] = stored
        self._reasoning_of |= {item["id"]: reasoning["id"] for item in rest}
        if not stored or "reasoning.encrypted_content" in (request.get("include") or []):
            reasoning["encrypted_content"] = _seal(reasoning["id"])
        return response

    def _check_reasoning(self, items, stored):
        ids = [item["id"] for item in items if "id" in item]
        assert len(ids) == len(set(ids)), "an item's id is repeated"
        returned = set()
        for item, after in pairwise([*items, {}]):
            label = item.get("id")
            if item.get("type") == "reasoning":
                if sealed := item.get("encrypted_content"):
                    assert sealed == _seal(label), f"{label} has invalid encrypted content"
                else:
                    assert stored and self._reasoning.get(label), f"item {label} is not stored"
                follows = after.get("role") == "assistant" or after.get("type") == "function_call"
                assert follows, f"{label} comes without the item that followed it"
                returned.add(label)
            elif needed := self._reasoning_of.get(label):
                assert needed in returned, f"{label} comes without its reasoning item {needed}"
        self.reasoning_returned = len(returned)

    def _complete(self, request, chat, items, effort):
        check_history(chat["messages"])
        message = self._play(chat)
        reasoning = REASONING_TOKENS if effort != "none" and _version(request) >= (5, 0) else 0
        output = len(json.dumps(message)) // 3 + reasoning
        prompt, cached, written = self._read_prompt(request, items)
        dollars = _dollars(request, prompt, cached, written, output)
        self.bills.append(Bill(prompt, cached, written, output, reasoning, dollars))
        finish = "tool_calls" if message.get("tool_calls") else "stop"
        return {
            "id": f"chatcmpl-{len(self.bills)}",
            "object": "chat.completion",
            "created": 0,
            "model": request["model"],
            "choices": [{"index": 0, "message": message, "finish_reason": finish}],
            "usage": {
                "prompt_tokens": prompt,
                "prompt_tokens_details": {"cached_tokens": cached, "cache_write_tokens": written},
                "completion_tokens": output,
                "completion_tokens_details": {"reasoning_tokens": reasoning},
                "total_tokens": prompt + output,
            },
        }

    def _play(self, chat):
        if self.replies:
            return {"role": "assistant", "content": self.replies.pop(0)}
        messages = [m | {"content": _text(m.get("content"))} for m in chat["messages"]]
        tools = {"tools": chat["tools"]} if chat.get("tools") else {}
        reply = OfflinePlayer().invoke(convert_to_messages(messages), **tools)
        message = convert_to_openai_messages(reply)
        for place, call in enumerate(message.get("tool_calls", [])):
            call["id"] = f"call_{len(self.requests)}_{place}"
        return message

    def _read_prompt(self, request, items):
        """The tokens in all, those read from the cache and those written to it."""
        shape = request.get("response_format") or (request.get("text") or {}).get("format")
        pieces = [json.dumps(part) for part in (request.get("tools"), shape) if part]
        marked, turns = [], []  # breakpoints, as numbers of pieces
        for item in items:
            role = item.get("role") or item["type"]
            rest = _without(item, "role", "type", "content", "output", "status", "id")
            pieces.append(role + json.dumps(rest, sort_keys=True))
            for block in _blocks(item.get("content") or item.get("output")):
                pieces.append(block.get("text") or _picture(block, role))
                if block.get(MARKER):
                    marked.append(len(pieces))
            if role in ("user", "tool", "function_call_output"):
                turns.append(len(pieces))
        tokens = [size // 3 for size in accumulate(map(len, pieces), initial=0)]
        if _version(request) < (5, 6):
            return tokens[-1], 0, 0
        if (request.get("prompt_cache_options") or {}).get("mode") == "explicit":
            reads, writes = marked, marked[-4:]
        else:
            reads, writes = sorted({*marked, *turns}), marked[-3:] + turns[-1:]
        writes = [end for end in writes if tokens[end] >= SHORTEST_PREFIX]

        def key(end):
            return _seal([request["model"], request.get("prompt_cache_key"), pieces[:end]])

        cached = next((tokens[end] for end in reads[:-81:-1] if key(end) in self._cache), 0)
        self._cache.update(map(key, writes))
        return tokens[-1], cached, max([cached, *(tokens[end] for end in writes)]) - cached


def _dollars(request, prompt, cached, written, output):
    fresh, read, write, out = RATES.get(request["model"], RATES["gpt-6.2-sol"])
    asked = (prompt - cached - written) * fresh + cached * read + written * write
    total = 2 * asked + 1.5 * output * out if prompt > LONG_CONTEXT else asked + output * out
    return total * TIERS[_tier(request)] / 1e6


def _tier(request):
    tier = request.get("service_tier")
    return "default" if tier in (None, "auto") else tier


def _version(request):
    found = re.match(r"gpt-(\d+)(?:\.(\d+))?", request["model"])
    return (int(found[1]), int(found[2] or 0)) if found else (0, 0)


def _blocks(content):
    return [{"text": content}] if isinstance(content, str) else content or []


def _picture(block, role):
    """As text of as many tokens."""
    if not (url := block.get("image_url")):
        return ""
    assert role == "user", "images are only allowed in messages with the role 'user'"
    head, data = (url if block["type"] == "input_image" else url["url"]).split(";base64,")
    return "###" * picture_tokens(data, head.removeprefix("data:"))


def _text(content):
    return "".join(block.get("text", "") for block in _blocks(content))


def _without(item, *names):
    return {name: value for name, value in item.items() if name not in names}


def _seal(value):
    return sha256(json.dumps(value).encode()).hexdigest()
