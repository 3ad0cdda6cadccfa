"""Saying where a domain is wrong."""

from typing import Any, TypeVar

from pydantic import TypeAdapter, ValidationError

from planner_exec import InputError

T = TypeVar("T")
_PLAINER = {
    "missing": "it is missing",
    "extra_forbidden": "unknown key",
    "too_short": "it is empty",
    "dict_type": "it must be a mapping",
    "model_type": "it must be a mapping",
    "list_type": "it must be a list",
    "tuple_type": "it must be a list",
    "string_type": "it must be text",
}


def fault(where: object, cause: object) -> InputError:
    return InputError(" ".join(f"{where}: {cause}".split()))


def validated(shape: type[T], data: Any, where: object) -> T:
    try:
        return TypeAdapter(shape).validate_python(data)
    except ValidationError as error:
        # A misspelt key is also a missing one, and the spelling is the better clue.
        first = min(error.errors(), key=lambda found: found["type"] != "extra_forbidden")
        steps = (f"[{step}]" if isinstance(step, int) else f".{step}" for step in first["loc"])
        place = "".join(steps).removeprefix(".").removesuffix(".[key]")
        cause = _PLAINER.get(first["type"]) or first["msg"].removeprefix("Value error, ")
        raise fault(where, f"{place}: {cause}" if place else cause) from error
