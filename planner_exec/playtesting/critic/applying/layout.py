"""Adds to and removes from lists and mappings, laid out like what is there."""

import json
import re
from collections.abc import Iterator
from typing import Any

from planner_exec.files.tree import Entries, Node
from planner_exec.playtesting.critic.applying.scalars import scalar
from planner_exec.playtesting.critic.applying.source import Source, Splice

_COMMA = re.compile(r"(?:\s++|(?://|#).*+|/\*(?s:.*?)\*/)*+(,?)")
_REST_OF_LINE = re.compile(r"[ \t]*+,?[ \t]*+(?:(?://|#).*|/\*.*\*/[ \t]*)?")
_INDENT = re.compile(r"[ \t]*")


def is_flow(node: Node, source: Source) -> bool:
    """Whether it is between brackets."""
    return source.text.startswith(("[", "{"), source.start(node))


def inline(value: Any, source: Source, quote: str = "", in_flow: bool = True) -> str:
    if isinstance(value, dict):
        pairs = (
            f"{inline(k, source, quote)}: {inline(v, source, quote)}" for k, v in value.items()
        )
        return f"{{{', '.join(pairs)}}}"
    if isinstance(value, list):
        return f"[{', '.join(inline(element, source, quote) for element in value)}]"
    return scalar(value, source, in_flow, quote) if isinstance(value, str) else json.dumps(value)


def appended(node: Node, additions: dict[str, Any] | list[Any], source: Source) -> Iterator[Splice]:
    """To a mapping or a list that holds something."""
    first, last = _last_entry(node)
    quote = '"' if source.written(first).lstrip("{ \n").startswith('"') else ""
    is_compact = isinstance(additions, list) and "\n" not in source.written(last)
    if not is_flow(node, source):
        if is_compact and is_flow(last, source):
            lines = [f"- {inline(element, source, quote)}" for element in additions]
        else:
            lines = _block(additions, source)
        indent = " " * len(source.before(source.start(node)))
        end = source.end(node) + len(source.after(source.end(node)))
        yield Splice(end, end, "".join(f"\n{indent}{line}" for line in lines))
        return
    end, indent = source.end(last), source.before(first.span[0])
    if indent.strip():
        yield Splice(end, end, f", {inline(additions, source, quote)[1:-1]}")
        return
    outer = next(_INDENT.finditer(source.before(node.span[0])))[0]
    step = "" if is_compact else indent.removeprefix(outer)
    lines = _bracketed(additions, source, quote, step)
    text = "".join(f"\n{indent}{line}" for line in lines)
    rest = source.after(end)
    if not _REST_OF_LINE.fullmatch(rest):
        yield Splice(end, end, f",{text}")
    elif _comma_after(end, source):
        yield Splice(end + len(rest), end + len(rest), f"{text},")
    else:
        yield from (Splice(end, end, ","), Splice(end + len(rest), end + len(rest), text))


def removed(node: Node, elements: list[Node], gone: set[int], source: Source) -> Iterator[Splice]:
    """The comments around them stay."""
    for position in sorted(gone):
        start, end = elements[position].span[0], source.end(elements[position])
        if not is_flow(node, source):
            start = source.text.rindex("-", 0, start)
        elif (comma := _comma_after(end, source)) and source.text[end : comma.start].strip():
            yield comma
        elif comma:
            end = comma.end
        before, after = source.before(start), source.after(end)
        if not (before + after).strip():
            yield Splice(max(0, start - len(before) - 1), end + len(after), "")
        elif before.strip() and before.endswith(" "):
            yield Splice(start - 1, end, "")
        else:
            yield Splice(start, end + len(after) - len(after.lstrip(" ")), "")
    kept = [element for position, element in enumerate(elements) if position not in gone]
    is_last_gone = kept and kept[-1] is not elements[-1] and is_flow(node, source)
    if is_last_gone and not _comma_after(source.end(elements[-1]), source):
        yield from filter(None, [_comma_after(source.end(kept[-1]), source)])


def as_a_list(node: Node, source: Source) -> Iterator[Splice]:
    """Of the one entry that stood for it."""
    start, end, written = source.start(node), source.end(node), source.written(node)
    if isinstance(node.value, str):
        quote = written[:1] if written[:1] in "\"'" else ""
        yield Splice(start, end, inline([str(node.value).strip()], source, quote))
    elif is_flow(node, source):
        yield from (Splice(start, start, "["), Splice(end, end, "]"))
    else:
        yield Splice(start, start, "- ")
        for line in re.finditer("\n(?=.)", written):
            yield Splice(start + line.end(), start + line.end(), "  ")


def _last_entry(node: Node) -> tuple[Node, Node]:
    """Its key and value. What an alias brings is written elsewhere."""
    if isinstance(node.value, Entries):
        entries = node.value.pairs
    else:
        entries = [(child, child) for child in node.value] if isinstance(node.value, list) else []
    entries = [(key, value) for key, value in entries if value.file == node.file]
    own = [(key, value) for key, value in entries if value.span >= max(key.span, node.span)]
    return max(own or entries, key=lambda entry: entry[1].span)


def _comma_after(position: int, source: Source) -> Splice | None:
    """As its removal."""
    found = next(_COMMA.finditer(source.text, position))
    return Splice(*found.span(1), "") if found[1] else None


def _is_nested(value: Any) -> bool:
    """Whether it takes lines of its own. A list of names does not."""
    elements = value if isinstance(value, list) else [value]
    return any(isinstance(element, dict) and element for element in elements)


def _block(value: Any, source: Source) -> list[str]:
    lines = []
    if isinstance(value, dict):
        for key, child in value.items():
            name, inner = inline(key, source), _block(child, source) if _is_nested(child) else []
            # Bare, an answer with a comma would look like two.
            is_bare = not (isinstance(child, str) and key in ("answer", "答え"))
            plain = "" if inner else f" {inline(child, source, in_flow=not is_bare)}"
            lines += [f"{name}:{plain}", *(f"  {line}" for line in inner)]
        return lines
    for child in value:
        first, *rest = _block(child, source) if _is_nested(child) else [inline(child, source)]
        lines += [f"- {first}", *(f"  {line}" for line in rest)]
    return lines


def _bracketed(value: Any, source: Source, quote: str, step: str) -> list[str]:
    """What is between its brackets. With no `step` to indent by, each entry takes one line."""
    lines: list[str] = []
    for key, child in value.items() if isinstance(value, dict) else ((None, v) for v in value):
        name = "" if key is None else f"{inline(key, source, quote)}: "
        lines[-1:] = [f"{line}," for line in lines[-1:]]
        if step and _is_nested(child):
            opening, closing = "{}" if isinstance(child, dict) else "[]"
            inner = _bracketed(child, source, quote, step)
            lines += [name + opening, *(step + line for line in inner), closing]
        else:
            lines.append(name + inline(child, source, quote))
    return lines
