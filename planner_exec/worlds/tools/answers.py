"""The answer that ends a task: text, or a value of the type that the user asked for."""

import json
from contextlib import suppress
from dataclasses import replace
from typing import Any

from pydantic import PydanticUserError, TypeAdapter, ValidationError

from planner_exec.core.environment import ANSWER, Tool
from planner_exec.core.errors import InputError
from planner_exec.core.schemas import misfit
from planner_exec.core.text import as_text
from planner_exec.worlds.tools.functions import tool_of


class AnswerFormat:
    def __init__(self, kind: Any, description: str = ANSWER.description) -> None:
        """`kind` is None for text, a JSON Schema, or any type that pydantic can check."""
        if not isinstance(kind, type | dict):  # LangChain's strategies wrap their schema
            kind = getattr(kind, "schema", kind)
        self._adapter: TypeAdapter[Any] | None = None
        self.schema: dict[str, Any] | None = kind
        if kind is not None and not isinstance(kind, dict):
            try:
                self._adapter = TypeAdapter(kind)
                self.schema = self._adapter.json_schema()
            except (PydanticUserError, NameError, SyntaxError) as error:
                raise InputError(
                    f"response_format must be a type or a JSON Schema, not {kind!r}"
                ) from error
        self.tool = _tool(self.schema, description)

    def checked(self, value: Any) -> Any:
        """Raises `ValueError`, saying what to mend."""
        if self.schema is None:
            return as_text(value)
        if isinstance(value, str) and misfit(value, self.schema, self.schema):
            with suppress(ValueError, RecursionError):
                value = json.loads(value)
        if self._adapter is None:
            return _fitting(value, self.schema)
        try:
            return self._adapter.validate_python(value)
        except ValidationError as error:
            faults = (f"{_place(e['loc'])}: {e['msg']}" for e in error.errors()[:5])
            raise ValueError("; ".join(faults)) from None


def _fitting(value: Any, schema: dict[str, Any]) -> Any:
    from jsonschema import Draft202012Validator
    from jsonschema.exceptions import best_match

    if fault := best_match(Draft202012Validator(schema).iter_errors(value)):
        raise ValueError(f"{_place(fault.absolute_path)}: {fault.message[:300]}")
    return value


def _place(path: Any) -> str:
    return ".".join(map(str, ("value", *path)))


def _tool(schema: dict[str, Any] | None, description: str) -> Tool:
    if schema is None:
        return replace(ANSWER, description=description)
    value = {key: part for key, part in schema.items() if key != "$defs"}
    whole = {"properties": {"value": value}, "required": ["value"]}
    whole |= {"$defs": schema["$defs"]} if "$defs" in schema else {}
    return tool_of(ANSWER.name, description, whole, None)
