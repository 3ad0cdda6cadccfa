"""The planner's nodes with no way back: one plan, made without any observation."""

from typing import Any

from langgraph.graph import START, StateGraph
from langgraph.runtime import Runtime

from planner_exec.agent.episode import Episode
from planner_exec.agent.executor import executor
from planner_exec.agent.graph import is_handing_off
from planner_exec.agent.memory.node import opening
from planner_exec.agent.planner import planner
from planner_exec.agent.specialist import specialist
from planner_exec.agent.state import State


async def brief(state: State, runtime: Runtime[Episode]) -> State:
    return opening(Episode.given(runtime.context))


async def finish(state: State, runtime: Runtime[Episode]) -> State:
    runtime.context.check_owns(state.get("episode"))
    runtime.context.session.stop("plan_ended", "its one plan ended short of a win")
    return {}


def rewoo_graph() -> StateGraph[Any, Episode]:
    graph = StateGraph(State, context_schema=Episode)
    graph.add_sequence([brief, planner, executor]).add_node(specialist).add_node(finish)
    graph.add_edge(START, "brief")
    graph.add_conditional_edges("executor", is_handing_off, {False: "finish", True: "specialist"})
    graph.add_edge("specialist", "executor")
    return graph
