"""YAML, from the parser's events: `no` and `007` stay as written, and no alias is expanded."""

import re
from collections.abc import Iterator
from typing import Any, NamedTuple

import yaml

from planner_exec.core.errors import InputError
from planner_exec.files.limits import TOO_DEEP, Tally
from planner_exec.files.slips import remedy_for
from planner_exec.files.tree import Bare, CutOff, Entries, Node, excerpt, fault

_LOADER = getattr(yaml, "CSafeLoader", yaml.SafeLoader)
_NULLS = ("~", "null", "Null", "NULL")
# Pasted text has no-break and full-width spaces in its indents and after its keys.
_LAYOUT = re.compile(r"^[ \xa0-]*+(?:[A-Za-z0-9_ ]++:\u3000|[\w ]++:\xa0)?", re.MULTILINE)
_PLAIN_SPACES = str.maketrans("\xa0\u3000", "  ")
_COLON_IN_TEXT = re.compile(r"""[^:#]*+: +[^\s"'\[{].*:(\s|$)|[^{]*+\{.*: [^,:"'\[{]*+: """)
_NOT_A_COMMENT = re.compile(r" #[^\s#]")  # as in `Room #3`
# YAML would take it for a key further out, or for more of the text above.
_WIDE_INDENT = re.compile(r" {0,200}+\u3000\s{0,200}+(- |[\w ]{1,60}+:(\s|$))")
_TAG = "tag:yaml.org,2002:"
_TAGS = (
    None,
    "!",
    *(_TAG + kind for kind in ("str", "int", "float", "bool", "null", "seq", "map")),
)


class _Anchored(NamedTuple):
    """A value, and what each use of it counts against the limits."""

    node: Node
    height: int
    values: int
    characters: int


def read_yaml(text: str, file: str, verbatim: bool = False) -> Node:
    """If `verbatim`, every scalar is text, and tags and `<<` mean nothing.

    Aliases are then refused, so that the file's size is limit enough.
    """
    if not verbatim and ("\xa0" in text or "\u3000" in text):
        text = _LAYOUT.sub(_with_plain_spaces, text)
    # libyaml is faster, but refuses some of what PyYAML's own parser takes, such as {a:, b:}.
    loader = yaml.BaseLoader if verbatim else _LOADER
    try:
        return _Composer(yaml.parse(text, loader), file, verbatim, text.split("\n")).document()
    except yaml.MarkedYAMLError as error:
        line = error.problem_mark.line + 1 if error.problem_mark else None
        cause = f"not valid YAML: {error.problem}"
        if "nesting depth" in cause:
            cause = TOO_DEEP
        elif slip := _slip(text, error):
            line, remedy = slip
            cause += f"; {remedy}"
        elif error.context_mark:
            cause += f" {error.context} from line {error.context_mark.line + 1}"
        raise fault(file, line, cause) from error
    except (yaml.YAMLError, UnicodeError) as error:
        raise fault(file, None, f"not valid YAML: {error}") from error


def _slip(text: str, error: yaml.MarkedYAMLError) -> tuple[int, str] | None:
    """The line to mend, and how. The parser may stumble only on the line after a slip."""
    lines = text.split("\n")
    marked = [mark.line for mark in (error.problem_mark, error.context_mark) if mark]
    if marked and "\t" in "".join(lines[marked[0] : marked[0] + 1]):
        return marked[0] + 1, "indent with spaces, not tabs"
    for index in (*marked, *(index - 1 for index in marked)):
        if 0 <= index < len(lines) and (remedy := remedy_for(lines[index])):
            return index + 1, remedy
    if marked and _COLON_IN_TEXT.match("".join(lines[marked[0] : marked[0] + 1])):
        return marked[0] + 1, 'put text that holds ": " in quotes'
    return None


def _with_plain_spaces(layout: re.Match[str]) -> str:
    return layout[0].translate(_PLAIN_SPACES)


