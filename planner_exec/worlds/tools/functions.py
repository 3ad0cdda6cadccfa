"""Plain functions, LangChain tools and JSON schemas, as tools."""

import inspect
from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass
from typing import Any, get_args, get_type_hints

from pydantic import ConfigDict, PydanticUserError, TypeAdapter, validate_call

from planner_exec.core.environment import Parameter, Tool
from planner_exec.core.errors import InputError
from planner_exec.core.text import one_line

_JSON_TYPES = get_args(get_type_hints(Parameter)["type"])
_LENIENT = ConfigDict(arbitrary_types_allowed=True, coerce_numbers_to_str=True)


@dataclass(frozen=True)
class Function:
    tool: Tool
    call: Callable[..., Any]
    """Takes keyword arguments. It may be async."""


def as_function(source: Any) -> Function:
    if isinstance(source, Function):
        return source
    if hasattr(source, "tool_call_schema"):
        return _from_langchain(source)
    if not (callable(source) and getattr(source, "__name__", "").isidentifier()):
        raise InputError(f"a tool is a named function or a LangChain tool, not {source!r}")
    declared = inspect.signature(source, eval_str=True).parameters.values()
    if any(p.kind is p.POSITIONAL_ONLY for p in declared):
        raise InputError(f"the tool {source.__name__} must take its arguments by name")
    named = [p for p in declared if p.kind not in (p.VAR_POSITIONAL, p.VAR_KEYWORD)]
    schema = {
        "properties": {p.name: _schema(p.annotation) for p in named},
        "required": [p.name for p in named if p.default is p.empty],
    }
    summary = one_line((inspect.getdoc(source) or "").partition("\n\n")[0])
    tool = Tool(source.__name__, summary, parameters_of(schema))
    return Function(tool, validate_call(config=_LENIENT)(source))


def parameters_of(schema: Mapping[str, Any]) -> tuple[Parameter, ...]:
    """From the JSON Schema of a tool's arguments."""
    parameters = []
    for name, field in (schema.get("properties") or {}).items():
        typed: dict[str, Any] = next(_typed_variants(field, schema), {"type": "string"})
        choices = tuple(typed.get("enum", ())) if typed["type"] == "string" else ()
        required = name in schema.get("required", ())
        parameters.append(Parameter(name, typed["type"], choices=choices, required=required))
    return tuple(parameters)


def _typed_variants(field: Any, schema: Mapping[str, Any]) -> Iterator[dict[str, Any]]:
    """A field may be `true` for any value, or give a choice of types in any of three ways."""
    if not isinstance(field, dict):
        return
    for variant in (field, *field.get("anyOf", [])):
        if isinstance(variant, dict):
            defined = schema.get("$defs", {}).get(variant.get("$ref", "").rpartition("/")[2])
            resolved = defined or variant
            kinds = resolved.get("type")
            for kind in kinds if isinstance(kinds, list) else [kinds]:
                if kind in _JSON_TYPES:
                    yield {**resolved, "type": kind}


def _schema(annotation: Any) -> dict[str, Any]:
    try:
        return TypeAdapter(annotation).json_schema()
    except PydanticUserError:
        return {}  # such a value can only be passed on by reference


def _from_langchain(source: Any) -> Function:
    schema = source.tool_call_schema
    schema = schema if isinstance(schema, dict) else schema.model_json_schema()

    async def call_async(**arguments: Any) -> Any:
        return await source.ainvoke(arguments)

    def call_sync(**arguments: Any) -> Any:
        return source.invoke(arguments)

    tool = Tool(source.name, one_line(source.description), parameters_of(schema))
    return Function(tool, call_sync if getattr(source, "func", None) else call_async)
