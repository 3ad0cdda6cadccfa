"""The planner strategy: remember, plan, execute, and again until the run is over."""

from collections.abc import Awaitable
from typing import Any, Protocol

from langgraph.graph import END, START, StateGraph
from langgraph.runtime import Runtime

from planner_exec.agent.episode import Episode
from planner_exec.agent.executor import executor
from planner_exec.agent.memory.node import memory
from planner_exec.agent.planner import planner
from planner_exec.agent.specialist import specialist
from planner_exec.agent.state import State


class Node(Protocol):
    def __call__(self, state: State, *, runtime: Runtime[Episode]) -> Awaitable[State]: ...


def planner_graph(memory: Node = memory) -> StateGraph[Any, Episode]:
    graph = StateGraph(State, context_schema=Episode)
    graph.add_node("memory", memory).add_node(planner).add_node(executor).add_node(specialist)
    graph.add_edge(START, "memory")
    graph.add_conditional_edges("memory", is_over, {False: "planner", True: END})
    graph.add_edge("planner", "executor")
    graph.add_conditional_edges("executor", is_handing_off, {False: "memory", True: "specialist"})
    graph.add_edge("specialist", "executor")
    return graph


async def is_over(state: State) -> bool:
    return state.get("stop_reason") is not None


async def is_handing_off(state: State) -> bool:
    return state.get("hand_off") is not None
