"""Tools' values as plain Python, which a program can work on and a trace can give back exactly."""

import base64
import dataclasses
from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass
from datetime import date, datetime, time, timedelta
from decimal import Decimal
from enum import Enum
from pathlib import Path, PurePath
from typing import Any
from uuid import UUID

from planner_exec.core.text import as_text

_SCALARS = (type(None), bool, int, float, str)
_COLLECTIONS: dict[str, Any] = {kind.__name__: kind for kind in (tuple, set, frozenset)}
_AS_TEXT: dict[str, tuple[type, Callable[[Any], str], Callable[[str], Any]]] = {
    "bytes": (bytes, lambda data: base64.b64encode(data).decode(), base64.b64decode),
    "path": (Path, str, Path),
    "datetime": (datetime, datetime.isoformat, datetime.fromisoformat),  # before date, its base
    "date": (date, date.isoformat, date.fromisoformat),
    "time": (time, time.isoformat, time.fromisoformat),
    "decimal": (Decimal, str, Decimal),
    "uuid": (UUID, str, UUID),
}


@dataclass(frozen=True)
class Unrestored:
    """In a resumed run, an object that the trace could not hold."""

    kind: str
    text: str
    fields: Any = None
    """What a program saw of it, if it was a model, a dataclass or an enum."""

    def __repr__(self) -> str:
        return self.text


def plain(value: Any, opaque: Callable[[Any], Any]) -> Any:
    """Models and dataclasses become dicts. What has no plain form goes through `opaque`."""
    if type(value) in _SCALARS:
        return value
    if (fields := _fields(value)) is not None:
        return plain(fields, opaque)
    if isinstance(value, Mapping):
        return {plain(key, opaque): plain(item, opaque) for key, item in value.items()}
    for collection in (list, *_COLLECTIONS.values()):
        if isinstance(value, collection):
            return collection(plain(item, opaque) for item in value)
    for scalar in _SCALARS[1:]:
        if isinstance(value, scalar):
            return scalar(value)
    if isinstance(value, UUID):
        return str(value)
    is_known = isinstance(value, bytes | PurePath | date | time | timedelta | Decimal)
    return value if is_known else opaque(value)


def reports_an_error(value: Any) -> bool:
    """Many tools say that they failed with `{"error": "…"}`, and raise nothing."""
    return isinstance(value, dict) and len(value) == 1 and bool(value.get("error"))


def packed(value: Any) -> Any:
    """As JSON from which `unpacked` gives the value back, or else an `Unrestored`."""
    if type(value) in _SCALARS:
        return value
    if type(value) is list:
        return [*map(packed, value)]
    if type(value) is dict:
        if all(type(key) is str and key != "$" for key in value):
            return {key: packed(item) for key, item in value.items()}
        return {"$": "dict", "of": [[packed(key), packed(item)] for key, item in value.items()]}
    if type(value) in _COLLECTIONS.values():
        return {"$": type(value).__name__, "of": [*map(packed, value)]}
    if type(value) is timedelta:
        return {"$": "timedelta", "of": [value.days, value.seconds, value.microseconds]}
    for name, (kind, write, _) in _AS_TEXT.items():
        if isinstance(value, kind):
            return {"$": name, "of": write(value)}
    if not isinstance(value, Unrestored):
        fields = plain(value, lambda inner: Unrestored(type(inner).__name__, as_text(inner)))
        is_opaque = isinstance(fields, Unrestored)
        value = fields if is_opaque else Unrestored(type(value).__name__, as_text(value), fields)
    return {"$": "object", "of": [value.kind, value.text, packed(value.fields)]}


def unpacked(data: Any) -> Any:
    if isinstance(data, list):
        return [*map(unpacked, data)]
    if not isinstance(data, dict):
        return data
    match data.get("$"):
        case None:
            return {key: unpacked(item) for key, item in data.items()}
        case "dict":
            return dict(unpacked(data["of"]))
        case "timedelta":
            return timedelta(*data["of"])
        case "object":
            return Unrestored(*unpacked(data["of"]))
        case name if name in _COLLECTIONS:
            return _COLLECTIONS[name](unpacked(data["of"]))
        case name:
            return _AS_TEXT[name][2](data["of"])


def unrestored_in(value: Any) -> Iterator[Unrestored]:
    if isinstance(value, Unrestored):
        yield value
    elif type(value) in (dict, list, *_COLLECTIONS.values()):
        for item in value.values() if isinstance(value, dict) else value:
            yield from unrestored_in(item)


def _fields(value: Any) -> Any:
    if isinstance(value, Unrestored):
        return value.fields
    if isinstance(value, Enum):
        return value.value
    if isinstance(value, type):
        return None
    if hasattr(value, "model_dump"):
        return value.model_dump()
    if dataclasses.is_dataclass(value):
        return {field.name: getattr(value, field.name) for field in dataclasses.fields(value)}
    return None
