"""With many tools, the planner is shown the likeliest in full, and can ask about the rest."""

import math
import re
from collections import Counter
from collections.abc import Collection, Iterable, Sequence
from functools import lru_cache
from typing import TYPE_CHECKING

from planner_exec.agent.plans.model import DESCRIBE
from planner_exec.core.declarations import Declarations, python_name
from planner_exec.core.environment import Tool, View
from planner_exec.core.text import terms
from planner_exec.models.tokens import count

if TYPE_CHECKING:
    from planner_exec.agent.episode import Episode

_LIKELIEST = 4
_HITS = 4
# Tokens that leaving something out must save. A bare signature is mostly enough to call a tool
# by, while a name alone costs a turn to ask about.
_WORTH_BARE_SIGNATURES = 400
_WORTH_NAMES_ALONE = 2000
_MESSAGES_IN_A_CHAT = 5  # each may need other tools, so leaving some out must save that much more


def declared(tools: Sequence[Tool], task: str, asked_for: Collection[str]) -> list[str]:
    return [*_declared((*tools,), task, frozenset(asked_for), 1)]


def for_episode(tools: Sequence[Tool], episode: "Episode") -> list[str]:
    """In a conversation with a journal they stay the same, so that a provider can cache them."""
    task, asked_for = episode.view.task, episode.workspace.described
    if not episode.world.is_chat:
        return declared(tools, task, asked_for)
    if episode.schedule.keeps_journal:
        task, asked_for = "", set()
    return [*_declared((*tools,), task, frozenset(asked_for), _MESSAGES_IN_A_CHAT)]


def for_message(episode: "Episode") -> list[str]:
    """In full, the tools that a user's message may need and that were shown only in brief."""
    return unseen_among(_ranked(episode.view.tools, episode.view.task)[:_LIKELIEST], episode)


def details(words: str, view: View, asked_for: set[str]) -> str:
    """The tools that are named, or else those that best match the words."""
    names = set(re.findall(r"\w+", words))
    tools = view.callable_tools
    found = [tool for tool in tools if python_name(tool.name) in names]
    found = found or _ranked(tools, words)[:_HITS]
    asked_for.update(tool.name for tool in found)
    return "\n".join(Declarations().of(found)) or "No function matches."


def unseen_among(tools: Iterable[Tool], episode: "Episode") -> list[str]:
    """In full, those that the planner has seen only in brief."""
    shown = for_episode(episode.view.callable_tools, episode)
    is_whole = DESCRIBE.description not in "".join(shown)
    asked_for = episode.workspace.described
    unseen = [
        tool
        for tool in dict.fromkeys(tools)
        if not (is_whole or tool.name in asked_for or tool.description[-30:] in "".join(shown))
    ]
    asked_for.update(tool.name for tool in unseen)
    return Declarations().of(unseen)


@lru_cache(maxsize=16)
def _declared(
    tools: tuple[Tool, ...], task: str, asked_for: frozenset[str], tasks: int
) -> tuple[str, ...]:
    whole = _whole(tools)
    if _tokens(whole) < _WORTH_BARE_SIGNATURES * tasks:
        return whole
    chosen = {"answer", *asked_for, *(tool.name for tool in _ranked(tools, task)[:_LIKELIEST])}
    rest, declarations = [tool for tool in tools if tool.name not in chosen], Declarations()
    first = declarations.of([*(tool for tool in tools if tool.name in chosen), DESCRIBE])
    bare = [*first, *declarations.of(rest, bare=True)]
    names = [*first, f"To describe before use: {', '.join(python_name(t.name) for t in rest)}"]
    if _tokens(whole) - _tokens(bare) < _WORTH_BARE_SIGNATURES * tasks:
        return whole
    return tuple(bare if _tokens(bare) - _tokens(names) < _WORTH_NAMES_ALONE * tasks else names)


@lru_cache(maxsize=16)
def _whole(tools: tuple[Tool, ...]) -> tuple[str, ...]:
    return tuple(Declarations().of(tools))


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
