"""Finds where in a file two editions of a stage differ."""

from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Sequence
from difflib import SequenceMatcher
from functools import cache
from typing import Any

from pydantic import BaseModel

from planner_exec.files.fitting import located
from planner_exec.files.spelling import clean_name, folded
from planner_exec.files.tree import Entries, Node
from planner_exec.playtesting.critic.applying import layout
from planner_exec.playtesting.critic.applying.scalars import reworded
from planner_exec.playtesting.critic.applying.source import Source, Splice
from planner_exec.playtesting.critic.keys import IN_JAPANESE, respelt
from planner_exec.worlds.escape.spellings import KEYS
from planner_exec.worlds.escape.stage import Stage

Splices = Iterator[tuple[Source, Splice]]
_PROSE = {"message", "not_yet_message", "quote"}


class Differences:
    """The splices bring the file nearer to the new edition. It may take several rounds."""

    def __init__(self, document: Node, source_of: Callable[[str], Source]) -> None:
        self._document, self._source_of = document, cache(source_of)
        nodes = [*_nodes(document)]
        self._uses = Counter(map(id, nodes))
        mappings = (node.value for node in nodes if isinstance(node.value, Entries))
        keys = Counter(str(key.value) for mapping in mappings for key, _ in mapping.pairs)
        self._spellings: dict[str, str] = {}
        for key, _ in keys.most_common():
            self._spellings.setdefault(folded(KEYS.get(folded(key), key)), key)
        self._is_japanese = not self._spellings.get("name", "").isascii()

    def between(self, old: Stage, new: Stage) -> Splices:
        return self._part(old, new, self._own(self._document))

    def _spelt(self, key: str) -> str:
        usual = IN_JAPANESE.get(key, key) if self._is_japanese else key
        return self._spellings.get(folded(key), usual)

    def _value(self, old: Any, new: Any, data: Any, node: Node, in_flow: bool) -> Splices:
        """`data` is the new value as a file would have it."""
        source = self._source_of(self._own(node).file)
        start, end = source.start(node), source.end(node)
        if isinstance(old, BaseModel) and isinstance(new, BaseModel) and node.value:
            yield from self._part(old, new, node)
        elif isinstance(old, tuple) and old:
            yield from self._elements(
                old, new, data if isinstance(data, list) else [data], node, in_flow
            )
        elif isinstance(old, dict) and old:
            yield from self._named(old, new, node)
        elif isinstance(new, str) and isinstance(node.value, str):
            yield source, Splice(start, end, reworded(source.written(node), new, source, in_flow))
        else:
            text = layout.inline(data, source, in_flow=in_flow)
            yield source, Splice(start, end, " " * (start == end) + text)

    def _part(self, old: BaseModel, new: BaseModel, node: Node) -> Splices:
        source, model = self._source_of(node.file), type(new)
        if not isinstance(node.value, Entries):  # a room or an exit as a bare name
            text = layout.inline({self._spelt(vars(model)["main_key"]): node.value}, source)
            yield source, Splice(source.start(node), source.end(node), text)
            return
        before, after = (_dumped(part) for part in (old, new))
        in_flow, missing = layout.is_flow(node, source), {}
        for name, field in model.model_fields.items():
            if before.get(key := field.alias or name) == after.get(key):
                continue
            given = after[key] if key in after else new.model_dump(mode="json")[key]
            [(key, data)] = respelt({key: given}, self._spelt).items()
            child, _ = located(model, node, [name])
            if child is node:
                missing[key] = data
            else:
                yield from self._value(getattr(old, name), getattr(new, name), data, child, in_flow)
        if missing and source.text.startswith(("[", "- ", "-\n"), source.start(node)):
            raise node.fault(
                f"a bare list of objects has no place for {next(iter(missing))!r}; "
                "put the list under the key object_definitions"
            )
        if missing and not node.value.pairs:
            text = layout.inline(missing, source)
            yield source, Splice(source.start(node), source.end(node), text)
        elif missing:
            yield from ((source, splice) for splice in layout.appended(node, missing, source))

    def _elements(
        self, old: Sequence[Any], new: Sequence[Any], data: list[Any], node: Node, in_flow: bool
    ) -> Splices:
        source = self._source_of(node.file)
        splices: Iterable[Splice] = ()
        if not isinstance(node.value, list):
            if len(new) == 1:
                yield from self._value(old[0], new[0], data[0], node, in_flow)
            else:
                splices = layout.as_a_list(node, source)
        else:
            elements = [child for child in node.value if child.value not in (None, "")]
            if gone := {*_gone(old, new)}:
                splices = layout.removed(node, [*map(self._own, elements)], gone, source)
            else:
                for was, now, written, child in zip(old, new, data, elements, strict=False):
                    if _dumped(was) != _dumped(now):
                        yield from self._value(
                            was, now, written, child, layout.is_flow(node, source)
                        )
                splices = layout.appended(node, data[len(old) :], source) if new[len(old) :] else ()
        yield from ((source, splice) for splice in splices)

    def _named(self, old: dict[str, Any], new: dict[str, Any], node: Node) -> Splices:
        """The texts of states. Any other change is left undone, and so refused."""
        for mapping in node.value if isinstance(node.value, list) else [node]:
            for key, child in mapping.value.pairs if isinstance(mapping.value, Entries) else ():
                name = clean_name(str(key.value))
                if isinstance(text := new.get(name), str) and text != old.get(name):
                    in_flow = layout.is_flow(mapping, self._source_of(node.file))
                    yield from self._value(old.get(name), text, text, child, in_flow)

    def _own(self, node: Node) -> Node:
        if node.span == (0, 0):
            raise node.fault("this is Python source; only YAML and JSON can be edited")
        if self._uses[id(node)] > 1:
            raise node.fault("this is shared through a YAML anchor; write it out where it is used")
        return node


def _nodes(node: Node) -> Iterator[Node]:
    """Once for each use."""
    yield node
    if isinstance(node.value, Entries):
        for _, child in node.value.pairs:
            yield from _nodes(child)
    elif isinstance(node.value, list):
        for child in node.value:
            yield from _nodes(child)


def _dumped(value: Any, without: set[str] | None = None) -> Any:
    if isinstance(value, BaseModel):
        return value.model_dump(mode="json", exclude_defaults=True, exclude=without)
    return value


def _gone(old: Sequence[Any], new: Sequence[Any]) -> Iterator[int]:
    """The positions of what was removed, and not just reworded."""
    for _, start, end, new_start, new_end in _compared(old, new):
        if end - start > new_end - new_start:
            for _, a, b, c, d in _compared(old[start:end], new[new_start:new_end], _PROSE):
                yield from range(start + a + d - c, start + b)


def _compared(
    old: Sequence[Any], new: Sequence[Any], without: set[str] | None = None
) -> Sequence[tuple[str, int, int, int, int]]:
    keys = ([repr(_dumped(element, without)) for element in side] for side in (old, new))
    return SequenceMatcher(None, next(keys), next(keys)).get_opcodes()
