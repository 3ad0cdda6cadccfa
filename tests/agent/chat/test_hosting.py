"""What tools, callbacks and streams get of the caller's run."""

import asyncio
import operator
from contextvars import ContextVar
from dataclasses import dataclass
from typing import Annotated

from langchain.agents import AgentState
from langchain_core.messages import ToolMessage
from langchain_core.runnables import RunnableConfig
from langchain_core.tools import StructuredTool, tool
from langchain_core.tracers.run_collector import RunCollectorCallbackHandler
from langgraph.graph import START, MessagesState, StateGraph
from langgraph.prebuilt import InjectedState, InjectedStore, ToolRuntime
from langgraph.store.memory import InMemoryStore
from langgraph.types import Command

from planner_exec import create_agent
from support import scripted
from support.chat import Shop

HI = {"messages": [("user", "Hi")]}
TENANT = ContextVar("tenant")


@dataclass
class Context:
    user: str


class Account(AgentState):
    level: str
    log: Annotated[list, operator.add]


def test_tools_get_the_config_runtime_state_store_and_context_variables():
    @tool
    def whole(runtime: ToolRuntime[Context], config: RunnableConfig) -> str:
        """Say who asks."""
        said = runtime.state["messages"][0].text
        return f"{runtime.context.user} {config['configurable']['shop']} {said} {TENANT.get()}"

    def parts(
        level: Annotated[str, InjectedState("level")], store: Annotated[object, InjectedStore()]
    ):
        return f"{level} {store.get(('a',), 'b').value['c']}"

    store = InMemoryStore()
    store.put(("a",), "b", {"c": "kept"})
    model = scripted("answer(whole() + ' ' + parts())")
    graph = create_agent(model, [whole, parts], state_schema=Account, store=store)
    TENANT.set("acme")
    given = HI | {"level": "gold"}, {"configurable": {"shop": "north"}}
    states = [
        graph.invoke(*given, context=Context("ada")),
        asyncio.run(graph.ainvoke(*given, context=Context("ada"))),
    ]
    assert {state["messages"][-1].text for state in states} == {"ada north Hi acme gold kept"}


def test_a_command_updates_the_state():
    @tool
    def promote(runtime: ToolRuntime) -> Command:
        """Raise the level."""
        said = ToolMessage("promoted", tool_call_id=runtime.tool_call_id)
        return Command(update={"level": "gold", "log": [2], "messages": [said]})

    def level(runtime: ToolRuntime):
        return f"{runtime.state['level']}{runtime.state['log']}"

    graph = create_agent(
        scripted("answer(promote() + level())"), [promote, level], state_schema=Account
    )
    state = graph.invoke(HI | {"level": "tin", "log": [1]})
    assert (state["level"], state["messages"][-1].text) == ("gold", "promotedgold[1, 2]")
    assert state["log"] == [1, 2]


def test_async_tools_run_on_the_callers_loop():
    loops = []

    async def plain():
        loops.append(asyncio.get_running_loop())

    both = StructuredTool.from_function(lambda: None, plain, "both", "Either way.")

    async def main():
        await create_agent(scripted("plain()\nboth()\nanswer(1)"), [plain, both]).ainvoke(HI)
        return asyncio.get_running_loop()

    assert [asyncio.run(main())] * 2 == loops


def test_callbacks_see_the_model_and_the_calls_under_one_run():
    collector = RunCollectorCallbackHandler()
    graph = create_agent(scripted("answer(len(orders()))"), Shop().tools, name="support")
    graph.invoke(HI, {"callbacks": [collector]})

    def within(run):
        return [(run.run_type, run.name), *(x for child in run.child_runs for x in within(child))]

    [root] = collector.traced_runs
    assert root.name == "support" and {("tool", "orders"), ("llm", "Scripted")} <= {*within(root)}


def test_streams_show_plans_calls_and_spend_and_only_the_answer_is_a_message():
    graph = create_agent(scripted("answer(len(orders()))"), Shop().tools)
    spend, plan, call = graph.stream(HI, stream_mode="custom")
    assert (spend["role"], plan["plan"], call["name"]) == (
        "planner",
        "answer(len(orders()))",
        "orders",
    )
    updates = {k: v for update in graph.stream(HI) for k, v in update.items()}
    assert updates["planner"]["plan"] and updates["planner"]["usage"]["tokens"] == spend["tokens"]
    assert "planner_exec" not in str(updates)
    said = [m.text for m, _ in graph.stream(HI, stream_mode="messages") if m.type != "tool"]
    assert said == ["", "3"]


def test_a_tool_that_returns_directly_ends_the_turn_with_its_artifact_and_its_id():
    @tool(return_direct=True, response_format="content_and_artifact")
    def receipt(runtime: ToolRuntime):
        """Print it."""
        return runtime.tool_call_id, {"total": 3}

    graph = create_agent(scripted("receipt()\nrefund('A1', 1)"), [receipt, *(s := Shop()).tools])
    *_, result, answer = graph.invoke(HI)["messages"]
    assert (answer.text, result.artifact, s.calls) == (result.tool_call_id, {"total": 3}, [])


def test_a_tool_hands_over_to_another_node_of_the_parent():
    @tool
    def transfer(runtime: ToolRuntime) -> Command:
        """Go to sales."""
        said = [runtime.state["messages"][-1], ToolMessage("", tool_call_id=runtime.tool_call_id)]
        return Command(goto="sales", update={"messages": said}, graph=Command.PARENT)

    ours = create_agent(scripted("transfer()\nrefund('A1', 1)"), [transfer, *(s := Shop()).tools])
    parent = StateGraph(MessagesState).add_node("ours", ours).add_edge(START, "ours")
    parent.add_node("sales", lambda state: {"messages": [("ai", "Sales here")]})
    _, call, result, last = parent.compile().invoke(HI)["messages"]
    assert (call.tool_calls[0]["id"], last.text, s.calls) == (result.tool_call_id, "Sales here", [])