class _Composer:
    def __init__(self, events: Iterator[Any], file: str, verbatim: bool, lines: list[str]) -> None:
        self.lines = lines
        self.events = events
        self.file = file
        self.verbatim = verbatim
        self.tally = Tally(file, limits_values=not verbatim)
        self.anchors: dict[str, _Anchored] = {}
        self.end = 0  # of the last value

    def document(self) -> Node:
        found = Node(None, self.file, 1)
        for event in self.events:
            if isinstance(event, yaml.NodeEvent):
                node, _ = self._node(event, 0)
                if found.value is None:
                    found = node
                elif node.value is not None:
                    raise node.fault("a second YAML document; a file holds only one")
        return found

    def _node(self, event: Any, depth: int) -> tuple[Node, int]:
        """The value that `event` begins, and how many levels it holds."""
        line = event.start_mark.line + 1
        self.end = event.end_mark.index
        if isinstance(event, yaml.AliasEvent):
            return self._alias(str(event.anchor), line, depth)
        if event.tag not in _TAGS and not self.verbatim:
            raise fault(self.file, line, f"the YAML tag {excerpt(event.tag)!r} is not plain data")
        values, characters = self.tally.values, self.tally.characters
        if isinstance(event, yaml.ScalarEvent):
            self.tally.add(line, depth, characters=len(event.value))
            value = event.value if self.verbatim else self._scalar(event)
            node, height = Node(value, self.file, line), 0
        else:
            self.tally.add(line, depth + 1)
            children, height = self._children(depth + 1)
            is_mapping = isinstance(event, yaml.MappingStartEvent)
            node = Node(self._merged(children) if is_mapping else children, self.file, line)
        node = Node(node.value, self.file, line, (event.start_mark.index, self.end))
        if event.anchor:
            size = (self.tally.values - values, self.tally.characters - characters)
            self.anchors[event.anchor] = _Anchored(node, height, *size)
        return node, height

    def _scalar(self, event: Any) -> str | None:
        if event.tag == _TAG + "str" or (event.style and not event.tag):
            return str(event.value)
        first, last = event.start_mark.line, event.end_mark.line
        lines = self.lines[first : last + 1]
        for number, line in enumerate(lines if "\u3000" in event.value else (), first + 1):
            if _WIDE_INDENT.match(line):
                raise fault(self.file, number, f"not valid YAML: {remedy_for(line)}")
        if event.value in _NULLS:
            return None
        if lines and _NOT_A_COMMENT.match(lines[-1], event.end_mark.column):
            return CutOff(event.value)
        return Bare(event.value) if event.value else None

    def _children(self, depth: int) -> tuple[list[Node], int]:
        children, tallest = [], 0
        while not isinstance(event := next(self.events), yaml.CollectionEndEvent):
            child, height = self._node(event, depth)
            children.append(child)
            tallest = max(tallest, height)
        # A block has no closing bracket, and its end is marked after any comments that follow.
        closing: Any = event
        if closing.end_mark.index > closing.start_mark.index:
            self.end = closing.end_mark.index
        return children, tallest + 1

    def _alias(self, anchor: str, line: int, depth: int) -> tuple[Node, int]:
        if self.verbatim:
            raise fault(self.file, line, "this file cannot use aliases; write the value out")
        if anchor not in self.anchors:
            cause = f"the alias *{excerpt(anchor)} must come after the whole of what it names"
            raise fault(self.file, line, cause)
        node, height, values, characters = self.anchors[anchor]
        try:
            self.tally.add(line, depth + height, values, characters)
        except InputError as error:
            raise InputError(f"{error} once its aliases are expanded") from None
        return node, height

    @staticmethod
    def _merged(children: list[Node]) -> Entries:
        """A mapping's own entries, then those that `<<` brings and it does not override."""
        pairs = []
        sources: list[Node] = []
        for key, value in zip(children[::2], children[1::2], strict=True):
            if isinstance(key.value, Bare) and key.value == "<<":
                sources += value.value if isinstance(value.value, list) else [value]
            else:
                pairs.append((key, value))
        taken = {key.value for key, _ in pairs if isinstance(key.value, str)} if sources else set()
        for source in sources:
            if not isinstance(source.value, Entries):
                raise source.fault("<< can only merge mappings")
            brought = [
                (key, value)
                for key, value in source.value.pairs
                if not (isinstance(key.value, str) and key.value in taken)
            ]
            pairs += brought
            taken.update(key.value for key, _ in brought if isinstance(key.value, str))
        return Entries(pairs)
