"""A story's passages and endings, and a copy of it that tells which of them play has met."""

import json
import re
from collections.abc import Iterator
from functools import cache
from typing import Any

import networkx as nx

from planner_exec.core.text import one_line
from planner_exec.files.tree import fault
from planner_exec.worlds.checking.outline import Ending, Outline, Passage, Source
from planner_exec.worlds.ink.loading import Compiled
from planner_exec.worlds.ink.program import IS_FALLBACK, Part, Program
from planner_exec.worlds.ink.reads import CHANCE, Reads

STOP = "$stop"
"""A variable that is added, and holds the number of the last place where the flow could stop."""
_ENDING = re.compile(r"\s*ending\s*[:：]\s*(\S.*?)\s*", re.IGNORECASE)
_DECLARATIONS = "global decl"


def ending_in(tag: str) -> str:
    match = _ENDING.fullmatch(tag)
    return match[1] if match else ""


def is_bad(tag: str) -> bool:
    return tag.strip().lower() == "bad"


class Script:
    def __init__(self, compiled: Compiled) -> None:
        self.name = re.sub(r"(\.ink)?(\.json)?$", "", compiled.path.name, flags=re.IGNORECASE)
        try:
            story = json.loads(compiled.text)
            self.program = Program(story["root"], compiled.path.name, compiled.lines)
            self.part_at = cache(self.program.nearest)
            self.reads = Reads(self.program)
            self.passages_at: dict[str, tuple[int, ...]] = {}
            """By the path of a line of text or of a choice, the passages that it shows."""
            self.stops: list[Part] = []
            ends = [p for p in self.program.parts if p.json in ("end", "done")]
            self.can_end = 1 << len(self.reads.uses)
            self.ahead = self.program.ahead(self.reads.marks | dict.fromkeys(ends, self.can_end))
            passages, endings = self._passages(), self._endings()
            self._mark(story["root"])
            stubs = self._replace_externals(story["root"])
        except json.JSONDecodeError as error:
            raise fault(str(compiled.path), error.lineno, f"not JSON: {error.msg}") from None
        except (LookupError, TypeError, ValueError, AttributeError, RecursionError) as error:
            raise fault(str(compiled.path), None, "not a compiled ink story") from error
        self.outline = Outline(passages, endings, CHANCE in self.reads.uses, stubs)
        self.marked = json.dumps(story)
        """The story to run. It counts a visit to each line of text, and sets `STOP`."""

    def ending_of(self, part: Part) -> str:
        return part.source.knot or self.name

    def _passages(self) -> list[Passage]:
        found = sorted(self._texts(), key=lambda each: each[0].source.in_order)
        self.passages_at = {part.path: (number,) for number, (part, _) in enumerate(found)}
        # Which words a shuffle shows is up to the seed, so reaching it counts as showing them all.
        for shuffle in self.reads.wording:
            paths = [part.path for part in shuffle.within() if part.path in self.passages_at]
            numbers = {number for path in paths for number in self.passages_at[path]}
            self.passages_at |= dict.fromkeys(paths, tuple(numbers))
        reachable = self.program.reachable
        return [Passage(one_line(text), part.source, part in reachable) for part, text in found]

    def _texts(self) -> Iterator[tuple[Part, str]]:
        offered = ""
        for part in self.program.parts:
            holder = part.parent
            if holder and part.get("*"):
                start = holder.named["s"].within() if "s" in holder.named else ()
                if not (part.get("flg") or 0) & IS_FALLBACK:
                    yield part, "".join(p.text for p in start if not p.in_tag) + offered
                offered = ""
            elif part.in_string:
                offered += "" if part.in_tag else part.text
            elif part.json == "\n":
                offered = ""
            elif part.text.strip() and not part.in_tag and not _starts_a_choice(part):
                yield part, part.text

    def _endings(self) -> list[Ending]:
        """An END that a tag may lead to is listed only if play gets there without one."""
        program = self.program
        tags = {part: tag for part in program.parts if (tag := _whole_tag(part))}
        named = {part: name for part, tag in tags.items() if (name := ending_in(tag))}
        bad = {part.parent for part, tag in tags.items() if is_bad(tag)}
        # These include tags whose name is worked out in play.
        tagged = [*named, *(p for p in program.parts if _is_tag(p) and ending_in(f"{p.text}?"))]
        after_a_tag = {part for layer in nx.bfs_layers(program.flow, tagged) for part in layer}
        with_a_tag = {part.source.knot for part in tagged} | {_DECLARATIONS}
        for part in program.parts:
            if part.json != "end" or part in after_a_tag or part.source.knot in with_a_tag:
                continue
            # Authors put a spare END after a knot's last divert, and mean no ending by it.
            if part in program.reachable or program.find(part.source.knot) not in program.reachable:
                named[part] = self.ending_of(part)
        endings: dict[str, Ending] = {}
        for part in sorted(named, key=lambda p: (p not in program.reachable, p.source.in_order)):
            kind = "bad" if part.parent in bad else "good"
            ending = Ending(named[part], kind, part.source, part in program.reachable)
            endings.setdefault(ending.name, ending)
        return [*endings.values()]

    def _mark(self, root: list[Any]) -> None:
        """Paths count positions, so a mark either wraps an instruction or comes last."""
        for part in self.program.parts:
            if part.source.knot == _DECLARATIONS:
                continue
            if part.is_container:
                if part.index is None and part.source.knot not in self.program.functions:
                    part.json.insert(-1, [*self._stop_at(_last_line(part)), None])
            elif part.parent and part.json in ("end", "done"):
                part.parent.json[part.index] = [*self._stop_at(part), part.json, None]
            elif part.parent and part.text and part.path in self.passages_at:
                part.parent.json[part.index] = [part.json, {"#f": 1}]
        root[-1] = root[-1] or {}
        declarations = root[-1].setdefault(_DECLARATIONS, ["end", None])
        declarations.insert(-2, ["ev", -1, {"VAR=": STOP}, "/ev", None])

    def _stop_at(self, part: Part) -> list[Any]:
        self.stops.append(part)
        return ["ev", len(self.stops) - 1, "/ev", {"VAR=": STOP, "re": True}]

    def _replace_externals(self, root: list[Any]) -> dict[str, Source]:
        """Each calls the story's function of its name, or else one that returns 0."""
        stubs: dict[str, Source] = {}
        for part in self.program.parts:
            if name := part.get("x()"):
                pops = ["pop"] * part.json.pop("exArgs", 0)
                part.json["f()"] = part.json.pop("x()")
                if name not in self.program.root.named:
                    root[-1][name] = [*pops, "ev", 0, "/ev", "~ret", None]
                    stubs.setdefault(name, part.source)
        return stubs


def _starts_a_choice(part: Part) -> bool:
    """Such text is worked out even where the choice is hidden, so it goes with the choice."""
    while part.parent and part.parent.named.get("s") is not part:
        part = part.parent
    return bool(part.parent and any(child.get("->") == "$r" for child in part.content))


def _is_tag(part: Part) -> bool:
    """Not one inside a choice's brackets, which labels the choice."""
    return part.in_tag and bool(part.text) and not part.in_string


def _whole_tag(part: Part) -> str:
    """The tag that it is, unless part of that is worked out in play."""
    if _is_tag(part) and part.parent and part.index:
        around = [p.json for p in part.parent.content[part.index - 1 : part.index + 2 : 2]]
        return part.text if around == ["#", "/#"] else ""
    return str(part.get("#") or "")  # as compilers before ink 1.1 wrote it


def _last_line(container: Part) -> Part:
    """Where the flow runs out: its last instruction, leaving out what its choices lead to."""
    parts, last = [container], container
    while parts:
        part = parts.pop()
        parts += part.content
        if (part.source.line or 0) > (last.source.line or 0):
            last = part
    return last
