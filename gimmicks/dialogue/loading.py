"""From the `domain` setting to a checked domain, once for each version of its files."""

import json
import os
from collections.abc import Mapping
from dataclasses import dataclass
from functools import cached_property, lru_cache
from pathlib import Path
from typing import Any

from planner_exec.files.plain import read_plain
from planner_exec.gimmicks.dialogue import tc_bot
from planner_exec.gimmicks.dialogue.domain import Domain
from planner_exec.gimmicks.dialogue.faults import fault, validated
from planner_exec.gimmicks.dialogue.understanding import Parser
from planner_exec.gimmicks.dialogue.voice import Voice
from planner_exec.gimmicks.dialogue.wording import LANGUAGES, Language

_BUNDLED = {path.stem: path for path in Path(__file__).with_name("domains").glob("*.yaml")}
_INLINE = "the inline domain"


@dataclass(frozen=True)
class Script:
    """A domain, with the means to speak and understand it."""

    domain: Domain
    voices: Mapping[Language, Voice]

    @cached_property
    def parser(self) -> Parser:
        return Parser(self.domain)


def load(source: str | Mapping[str, Any]) -> Script:
    """A bundled name, a file, a directory in TC-Bot's layout, or the domain itself."""
    if not isinstance(source, str):
        try:
            text = json.dumps(source)
        except (TypeError, ValueError, RecursionError) as error:
            raise fault(_INLINE, f"not plain data: {error}") from error
        return _from_json(text)
    path = _BUNDLED.get(source) or Path(os.path.expanduser(source))  # noqa: PTH111 (it never raises)
    if not source or _version(path) is None:
        bundled = ", ".join(sorted(_BUNDLED))
        raise fault(repr(source), f"no such file, directory or bundled domain ({bundled})")
    files = [path / name for name in tc_bot.FILES] if path.is_dir() else [path]
    return _from_path(path.absolute(), tuple(map(_version, files)))


def _version(path: Path) -> tuple[int, int] | None:
    try:
        status = path.stat()
    except (OSError, ValueError):
        return None
    return status.st_mtime_ns, status.st_size


@lru_cache(maxsize=16)
def _from_path(path: Path, versions: object) -> Script:
    return _script(tc_bot.convert(path) if path.is_dir() else read_plain(path), path)


@lru_cache(maxsize=16)
def _from_json(text: str) -> Script:
    return _script(json.loads(text), _INLINE)


def _script(data: Any, where: object) -> Script:
    if not data:
        raise fault(where, "it is empty")
    domain = validated(Domain, data, where)
    try:
        return Script(domain, {language: Voice(domain, language) for language in LANGUAGES})
    except ValueError as error:
        raise fault(where, error) from error
