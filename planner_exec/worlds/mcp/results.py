"""What an MCP tool gives back, as one value and its text."""

import json
from collections.abc import Iterator
from contextlib import suppress
from typing import TYPE_CHECKING, Any

from planner_exec.core.schemas import kinds
from planner_exec.core.text import as_text
from planner_exec.worlds.tools.functions import Result, ToolError

if TYPE_CHECKING:
    from mcp import types


def value_schema(schema: dict[str, Any] | None) -> dict[str, Any] | None:
    """From a tool's output schema, the schema of the value that `result_of` gives."""
    if not (schema and (key := _wrapper(schema))):
        return schema or None
    field = schema["properties"][key]
    definitions = {name: part for name, part in schema.items() if name in ("$defs", "definitions")}
    return {**field, **definitions} if field and isinstance(field, dict) else None


def result_of(result: "types.CallToolResult", schema: dict[str, Any] | None) -> Result:
    blocks = [_text(block) for block in result.content]
    text, structured = "\n".join(blocks), result.structured_content
    if result.is_error:
        raise ToolError(text or as_text(structured or ""))
    if structured is None:
        return Result(text, text)
    key = _wrapper(schema) if schema else "content" if structured == {"content": text} else "result"
    is_wrapped = isinstance(structured, dict) and [*structured] == [key]
    value = structured[key] if is_wrapped else structured
    # Most servers repeat the value as text, whole or item by item.
    repeats = {_normal(as_text(each)) for each in (structured, *_with_items(value))}
    news = [] if value == text else [block for block in blocks if _normal(block) not in repeats]
    return Result(value, "\n".join([*news, as_text(value)]))


def _wrapper(schema: dict[str, Any]) -> str | None:
    """SDKs wrap what is not an object in `result`, and the reference servers text in `content`."""
    fields = schema.get("properties") or {}
    if [*fields] == ["content"] and kinds(fields["content"], schema) == {"string"}:
        return "content"
    return "result" if [*fields] == ["result"] else None


def _with_items(value: Any) -> Iterator[Any]:
    yield value
    for item in value if isinstance(value, list) else ():
        yield from _with_items(item)


def _normal(text: str) -> str:
    with suppress(ValueError, RecursionError):
        return json.dumps(json.loads(text, parse_int=float), sort_keys=True)
    return text


def _text(block: "types.ContentBlock") -> str:
    content = getattr(block, "resource", block)
    text: str | None = getattr(content, "text", None)
    return f"[{getattr(content, 'uri', block.type)}]" if text is None else text
