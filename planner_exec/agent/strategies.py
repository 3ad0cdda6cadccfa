"""The strategies by name."""

from collections.abc import Callable
from functools import cache, partial
from typing import Any

from langgraph.graph import StateGraph
from langgraph.graph.state import CompiledStateGraph

from planner_exec.agent.baselines.history import POLICIES
from planner_exec.agent.baselines.rewoo import rewoo_graph
from planner_exec.agent.baselines.tool_loop import tool_loop_graph
from planner_exec.agent.episode import Episode
from planner_exec.agent.graph import planner_graph
from planner_exec.core.errors import InputError, unknown

Graph = CompiledStateGraph[Any, Episode, Any, Any]

STRATEGIES: dict[str, Callable[[], StateGraph[Any, Episode]]] = {
    "planner": planner_graph,
    **{name: partial(tool_loop_graph, policy) for name, policy in POLICIES.items()},
    "rewoo": rewoo_graph,
}


@cache
def compiled(strategy: str) -> Graph:
    if strategy not in STRATEGIES:
        raise InputError(unknown("strategy", strategy, STRATEGIES))
    return compile_graph(STRATEGIES[strategy](), strategy)


def compile_graph(graph: StateGraph[Any, Episode], name: str) -> Graph:
    # The budget ends a run, with a result. LangGraph's own limit would end it with none.
    return graph.compile(name=name).with_config(recursion_limit=10**9)
