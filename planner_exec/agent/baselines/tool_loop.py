"""The baselines: one loop of native tool calls, under a policy for its history."""

import json
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import partial
from typing import Any, Literal, TypedDict

from langgraph.graph import END, START, StateGraph
from langgraph.runtime import Runtime

from planner_exec.agent import prompts
from planner_exec.agent.baselines.history import History, HistoryPolicy
from planner_exec.agent.episode import Episode
from planner_exec.core.environment import Action, Outcome, Tool, View
from planner_exec.core.errors import unknown
from planner_exec.core.messages import Message, ToolCall
from planner_exec.core.notation import GIMMICK_OVER, description, listed, observation, signature
from planner_exec.models.base import Prompt


class State(TypedDict, total=False):
    """Only the latest turn, so that checkpoints do not grow. The history is in the episode."""

    calls: list[str]
    results: list[str]


@dataclass
class Conversation:
    history: History
    tools: tuple[Tool, ...] = ()


def tool_loop_graph(policy: HistoryPolicy) -> StateGraph[Any, Episode]:
    async def player(state: State, runtime: Runtime[Episode]) -> State:
        episode = runtime.context
        episode.carried = episode.carried or Conversation(episode.opening())
        talk = episode.carrying(Conversation)
        talk.history = await policy.compact(talk.history, episode)
        # A solved gimmick's tools stay, as withdrawing them would empty the provider's cache.
        offered = (*talk.tools, *episode.view.with_gimmick_tools().tools)
        talk.tools = tuple({tool.name: tool for tool in offered}.values())
        prompt = Prompt((*policy.send(talk.history, episode),), talk.tools)
        if reply := await episode.decide("player", prompt):
            talk.history.append(reply.message)
        return {"calls": [f"{call.name}({call.arguments})" for call in talk.history[-1].calls]}

    graph = StateGraph(State, context_schema=Episode)
    graph.add_node(player).add_node(tools)
    graph.add_edge(START, "player")
    graph.add_edge("player", "tools")
    graph.add_conditional_edges("tools", go_on, ["player", END])
    return graph


async def tools(state: State, runtime: Runtime[Episode]) -> State:
    episode = runtime.context
    history = episode.carrying(Conversation).history
    results = await episode.acting(partial(_results, history[-1].calls, episode))
    if results:
        # The world's notes come once a turn, and only the lines that the player has not had.
        said = [message.text for message in (*history, *results)]
        news = [line for line in episode.view.notes if not any(line in s for s in said)]
        results[-1] = replace(results[-1], text="\n".join([results[-1].text, *news]))
    history += results or [prompts.GO_ON]
    return {"results": [result.text for result in results]}


async def go_on(state: State, runtime: Runtime[Episode]) -> Literal["player", "__end__"]:
    return "__end__" if runtime.context.over else "player"


def _results(calls: Sequence[ToolCall], episode: Episode) -> list[Message]:
    with suppress(ValueError):  # a malformed call is answered in its turn
        episode.start_together([_action(call, episode.view) for call in calls])
    return [Message("tool", _result(call, episode), answers=call.id) for call in calls]


def _result(call: ToolCall, episode: Episode) -> str:
    before = episode.view
    try:
        action = _action(call, before.with_gimmick_tools())
    except ValueError as error:
        return observation(Outcome(False, str(error)))
    text, after = observation(episode.act(action)), episode.view
    if after.place != before.place:
        text += f" [place: {after.place}]"
    if after.score != before.score:
        text += f" [score: {after.score}]"
    known, now = ({gimmick.name: gimmick for gimmick in view.gimmicks} for view in (before, after))
    if over := [name for name in known if name not in now]:
        text += f" [{GIMMICK_OVER}: {listed(over)}]"
    if new := [description(gimmick) for name, gimmick in now.items() if name not in known]:
        text += "\n".join(["\n# Gimmicks", *new])
    return text


def _action(call: ToolCall, view: View) -> Action:
    tool = view.tool(call.name)
    if tool is None:
        raise ValueError(unknown("tool", call.name, (tool.name for tool in view.tools)))
    try:
        arguments = json.loads(call.arguments or "{}")
        given = (
            arguments[p.name] if p.required else arguments.get(p.name) for p in tool.parameters
        )
        return Action.of(tool, given)
    except (ValueError, LookupError, TypeError, AttributeError):
        raise ValueError(f"the arguments must be a JSON object for {signature(tool)}") from None
