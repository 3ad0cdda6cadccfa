"""A file of ink source or of compiled JSON, as a compiled story."""

import json
import re
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from planner_exec.core.errors import InputError
from planner_exec.files.reading import read_text
from planner_exec.files.tree import fault
from planner_exec.worlds.ink.inkjs import compiler_file

_COMPILER_BYTES = 700_000_000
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
    import quickjs

    unread: list[str] = []

    def read_include(name: str) -> str:
        try:
            return _read(path.parent / name.replace("\\", "/"))
        except InputError as error:
            unread.append(f"INCLUDE {name}: {error}")
            return ""

    context = quickjs.Context()
    context.set_memory_limit(_COMPILER_BYTES)
    context.add_callable("readInclude", read_include)
    try:
        context.eval("var console = {log() {}, warn() {}, error() {}, trace() {}};")
        for script in (compiler_file(), Path(__file__).with_name("compile.js")):
            context.eval(script.read_text("utf-8"))
        result: dict[str, Any] = json.loads(context.get("compile")(source, path.name))
    except (quickjs.JSException, UnicodeError) as error:
        raise fault(str(path), None, f"the compiler failed: {error}") from error
    return {"errors": unread} if unread else result


def _located(error: str, main: Path) -> InputError:
    match = _ERROR.match(error)
    assert match
    file, line, cause = match.groups()
    return fault(str(main.parent / file if file else main), line and int(line), cause)
