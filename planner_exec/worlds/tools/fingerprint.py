"""A tool as the first release described it. Traces are found by this, so it must never change."""

import inspect
from collections.abc import Iterator, Mapping
from contextlib import suppress
from typing import Any

from pydantic import PydanticUserError, TypeAdapter

from planner_exec.core.environment import Parameter, Tool
from planner_exec.worlds.tools.functions import Function

_FIELDS = ("name", "type", "among", "choices", "required")
_TYPES = ("string", "integer", "number", "boolean", "array", "object")


def fingerprint(source: Any, tool: Tool) -> dict[str, Any]:
    """`tool` is what was made of `source`, before any alias."""
    parameters = tool.parameters
    if not isinstance(source, Function):
        with suppress(Exception):  # the release refused this tool, so it has no traces to find
            parameters = tuple(_parameters(_schema(source)))
    return {
        "name": tool.name,
        "description": tool.description,
        "parameters": tuple({field: getattr(p, field) for field in _FIELDS} for p in parameters),
        "parallel_safe": tool.parallel_safe,
    }


def _schema(source: Any) -> Mapping[str, Any]:
    if (schema := getattr(source, "tool_call_schema", None)) is not None:
        return schema if isinstance(schema, dict) else dict(schema.model_json_schema())
    declared = inspect.signature(source, eval_str=True).parameters.values()
    named = [p for p in declared if p.kind not in (p.VAR_POSITIONAL, p.VAR_KEYWORD)]
    return {
        "properties": {p.name: _field(p.annotation) for p in named},
        "required": [p.name for p in named if p.default is p.empty],
    }


def _field(annotation: Any) -> dict[str, Any]:
    try:
        return TypeAdapter(annotation).json_schema()
    except PydanticUserError:
        return {}


def _parameters(schema: Mapping[str, Any]) -> Iterator[Parameter]:
    for name, field in (schema.get("properties") or {}).items():
        typed: dict[str, Any] = next(_typed_variants(field, schema), {"type": "string"})
        choices = tuple(typed.get("enum", ())) if typed["type"] == "string" else ()
        required = name in schema.get("required", ())
        yield Parameter(name, typed["type"], choices=choices, required=required)


def _typed_variants(field: Any, schema: Mapping[str, Any]) -> Iterator[dict[str, Any]]:
    if not isinstance(field, dict):
        return
    for variant in (field, *field.get("anyOf", [])):
        if isinstance(variant, dict):
            defined = schema.get("$defs", {}).get(variant.get("$ref", "").rpartition("/")[2])
            resolved = defined or variant
            kinds = resolved.get("type")
            for kind in kinds if isinstance(kinds, list) else [kinds]:
                if kind in _TYPES:
                    yield {**resolved, "type": kind}
