"""What a strategy carries from one message to the next, and how it takes in others' messages."""

from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import replace
from json import loads
from typing import Any

from planner_exec.agent import prompts
from planner_exec.agent.context import AGENT, USER
from planner_exec.agent.episode import Episode
from planner_exec.agent.memory import node as memory
from planner_exec.agent.state import State, StepOutcome, remark
from planner_exec.core.environment import Action, Outcome
from planner_exec.core.messages import Message, ToolCall
from planner_exec.core.notation import abridged
from planner_exec.core.scene.transition import Transition
from planner_exec.models.replies import parsed_arguments

_LONGEST_ECHO = 1200  # characters of an answer that a program made; recall finds the rest
_UNKNOWN_PLAN = "# (program not kept)"


def planner_saved(episode: Episode, state: State, answer: str) -> dict[str, Any]:
    said = episode.memory.hear(AGENT, answer, len(episode.session.outcomes))
    outcomes = [*state["outcomes"], _echoed(said, state["plan"])]
    if not episode.schedule.keeps_journal and episode.memory.request:
        outcomes.insert(0, episode.memory.request)  # "yes" may answer any of it
    return {
        "variables": state["variables"],
        "journal": state["journal"],
        "outcomes": outcomes,
        "memory": episode.memory.saved(),
        "workspace": episode.workspace.saved(),
        "schedule": episode.schedule.learnt,
    }


def planner_restored(
    episode: Episode, saved: Mapping[str, Any] | None, unseen: Sequence[Message]
) -> State:
    """Without `saved`, as where there is no checkpointer, the messages are all that there is."""
    state: State = {}
    if saved:
        episode.memory.restore(saved["memory"])
        episode.memory.untold(prompts.plan_tools(episode))
        episode.schedule.learnt = saved["schedule"]
        lost = [] if episode.workspace.restore(saved["workspace"]) else ["All variables are lost."]
        state = memory.cleared(episode) | {
            "instructions": memory.instructions(saved["variables"], episode),
            "variables": saved["variables"],
            "journal": saved["journal"],
            "outcomes": [*saved["outcomes"], *map(remark, lost)],
        }
    episode.schedule.is_kept = bool(saved) or not unseen
    return _taken_in(unseen, state, episode)


def loop_saved(episode: Episode, answer: str) -> dict[str, Any]:
    history = episode.conversation.history[1:]
    if history[-1].role != "assistant" or history[-1].calls:
        history = [*_paired(history), Message("assistant", answer)]
    return {"history": [{**vars(m), "calls": [*map(vars, m.calls)]} for m in history]}


def loop_restored(
    episode: Episode, saved: Mapping[str, Any] | None, unseen: Sequence[Message]
) -> None:
    kept = (
        Message(**{**fields, "calls": tuple(ToolCall(**call) for call in fields["calls"])})
        for fields in (saved["history"] if saved else ())
    )
    system = prompts.chat_loop_system(episode.view, episode.settings.instructions)
    request = Message("user", episode.view.task)
    episode.conversation.history = [system, *kept, *_paired(unseen), request]


def _paired(messages: Sequence[Message]) -> Iterator[Message]:
    """Providers refuse a call with no result, and a result with no call."""
    answered = {message.answers for message in messages}
    asked = {call.id for message in messages for call in message.calls}
    for message in messages:
        if not answered.issuperset(call.id for call in message.calls):
            calls = tuple(call for call in message.calls if call.id in answered)
            message = replace(message, calls=calls, signed="")
        if message.role != "tool" or message.answers in asked:
            yield message


def _taken_in(messages: Sequence[Message], state: State, episode: Episode) -> State:
    """The prompt only grows from one message to the next, so that a provider can cache it."""
    calls = {call.id: call for message in messages for call in message.calls}
    view, number = episode.view, 0
    for message in messages:
        if message.role == "user":
            episode.session.view, number = replace(view, task=message.text), 0
            state = _asked(state, episode)
            continue
        state = state or _asked(state, episode, prompts.NOTHING)
        journal = state["journal"]
        if not journal or journal[-1]["role"] == "user":  # in place of a plan that is not known
            state["journal"] = [*journal, {"role": "assistant", "text": _UNKNOWN_PLAN}]
        if call := calls.get(message.answers or ""):
            number += 1
            state["outcomes"].append(_result(call, message.text, number, episode))
        elif message.text and message.role == "assistant":
            number += 1
            said = episode.memory.hear(AGENT, message.text, number)
            state["outcomes"].append(said)
    episode.session.view, episode.memory.request = view, None
    return state


def _asked(state: State, episode: Episode, text: str | None = None) -> State:
    request = episode.memory.hear_request(USER, text or episode.view.task)
    if not episode.schedule.keeps_journal:
        state = state or memory.opening(episode)
        episode.memory.end_turn()
        return state | {"outcomes": [request]}
    if not state:
        return memory.opening(episode)
    entry = memory.entry(state["outcomes"], episode, is_new_message=True)
    return state | {"journal": [*state["journal"], entry], "outcomes": []}


def _result(call: ToolCall, text: str, number: int, episode: Episode) -> StepOutcome:
    value: Any = text
    with suppress(ValueError, RecursionError):
        value = loads(text) if text.startswith(("{", "[")) else text
    tool, arguments = episode.view.tool(call.name), parsed_arguments(call.arguments) or {}
    action = Action.by_name(tool, arguments) if tool else Action(call.name, (*arguments.values(),))
    step = Transition(number, action, Outcome(True, text, value), episode.view, episode.view)
    step = episode.workspace.shortened(step, for_programs=episode.plan_format == "python")
    return episode.memory.observe(step, abridged(action))


def _echoed(said: StepOutcome, plan: str) -> StepOutcome:
    """An answer that the plan spells out is in the journal already."""
    text = said["text"]
    is_spelt_out = text and (text in plan or repr(text)[1:-1] in plan)
    if len(text) > _LONGEST_ECHO and not is_spelt_out:
        half = _LONGEST_ECHO // 2
        text = f"{text[:half]} … (recall finds the rest) … {text[-half:]}"
    return {**said, "text": text, "entry": "answered" if is_spelt_out else f"{AGENT}: {text}"}
