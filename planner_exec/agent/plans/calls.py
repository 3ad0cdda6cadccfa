"""One line of a plan: `tool(a, b|c) or tool(#1, d)`.

Structure is found in the line's *shape*: a copy of the same length in which full-width
punctuation is plain, and known names and quoted strings are blanked out. Arguments are then cut
from the line itself, so their own punctuation is never mistaken for syntax or altered.
"""

import ast
import json
import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import partial
from itertools import product
from math import prod
from typing import Any

from planner_exec.agent.plans.model import RECALL, SOLVE, Call, Reference, Template, Unreadable
from planner_exec.core.environment import Parameter, Tool, View
from planner_exec.core.errors import unknown
from planner_exec.core.messages import compact_json
from planner_exec.core.notation import signature
from planner_exec.core.text import find_name

_MOST_OPTIONS = 10_000  # fallbacks multiply, so a short line could fill memory
_PLAIN = {code: code - 0xFEE0 for code in range(0xFF01, 0xFF5F)} | {ord("、"): ",", 0x3000: " "}
_PAIRS = {"(": ")", "[": "]", "{": "}"}
_WRAPPERS = ('""', "''", "“”", "‘’", "「」", "『』", "[]", "<>", "``", "**", "()")
_QUOTED = re.compile(
    r"""(?<=[(\[{,|=:]) *("(?:\\.|[^"\\])*"|'(?:\\.|[^'\\])*'|“[^”]*”|「[^」]*」)(?= *[)\]},|:])"""
)
_OPENING = re.compile(r"[\s*`]*(?:functions\.)?([^\W\d][\w.-]*)[*`]* ?([(\[])")
_FALLBACK = re.compile(r"[\s*`,;]*(?:\|\|?|or else\b|or\b|else\b|otherwise\b)", re.IGNORECASE)
_THEN = re.compile(r"[\s*`,;]*(?:->|→|and then\b|then\b|and\b)?", re.IGNORECASE)
_REFERENCE = re.compile(r"#E?(\d{1,9})", re.IGNORECASE)
_EMBEDDED_REFERENCE = re.compile(r"[#＃][EＥ](\d{1,9})")


def plain(text: str) -> str:
    return text.translate(_PLAIN)


@dataclass(frozen=True)
class _Span:
    text: str
    shape: str

    def __getitem__(self, part: slice) -> "_Span":
        return _Span(self.text[part], self.shape[part])

    def outside_brackets(self) -> Iterator[tuple[int, str]]:
        depth = 0
        for position, character in enumerate(self.shape):
            if character in _PAIRS:
                depth += 1
            elif depth and character in _PAIRS.values():
                depth -= 1
            elif not depth:
                yield position, character

    def split(self, separator: str, most: int | None = None) -> list["_Span"]:
        cuts = [at for at, character in self.outside_brackets() if character == separator][:most]
        return [self[a + 1 : b] for a, b in zip([-1, *cuts], [*cuts, None], strict=True)]


