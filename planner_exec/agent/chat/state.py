"""The state of the graph that `create_agent` gives. All that is checkpointed is plain data."""

from collections.abc import Mapping
from typing import Annotated, Any, NotRequired

from langchain_core.messages import AnyMessage, RemoveMessage
from langgraph.channels import UntrackedValue
from langgraph.graph import add_messages
from typing_extensions import TypedDict  # pydantic reads no other on Python 3.11

from planner_exec.agent.state import StepOutcome
from planner_exec.core.usage import Usage


def appended(earlier: list[Any], update: Any) -> Any:
    """`add_messages`, without its pass over every earlier message where all of these are new."""
    given = update if isinstance(update, list) else [update]
    is_known = not earlier or (isinstance(earlier, list) and hasattr(earlier[-1], "id"))
    if not is_known or any(_is_a_removal(message) for message in given):
        return add_messages([*earlier], update)
    new: Any = add_messages([], update)
    is_an_edit = not {m.id for m in new}.isdisjoint(m.id for m in earlier)
    return add_messages([*earlier], new) if is_an_edit else [*earlier, *new]


def _is_a_removal(message: Any) -> bool:
    kind = message.get("type", message.get("role")) if isinstance(message, dict) else None
    return isinstance(message, RemoveMessage) or kind == "remove"


class Input(TypedDict):
    messages: Annotated[list[AnyMessage], appended]


class Output(Input):
    structured_response: NotRequired[Any]
    usage: NotRequired[dict[str, Any]]
    """Of the whole thread: the fields of `Usage`, `tokens`, `turns`, and the same `by_role`."""
    stop_reason: NotRequired[str | None]
    """Of the latest message. It is `won` if that was answered."""


class Shown(Output):
    """What `stream` and `get_state` show."""

    plan: NotRequired[str]
    outcomes: NotRequired[list[StepOutcome]]
    context: NotRequired[str]


class Progress(TypedDict):
    """How far the answer to the latest message has come. The rest is rebuilt from this."""

    messages: int
    """How many there were when it began."""
    began: str
    seed: int
    unfinished: str
    """What the message before had done when it was left, if `messages` cannot show that."""
    usage_before: dict[str, Any]
    nodes: int
    """How many of the strategy's have finished."""
    next: str
    trace: bytes
    decisions: dict[str, Any]
    """On calls that needed approval, by step number and call."""
    pending: dict[str, Any] | None
    steps_shown: int
    """How many are in `messages`."""


class State(Shown):
    planner_exec_thread: NotRequired[dict[str, Any]]
    """What is kept from one message to the next."""
    planner_exec_progress: NotRequired[Progress | None]
    planner_exec_run: NotRequired[Annotated[Any, UntrackedValue]]


def usage_of(data: Mapping[str, Any]) -> Usage:
    return Usage(**{name: data[name] for name in vars(Usage()) if name in data})


def with_usage(before: Mapping[str, Any], added: list[tuple[str, Usage]]) -> dict[str, Any]:
    """`added` has a role and a usage for each model call."""

    def summed(earlier: Mapping[str, Any], usages: list[Usage]) -> dict[str, Any]:
        total = sum(usages, usage_of(earlier))
        turns = earlier.get("turns", 0) + len(usages)
        return {**vars(total), "tokens": total.tokens, "turns": turns}

    by_role = dict(before.get("by_role", {}))
    for role in dict(added):
        by_role[role] = summed(by_role.get(role, {}), [u for r, u in added if r == role])
    return {**summed(before, [usage for _, usage in added]), "by_role": by_role}
