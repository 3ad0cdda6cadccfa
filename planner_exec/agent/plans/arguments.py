"""An argument that is no name from the view: a literal, a reference, or text with references."""

import ast
import json
import re
from collections.abc import Collection, Container
from dataclasses import dataclass
from typing import Any

from planner_exec.agent.plans.model import Handle, Null, Reference, Template, Unreadable
from planner_exec.core.environment import Parameter, Tool
from planner_exec.core.schemas import kind_of

_PLAIN = {code: code - 0xFEE0 for code in range(0xFF01, 0xFF5F)} | {ord("、"): ",", 0x3000: " "}
_WRAPPERS = ('""', "''", "“”", "‘’", "「」", "『』", "[]", "<>", "``", "**", "()")
_QUOTES = "\"'“「"
_BARE_REFERENCE = re.compile(r"#E?(\d{1,9})", re.IGNORECASE)
_EMBEDDED = re.compile(r"([#＃][EＥ]\d{1,9}(?![0-9A-Za-z])|@result\d{1,9}\b)")
_MORE_AFTER_QUOTES = re.compile(r"""(["']).*?\1\s*,""")
_FIELD = re.compile(r"\.[A-Za-z_]|\[")
_COLOUR_DIGITS = (2, 5, 7)  # after the E of #E11, #E74310 or #E7431080
_NOTHING = object()


def plain(text: str) -> str:
    return text.translate(_PLAIN)


def unwrapped(text: str) -> str:
    if len(text) < 2 or text[0] + text[-1] not in _WRAPPERS:
        return text
    literal = _literal(text) if text[0] in "\"'" else None
    return literal if isinstance(literal, str) else text[1:-1]


def reference(text: str) -> Reference | None:
    match = _BARE_REFERENCE.fullmatch(plain(text))
    return Reference(int(match[1])) if match else None


@dataclass(frozen=True)
class Arguments:
    labels: Container[int]
    """Of the plan's steps so far."""
    results: Collection[str]

    def written(self, tool: Tool, parameter: Parameter, text: str) -> Any:
        """From step notation, where text need not be quoted."""
        if whole := reference(text):
            return whole
        kinds, literal = tool.kinds(parameter), _literal(text)
        if _MORE_AFTER_QUOTES.match(text) and not isinstance(literal, str):
            raise Unreadable(f"{tool.name} is given more arguments than it takes")
        if text and text[0] in _QUOTES:
            return self.given(tool, parameter, unwrapped(text))
        if literal is None and ("null" in kinds or not parameter.required):
            return Null()
        if literal is not _NOTHING and kind_of(literal) in kinds - {"string"}:
            return self._nested(literal)
        if "string" in kinds or text in self.results:
            return self._text(text, is_quoted=False)
        raise Unreadable(f"{parameter.name} must be of type {parameter.type}, not {text!r}")

    def given(self, tool: Tool, parameter: Parameter, value: Any) -> Any:
        """From JSON or a Python literal."""
        kinds = tool.kinds(parameter)
        if isinstance(value, str):
            if "string" not in kinds and (whole := reference(value)):
                return whole  # where no text is taken, it cannot be a colour
            text = self._text(value, is_quoted=True)
            if "string" in kinds or isinstance(text, Reference | Handle):
                return text
            value = parsed if (parsed := _literal(value)) is not _NOTHING else value
        if isinstance(value, float) and value.is_integer() and "number" not in kinds:
            value = int(value)
        if value is None:
            return Null()
        if kind_of(value) in kinds:
            return self._nested(value)
        if "string" in kinds and kind_of(value):
            return json.dumps(value, ensure_ascii=False, separators=(",", ":"), default=repr)
        raise Unreadable(f"{parameter.name} must be of type {parameter.type}, not {value!r}")

    def _nested(self, value: Any) -> Any:
        if isinstance(value, list | tuple):
            return [*map(self._nested, value)]
        if isinstance(value, dict):
            return {key: self._nested(item) for key, item in value.items()}
        return self._text(value, is_quoted=True) if isinstance(value, str) else value

    def _text(self, text: str, *, is_quoted: bool) -> Any:
        parts: list[Any] = _EMBEDDED.split(text)
        for at in range(1, len(parts), 2):
            if parts[at].startswith("@"):
                # Inside quoted text it may have been copied from a tool, whose text is only data.
                is_meant = parts[at] in self.results and (parts[at] == text or not is_quoted)
                parts[at] = Handle(parts[at]) if is_meant else parts[at]
                continue
            label, digits = int(parts[at][2:]), len(parts[at]) - 2
            if label in self.labels or digits not in _COLOUR_DIGITS or not is_quoted:
                if _FIELD.match(parts[at + 1]):
                    raise Unreadable(f"a step cannot take a field of {parts[at]}")
                parts[at] = Reference(label)
        if all(isinstance(part, str) for part in parts):
            return text
        return parts[1] if parts[::2] == ["", ""] else Template(tuple(parts))


def _literal(text: str) -> Any:
    for read in (json.loads, ast.literal_eval):
        try:
            return read(text)
        except (ValueError, SyntaxError, TypeError, OverflowError, RecursionError, MemoryError):
            continue
    return _NOTHING