class CallReader:
    def __init__(self, view: View, names: Sequence[str] | None = None) -> None:
        self._tools = {tool.name: tool for tool in (RECALL, SOLVE, *view.macros, *view.tools)}
        self._names = view.all_names if names is None else names
        awkward = {plain(name) for name in self._names if re.search(r"[^\w ]", name)}
        longest_first = map(re.escape, sorted(awkward, key=len, reverse=True))
        self._awkward = re.compile("|".join(longest_first) or "(?!)", re.IGNORECASE)

    def starts_with_call(self, line: str) -> bool:
        opening = _OPENING.match(plain(line))
        return bool(opening and (self._tool(opening[1]) or " " not in opening[0][-2:]))

    def mentions_tool(self, line: str) -> bool:
        """Whether prose looks as if it was meant to act."""
        first_word = re.findall(r"\w+", line)[:1]
        return any(map(self._tool, first_word + re.findall(r"\b(\w+)[(\[]", plain(line))))

    def read(self, line: str) -> list[list[Call]]:
        """The steps on the line, each as its options."""
        try:
            return self._steps(line, self._awkward.sub(_blank, plain(line)))
        except Unreadable:
            # What looked like one name with a comma in it may have been two names.
            return self._steps(line, plain(line))

    def read_bare(self, line: str) -> list[Call] | None:
        """A call without brackets, accepted only where every argument is beyond doubt."""
        name, _, rest = line.strip("*`. ").partition(" ")
        try:
            [options] = self.read(f"{name.rstrip(':')}({rest})")
        except ValueError:
            return None
        sure = (isinstance(a, Reference) or a in self._names for c in options for a in c.args)
        return options if all(sure) else None

    def read_values(self, name: str, args: Any) -> list[Call]:
        """The options of a step whose arguments are JSON values, by name or in order."""
        tool = self._known_tool(name)
        names = [parameter.name for parameter in tool.parameters]
        if not isinstance(args, dict):
            values = args if isinstance(args, list) else [] if args is None else [args]
            if len(values) > len(names):
                raise Unreadable(_wrong_count(tool, len(values)))
            args = dict(zip(names, values, strict=False))
        if stray := [key for key in args if key not in names]:
            raise Unreadable(f"{signature(tool)} has no parameter {stray[0]!r}")
        choices = [self._json_choices(p, args.get(p.name)) for p in tool.parameters]
        return _options(tool, choices)

    def _steps(self, line: str, shape: str) -> list[list[Call]]:
        rest = _Span(line, _QUOTED.sub(_blank, shape))
        options, rest = self._call(rest)
        steps = [options]
        while True:
            fallback = _FALLBACK.match(rest.shape)
            connective = fallback or _THEN.match(rest.shape)
            assert connective
            following = rest[connective.end() :]
            if not self.starts_with_call(following.text):
                break
            options, rest = self._call(following)
            if fallback:
                steps[-1] += options
            else:
                steps.append(options)
        comment = re.match(r"[\s*`]*(#|//|[-–—(])", rest.shape)
        if not comment and (fallback or self.mentions_tool(rest.text)):
            raise Unreadable(f"cannot read {rest.text.strip()!r} after the call")
        return steps

    def _call(self, span: _Span) -> tuple[list[Call], _Span]:
        opening = _OPENING.match(span.shape)
        if not opening:
            raise Unreadable("write it as tool(arguments)")
        tool = self._known_tool(opening[1])
        rest = span[opening.end() :]
        closer = _PAIRS[opening[2]]
        end = next((at for at, character in rest.outside_brackets() if character == closer), None)
        if end is None:
            raise Unreadable(f"the closing {closer} is missing")
        pieces = _arguments(tool, rest[:end])
        choices = map(partial(self._choices, tool), tool.parameters, pieces)
        return _options(tool, [*choices]), rest[end + 1 :]

    def _known_tool(self, name: str) -> Tool:
        if tool := self._tool(name):
            return tool
        raise Unreadable(unknown("tool", name, self._tools))

    def _tool(self, name: str) -> Tool | None:
        """The tool of that name, or the only one whose first word it is."""
        if exact := find_name(name, self._tools):
            return self._tools[exact]
        longer = [t for full, t in self._tools.items() if full.startswith(f"{name.lower()}_")]
        return longer[0] if len(longer) == 1 else None

    def _choices(self, tool: Tool, parameter: Parameter, piece: _Span | None) -> list[Any]:
        if piece is None:
            return [None]
        if not parameter.among:
            # `input(12|34, safe)` offers two codes. To a plain tool, a bar is only text.
            is_on_a_thing = any(other.among for other in tool.parameters)
            pieces = piece.split("|") if is_on_a_thing else [piece]
            return [_value(parameter, choice.text.strip()) for choice in pieces]
        return [self._name(choice.text.strip()) for choice in piece.split("|")]

    def _json_choices(self, parameter: Parameter, value: Any) -> list[Any]:
        if value is None or (parameter.among and value == []):
            if parameter.required:
                raise Unreadable(f"{parameter.name} is missing")
            return [None]
        if parameter.among:
            names = value if isinstance(value, list) else [value]
            if not all(isinstance(name, str | int) for name in names):
                raise Unreadable(f"{parameter.name} must be a name, or a list of names")
            return [self._name(str(name)) for name in names]
        if isinstance(value, str) and (choice := find_name(value, parameter.choices)):
            return [choice]
        if parameter.type == "integer" and isinstance(value, float) and value.is_integer():
            value = int(value)
        return [_value(parameter, compact_json(value))]

    def _name(self, text: str) -> str | Reference:
        while not (known := find_name(text, self._names)) and _unwrapped(text) != text:
            text = _unwrapped(text).strip()
        if not text:
            raise Unreadable("an argument is empty")
        known = known or find_name(text.replace("_", " ").replace("’", "'"), self._names)
        if not known and len(re.findall(r"#E\d", plain(text))) > 1:
            raise Unreadable(f"{text!r} must be one name or one reference")
        return known or _reference(text) or text


