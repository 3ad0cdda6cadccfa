"""Token counts, for budgets and for replies that carry no usage."""

import math
from bisect import bisect_right
from collections.abc import Sequence
from dataclasses import replace
from functools import lru_cache

from planner_exec.core.environment import Image, Tool
from planner_exec.core.messages import Message, compact_json
from planner_exec.core.pictures import dimensions
from planner_exec.core.schemas import Schema, resolved, variants
from planner_exec.core.usage import Counter
from planner_exec.models.vocabulary import encoding

_SLICE = 100_000  # tiktoken panics on a million spaces in one piece
_DEEPEST = 6  # a schema may refer to itself
_PER_MESSAGE = 4  # the role and the delimiters
_PER_CALL = 3
_PER_REQUEST = 3
_PIXELS_PER_TOKEN = 750
_LONGEST_SIDE = 1568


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


def count_image(image: Image) -> int:
    """By its area, once it is scaled down to fit. The rule is Anthropic's; others' differ."""
    width, height = dimensions(image.url)
    scale = _LONGEST_SIDE / max(_LONGEST_SIDE, width, height)
    return math.ceil(width * height * scale**2 / _PIXELS_PER_TOKEN)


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
    return _PER_MESSAGE + count_output(message) + sum(map(count_image, message.images))


@lru_cache(maxsize=64)
def _count_tools(tools: tuple[Tool, ...]) -> int:
    return sum(count(as_providers_show(tool)) for tool in tools)


def count_tools(tools: Sequence[Tool]) -> int:
    return _count_tools((*tools,))


def as_providers_show(tool: Tool) -> str:
    """As a terse declaration with every description. Its JSON would count more."""
    if tool.schema:
        fields = _fields(tool.schema, tool.schema, depth=0)
    else:
        fields = "".join(f"{p.name}: {' | '.join(p.choices) or p.type},\n" for p in tool.parameters)
    return f"// {tool.description}\ntype {tool.name} = (_: {{\n{fields}}}) => any;\n\n"


def _fields(schema: Schema, root: Schema, depth: int) -> str:
    lines = []
    for name, part in (schema.get("properties") or {}).items():
        field, mark = resolved(part, root), "" if name in schema.get("required", ()) else "?"
        lines += [f"// {field['description']}"] if field.get("description") else []
        default = "" if field.get("default") is None else f" // default: {field['default']}"
        lines.append(f"{name}{mark}: {_type(part, root, depth + 1)},{default}")
    return "".join(f"{line}\n" for line in lines)


def _type(schema: object, root: Schema, depth: int) -> str:
    def shown(variant: Schema) -> str:
        if variant.get("enum"):
            return " | ".join(map(compact_json, variant["enum"]))
        if variant["type"] == "array" and depth < _DEEPEST:
            return f"{_type(variant.get('items'), root, depth + 1)}[]"
        if variant.get("properties") and depth < _DEEPEST:
            return f"{{\n{_fields(variant, root, depth)}}}"
        return str(variant["type"] or "any")

    return " | ".join(dict.fromkeys(map(shown, variants(schema, root))))


def count_request(messages: Sequence[Message], tools: Sequence[Tool] = ()) -> int:
    return _PER_REQUEST + count_tools(tools) + sum(map(count_message, messages))
