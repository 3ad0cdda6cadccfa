"""With many tools, the planner is shown the likeliest in full, and can ask about the rest."""

import math
import re
from collections import Counter
from collections.abc import Collection, Iterable, Sequence
from functools import lru_cache

from planner_exec.agent.plans.model import DESCRIBE
from planner_exec.core.declarations import Declarations, python_name
from planner_exec.core.environment import Tool, View
from planner_exec.core.text import terms
from planner_exec.models.tokens import count

_LIKELIEST = 4
_HITS = 4
# Tokens that leaving something out must save. A bare signature is mostly enough to call a tool
# by, while a name alone costs a turn to ask about.
_WORTH_BARE_SIGNATURES = 400
_WORTH_NAMES_ALONE = 2000


def declared(tools: Sequence[Tool], task: str, asked_for: Collection[str]) -> list[str]:
    return [*_declared((*tools,), task, frozenset(asked_for))]


def details(words: str, view: View, asked_for: set[str]) -> str:
    """The tools that are named, or else those that best match the words."""
    names = set(re.findall(r"\w+", words))
    tools = view.callable_tools
    found = [tool for tool in tools if python_name(tool.name) in names]
    found = found or _ranked(tools, words)[:_HITS]
    asked_for.update(tool.name for tool in found)
    return "\n".join(Declarations().of(found)) or "No function matches."


def after_failure(tools: Iterable[Tool], view: View, asked_for: set[str]) -> list[str]:
    """In full, those tools that failed and that the planner has seen only in brief."""
    shown = "\n".join(declared(view.callable_tools, view.task, asked_for))
    unseen = [tool for tool in dict.fromkeys(tools) if tool.description not in shown]
    asked_for.update(tool.name for tool in unseen)
    return Declarations().of(unseen)


@lru_cache(maxsize=16)
def _declared(tools: tuple[Tool, ...], task: str, asked_for: frozenset[str]) -> tuple[str, ...]:
    chosen = {"answer", *asked_for, *(tool.name for tool in _ranked(tools, task)[:_LIKELIEST])}
    rest, declarations = [tool for tool in tools if tool.name not in chosen], Declarations()
    first = declarations.of([*(tool for tool in tools if tool.name in chosen), DESCRIBE])
    whole = Declarations().of(tools)
    bare = [*first, *declarations.of(rest, bare=True)]
    names = [*first, f"To describe before use: {', '.join(python_name(t.name) for t in rest)}"]
    if _tokens(whole) - _tokens(bare) < _WORTH_BARE_SIGNATURES:
        return tuple(whole)
    return tuple(bare if _tokens(bare) - _tokens(names) < _WORTH_NAMES_ALONE else names)


def _tokens(lines: Sequence[str]) -> int:
    return sum(map(count, lines))


def _ranked(tools: Sequence[Tool], text: str) -> list[Tool]:
    """Those that share words with the text. A rare word counts most, and twice in a name."""
    wanted = terms(text.replace("_", " "))
    named = [terms(tool.name.replace("_", " ")) & wanted for tool in tools]
    said = [
        own | (terms(tool.description) & wanted) for tool, own in zip(tools, named, strict=True)
    ]
    spread = Counter(word for words in said for word in words)
    scores = [
        sum(math.log(1 + len(tools) / spread[word]) * (1 + (word in own)) for word in sorted(words))
        for own, words in zip(named, said, strict=True)
    ]
    return [tools[n] for n in sorted(range(len(tools)), key=lambda n: -scores[n]) if scores[n]]
