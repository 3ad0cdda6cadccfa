"""The baselines: one loop of native tool calls, under a policy for its history."""

import json
from collections.abc import Iterable, Sequence
from contextlib import suppress
from dataclasses import replace
from functools import partial
from typing import Any, Literal, TypedDict

from langgraph.graph import END, START, StateGraph
from langgraph.runtime import Runtime

from planner_exec.agent import prompts
from planner_exec.agent.baselines.history import HistoryPolicy
from planner_exec.agent.episode import Episode
from planner_exec.core.environment import Action, Outcome, View
from planner_exec.core.errors import unknown
from planner_exec.core.messages import Message, ToolCall
from planner_exec.core.notation import abridged, observation, signature
from planner_exec.core.scene.news import labelled
from planner_exec.core.scene.transition import Transition
from planner_exec.models.base import Prompt
from planner_exec.trace.resuming.past import Diverged
from planner_exec.trace.session import Attribution


class State(TypedDict, total=False):
    """Only the latest turn, so that checkpoints do not grow. The history is in the episode."""

    calls: list[str]
    results: list[str]
    stop_reason: str | None
    episode: str


def tool_loop_graph(policy: HistoryPolicy) -> StateGraph[Any, Episode]:
    async def player(state: State, runtime: Runtime[Episode]) -> State:
        episode = runtime.context
        talk = episode.conversation
        talk.history = talk.history or prompts.tool_loop_opening(episode.view)
        # A solved gimmick's tools stay, as withdrawing them would empty the provider's cache.
        offered = (*talk.tools, *episode.view.callable_tools)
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
    results = await episode.acting(partial(_results, talk.history[-1].calls, episode))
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


def _results(calls: Sequence[ToolCall], episode: Episode) -> list[Message]:
    with suppress(ValueError):  # a malformed call is answered in its turn
        episode.session.start_together([_action(call, episode.view) for call in calls])
    results, is_stopped = [], False
    for call in calls:
        steps: list[Transition] = []
        text = "Not run: things are not as this call expected."
        try:
            action = _action(call, episode.view)
            if episode.session.can_act and not is_stopped:
                by = Attribution(episode.meter.turns)
                steps.extend(episode.observed(episode.session.perform(action, by)))
                text = episode.conversation.narrator.tell_call(action, steps)
                is_stopped = any(step.outcome.interrupts for step in steps)  # as a plan would be
        except _Malformed as error:
            text = observation(Outcome(False, str(error)))
        except Diverged as divergence:
            is_stopped = True
            episode.session.diverged(divergence)
            text = "\n".join([*_in_full(steps, episode), text])
        results.append(Message("tool", text, answers=call.id))
    return results


def _caught_up(episode: Episode) -> list[str]:
    return _in_full(episode.observed(episode.session.catch_up()), episode)


def _in_full(steps: Iterable[Transition], episode: Episode) -> list[str]:
    tell = episode.conversation.narrator.tell
    return [labelled(abridged(step.action), tell(step)) for step in steps]


class _Malformed(ValueError):
    """Why a call cannot be made."""


def _action(call: ToolCall, view: View) -> Action:
    offered = {tool.name: tool for tool in view.callable_tools}
    if (tool := offered.get(call.name)) is None:
        raise _Malformed(unknown("tool", call.name, offered))
    try:
        arguments = json.loads(call.arguments or "{}")
        given = (
            arguments[p.name] if p.required else arguments.get(p.name) for p in tool.parameters
        )
        return Action.of(tool, given)
    except (ValueError, LookupError, TypeError, AttributeError):
        raise _Malformed(f"the arguments must be a JSON object for {signature(tool)}") from None
