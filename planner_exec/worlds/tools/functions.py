"""A tool and the call behind it, wherever it came from."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

from planner_exec.core.environment import Delegate, Parameter, Tool
from planner_exec.core.schemas import Schema, resolved, variants


@dataclass(frozen=True)
class Function:
    tool: Tool
    call: Callable[..., Any]
    """Takes keyword arguments, and gives a value or a `Result`. It may be async."""
    validates: bool = False
    """It has Python types to check its arguments by, and not only a schema."""
    timeout: float = float("inf")
    """A limit in seconds that the call keeps by itself, and then says why it was late."""
    acall: Callable[..., Any] | None = None
    """An async form of `call`, for a caller who has an event loop."""
    has_artifact: bool = False
    returns_directly: bool = False
    """In a conversation, its result is the answer."""
    delegate: Delegate | None = None
    own_tools: frozenset[str] = frozenset()
    """The names of a specialist's."""


@dataclass(frozen=True)
class Result:
    """A value that comes with its own text."""

    value: Any
    text: str


class ToolError(Exception):
    """The tool says that the call failed."""


def tool_of(name: str, description: str, schema: Schema, returns: dict[str, Any] | None) -> Tool:
    whole = {"type": "object", **resolved(schema, schema)}
    whole["properties"] = whole.get("properties") or {}
    return Tool(name, description, parameters_of(whole), schema=whole, returns=returns)


def parameters_of(schema: Schema) -> tuple[Parameter, ...]:
    """From the JSON Schema of a tool's arguments."""
    parameters = []
    required = schema.get("required") or ()
    for name, field in (schema.get("properties") or {}).items():
        options = [option for option in variants(field, schema) if option["type"] != "null"]
        kind: Any = next((option["type"] for option in options if option["type"]), "string")
        parameters.append(
            Parameter(name, kind, choices=_choices(options), required=name in required)
        )
    return tuple(parameters)


def _choices(options: list[Schema]) -> tuple[str, ...]:
    """Only where nothing else would do."""
    choices = []
    for option in options:
        values = [option["const"]] if "const" in option else option.get("enum")
        if option["type"] != "string" or not values:
            return ()
        choices += [value for value in values if isinstance(value, str)]
    return tuple(dict.fromkeys(choices))
