"""JSON, with comments and trailing commas."""

import json
import re
from collections.abc import Iterator
from typing import Any

from planner_exec.files.limits import Tally
from planner_exec.files.tree import Bare, Entries, Node, fault

_TOKEN = re.compile(
    r"""[ \t\n:]*+(?:
        (?P<value>"(?:[^"\\]++|\\.)*+"?|[\w.+-]+)
      | (?P<open>[\[{]) | (?P<close>[\]}]) | (?P<comma>,)
      | (?P<blank>(?://|\#)[^\n]*|/\*.*?\*/|[^\S\n]+)
      | (?P<stray>.|\Z))""",
    re.VERBOSE | re.DOTALL,
)


def read_json(text: str, file: str, verbatim: bool = False) -> Node:
    """If `verbatim`, NaN and Infinity are values, and only the file's size limits their number."""
    strict, places = _scan(text, Tally(file, limits_values=not verbatim))
    try:
        data = json.loads(
            strict,
            strict=False,
            object_pairs_hook=tuple,
            parse_int=Bare,
            parse_float=Bare,
            parse_constant=(lambda word: Bare(float(word))) if verbatim else float,
        )
    except json.JSONDecodeError as error:
        cause = f"not valid JSON: {error.msg.removesuffix(' at')} at column {error.colno}"
        raise fault(file, error.lineno, cause) from error
    return _located(data, file, iter(places))


def _scan(text: str, tally: Tally) -> tuple[str, list[list[int]]]:
    """The text with what `json` refuses blanked out, and each key's and value's line and span."""
    places: list[list[int]] = []
    opened: list[list[int]] = []
    pieces: list[str] = []
    line, counted, copied = 1, 0, 0
    open_comma: int | None = None
    for token in _TOKEN.finditer(text):
        kind = token.lastgroup or "stray"
        start, end = token.span(kind)
        line += text.count("\n", counted, start)
        counted = start
        if kind in ("value", "open"):
            places.append([line, start, end])
            if kind == "open":
                opened.append(places[-1])
            tally.add(line, len(opened))
            open_comma = None
        elif kind == "blank":
            tally.add(line, len(opened))
            pieces += text[copied:start], re.sub(".", " ", token[kind])
            copied = end
        elif kind == "comma" and open_comma is None:
            pieces += text[copied:start], ","
            copied, open_comma = end, len(pieces) - 1
        elif kind == "close" and opened:
            opened.pop()[2] = end
            if open_comma is not None:
                pieces[open_comma], open_comma = " ", None
        else:
            break  # The end, or a mistake that `json` will describe.
    return "".join((*pieces, text[copied:])), places


def _located(data: Any, file: str, places: Iterator[list[int]]) -> Node:
    """Walks `data` in the order it was written, which is the order of `places`."""
    line, start, end = next(places)
    if isinstance(data, tuple):
        data = Entries([(_located(k, file, places), _located(v, file, places)) for k, v in data])
    elif isinstance(data, list):
        data = [_located(element, file, places) for element in data]
    elif isinstance(data, float):
        raise fault(file, line, f"not valid JSON: {json.dumps(data)} is not a value")
    return Node(data, file, line, (start, end))
