"""The baseline: one loop of native tool calls over an append-only history."""

import json
import operator
from typing import Annotated, Any, Literal, TypedDict

from langgraph.graph import END, START, StateGraph
from langgraph.runtime import Runtime

from planner_exec.agent.episode import Episode
from planner_exec.agent.prompts import GO_ON, TOOL_LOOP_INSTRUCTIONS, state_text
from planner_exec.environment import Action, Outcome, View
from planner_exec.errors import unknown
from planner_exec.messages import Message, ToolCall
from planner_exec.notation import observation, signature


class State(TypedDict, total=False):
    history: Annotated[list[Message], operator.add]


async def briefing(state: State, runtime: Runtime[Episode]) -> State:
    opening = state_text(runtime.context.view)
    return {"history": [Message("system", TOOL_LOOP_INSTRUCTIONS), Message("user", opening)]}


async def player(state: State, runtime: Runtime[Episode]) -> State:
    episode = runtime.context
    reply = await episode.ask("player", state["history"], episode.view.tools)
    return {"history": [reply.message] if reply else []}


async def tools(state: State, runtime: Runtime[Episode]) -> State:
    calls = state["history"][-1].calls
    results = [Message("tool", _result(call, runtime.context), answers=call.id) for call in calls]
    return {"history": results or [Message("user", GO_ON)]}


async def go_on(state: State, runtime: Runtime[Episode]) -> Literal["player", "__end__"]:
    return "__end__" if runtime.context.over else "player"


def tool_loop_graph() -> StateGraph[Any, Episode]:
    graph = StateGraph(State, context_schema=Episode)
    graph.add_node(briefing).add_node(player).add_node(tools)
    graph.add_edge(START, "briefing")
    graph.add_edge("briefing", "player")
    graph.add_edge("player", "tools")
    graph.add_conditional_edges("tools", go_on, ["player", END])
    return graph


def _result(call: ToolCall, episode: Episode) -> str:
    before = episode.view
    try:
        action = _action(call, before)
    except ValueError as error:
        return observation(Outcome(False, str(error)))
    text, after = observation(episode.act(action)), episode.view
    if after.place != before.place:
        text += f" [place: {after.place}]"
    if after.score != before.score:
        text += f" [score: {after.score}]"
    return text


def _action(call: ToolCall, view: View) -> Action:
    tool = view.tool(call.name)
    if tool is None:
        raise ValueError(unknown("tool", call.name, (tool.name for tool in view.tools)))
    try:
        arguments = json.loads(call.arguments or "{}")
        return Action(tool.name, tuple(arguments[p.name] for p in tool.parameters))
    except (ValueError, LookupError, TypeError):
        raise ValueError(f"the arguments must be a JSON object for {signature(tool)}") from None
