"""The designer's file of findings that are meant to be."""

import re
from dataclasses import replace
from pathlib import Path

from planner_exec.core.errors import InputError
from planner_exec.core.text import name_key
from planner_exec.files.reading import read_text
from planner_exec.playtesting.analysis.findings import STALL_KINDS, ranked
from planner_exec.playtesting.results import Results

_STALL = re.compile(f"^({'|'.join(STALL_KINDS.values())}):")


def read_accepted(path: Path) -> list[str]:
    """An id a line. One may be written as an entry of a YAML or JSON list."""
    try:
        lines = [line.strip() for line in read_text(path).splitlines()]
    except OSError as error:
        raise InputError(f"cannot read {path}: {error.strerror}") from error
    entries = (re.sub(r"\s+#\s.*", "", line).strip("-[], ") for line in lines if line[:1] != "#")
    return [re.sub(r"""^(["'])(.*)\1$""", r"\2", entry) for entry in entries if entry]


def with_accepted(results: Results, ids: list[str]) -> Results:
    keys = {*map(_key, ids)}
    marked = (replace(f, accepted=_key(f.id) in keys) for f in results.findings)
    return replace(results, findings=ranked(marked))


def unmatched(results: Results, ids: list[str]) -> list[str]:
    found = {_key(finding.id) for finding in results.findings}
    return [entry for entry in ids if results.complete and _key(entry) not in found]


def _key(entry: str) -> str:
    """The cause of a stall may differ from one playtest to the next."""
    return _STALL.sub("stall:", name_key(entry))
