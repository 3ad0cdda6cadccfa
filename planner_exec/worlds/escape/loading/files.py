"""Finds a stage's files and reads each in its own syntax."""

import re
from collections.abc import Iterable
from importlib.resources import files
from pathlib import Path

from planner_exec.core.errors import InputError, unknown
from planner_exec.worlds.escape.loading.decoding import decode
from planner_exec.worlds.escape.loading.json_syntax import read_json
from planner_exec.worlds.escape.loading.limits import (
    MAX_BYTES,
    MAX_SEPARATORS,
    TOO_LARGE,
    TOO_MANY_SEPARATORS,
)
from planner_exec.worlds.escape.loading.python_syntax import read_python
from planner_exec.worlds.escape.loading.tree import Node, fault

OBJECTS = "object_definitions"
COMBINATIONS = "item_combinations"

_SYNTAXES = {".json": "json", ".jsonc": "json", ".yaml": "yaml", ".yml": "yaml", ".py": "python"}
_ASSIGNMENT = re.compile(rf"^({OBJECTS}|{COMBINATIONS}) *(:[\w\[\], .]+)?=", re.MULTILINE)
_FENCE = re.compile(r"(\s*)```\w*")
_JSON_START = re.compile(r"\s*(\[|\{|//|/\*)")


def bundled_stages() -> dict[str, Path]:
    paths = (Path(str(entry)) for entry in files("planner_exec.stages").iterdir())
    return {path.stem: path for path in sorted(paths) if path.suffix in (".json", ".yaml")}


def resolve(source: str) -> tuple[Path, Path | None]:
    """What one string names: a bundled stage, a path, or two paths as `A,B`."""
    bundled = bundled_stages()
    path = bundled.get(source, Path(source))
    if path.exists():
        return path, None
    pairs = [
        (Path(source[: comma.start()].strip()), Path(source[comma.end() :].strip()))
        for comma in re.finditer(",", source)
    ]
    for first, second in pairs:
        if first.is_file():
            return first, second
    if not path.suffix and len(path.parts) == 1:
        raise InputError(_unknown_stage(source, bundled))
    return path, None


def _unknown_stage(name: str, bundled: Iterable[str]) -> str:
    from planner_exec.worlds.plugins import installed_kinds

    meant = [repr(name + suffix) for suffix in _SYNTAXES if Path(name + suffix).is_file()]
    if name in installed_kinds():
        meant.append(f"'{name}:', the gimmick alone")
    if meant:
        return f"unknown stage {name!r}; did you mean {' or '.join(meant)}?"
    return unknown("stage", name, bundled)


def find_list(directory: Path, stem: str) -> Path | None:
    found = [path for suffix in _SYNTAXES if (path := directory / (stem + suffix)).is_file()]
    if len(found) > 1:
        names = " and ".join(path.name for path in found)
        raise fault(str(directory), None, f"it holds {names}; name the files to use, as A,B")
    return found[0] if found else None


def read(path: Path) -> Node:
    file = str(path)
    with path.open("rb") as stream:
        data = stream.read(MAX_BYTES + 1)
    if len(data) > MAX_BYTES:
        raise fault(file, None, TOO_LARGE)
    text = _unfenced(decode(data, file))
    if max(text.count("\n"), text.count(",")) > MAX_SEPARATORS:  # known without parsing
        raise fault(file, None, TOO_MANY_SEPARATORS)
    if not text.strip():
        return Node(None, file, 1)
    syntax = _SYNTAXES.get(path.suffix.lower()) or _guess_syntax(text)
    if syntax == "yaml":
        # Imported here, so that loading JSON does not pay for it.
        from planner_exec.worlds.escape.loading.yaml_syntax import read_yaml

        return read_yaml(text, file)
    return read_python(text, file) if syntax == "python" else read_json(text, file)


def _unfenced(text: str) -> str:
    """A stage copied from a chat or a page often comes in its Markdown fence. Lines stay put."""
    opening = _FENCE.match(text)
    if opening and text.rstrip().endswith("\n```"):
        return opening[1] + text[opening.end() :].rstrip().removesuffix("```")
    return text


def _guess_syntax(text: str) -> str:
    if _ASSIGNMENT.search(text):
        return "python"
    return "json" if _JSON_START.match(text) else "yaml"
