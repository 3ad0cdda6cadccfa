"""Fitting arguments to a tool's schema, only where their meaning is certain."""

import json
import math
from contextlib import suppress
from dataclasses import is_dataclass
from typing import Any

from pydantic import BaseModel

from planner_exec.core.environment import Action
from planner_exec.core.schemas import kind_of
from planner_exec.core.text import as_text
from planner_exec.worlds.tools.functions import Function


def arguments_for(function: Function, action: Action) -> dict[str, Any]:
    tool = function.tool
    arguments = action.arguments(tool)
    for p in tool.parameters:
        if p.name in arguments:
            kinds = tool.kinds(p) - {"null"}
            arguments[p.name] = _fitted(arguments[p.name], kinds, function.validates)
    return arguments


def _fitted(value: Any, kinds: set[str], validates: bool) -> Any:
    if isinstance(value, str) and "string" not in kinds:
        with suppress(ValueError, RecursionError):
            parsed = json.loads(value, parse_float=_finite, parse_constant=_finite)
            return parsed if kind_of(parsed) in kinds else value
    # To a Python type, a "string" may be a date or a path, which it knows best how to make.
    elif kinds == {"string"} and not validates and _is_data(value):
        return as_text(value)
    return value


def _is_data(value: Any) -> bool:
    is_record = isinstance(value, BaseModel) or is_dataclass(value)
    return is_record or kind_of(value) in ("integer", "number", "array", "object")


def _finite(text: str) -> float:
    if not math.isfinite(number := float(text)):
        raise ValueError(text)
    return number
