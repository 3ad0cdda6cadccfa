"""The ways in which a server fails. Each is a function of the loopback server's Handler."""

import json


def status(number, message="no", headers=None, **error):
    def refuse(handler):
        handler.reply(number, {"error": {"message": message, **error}}, headers)

    return refuse


def after_serving(send):
    """The request is billed, and then something else is sent."""

    def fail(handler):
        handler.serve()
        send(handler)

    return fail


def altered(**fields):
    """The completion with these fields replaced; a function is given the field's old value."""

    def answer(handler):
        completion = handler.serve()
        new = {k: v(completion[k]) if callable(v) else v for k, v in fields.items()}
        handler.deliver(completion | new)

    return answer


def saying(finish="stop", **message):
    message = {"role": "assistant", "content": None, **message}
    return altered(choices=[{"index": 0, "message": message, "finish_reason": finish}])


def calling(*functions, **call):
    """Calls with these functions, all under one id unless another is given."""

    def answer(handler):
        shared = {"id": f"odd_{len(handler.asked['messages'])}", "type": "function", **call}
        saying("tool_calls", tool_calls=[shared | {"function": f} for f in functions])(handler)

    return answer


def examine(arguments):
    return {"name": "examine", "arguments": arguments}


def drop(handler):
    handler.close_connection = True


def _cut_short(handler):
    handler.send(200, b'{"choices": [{"mess', {"Content-Length": "900"})
    drop(handler)


def _trickle(handler):
    handler.send(200, b" ", {"Content-Length": str(10**9)})
    while not handler.server.closing.wait(0.02):
        handler.wfile.write(b" ")
    drop(handler)


def _in_blocks(choices):
    message = choices[0]["message"]
    text = message["content"] or ""
    blocks = [{"type": "text", "text": part} for part in (text[:3], text[3:])]
    thought = {"type": "thinking", "thinking": "Hmm."}
    return [choices[0] | {"message": message | {"content": [thought, *blocks]}}]


def _with_reasoning(usage):
    """It changes the bill too."""
    usage["completion_tokens"] += 700
    usage["total_tokens"] += 700
    usage["completion_tokens_details"] = {"reasoning_tokens": 700}
    return usage


def _without(*names):
    return altered(usage=lambda usage: {k: v for k, v in usage.items() if k not in names})


def _counts(**counts):
    return altered(usage=lambda usage: usage | {"total_tokens": None} | counts)


def _page(body, kind="text/html", code=200):
    return lambda handler: handler.send(code, body, kind=kind)


TURNED_AWAY = {
    "409": status(409),
    "429": status(429, "Rate limit reached", {"retry-after-ms": "5"}),
    "429, garbled wait": status(429, headers={"Retry-After": "soon"}),
}
"""Worth another try, and not billed."""

LOST = {
    "408": status(408),
    "500": after_serving(status(500)),
    "502 page": _page(b"<h1>Bad Gateway</h1>", code=502),
    "503": status(503, headers={"Retry-After": "0"}),
    "dropped": drop,
    "served, then dropped": after_serving(drop),
    "body cut short": after_serving(_cut_short),
    "200 page": _page(b"<html>Sign in</html>"),
    "200 not JSON": after_serving(_page(b'{"choices": [', "application/json")),
    "200 not text": _page(b"\xff\xfe\x00", "application/json"),
    "200 empty": _page(b"", "application/json"),
    "200 list": _page(b"[1]", "application/json"),
    "200 error": after_serving(status(200, "The upstream provider failed", code=502)),
    "no choices, no usage": altered(choices=[], usage=None),
}
"""Worth another try, and perhaps billed."""

STALLS = {"hang": after_serving(lambda handler: handler.hang()), "trickle": after_serving(_trickle)}

EMPTY = {
    "empty choices": altered(choices=[]),
    "null choices": altered(choices=None),
    "null message": altered(choices=[{"message": None}]),
    "null content": saying(),
    "error with usage": altered(error={"message": "The upstream provider failed"}),
}

CUT_OFF = {
    "truncated": saying("length", content="1 exami"),
    "truncated in reasoning": saying("length"),
    "truncated in a character": saying("length", content="Look \ud83d"),
}

REFUSALS = {
    "refusal": saying(refusal="I would rather not."),
    "refusal in a block": saying(content=[{"type": "refusal", "refusal": "I would rather not."}]),
    "content filter": saying("content_filter"),
}

_DOOR = json.dumps({"target": "door"})
MALFORMED_CALLS = {
    "broken JSON": calling(examine('{"target": "do')),
    "a list": calling(examine("[1]")),
    "NaN": calling(examine('{"target": NaN}')),
    "an object": calling(examine({"target": "door"})),
    "a number": calling(examine(7)),
    "null arguments": calling(examine(None)),
    "no id": calling(examine(_DOOR), id=None),
    "one id twice": calling(examine(_DOOR), examine(_DOOR)),
    "no name": calling({"arguments": _DOOR}),
    "an odd name": calling({"name": "functions.examine<|end|>", "arguments": _DOOR}),
    "no function": calling(None),
}

UNUSUAL = {
    "content in blocks": altered(choices=_in_blocks),
    "reasoning": altered(usage=_with_reasoning),
    "no total": _without("total_tokens"),
    "input and total": _without("completion_tokens"),
    "counts as text": altered(usage=lambda u: u | {"prompt_tokens": str(u["prompt_tokens"])}),
}
"""Sound replies, with all that is needed to count them."""

UNCOUNTED = {
    "null usage": altered(usage=None),
    "empty usage": altered(usage={}),
    "usage as text": altered(usage="plenty"),
    "input alone": _without("completion_tokens", "total_tokens"),
    "null counts": _counts(prompt_tokens=None, completion_tokens=None),
    "no output counted": _counts(completion_tokens=0),
    "negative count": _counts(prompt_tokens=-5),
    "absurd count": _counts(completion_tokens=10**12),
    "count in words": _counts(prompt_tokens="many"),
}
"""Sound replies without a usable count."""

FATAL = {
    "bad key": status(401, "Incorrect API key provided", code="invalid_api_key"),
    "unknown model": status(404, "The model does not exist", code="model_not_found"),
    "quota": status(429, "You exceeded your current quota", code="insufficient_quota"),
    "long wait": status(429, headers={"Retry-After": "3600"}),
    "overflow": status(400, "Too many tokens", code="context_length_exceeded"),
}

COUNTED = EMPTY | CUT_OFF | REFUSALS | MALFORMED_CALLS | UNUSUAL
"""Whatever else is wrong, usage arrives."""
