"""Token counts, for budgets and for replies that carry no usage."""

import math
from bisect import bisect_right
from collections.abc import Sequence
from dataclasses import replace
from functools import lru_cache

from planner_exec.core.environment import Tool
from planner_exec.core.messages import Message
from planner_exec.core.usage import Counter
from planner_exec.models.vocabulary import encoding

_SLICE = 100_000  # tiktoken panics on a million spaces in one piece
_PER_MESSAGE = 4  # the role and the delimiters
_PER_CALL = 3
_PER_REQUEST = 3


def counter() -> Counter:
    return "tiktoken" if encoding() else "estimate"


@lru_cache(maxsize=16384)
def count(text: str) -> int:
    encoder = encoding()
    if encoder is None:
        # English runs at about four characters a token, Japanese at about one.
        narrow = len(text.encode("ascii", "ignore"))
        return math.ceil(narrow / 4) + len(text) - narrow
    slices = (text[start : start + _SLICE] for start in range(0, len(text), _SLICE))
    return sum(len(encoder.encode_ordinary(piece)) for piece in slices)


def count_output(message: Message) -> int:
    calls = (_PER_CALL + count(call.name) + count(call.arguments) for call in message.calls)
    return count(message.text) + sum(calls)


def clipped(message: Message, cap: int) -> Message:
    """The reply as a provider would have cut it, less any call or line left incomplete."""
    lines = message.text.splitlines()

    def first(parts: int) -> Message:
        calls = message.calls[: max(0, parts - len(lines))]
        return replace(message, text="\n".join(lines[:parts]), calls=calls)

    sizes = range(len(lines) + len(message.calls) + 1)
    return first(bisect_right(sizes, cap, key=lambda parts: count_output(first(parts))) - 1)


@lru_cache(maxsize=16384)
def count_message(message: Message) -> int:
    return _PER_MESSAGE + count_output(message)


def count_tools(tools: Sequence[Tool]) -> int:
    """Tools as terse declarations, the way providers show them; their JSON would count more."""
    return sum(
        count(
            f"// {tool.description}\ntype {tool.name} = (_: {{\n"
            + "".join(f"{p.name}: {' | '.join(p.choices) or p.type},\n" for p in tool.parameters)
            + "}) => any;\n\n"
        )
        for tool in tools
    )


def count_request(messages: Sequence[Message], tools: Sequence[Tool] = ()) -> int:
    return _PER_REQUEST + count_tools(tools) + sum(map(count_message, messages))
