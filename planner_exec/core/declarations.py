"""Tools as compact typed signatures, in which each type is spelt out once."""

import json
import keyword
import re
from collections.abc import Iterable
from dataclasses import replace
from itertools import count, groupby
from os.path import commonprefix
from typing import Any

from planner_exec.core.environment import Tool
from planner_exec.core.schemas import Schema, resolved, variants
from planner_exec.core.text import one_line, terms

_PYTHON = {"string": "str", "integer": "int", "number": "float", "boolean": "bool", "null": "None"}
_DATES = {"date-time": "datetime", "date": "date", "time": "time", "duration": "timedelta"}
_LIMITS = {
    "minimum": ">=",
    "exclusiveMinimum": ">",
    "maximum": "<=",
    "exclusiveMaximum": "<",
    "minLength": "length >=",
    "maxLength": "length <=",
    "minItems": "length >=",
    "maxItems": "length <=",
    "pattern": "matching",
    "format": "as",
}
_DEEPEST = 8
_LONGEST_UNNAMED = 100  # characters of a record that has no title
_SHORTEST_PREAMBLE = 40  # characters
# Words with which a description only says again what a name and a type have said.
_EMPTY_WORDS = terms(
    "given list optional specified string value name which whose used new whether unique"
)


def python_name(name: str) -> str:
    """What a program calls a tool or a parameter."""
    name = re.sub(r"\W|^(?=\d)", "_", name)
    return f"{name}_" if keyword.iskeyword(name) else name


class Declarations:
    """Declares tools one after another, and remembers which types it has named."""

    def __init__(self) -> None:
        self._is_bare = False
        self._names: dict[str, str] = {}
        self._taken: set[str] = set()
        self._new_types: list[str] = []

    def of(self, tools: Iterable[Tool], *, bare: bool = False) -> list[str]:
        """`bare` leaves out every description."""
        self._is_bare, lines = bare, []
        tools = [*tools]
        for preamble, group in groupby(tools, key=_preambles(tools).get):
            lines += [f"# {preamble.strip()}"] if preamble and not bare else []
            for tool in group:
                own = tool.description.removeprefix(preamble or "")
                declared = self._declared(replace(tool, description=own))
                lines += [*self._new_types, declared]
                self._new_types = []
        return lines

    def _declared(self, tool: Tool) -> str:
        root, parameters, remarks = tool.whole_schema, [], []
        said = terms(f"{tool.name.replace('_', ' ')} {tool.description}")
        for parameter in tool.parameters:
            schema = root.get("properties", {}).get(parameter.name, {})
            name = python_name(parameter.name)
            parameters.append(self._field(name, schema, parameter.required, root, 0))
            if remark := _remark(name, schema, root, said):
                remarks.append(f"\n  {name}: {remark}")
        returns = ""
        if tool.returns:
            returns = f" -> {self._type(tool.returns, tool.returns, 0, is_result=True)}"
        signature = f"{python_name(tool.name)}({', '.join(parameters)}){returns}"
        described = f"{signature} {tool.description}".strip() + "".join(remarks)
        return signature if self._is_bare else described

    def _field(self, name: str, schema: Any, required: bool, root: Schema, depth: int) -> str:
        kind, default = self._type(schema, root, depth), resolved(schema, root).get("default")
        if required:
            return f"{name}: {kind}"
        if default is None:
            return f"{name}?: {kind.removesuffix('|None')}"
        return f"{name}: {kind} = {default!r}"

    def _type(self, schema: Any, root: Schema, depth: int, *, is_result: bool = False) -> str:
        kinds = (self._variant(v, root, depth, is_result) for v in variants(schema, root))
        return "|".join(sorted(dict.fromkeys(kinds), key=lambda kind: kind == "None"))

    def _variant(self, schema: Schema, root: Schema, depth: int, is_result: bool) -> str:
        def inner(part: Any) -> str:
            return self._type(part, root, depth + 1, is_result=is_result)

        kind = schema["type"]
        if values := [schema["const"]] if "const" in schema else schema.get("enum"):
            return "None" if kind == "null" else "|".join(repr(v) for v in values if v is not None)
        if kind == "array" and depth < _DEEPEST:
            if parts := schema.get("prefixItems"):
                return f"tuple[{', '.join(map(inner, parts))}]"
            return f"list[{inner(schema['items'])}]" if schema.get("items") else "list"
        if kind == "object" and schema.get("properties") and depth < _DEEPEST:
            return self._record(schema, root, depth, is_result)
        if kind == "object":
            values = schema.get("additionalProperties")
            is_typed = isinstance(values, dict) and values and depth < _DEEPEST
            return f"dict[str, {inner(values)}]" if is_typed else "dict"
        if is_result and schema.get("format") in _DATES:
            return _DATES[schema["format"]]
        return _PYTHON.get(kind, "list" if kind == "array" else "Any")

    def _record(self, schema: Schema, root: Schema, depth: int, is_result: bool) -> str:
        shape = json.dumps([schema["properties"], is_result], sort_keys=True, default=repr)
        if shape in self._names:
            return self._names[shape]
        stem = python_name(str(schema.get("title") or "Record"))
        names = (f"{stem}{number or ''}" for number in count())
        name = next(name for name in names if name not in self._taken)
        self._names[shape] = name  # first, since a field may refer back to it
        self._taken.add(name)
        fields = []
        for key, part in schema["properties"].items():
            if is_result:
                field = f"{key}: {self._type(part, root, depth + 1, is_result=True)}"
            else:
                field = self._field(key, part, key in schema.get("required", ()), root, depth + 1)
            remark = _remark(key, part, root, terms(_words(name)), is_result=is_result)
            fields.append(f"{field} ({remark})" if remark and not self._is_bare else field)
        record = f"{{{', '.join(fields)}}}"
        is_recursive = any(re.search(rf"\b{name}\b", text) for text in (record, *self._new_types))
        if not schema.get("title") and len(record) <= _LONGEST_UNNAMED and not is_recursive:
            self._taken.remove(name)
            self._names[shape] = record
            return record
        self._new_types.append(f"{name} = {record}")
        return name


def _preambles(tools: list[Tool]) -> dict[Tool, str]:
    """The words with which neighbouring tools of one service all begin, to be said once."""
    found: dict[Tool, str] = {}
    for _, alike in groupby(tools, key=lambda tool: tool.description[:_SHORTEST_PREAMBLE]):
        group = [*alike]
        texts = [tool.description for tool in group]
        shared = re.match(r".*[.:。] ?", commonprefix(texts))  # noqa: RUF071 - they are no paths
        if len(group) > 2 and shared and len(shared[0]) >= _SHORTEST_PREAMBLE:
            found |= dict.fromkeys(group, shared[0])
    return found


def _remark(
    name: str, schema: Any, root: Schema, said: frozenset[str], *, is_result: bool = False
) -> str:
    """A description, unless it says nothing new, and any limits on an argument."""
    description = one_line(str(resolved(schema, root).get("description") or ""))
    news = terms(description) - terms(_words(name)) - said - _EMPTY_WORDS
    limits = [
        f"{words} {variant[key]}"
        for variant in ([] if is_result else variants(schema, root))
        for key, words in _LIMITS.items()
        if key in variant
    ]
    is_telling = news or not description.isascii()
    return " ".join([*([description] if is_telling else []), *limits])


def _words(name: str) -> str:
    return re.sub(r"_|(?<=[a-z])(?=[A-Z])", " ", name)
