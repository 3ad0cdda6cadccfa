"""How names, actions and outcomes are written for a player, the same under every strategy."""

import json
import re
from collections.abc import Iterable
from typing import Any

from planner_exec.core.environment import Action, GimmickView, Outcome, Tool, View
from planner_exec.core.text import as_text, one_line

FAILED = "Failed: "
FAILED_THIS_TIME = "Failed this time: "
EARLIER = "(earlier) "
SEARCHED = "(searched) "
GOT, GONE = "[got]", "[gone]"
ALL_GONE = "all gone but"
GIMMICK_OVER = "gimmick over"
SUGGESTS = "The designer suggests"
SUMMARISE = "Summarise the play so far."
CHANGES = {"gained": "got", "lost": "not held", "revealed": "appeared", "removed": "gone"}

_LONGEST_ARGUMENT = 120
_NEEDS_QUOTES = re.compile(r'[,;:|*#()\[\]"\n]|^\s|\s$|^$')


def quoted(value: Any) -> str:
    """A name as it is, or as JSON where its punctuation could be misread."""
    if isinstance(value, str) and not _NEEDS_QUOTES.search(value):
        return value
    return json.dumps(value, ensure_ascii=False) if isinstance(value, str) else as_text(value)


def listed(values: Iterable[Any], separator: str = ", ") -> str:
    return separator.join(map(quoted, values))


def written(action: Action) -> str:
    return f"{action.tool}({listed(action.args)})"


def abridged(action: Action) -> str:
    """For a prompt, which a long value that was passed on must stay out of."""
    texts = map(quoted, action.args)
    cut = (
        text if len(text) <= _LONGEST_ARGUMENT else f"{text[:_LONGEST_ARGUMENT]}…" for text in texts
    )
    return f"{action.tool}({', '.join(cut)})"


def edit_notice(made: Action) -> str:
    return f"[The user changed this call to {abridged(made)}; do not make the original.]"


def signature(tool: Tool) -> str:
    kinds = (
        (p.name + "?" * (not p.required), listed(p.choices, "|") or p.type) for p in tool.parameters
    )
    parameters = (name if kind == "string" else f"{name}: {kind}" for name, kind in kinds)
    return f"{tool.name}({', '.join(parameters)})"


def changes(outcome: Outcome) -> str:
    return " ".join(
        f"[{label}: {listed(names)}]"
        for field, label in CHANGES.items()
        if (names := getattr(outcome, field))
    )


def verdict(outcome: Outcome) -> str:
    return "" if outcome.ok else FAILED if outcome.permanent else FAILED_THIS_TIME


def observation(outcome: Outcome) -> str:
    """An outcome's text and what changed."""
    return f"{verdict(outcome)}{outcome.text} {changes(outcome)}".strip()


def headline(gimmick: GimmickView) -> str:
    """All that a planner, who delegates, is told of a gimmick."""
    goal = gimmick.view.task.strip().partition("\n")[0][:200]
    return one_line(f"{quoted(gimmick.name)}: {goal} {gimmick.lacks}")


def description(gimmick: GimmickView) -> str:
    """What a player who works a gimmick directly is told."""
    view = gimmick.view
    state = {
        "at": (view.place,) if view.place else (),
        "has": view.visible,
        "holding": view.inventory,
    }
    shown = " ".join(f"({label}: {listed(names)})" for label, names in state.items() if names)
    tools = listed(tool.name for tool in gimmick.tools)
    return one_line(f"{quoted(gimmick.name)}: {view.task} {shown} {gimmick.lacks} Tools: {tools}")


def numbered(choices: Iterable[str]) -> list[str]:
    return [f"{number}. {text}" for number, text in enumerate(choices, 1)]


def without_choices(lines: Iterable[str], view: View) -> list[str]:
    offered = numbered(view.choices)
    return [line for line in lines if line not in offered]


def chosen(action: Action, view: View) -> str | None:
    """The text of the numbered choice that the action takes, if it takes one."""
    texts = {str(number): text for number, text in enumerate(view.choices, 1)}
    return texts.get(str(action.args[0])) if texts and len(action.args) == 1 else None