def _blank(match: re.Match[str]) -> str:
    return "_" * len(match[0])


def _options(tool: Tool, choices: list[list[Any]]) -> list[Call]:
    if prod(map(len, choices)) > _MOST_OPTIONS:
        raise Unreadable("it has too many fallbacks")
    return [Call(tool, args) for args in product(*choices)]


def _wrong_count(tool: Tool, given: int) -> str:
    return f"{signature(tool)} takes {len(tool.parameters)} arguments, not {given}"


def _arguments(tool: Tool, inside: _Span) -> list[_Span | None]:
    """One piece per parameter, in the parameters' order."""
    names = [parameter.name for parameter in tool.parameters]
    last = tool.parameters[-1] if names else None
    ends_in_free_text = last is not None and last.type == "string" and not last.among
    pieces = inside.split(",", len(names) - 1 if ends_in_free_text else None)
    if not pieces[-1].text.strip():
        pieces.pop()
    positional, named = [], {}
    for piece in pieces:
        keyword = re.match(r"\s*(\w+)\s*[=:]", piece.shape)
        if keyword and keyword[1] in names:
            named[keyword[1]] = piece[keyword.end() :]
        else:
            positional.append(piece)
    unnamed = [name for name in names if name not in named]
    given = named | dict(zip(unnamed, positional, strict=False))
    if len(given) != len(pieces) or any(
        p.required and p.name not in given for p in tool.parameters
    ):
        raise Unreadable(_wrong_count(tool, len(pieces)))
    return [given.get(name) for name in names]


def _unwrapped(text: str) -> str:
    if len(text) < 2 or text[0] + text[-1] not in _WRAPPERS:
        return text
    literal = _literal(text) if text[0] in "\"'" else None
    return literal if isinstance(literal, str) else text[1:-1]


def _literal(text: str) -> Any:
    for read in (json.loads, ast.literal_eval):
        try:
            return read(text)
        except (ValueError, SyntaxError, TypeError, OverflowError, RecursionError, MemoryError):
            continue
    return None


def _reference(text: str) -> Reference | None:
    match = _REFERENCE.fullmatch(plain(text))
    return Reference(int(match[1])) if match else None


def _value(parameter: Parameter, written: str) -> Any:
    text = _unwrapped(written) if written[:1] in "\"'“「" else written
    if reference := _reference(text):
        return reference
    # A world may lend a name, such as @result1, to a value that is too long to write out.
    if parameter.type != "string" and not text.startswith("@"):
        value = _literal(text)
        if not parameter.accepts(value):
            raise Unreadable(f"{parameter.name} must be of type {parameter.type}, not {written!r}")
        return value
    parts = _EMBEDDED_REFERENCE.split(text)
    if len(parts) == 1:
        return text
    return Template(tuple(Reference(int(p)) if i % 2 else p for i, p in enumerate(parts)))
