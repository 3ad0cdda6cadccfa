"""How names, actions and outcomes are written for a player, the same under every strategy."""

import json
import re
from collections.abc import Iterable
from typing import Any

from planner_exec.environment import Action, Outcome, Tool

FAILED = "Failed: "
FAILED_THIS_TIME = "Failed this time: "
SUMMARISE = "Summarise the play so far."
CHANGES = {"gained": "got", "lost": "used up", "revealed": "appeared", "removed": "gone"}

_NEEDS_QUOTES = re.compile(r'[,;:|*#()\[\]"\n]|^\s|\s$|^$')


def quoted(value: Any) -> str:
    """A name as it is, or as JSON where its punctuation could be misread."""
    if isinstance(value, str) and not _NEEDS_QUOTES.search(value):
        return value
    return json.dumps(value, ensure_ascii=False, default=repr)


def listed(values: Iterable[Any], separator: str = ", ") -> str:
    return separator.join(map(quoted, values))


def written(action: Action) -> str:
    return f"{action.tool}({listed(action.args)})"


def signature(tool: Tool) -> str:
    kinds = ((p.name, listed(p.choices, "|") or p.type) for p in tool.parameters)
    parameters = (name if kind == "string" else f"{name}: {kind}" for name, kind in kinds)
    return f"{tool.name}({', '.join(parameters)})"


def changes(outcome: Outcome) -> str:
    return " ".join(
        f"[{label}: {listed(names)}]"
        for field, label in CHANGES.items()
        if (names := getattr(outcome, field))
    )


def observation(outcome: Outcome) -> str:
    """An outcome's text and what changed."""
    verdict = "" if outcome.ok else FAILED if outcome.permanent else FAILED_THIS_TIME
    return f"{verdict}{outcome.text} {changes(outcome)}".strip()
