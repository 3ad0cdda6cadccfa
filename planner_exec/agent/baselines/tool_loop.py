"""The baselines: one loop of native tool calls, under a policy for its history."""

import json
from collections.abc import Iterable, Mapping, Sequence
from contextlib import suppress
from dataclasses import replace
from functools import partial
from itertools import groupby
from typing import Any, Literal, TypedDict

from langgraph.graph import END, START, StateGraph
from langgraph.runtime import Runtime

from planner_exec.agent import prompts
from planner_exec.agent.baselines.history import HistoryPolicy
from planner_exec.agent.episode import Episode
from planner_exec.core.environment import ANSWER, Action, Outcome, Tool
from planner_exec.core.errors import unknown
from planner_exec.core.messages import Message, ToolCall
from planner_exec.core.notation import abridged, observation, signature
from planner_exec.core.scene.news import labelled
from planner_exec.core.scene.transition import Transition
from planner_exec.models.base import Prompt
from planner_exec.trace.resuming.past import Diverged
from planner_exec.trace.session import Attribution

_NOT_RUN = "Not run: things are not as this call expected."


class State(TypedDict, total=False):
    """Only the latest turn, so that checkpoints do not grow. The history is in the episode."""

    calls: list[str]
    results: list[str]
    stop_reason: str | None
    episode: str


def tool_loop_graph(policy: HistoryPolicy) -> StateGraph[Any, Episode]:
    async def player(state: State, runtime: Runtime[Episode]) -> State:
        episode = Episode.given(runtime.context)
        talk = episode.conversation
        talk.history = talk.history or _opening(episode)
        # A solved gimmick's tools stay, as withdrawing them would empty the provider's cache.
        offered = (*talk.tools, *_offered(episode))
        talk.tools = tuple({tool.name: tool for tool in offered}.values())
        talk.history = await policy.compact(talk.history, episode)
        prompt = Prompt((*policy.send(talk.history, episode),), talk.tools)
        if reply := await episode.caller.decide("player", prompt):
            talk.history.append(reply.message)
        calls = [f"{call.name}({call.arguments})" for call in talk.history[-1].calls]
        return {"calls": calls, "episode": episode.id}

    graph = StateGraph(State, context_schema=Episode)
    graph.add_node(player).add_node(tools)
    graph.add_edge(START, "player")
    graph.add_edge("player", "tools")
    graph.add_conditional_edges("tools", go_on, ["player", END])
    return graph


async def tools(state: State, runtime: Runtime[Episode]) -> State:
    episode = runtime.context
    episode.check_owns(state.get("episode"))
    talk = episode.conversation
    last = talk.history[-1]
    if episode.world.is_chat and last.role == "assistant" and last.text and not last.calls:
        return await episode.acting(partial(_answered, last.text, episode))
    results = await episode.acting(partial(_results, last.calls, episode))
    talk.history += results or [prompts.GO_ON]
    told = [result.text for result in results]
    news = [*_caught_up(episode), *talk.narrator.notes(episode.view, told)]
    talk.history[-1] = replace(talk.history[-1], text="\n".join([talk.history[-1].text, *news]))
    return {
        "results": [message.text for message in talk.history[len(talk.history) - len(told) :]],
        "stop_reason": episode.stop_reason,
    }


async def go_on(state: State) -> Literal["player", "__end__"]:
    return "__end__" if state.get("stop_reason") else "player"


def _opening(episode: Episode) -> list[Message]:
    view, instructions = episode.view, episode.settings.instructions
    if episode.world.is_chat:
        return [prompts.chat_loop_system(view, instructions), Message("user", view.task)]
    return prompts.tool_loop_opening(view, instructions)


def _offered(episode: Episode) -> Iterable[Tool]:
    """In a conversation, text is the answer, unless that has a type."""
    tools = episode.view.callable_tools
    return (t for t in tools if not episode.world.is_chat or t.name != ANSWER.name or t.schema)


def _answered(text: str, episode: Episode) -> State:
    for step in episode.session.perform(Action(ANSWER.name, (text,)), _now(episode)):
        if not step.outcome.ok:
            episode.conversation.history.append(Message("user", step.outcome.text))
    return {"results": [], "stop_reason": episode.stop_reason}


def _now(episode: Episode) -> Attribution:
    return Attribution(episode.meter.turns)


def _results(calls: Sequence[ToolCall], episode: Episode) -> list[Message]:
    texts: dict[int, str] = {}
    offered = {tool.name: tool for tool in episode.view.callable_tools}
    batches: list[dict[int, ToolCall]] = []
    for is_safe, group in groupby(enumerate(calls), lambda c: _is_parallel_safe(c[1], offered)):
        run = dict(group)
        batches += [run] if is_safe else [{position: call} for position, call in run.items()]
    try:
        for batch in batches:
            if not _make(batch, texts, episode):
                break
    except Diverged as divergence:
        episode.session.diverged(divergence)
    return [Message("tool", texts.get(n, _NOT_RUN), answers=c.id) for n, c in enumerate(calls)]


def _make(calls: Mapping[int, ToolCall], texts: dict[int, str], episode: Episode) -> bool:
    """Make one call, or several side by side. False where a plan would stop too."""
    session, by, actions = episode.session, _now(episode), {}
    tell_call = episode.conversation.narrator.tell_call
    offered = {tool.name: tool for tool in episode.view.callable_tools}
    for position, call in calls.items():
        try:
            actions[position] = _action(call, offered)
        except ValueError as error:
            texts[position] = observation(Outcome(False, str(error)))
    if session.end or not actions:
        return not session.end
    steps: list[Transition] = []
    if len(actions) > 1:
        positions, together = [*actions], [(action, by) for action in actions.values()]
        for n, step in session.step_together(together, stop_at_failure=False):
            steps += episode.observed([step])
            texts[positions[n]] = tell_call(step.action, [step])
    else:
        [(position, action)] = actions.items()
        try:
            steps.extend(episode.observed(session.perform(action, by)))
        except Diverged:
            texts[position] = "\n".join([*_in_full(steps, episode), _NOT_RUN])
            raise
        texts[position] = tell_call(action, steps)
    return not any(step.outcome.interrupts for step in steps)


def _is_parallel_safe(call: ToolCall, offered: Mapping[str, Tool]) -> bool:
    return call.name in offered and offered[call.name].parallel_safe


def _caught_up(episode: Episode) -> list[str]:
    return _in_full(episode.observed(episode.session.catch_up()), episode)


def _in_full(steps: Iterable[Transition], episode: Episode) -> list[str]:
    tell = episode.conversation.narrator.tell
    return [labelled(abridged(step.action), tell(step)) for step in steps]


def _action(call: ToolCall, offered: Mapping[str, Tool]) -> Action:
    if (tool := offered.get(call.name)) is None:
        raise ValueError(unknown("tool", call.name, offered))
    with suppress(ValueError, RecursionError):
        arguments = json.loads(call.arguments or "{}")
        required = (parameter.name for parameter in tool.parameters if parameter.required)
        if isinstance(arguments, dict) and all(name in arguments for name in required):
            return Action.by_name(tool, arguments)
    raise ValueError(f"the arguments must be a JSON object for {signature(tool)}")
