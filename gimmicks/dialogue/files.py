"""Reading JSON and YAML as plain data, and saying where it is wrong."""

import json
from collections.abc import Iterable
from pathlib import Path
from typing import Any, TypeVar

import yaml
from pydantic import TypeAdapter, ValidationError

from planner_exec import InputError

T = TypeVar("T")
_MOST_BYTES = 16_000_000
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


def read(path: Path) -> Any:
    try:
        if path.exists() and not path.is_file():
            raise fault(path, "not a file")
        if path.stat().st_size > _MOST_BYTES:
            raise fault(path, f"larger than the limit of {_MOST_BYTES // 1_000_000} MB")
        data = path.read_bytes()
        text = data.decode("utf-8-sig")
        if path.suffix.lower() == ".json":
            # Numbers stay as they are written: 1.50 is not 1.5.
            return json.loads(text, object_pairs_hook=_mapping, parse_int=str, parse_float=str)
        return yaml.load(text, _TextLoader)
    except OSError as error:
        raise fault(path, error.strerror or error) from error
    except UnicodeDecodeError as error:
        line = error.object[: error.start].count(b"\n") + 1
        raise fault(f"{path}, line {line}", "not valid UTF-8; save the file as UTF-8") from error
    except json.JSONDecodeError as error:
        raise fault(f"{path}, line {error.lineno}", f"not valid JSON: {error.msg}") from error
    except yaml.MarkedYAMLError as error:
        where = f"{path}, line {error.problem_mark.line + 1}" if error.problem_mark else path
        raise fault(where, f"not valid YAML: {error.problem}") from error
    except yaml.YAMLError as error:
        raise fault(path, f"not valid YAML: {str(error).splitlines()[0]}") from error
    except _RepeatedKey as error:
        raise fault(path, error) from error
    except RecursionError:
        raise fault(path, "nested too deeply") from None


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


class _RepeatedKey(Exception):
    pass


def _mapping(pairs: Iterable[tuple[Any, Any]]) -> dict[Any, Any]:
    found = {}
    for name, value in pairs:
        if name in found:
            raise _RepeatedKey(f"the key {name!r} is there twice")
        found[name] = value
    return found


class _TextLoader(yaml.BaseLoader):
    """Every scalar is text, so `no` and `007` stay as written and no tag builds an object."""

    def compose_node(self, parent: Any, index: Any) -> Any:
        # A few aliases of aliases can stand for more than memory holds.
        if self.check_event(yaml.AliasEvent):
            mark = self.get_mark()
            raise yaml.MarkedYAMLError(problem="a domain cannot use aliases", problem_mark=mark)
        return super().compose_node(parent, index)

    def construct_mapping(self, node: Any, deep: bool = False) -> Any:
        super().construct_mapping(node, deep)
        try:
            return _mapping(self.construct_pairs(node, deep))
        except _RepeatedKey as error:
            raise yaml.MarkedYAMLError(problem=str(error), problem_mark=node.start_mark) from None
