"""Reads a file in its own syntax."""

import re
from pathlib import Path

from planner_exec.files.decoding import decode
from planner_exec.files.json_syntax import read_json
from planner_exec.files.limits import (
    MAX_BYTES,
    MAX_SEPARATORS,
    TOO_LARGE,
    TOO_MANY_SEPARATORS,
)
from planner_exec.files.python_syntax import NO_VARIABLES, Variables, read_python
from planner_exec.files.tree import Node, fault

SYNTAXES = {".json": "json", ".jsonc": "json", ".yaml": "yaml", ".yml": "yaml", ".py": "python"}
_FENCE = re.compile(r"(\s*)```\w*")
_JSON_START = re.compile(r"\s*(\[|\{|//|/\*)")


def read(path: Path, variables: Variables = NO_VARIABLES, data: bytes | None = None) -> Node:
    """`data` stands for what the file holds."""
    file = str(path)
    text = read_text(path, data)
    if max(text.count("\n"), text.count(",")) > MAX_SEPARATORS:  # known without parsing
        raise fault(file, None, TOO_MANY_SEPARATORS)
    if not text.strip():
        return Node(None, file, 1)
    syntax = syntax_of(path, text, variables)
    if syntax == "yaml":
        # Imported here, so that loading JSON does not pay for it.
        from planner_exec.files.yaml_syntax import read_yaml

        return read_yaml(text, file)
    return read_python(text, file, variables) if syntax == "python" else read_json(text, file)


def read_text(path: Path, data: bytes | None = None) -> str:
    if data is None:
        with path.open("rb") as stream:
            data = stream.read(MAX_BYTES + 1)
    if len(data) > MAX_BYTES:
        raise fault(str(path), None, TOO_LARGE)
    return _unfenced(decode(data, str(path)))


def _unfenced(text: str) -> str:
    """Data copied from a chat or a page often comes in its Markdown fence. All else stays put."""
    opening = _FENCE.match(text)
    if opening and text.rstrip().endswith("\n```"):
        return opening[1].ljust(opening.end()) + text[opening.end() :].rstrip().removesuffix("```")
    return text


def syntax_of(path: Path, text: str, variables: Variables = NO_VARIABLES) -> str:
    if syntax := SYNTAXES.get(path.suffix.lower()):
        return syntax
    if variables.are_assigned_in(text):
        return "python"
    return "json" if _JSON_START.match(text) else "yaml"
