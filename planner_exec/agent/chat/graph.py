"""A strategy's graph, between a node that takes a message and one that answers it.

receive → memory → planner → executor → memory → … → reply
                               ↕
                            approval
"""

import asyncio
from collections.abc import Awaitable, Callable
from functools import partial
from typing import Any

from langchain_core.runnables import RunnableLambda
from langgraph.graph import END, START, StateGraph
from langgraph.runtime import get_runtime
from langgraph.types import Command

from planner_exec.agent.chat.answering import APPROVAL, Answering, beginning
from planner_exec.agent.chat.blueprint import Blueprint
from planner_exec.agent.chat.reviewing import decision_on
from planner_exec.agent.chat.state import State
from planner_exec.core import blocking
from planner_exec.core.environment import Action
from planner_exec.core.host import Host, Suspended

Update = dict[str, Any]


def add_strategy(graph: StateGraph[Any, Any, Any, Any], blueprint: Blueprint) -> None:
    [first] = blueprint.successors(START)
    blueprint.channels = graph.channels
    acting = "executor" if blueprint.plans else "tools"
    graph.add_node("receive", partial(receive, first), input_schema=graph.state_schema)
    graph.add_edge(START, "receive").add_edge("receive", first)
    for name in blueprint.nodes:
        graph.add_node(name, _sync_or_async(partial(advance, blueprint, name)))
        ends = [*blueprint.successors(name), *[APPROVAL] * (name == acting)]
        routes: Any = {end: "reply" if end == END else end for end in ends}
        graph.add_conditional_edges(name, next_node, routes)
    graph.add_node(APPROVAL, partial(approval, blueprint), input_schema=graph.state_schema)
    graph.add_edge(APPROVAL, acting)
    graph.add_node("reply", _sync_or_async(partial(reply, blueprint))).add_edge("reply", END)


def receive(first_node: str, state: State) -> Update:
    return {"planner_exec_progress": beginning(state, first_node), "stop_reason": None}


async def advance(blueprint: Blueprint, node: str, host: Host) -> Update | list[Command[Any]]:
    answering = await _answering(blueprint, host)
    try:
        update = await answering.advance(node, host)
    except BaseException:
        answering.close()
        raise
    if answering.progress["pending"]:  # its program was left in the middle
        answering.close()
    update["planner_exec_run"] = answering
    commands: list[Any] = [
        Command(update=u) if isinstance(u, dict) else u for u in (*host.updates, update)
    ]
    return commands if host.updates else update


def approval(blueprint: Blueprint, state: State) -> Update:
    progress = state["planner_exec_progress"]
    pending = progress and progress["pending"]
    assert progress and pending
    world, name = blueprint.world, pending["specialist"]
    if name:
        delegate = next(d for n, d in world.delegates.items() if _name(world, n) == name)
        world = delegate.world(Action(name, ("",)))
    decisions = progress["decisions"] | {pending["key"]: decision_on(pending["request"], world)}
    changes = {"decisions": decisions, "pending": None, "next": pending["node"]}
    return {"planner_exec_progress": {**progress, **changes}}


async def reply(blueprint: Blueprint, host: Host) -> Update:
    answering = await _answering(blueprint, host)
    try:
        update = answering.finish(host.state)  # type: ignore[arg-type]
    finally:
        answering.close()
    return update | {"planner_exec_progress": None, "planner_exec_run": None}


def next_node(state: Any) -> str:
    return str(state["planner_exec_progress"]["next"])


async def _answering(blueprint: Blueprint, host: Host) -> Answering:
    state: Any = host.state
    answering: Answering | None = state.get("planner_exec_run")
    if answering is None or not answering.close.alive:
        answering = Answering(blueprint, state, state["planner_exec_progress"])
        await answering.catch_up(host)
    return answering


def _name(world: Any, tool: str) -> str:
    return str(world.call_of(Action(tool))["name"])


def _sync_or_async(node: Callable[[Host], Awaitable[Any]]) -> Any:
    async def run(host: Host) -> Any:
        try:
            return await node(host)
        except Suspended as suspended:
            raise suspended.signal from None

    def blocked(state: Any) -> Any:
        return blocking.wait_for(run(Host(state, get_runtime(), loop=None)))

    async def awaited(state: Any) -> Any:
        return await run(Host(state, get_runtime(), asyncio.get_running_loop()))

    return RunnableLambda(blocked, awaited, name="step")
