"""A compiled story as instructions, and where control can go from each."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from typing import Any

import networkx as nx

from planner_exec.worlds.checking.outline import Source

DIVERTS = ("->", "->t->", "f()")
HAS_CONDITION, IS_FALLBACK, ONCE_ONLY = 1, 8, 16
"""A choice's flags."""
_RETURN = "$r"
"""How the compiler gets back from the text that a choice both offers and prints."""


@dataclass(eq=False, slots=True)
class Part:
    """An instruction, or a container of parts."""

    json: Any
    path: str
    parent: "Part | None"
    index: int | None
    """None for a container that can only be reached by its name."""
    source: Source
    in_string: bool = False
    in_tag: bool = False
    content: list["Part"] = field(default_factory=list)
    named: dict[str, "Part"] = field(default_factory=dict)

    @property
    def is_container(self) -> bool:
        return isinstance(self.json, list)

    @property
    def text(self) -> str:
        return self.json[1:] if isinstance(self.json, str) and self.json.startswith("^") else ""

    def get(self, key: str) -> Any:
        return self.json.get(key) if isinstance(self.json, dict) else None

    def after(self) -> "Part | None":
        """What comes next, unless the flow runs out."""
        part = self
        while part.parent and part.index is not None:
            if part.index + 1 < len(part.parent.content):
                return part.parent.content[part.index + 1]
            part = part.parent
        return None

    def within(self) -> Iterator["Part"]:
        """Itself and all that it holds."""
        yield self
        for child in (*self.content, *(c for c in self.named.values() if c.index is None)):
            yield from child.within()


class Program:
    def __init__(self, root: list[Any], file: str, lines: Mapping[str, tuple[str, int]]) -> None:
        self._lines = lines
        self.root = self._read(Part(root, "", None, None, Source(file)))
        self.parts = [*self.root.within()]
        self.stored_targets = [
            target
            for part in self.parts
            if _RETURN not in (part.get("^->") or _RETURN) and (target := self.target(part, "^->"))
        ]
        """Where a divert that is held in a variable may lead."""
        called = (self.target(part, "f()") or self.target(part, "x()") for part in self.parts)
        self.functions = {function.source.knot for function in called if function}
        self.flow: nx.DiGraph[Any] = nx.DiGraph()
        self.flow.add_nodes_from(self.parts)
        self.flow.add_edges_from((p, q) for p in self.parts for q in self._next(p) if q)
        self.flow.add_edges_from((self, target) for target in self.stored_targets)
        self.reachable = nx.descendants(self.flow, self.root)

    def find(self, path: str, start: Part | None = None) -> Part | None:
        part: Part | None = start if path.startswith(".") else self.root
        for name in filter(None, path.split(".")):
            if part is None:
                break
            if name == "^":
                part = part.parent
            elif name.isascii() and name.isdigit():
                part = part.content[int(name)] if int(name) < len(part.content) else None
            else:
                part = part.named.get(name)
        return part

    def target(self, part: Part, key: str) -> Part | None:
        path = part.get(key)
        return None if path is None or part.get("var") else self.find(path, part)

    def nearest(self, path: str) -> Part:
        """For a path from the runtime, which may lead into a part that was added."""
        while (part := self.find(path)) is None:
            path = path.rpartition(".")[0]
        return part

    def ahead(self, marks: Mapping[Part, int]) -> dict[Any, int]:
        """For each part, the bits of all the marks that control may come to from it."""
        loops = nx.condensation(self.flow)
        bits: dict[int, int] = {}
        for loop in reversed([*nx.topological_sort(loops)]):
            found = [marks.get(part, 0) for part in loops.nodes[loop]["members"]]
            total = 0
            for more in filter(None, (*(bits[later] for later in loops[loop]), *found)):
                total = total | more if total else more  # most parts share the next one's number
            bits[loop] = total
        return {part: bits[loop] for part, loop in loops.graph["mapping"].items()}

    def _next(self, part: Part) -> Iterator[object]:
        """A call leads both into its target and past it, so a return need lead nowhere."""
        after = part.after()
        if part.is_container:
            yield part.content[0] if part.content else after
            return
        yield from (self.target(part, key) for key in (*DIVERTS, "x()", "*"))
        if _RETURN in (part.get("^->") or ""):
            yield self.target(part, "^->")
        if part.get("var") and part.get("->") != _RETURN:
            yield self  # stands for all the stored targets
        if part.json == "->->" and part.parent and part.index is not None:
            is_plain = [p.json for p in part.parent.content[: part.index][-2:]] == ["void", "/ev"]
            yield None if is_plain else self
        if part.json == "thread" and after:
            yield after.after()
        leaves = part.get("->") is not None and not part.get("c")
        if not leaves and part.json not in ("end", "done", "->->", "~ret"):
            yield after

    def _read(self, container: Part) -> Part:
        *content, last = container.json
        strings, in_tag = int(container.in_string), container.in_tag
        for index, json in enumerate(content):
            name = (json[-1] or {}).get("#n") if isinstance(json, list) else None
            strings += (json == "str") - (json == "/str")
            in_tag = json == "#" or (in_tag and json != "/#")
            container.content.append(self._child(container, json, name, index, strings, in_tag))
        for name, json in (last or {}).items():
            if isinstance(json, list):
                self._child(container, json, name, None, container.in_string, container.in_tag)
        return container

    def _child(
        self, parent: Part, json: Any, name: str | None, index: int | None, strings: int, tag: bool
    ) -> Part:
        path = f"{parent.path}.{name or index}".removeprefix(".")
        file, line = self._lines.get(path, parent.source[:2])
        knot = parent.source.knot if parent.parent or index is not None else path
        part = Part(json, path, parent, index, Source(file, line, knot), strings > 0, tag)
        if name:
            parent.named[name] = part
        return self._read(part) if part.is_container else part
