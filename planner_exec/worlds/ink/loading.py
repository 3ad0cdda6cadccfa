"""A file of ink source or of compiled JSON, as a compiled story."""

import re
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from planner_exec.core.errors import InputError
from planner_exec.files.reading import read_text
from planner_exec.files.tree import fault
from planner_exec.worlds.ink.inkjs import compile_ink

_ERROR = re.compile(r"(?:ERROR: )?(?:'(.*?)' )?(?:line (\d+): )?(.*)", re.DOTALL)
_JSON_START = re.compile(r'\s*\{\s*"(inkVersion|root|listDefs)"')
_MOST_ERRORS = 5


@dataclass(frozen=True)
class Compiled:
    path: Path
    text: str
    """The story as JSON."""
    lines: dict[str, tuple[str, int]] = field(default_factory=dict)
    """The file and line of its parts, by their paths. Compiled JSON has none."""


def load_story(path: Path) -> Compiled:
    text = _read(path)
    if path.suffix.lower() == ".json" or _JSON_START.match(text):
        return Compiled(path, text)
    result = _compile(path, text)
    if errors := result.get("errors"):
        errors = [*dict.fromkeys(errors)]
        told = [str(_located(error, path)) for error in errors[:_MOST_ERRORS]]
        more = [f"and {len(errors) - len(told)} more"] * (len(errors) > len(told))
        raise InputError("; ".join(told + more))
    return Compiled(path, result["story"], {k: tuple(v) for k, v in result["lines"].items()})


def _read(path: Path) -> str:
    try:
        if not path.is_file():
            raise InputError(f"no such story file: {str(path)!r}")
        return read_text(path)
    except OSError as error:
        raise InputError(f"cannot read {path}: {error.strerror}") from error


def _compile(path: Path, source: str) -> dict[str, Any]:
    unread: list[str] = []

    def read_include(name: str) -> str:
        try:
            return _read(path.parent / name.replace("\\", "/"))
        except InputError as error:
            unread.append(f"INCLUDE {name}: {error}")
            return ""

    result = compile_ink(source, path.name, read_include)
    return {"errors": unread} if unread else result


def _located(error: str, main: Path) -> InputError:
    match = _ERROR.match(error)
    assert match
    file, line, cause = match.groups()
    return fault(str(main.parent / file if file else main), int(line) if line else None, cause)
