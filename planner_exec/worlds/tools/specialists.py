"""Specialists that a plan calls like tools: one of the user's, any agent, or a gimmick."""

from collections.abc import Mapping
from dataclasses import replace
from typing import Any

from langchain_core.messages import HumanMessage
from langgraph.pregel import Pregel

from planner_exec.core.environment import Delegate, Parameter, Tool
from planner_exec.core.errors import InputError, unknown
from planner_exec.core.gimmick import Gimmick
from planner_exec.core.host import HOST
from planner_exec.core.text import as_text, one_line
from planner_exec.trace.events import MEMORY, is_deciding
from planner_exec.worlds.alone import LoneGimmick, named_gimmick
from planner_exec.worlds.plugins import installed_specialist
from planner_exec.worlds.tools.chat import Chat
from planner_exec.worlds.tools.functions import Function

_KEYS = ("name", "description", "instructions", "tools", "model", "response_format", "agent")
_REQUEST = (Parameter("request"),)
_ALONE = "A specialist, who sees only the request."


def as_specialist(source: Any, timeout: float) -> Function:
    if isinstance(source, str):
        kind, colon, argument = source.partition(":")
        source = named_gimmick(kind, argument) if colon else installed_specialist(source)
    if isinstance(source, Gimmick):
        return _from_gimmick(source)
    if isinstance(source, Pregel):
        source = {"name": source.name, "agent": source}
    if not isinstance(source, Mapping):
        raise InputError(
            "a specialist is a dict, a LangGraph agent, a gimmick or a plugin's name, "
            f"not {type(source).__name__}"
        )
    if stray := [key for key in source if key not in _KEYS]:
        raise InputError(unknown("key of a specialist", stray[0], _KEYS))
    name = source.get("name")
    if not (isinstance(name, str) and name) or name == "LangGraph":
        raise InputError("a specialist needs a name; an agent's is the name= that it was made with")
    if name == MEMORY or is_deciding(name):
        raise InputError(f"{name!r} is a role of the agent's own; name the specialist otherwise")
    instructions = source.get("instructions", "")
    summary = source.get("description") or instructions.strip().partition("\n")[0][:200]
    tool = Tool(name, one_line(f"{summary} {_ALONE}"), _REQUEST)
    if "agent" in source:
        if idle := [key for key in _KEYS[2:-1] if key in source]:
            raise InputError(f"the specialist {name} is a whole agent, so it takes no {idle[0]}")
        return _from_agent(tool, source["agent"])
    result = source.get("response_format")
    world = Chat("", source.get("tools", ()), response_format=result, timeout=timeout, name=name)
    delegate = Delegate(
        lambda action: world.asked(as_text(action.args[0])), instructions, source.get("model")
    )
    tool = replace(tool, returns=world.answer_format.schema)
    return Function(tool, _needs_an_agent, delegate=delegate, own_tools=world.own_names)


def _from_gimmick(gimmick: Gimmick) -> Function:
    mechanism = gimmick.mechanism("en")
    mechanism.reset(0)
    summary = mechanism.view().task.partition("\n")[0]
    tool = Tool(gimmick.kind.replace("-", "_"), f"A specialist solves this: {summary}")
    return Function(tool, _needs_an_agent, delegate=Delegate(lambda action: LoneGimmick(gimmick)))


def _from_agent(tool: Tool, agent: Any) -> Function:
    def result(state: Mapping[str, Any]) -> Any:
        if host := HOST.get():
            host.conversations.append(state["messages"])
        value = state.get("structured_response")
        return str(state["messages"][-1].text) if value is None else value

    def call(request: str) -> Any:
        return result(agent.invoke({"messages": [HumanMessage(request)]}))

    async def acall(request: str) -> Any:
        return result(await agent.ainvoke({"messages": [HumanMessage(request)]}))

    return Function(tool, call, acall=acall, timeout=0)  # the budget limits it, not the clock


def _needs_an_agent(**arguments: Any) -> None:
    raise InputError("a specialist works only when an agent calls it")
