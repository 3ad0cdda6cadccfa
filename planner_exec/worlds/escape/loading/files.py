"""Finds a stage's files."""

import re
from collections.abc import Iterable
from importlib.resources import files
from pathlib import Path

from planner_exec.core.errors import InputError, unknown
from planner_exec.files.reading import SYNTAXES
from planner_exec.files.tree import fault

OBJECTS = "object_definitions"
COMBINATIONS = "item_combinations"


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

    meant = [repr(name + suffix) for suffix in SYNTAXES if Path(name + suffix).is_file()]
    if name in installed_kinds():
        meant.append(f"'{name}:', the gimmick alone")
    if meant:
        return f"unknown stage {name!r}; did you mean {' or '.join(meant)}?"
    return unknown("stage", name, bundled)


def find_list(directory: Path, stem: str) -> Path | None:
    found = [path for suffix in SYNTAXES if (path := directory / (stem + suffix)).is_file()]
    if len(found) > 1:
        names = " and ".join(path.name for path in found)
        raise fault(str(directory), None, f"it holds {names}; name the files to use, as A,B")
    return found[0] if found else None
