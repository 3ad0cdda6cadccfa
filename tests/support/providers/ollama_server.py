"""Ollama's /api/chat. It costs nothing and reports no cache."""

import json

from langchain_core.messages import convert_to_messages

from planner_exec.models.offline import OfflinePlayer
from support.providers import Bill, Provider, Response, picture_tokens

THINKING = "First I work out what is being asked."


class Ollama(Provider):
    """Thinks only when asked to. As in Ollama, unknown fields and options are ignored."""

    def answer(self, path, headers, request):
        if path != "/api/chat":
            return self._refuse(404, f"{path} not found")
        try:
            _check(request)
        except AssertionError as flaw:
            return self._refuse(400, str(flaw))
        message = self._play(request)
        thinking = THINKING if request.get("think") else ""
        calls = json.dumps(message["tool_calls"]) if "tool_calls" in message else ""
        output, reason = len(thinking + message["content"] + calls) // 3, "stop"
        limit = (request.get("options") or {}).get("num_predict") or -1
        if 0 < limit < output:  # thinking is spent first, and an unfinished call is lost
            output, reason, thinking = limit, "length", thinking[: 3 * limit]
            text = message["content"][: 3 * limit - len(thinking)]
            message = {"role": "assistant", "content": text}
        if thinking:
            message["thinking"] = thinking
        pictures = [data for sent in request["messages"] for data in sent.get("images") or []]
        size = len(json.dumps([request.get("tools"), request["messages"]]))
        prompt = (size - sum(map(len, pictures))) // 3 + sum(map(picture_tokens, pictures))
        self.bills.append(Bill(prompt, 0, 0, output, len(thinking) // 3, 0.0))
        head = {"model": request["model"], "created_at": "2026-01-01T00:00:00Z"}
        end = {"done": True, "done_reason": reason}
        end |= {"prompt_eval_count": prompt, "eval_count": output}
        if request.get("stream") is False:
            return Response(200, head | {"message": message} | end)
        lines = [
            head | {"message": message, "done": False},
            head | {"message": {"role": "assistant", "content": ""}} | end,
        ]
        body = "".join(json.dumps(line) + "\n" for line in lines).encode()
        return Response(200, body, {"Content-Type": "application/x-ndjson"})

    def _refuse(self, status, reason):
        self.rejected.append(reason)
        return Response(status, {"error": reason})

    def _play(self, request):
        if self.replies:
            return {"role": "assistant", "content": self.replies.pop(0)}
        tools = {"tools": request["tools"]} if request.get("tools") else {}
        reply = OfflinePlayer().invoke(convert_to_messages(_history(request)), **tools)
        message = {"role": "assistant", "content": str(reply.text)}
        for call in reply.tool_calls:
            function = {"name": call["name"], "arguments": call["args"]}
            message.setdefault("tool_calls", []).append({"function": function})
        return message


def _check(request):
    assert request.get("model"), "model is required"
    assert request.get("messages"), "messages are required"
    shape = request.get("format")
    assert shape in (None, "", "json") or isinstance(shape, dict), (
        'invalid format: expected "json" or a JSON schema'
    )
    think = request.get("think")
    assert think in (None, True, False, "low", "medium", "high", "max"), "invalid think value"
    limit = (request.get("options") or {}).get("num_predict")
    assert limit is None or type(limit) is int, 'option "num_predict" must be an integer'
    for message in request["messages"]:
        assert isinstance(message.get("content", ""), str), "a message's content is not a string"
        for call in message.get("tool_calls") or []:
            assert isinstance(call["function"]["arguments"], dict), "arguments are not an object"


def _history(request):
    """Calls need no ids here, so results are matched to them by order."""
    waiting = []
    for turn, sent in enumerate(request["messages"]):
        message = {"role": sent["role"], "content": sent.get("content", "")}
        if calls := sent.get("tool_calls"):
            waiting = [f"call_{turn}_{place}" for place in range(len(calls))]
            message["tool_calls"] = [
                {"id": label, "type": "function", "function": call["function"]}
                for label, call in zip(waiting, calls, strict=True)
            ]
        elif sent["role"] == "tool":
            message["tool_call_id"] = waiting.pop(0) if waiting else "unasked"
        yield message
