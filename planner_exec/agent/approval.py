"""A person's decision on a call, in the terms of LangChain's human-in-the-loop middleware."""

import re
from collections.abc import Callable, Iterable, Mapping
from itertools import takewhile
from typing import Any

from planner_exec.core.environment import Action, Environment, Outcome
from planner_exec.core.errors import InputError, unknown
from planner_exec.core.notation import abridged
from planner_exec.core.text import as_text
from planner_exec.trace.events import Event, Reply, Step

DECISIONS = ("approve", "edit", "reject", "respond")

Call = dict[str, Any]
"""A tool's `name` and `args`."""
Decision = Mapping[str, Any]
Reviewer = Callable[[Environment, Action, int], Decision | None]
"""Given a call and its step's number. None lets it through."""


def carried_out(decision: Decision, action: Action, world: Environment) -> Action | Outcome:
    """The call to make, or what comes of it without any."""
    match decision:
        case {"type": "approve"}:
            return action
        case {"type": "reject"}:
            reason = decision.get("message") or "Do not try it again unless the user asks."
            return Outcome(False, f"The user rejected this call, so it was not made. {reason}")
        case {"type": "respond", "message": message}:
            return Outcome(True, as_text(message), message)
        case {"type": "edit", "edited_action": {"name": str(name), "args": Mapping() as args}}:
            return _edited(name, args, action, world)
    raise InputError(
        "a decision has a type: approve, reject, respond with a message, or edit with an "
        f"edited_action of name and args; not {decision!r:.200}"
    )


def outdated_answer(answer: Action, events: Iterable[Event]) -> Outcome | None:
    """Refuses an answer that quotes what was edited out. `events` come latest first."""
    text = as_text([*answer.args])
    for step in takewhile(lambda event: not isinstance(event, Reply), events):
        if isinstance(step, Step) and step.planned:
            old, new = (_words(as_text([*a.args])) for a in (step.planned, step.action))
            if (old - new) & _words(text) and not (new - old) & _words(text):
                changed = f"the user changed {abridged(step.planned)} to {abridged(step.action)}"
                return Outcome(False, f"The answer was not sent, since {changed}.")
    return None


def _edited(name: str, args: Mapping[str, Any], planned: Action, world: Environment) -> Action:
    tools = {world.call_of(Action(t.name))["name"]: t for t in world.view().callable_tools}
    if name not in tools:
        raise InputError(unknown("tool", name, tools))
    tool = tools[name]
    if tool.name != planned.tool and {tool.name, planned.tool} & {*world.delegates}:
        raise InputError("an edit cannot put a specialist in the place of a tool, or the reverse")
    parameters = {parameter.name: parameter for parameter in tool.parameters}
    if stray := [key for key in args if key not in parameters]:
        raise InputError(unknown(f"argument of {name}", stray[0], parameters))
    if missing := [key for key, p in parameters.items() if p.required and key not in args]:
        raise InputError(f"the edited call of {name} lacks {missing[0]}")
    return Action.by_name(tool, args)


def _words(text: str) -> set[str]:
    """In which 40, 40.0 and 40.00 are one number."""
    return {re.sub(r"\.0+$", "", word) for word in re.findall(r"\d+(?:\.\d+)?|[^\W\d]+", text)}
