"""Text as YAML or JSON, in the style of what it replaces if that can hold it."""

import json
import re
import textwrap
from collections.abc import Iterator
from contextlib import suppress
from difflib import SequenceMatcher

import yaml

from planner_exec.playtesting.critic.applying.source import Source

_HEADER = re.compile(r"[|>].*\s*|[\"']?")
_PIECE = r"[ \n]+|[A-Za-z0-9]+|."
_ESCAPE = r"\\\n *|\\u[dD][89abAB]..\\u....|\\u....|\\U.{8}|\\x..|\\.|"
_NARROWEST = 80


def scalar(text: str, source: Source, in_flow: bool, quote: str = "") -> str:
    """`in_flow` is between brackets, where more needs quotes."""
    tries = () if source.is_json else (quote + _escaped(text, quote, source) + quote,)
    fitting = (written for written in tries if _reads_as(written, text, source, in_flow))
    return next(fitting, f'"{_escaped(text, chr(34), source)}"')


def reworded(written: str, text: str, source: Source, in_flow: bool) -> str:
    """The words that stay keep their line breaks and escapes."""
    opening = next(_HEADER.finditer(written))[0]
    quote = opening if opening in ('"', "'") else ""
    body = written[len(opening) : len(written) - len(quote)]
    is_block, is_folded = written[:1] in ("|", ">"), not written.startswith("|")
    indents = re.findall("\n( *)(?=[^ \n])", written)
    line_break = "\n" * (1 + is_folded) + "".join(indents[:1]) if is_block else "\n"
    edited = opening + "".join(_pieces(body, text, quote, line_break, source)) + quote
    wrapped = _wrapped(edited, written) if is_folded and indents and not source.is_json else edited
    for attempt in (wrapped, edited):
        if _reads_as(attempt, text, source, in_flow):
            return attempt
    comment = re.search(" +#.*", opening)
    return scalar(text, source, in_flow, quote) + (comment[0] if comment else "")


def _pieces(body: str, text: str, quote: str, line_break: str, source: Source) -> Iterator[str]:
    pattern = re.compile({'"': _ESCAPE, "'": "''|"}.get(quote, "") + _PIECE)
    old = pattern.findall(body)
    new = pattern.findall(_escaped(text, quote, source))
    was, now = ([_meaning(piece, quote) for piece in pieces] for pieces in (old, new))
    for change, start, end, new_start, new_end in SequenceMatcher(None, was, now).get_opcodes():
        fresh = "".join(new[new_start:new_end]).replace("\n", line_break)
        yield "".join(old[start:end]) if change == "equal" else fresh


def _meaning(piece: str, quote: str) -> str:
    with suppress(ValueError):
        if quote == '"' and piece.startswith("\\"):
            return str(json.loads(f'"{piece}"'))
    return piece if piece.strip(" \n") else " "


def _wrapped(edited: str, written: str) -> str:
    """Lines that have grown past the others are broken."""
    kept = written.split("\n")
    width = max(_NARROWEST, *map(len, kept))
    first, *lines = edited.split("\n")
    for number, line in enumerate(lines):
        if len(line) > width:
            indent = " " * (len(line) - len(line.lstrip(" ")))
            lines[number] = textwrap.fill(
                line,
                width,
                subsequent_indent=indent,
                break_long_words=False,
                break_on_hyphens=False,
            )
    return "\n".join((first, *lines))


def _escaped(text: str, quote: str, source: Source) -> str:
    if quote != '"':
        return text.replace("'", "''") if quote else text

    def escaped(character: str) -> str:
        is_plain = source.can_hold(character) and (character.isprintable() or character == "\u3000")
        if not (is_plain or source.is_json or character.isascii()):
            return f"\\u{ord(character):04x}" if character <= "\uffff" else ascii(character)[1:-1]
        return json.dumps(character, ensure_ascii=not is_plain)[1:-1]

    return "".join(map(escaped, text))


def _reads_as(written: str, text: str, source: Source, in_flow: bool) -> bool:
    """To any reader: others take a bare `no` or `12` for something else."""
    is_quoted = written.startswith(('"', "'"))
    if not source.can_hold(written) or (in_flow and not is_quoted and re.search("[、，]", written)):
        return False
    with suppress(ValueError, yaml.YAMLError):
        if source.is_json:
            read = [json.loads(written, strict=False)]
        else:
            read = yaml.safe_load(f"[{written}]" if in_flow else f"- {written}")
        return len(read) == 1 and isinstance(read[0], str) and read[0].strip() == text
    return False
