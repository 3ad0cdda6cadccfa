"""How providers cache prompts: what a request must say, and what is then read back."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any

from planner_exec.core.messages import MASKED, Message

SHORTEST_CACHED = 1024
"""In tokens, for most providers."""

NEWER_OPENAI = re.compile(r"(^|[/:])gpt-(5\.([6-9]|\d\d)|[6-9])")


@dataclass(frozen=True)
class CacheRule:
    shortest: int = SHORTEST_CACHED
    step: int = 1
    marker: Mapping[str, Any] | None = None
    """Where there is one, a prompt is cached only up to a message that carries it."""


_CLAUDE = {"cache_control": {"type": "ephemeral"}}
_RULES = {
    NEWER_OPENAI.pattern: CacheRule(marker={"prompt_cache_breakpoint": {"mode": "explicit"}}),
    r"claude-(opus-4[-.][56]|haiku-4[-.]5)": CacheRule(4096, marker=_CLAUDE),
    "claude": CacheRule(marker=_CLAUDE),
    r"gemini-(2\.5|3)-flash": CacheRule(),
    "gemini": CacheRule(4096),
    "deepseek": CacheRule(64, step=64),
}


def cache_rule(name: str) -> CacheRule:
    """Any other model is taken to cache as OpenAI's earlier ones do."""
    rules = (rule for pattern, rule in _RULES.items() if re.search(pattern, name))
    return next(rules, CacheRule(step=128))


def breakpoints(messages: Sequence[Message]) -> set[int]:
    """The instructions, the last message, and where the previous request ended.

    Without the third, a provider that looks back only so far misses it after a long batch of calls.
    """
    # What follows a masked result will be masked in its turn, so it is not worth caching.
    last = max((at for at, m in enumerate(messages) if m.text == MASKED), default=len(messages) - 1)
    replies = (at for at in range(last, 0, -1) if messages[at].role == "assistant")
    return {0, next(replies, 1) - 1, last}
