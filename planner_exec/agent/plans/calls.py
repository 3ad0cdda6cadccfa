"""One line of a plan: `tool(a, b|c) or tool(#1, d)`.

Structure is found in the line's *shape*: a copy of the same length in which full-width
punctuation is plain, and known names and quoted strings are blanked out. Arguments are then cut
from the line itself, so their own punctuation is never mistaken for syntax or altered.
"""

import re
from collections.abc import Collection, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import partial
from itertools import product
from math import prod
from typing import Any

from planner_exec.agent.plans.arguments import Arguments, plain, reference, unwrapped
from planner_exec.agent.plans.model import RECALL, SOLVE, Call, Reference, Unreadable
from planner_exec.agent.programs.binding import bound
from planner_exec.core.declarations import python_name
from planner_exec.core.environment import READ_RESULT, Parameter, Tool, View
from planner_exec.core.errors import unknown
from planner_exec.core.notation import signature
from planner_exec.core.text import find_name, name_key

_MOST_OPTIONS = 10_000  # of a whole reply; fallbacks multiply, so a short line could fill memory
_PAIRS = {"(": ")", "[": "]", "{": "}"}
_QUOTED = re.compile(
    r"""(?<=[(\[{,|=:]) *("(?:\\.|[^"\\])*"|'(?:\\.|[^'\\])*'|“[^”]*”|「[^」]*」)(?= *[)\]},|:])"""
)
_OPENING = re.compile(r"[\s*`]*(?:functions\.)?([^\W\d][\w.-]*)[*`]* ?([(\[])")
_FALLBACK = re.compile(r"[\s*`,;]*(?:\|\|?|or else\b|or\b|else\b|otherwise\b)", re.IGNORECASE)
_THEN = re.compile(r"[\s*`,;]*(?:->|→|and then\b|then\b|and\b)?", re.IGNORECASE)
_COMMENT = re.compile(r"[\s*`]*(#|//|[-–—(])")
_NOTHING_MORE = re.compile(r"[\s*`.,;。]*(?:(?:#(?!E?\d)|//).*)?")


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
    def __init__(
        self,
        view: View,
        names: Sequence[str] | None = None,
        *,
        strict: bool = False,
        results: Collection[str] | None = None,
    ) -> None:
        own = (RECALL, SOLVE, *([] if results is None else [READ_RESULT]))
        self.labels: set[int] = set()
        """Of the steps that a reference may name."""
        self._tools = {tool.name: tool for tool in (*own, *view.macros, *view.tools)}
        self._by_key = {name_key(name): tool for name, tool in reversed(self._tools.items())}
        self._tools |= {python_name(n): t for n, t in self._tools.items() if not n.isidentifier()}
        self._values = Arguments(self.labels, results or ())
        self._strict = strict
        self._verbs: dict[Tool, Tool] = {}
        """`press(target)` with the `do(verb, target)` that it stands for."""
        self._learn_verbs(() if strict else view.tools)
        self._options_left = _MOST_OPTIONS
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
        if self._strict:
            return None
        name, _, rest = line.strip("*`. ").partition(" ")
        try:
            [options] = self.read(f"{name.rstrip(':')}({rest})")
        except ValueError:
            return None
        known = [*self._names, *(verb.name for verb in self._verbs)]
        sure = (isinstance(a, Reference) or a in known for c in options for a in c.args)
        return options if all(sure) else None

    def read_values(self, name: str, args: Any) -> list[Call]:
        """The options of a step whose arguments are JSON values, by name or in order."""
        tool = self._known_tool(name)
        names = [parameter.name for parameter in tool.parameters]
        if not isinstance(args, dict):
            values = args if isinstance(args, list) else [] if args is None else [args]
            if all(isinstance(value, str | int) for value in values):
                values = self._as_sequence(tool, [*map(str, values)]) or values
            if len(values) > len(names):
                raise Unreadable(_wrong_count(tool, len(values)))
            args = dict(zip(names, values, strict=False))
        if stray := [key for key in args if key not in names]:
            raise Unreadable(f"{signature(tool)} has no parameter {stray[0]!r}")
        choices = [self._json_choices(tool, p, args.get(p.name)) for p in tool.parameters]
        return self._options(tool, choices)

    def read_literals(
        self, name: str, args: Sequence[tuple[Any, str]], named: Mapping[str, tuple[Any, str]]
    ) -> list[Call]:
        """A call in Python's own syntax. Each argument comes with its source."""
        tool = self._known_tool(name)
        try:
            given = bound(tool, args, named)
        except TypeError as error:
            raise Unreadable(str(error)) from None

        def argument(parameter: Parameter) -> Any:
            if parameter.name not in given:
                return None
            value, source = given[parameter.name]
            if parameter.among:
                return self._name(str(value))
            if value is None or isinstance(value, str | list | tuple | dict):
                return self._values.given(tool, parameter, value)
            return self._values.written(tool, parameter, source)  # as text, 1.50 is not 1.5

        return self._options(tool, [[argument(parameter)] for parameter in tool.parameters])

    def _learn_verbs(self, tools: Sequence[Tool]) -> None:
        """A verb that could also be a tool's name is left to that tool."""
        for tool in tools:
            match tool.parameters:
                case (first, target) if target.among:
                    for verb in filter(lambda verb: not self._tool(verb), first.choices):
                        short = replace(tool, name=verb, parameters=(target,))
                        self._verbs[short] = tool
                        self._by_key[name_key(verb)] = short
                        self._by_key.setdefault(name_key(verb).replace(" ", "_"), short)

    def _as_sequence(self, tool: Tool, texts: list[str]) -> list[str]:
        """`enter(red, blue, bells)` is one answer and its target, if that is surely a target."""
        match tool.parameters, texts:
            case (words, target), [*parts, last] if len(parts) > 1 and target.among:
                is_free = words.type == "string" and not (words.among or words.choices)
                if is_free and not self._strict and not re.search("[|=#]", plain("".join(parts))):
                    meant = self._name(last)
                    if isinstance(meant, Reference) or meant in self._names:
                        return [", ".join(map(unwrapped, parts)), last]
        return []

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
        is_prose = not _COMMENT.match(rest.shape) and (fallback or self.mentions_tool(rest.text))
        if not _NOTHING_MORE.fullmatch(rest.shape) if self._strict else is_prose:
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
        texts = [piece.text.strip() for piece in rest[:end].split(",")]
        if all(texts) and (joined := self._as_sequence(tool, texts)):
            return self.read_values(tool.name, joined), rest[end + 1 :]
        pieces = _arguments(tool, rest[:end])
        choices = map(partial(self._choices, tool), tool.parameters, pieces)
        return self._options(tool, [*choices]), rest[end + 1 :]

    def _known_tool(self, name: str) -> Tool:
        if tool := self._tool(name):
            return tool
        raise Unreadable(unknown("tool", name, self._tools))

    def _tool(self, name: str) -> Tool | None:
        """The tool of that name, or the only one whose first word it is."""
        exact = self._tools.get(name) or self._by_key.get(name_key(name))
        if exact or self._strict:
            return exact
        longer = [t for full, t in self._tools.items() if full.startswith(f"{name.lower()}_")]
        return longer[0] if len(longer) == 1 else None

    def _choices(self, tool: Tool, parameter: Parameter, piece: _Span | None) -> list[Any]:
        if piece is None:
            return [None]
        if not parameter.among:
            # `input(12|34, safe)` offers two codes. To a plain tool, a bar is only text.
            is_on_a_thing = any(other.among for other in tool.parameters)
            pieces = piece.split("|") if is_on_a_thing else [piece]
            return [self._values.written(tool, parameter, choice.text.strip()) for choice in pieces]
        return [self._name(choice.text.strip()) for choice in piece.split("|")]

    def _json_choices(self, tool: Tool, parameter: Parameter, value: Any) -> list[Any]:
        if value is None or (parameter.among and value == []):
            if parameter.required and "null" not in tool.kinds(parameter):
                raise Unreadable(f"{parameter.name} is missing")
            return [None]
        if parameter.among:
            names = value if isinstance(value, list) else [value]
            if not all(isinstance(name, str | int) for name in names):
                raise Unreadable(f"{parameter.name} must be a name, or a list of names")
            return [self._name(str(name)) for name in names]
        if isinstance(value, str) and (choice := find_name(value, parameter.choices)):
            return [choice]
        return [self._values.given(tool, parameter, value)]

    def _options(self, tool: Tool, choices: list[list[Any]]) -> list[Call]:
        self._options_left -= prod(map(len, choices))
        if self._options_left < 0:
            raise Unreadable(
                f"a plan may have {_MOST_OPTIONS:,} calls; it has too many fallbacks or steps"
            )
        if tool in self._verbs:
            tool, choices = self._verbs[tool], [[tool.name], *choices]
        return [Call(tool, args) for args in product(*choices)]

    def _name(self, text: str) -> str | Reference:
        while not (known := find_name(text, self._names)) and unwrapped(text) != text:
            text = unwrapped(text).strip()
        if not text:
            raise Unreadable("an argument is empty")
        known = known or find_name(text.replace("_", " ").replace("’", "'"), self._names)
        if not known and len(re.findall(r"#E\d", plain(text))) > 1:
            raise Unreadable(f"{text!r} must be one name or one reference")
        return known or reference(text) or text


def _blank(match: re.Match[str]) -> str:
    return "_" * len(match[0])


def _wrong_count(tool: Tool, given: int) -> str:
    return f"{signature(tool)} takes {len(tool.parameters)} arguments, not {given}"


def _arguments(tool: Tool, inside: _Span) -> list[_Span | None]:
    """One piece per parameter, in the parameters' order."""
    names = [parameter.name for parameter in tool.parameters]
    last = tool.parameters[-1] if names else None
    ends_in_free_text = last is not None and "string" in tool.kinds(last) and not last.among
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
