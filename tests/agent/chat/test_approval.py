import asyncio
import subprocess
import sys

import pytest
from langchain.agents import create_agent as langchains
from langchain.agents.middleware import HumanInTheLoopMiddleware
from langgraph.checkpoint.memory import InMemorySaver
from langgraph.graph import START, MessagesState, StateGraph
from langgraph.types import Command, interrupt

from planner_exec import Agent, Run, Task, create_agent
from support import ROOT, calling, scripted
from support.chat import Shop, asked_about, deciding, recording, say, thread

LOOP = "for order, price in orders().items():\n    refund(order, price)\nanswer('Done')"


def agent(model, tools, **options):
    return create_agent(model, tools, checkpointer=InMemorySaver(), **options)


def editing(**args):
    return deciding("edit", edited_action={"name": "refund", "args": args})


def test_the_interrupt_is_what_langchains_middleware_gives():
    def asked(build, reply):
        middleware = [HumanInTheLoopMiddleware({"refund": True})]
        graph = build(scripted(reply), Shop().tools, middleware=middleware, checkpointer=saver())
        return say(graph, "a")["__interrupt__"][0].value

    saver, call = InMemorySaver, calling(("refund", {"order": "A1", "amount": 40}))
    assert asked(create_agent, "refund('A1', 20 + 20)") == asked(langchains, call)


@pytest.mark.parametrize("is_async", [False, True])
@pytest.mark.parametrize("is_nested", [False, True])
def test_each_call_of_a_loop_is_decided_and_none_is_repeated(is_async, is_nested):
    model, prompts = recording(LOOP)
    graph = create_agent(model, (shop := Shop()).tools, approve=["refund"])
    if is_nested:
        graph = StateGraph(MessagesState).add_node("x", graph).add_edge(START, "x").compile()
    graph.checkpointer = InMemorySaver()

    def send(given):
        run = graph.ainvoke if is_async else graph.invoke
        return asyncio.run(run(given, thread())) if is_async else run(given, thread())

    state = send({"messages": [("user", "Refund all")]})
    assert (asked_about(state), shop.calls) == (
        ("refund", {"order": "A1", "amount": 40}),
        ["orders"],
    )
    assert asked_about(send(deciding("approve")))[1]["order"] == "A2"
    assert asked_about(send(editing(order="A2", amount=5)))[1]["order"] == "A3"
    if not is_nested:  # LangGraph gives a subgraph its parent's last resume value again
        assert asked_about(send(None))[1]["order"] == "A3"
    state = send(deciding("approve"))
    assert shop.calls == ["orders", ("A1", 40), ("A2", 5), ("A3", 99)]
    made = [call["args"] for m in state["messages"] for call in getattr(m, "tool_calls", ())]
    assert made[2] == {"order": "A2", "amount": 5} and len(made) == 4
    assert (state["messages"][-1].text, len(prompts)) == ("Done", 1)


def test_a_rejection_stops_the_plan_and_the_planner_is_told_what_was_done():
    model, prompts = recording(LOOP, "Only A1 was refunded.")
    graph = agent(model, (shop := Shop()).tools, approve=["refund"])
    say(graph, "a")
    graph.invoke(deciding("approve"), thread())
    state = graph.invoke(deciding("reject", message="Too old."), thread())
    assert shop.calls == ["orders", ("A1", 40)] and state["messages"][-2].status == "error"
    assert "Too old." in prompts[1][-1] and "refund(A1, 40)" in prompts[1][-1]


@pytest.mark.parametrize("tail", ["\nanswer('Paid $40.')", "\nx = 1\nanswer('Paid $40.00')"])
def test_an_answer_that_quotes_what_was_edited_out_is_not_sent(tail):
    graph = agent(scripted("refund('A1', 40)" + tail, "Paid $5."), Shop().tools, approve=["refund"])
    say(graph, "a")
    assert graph.invoke(editing(order="A1", amount=5), thread())["messages"][-1].text == "Paid $5."


def test_the_same_call_twice_is_asked_about_twice():
    program = "refund('A1', 1)\nrefund('A1', 1)\nanswer('ok')"
    graph = agent(scripted(program), (shop := Shop()).tools, approve="refund", parallel=True)
    say(graph, "a")
    assert "__interrupt__" in graph.invoke(deciding("approve"), thread())
    graph.invoke(deciding("approve"), thread())
    assert shop.calls == [("A1", 1)] * 2


def test_a_predicate_sees_the_arguments_that_the_tool_would_get():
    program = "for n in ('5', '500'):\n    refund('A1', n)"
    graph = agent(scripted(program), (s := Shop()).tools, approve=lambda c: c["args"]["amount"] > 9)
    assert (asked_about(say(graph, "a"))[1]["amount"], s.calls) == (500, [("A1", 5)])


def test_a_program_that_reads_the_clock_makes_the_call_that_was_approved():
    program = "import datetime\nanswer(refund(str(datetime.datetime.now()), 1))"
    graph = agent(scripted(program), (shop := Shop()).tools, approve=["refund"])
    shown = asked_about(say(graph, "a"))[1]["order"]
    graph.invoke(deciding("approve"), thread())
    assert shop.calls == [(shown, 1)]


@pytest.mark.parametrize(
    "bad",
    [
        Command(resume={"decisions": []}),
        Command(resume="yes"),
        deciding("respond", message="no"),
        editing(order="A1"),
        editing(order="A1", amount=1, speed=2),
    ],
)
def test_a_bad_decision_is_refused_and_can_be_sent_again(bad):
    rule = {"refund": {"allowed_decisions": ["approve", "edit"]}}
    graph = agent(scripted("answer(refund('A1', 1))"), (shop := Shop()).tools, approve=rule)
    say(graph, "a")
    with pytest.raises(ValueError):
        graph.invoke(bad, thread())
    assert shop.calls == []
    assert graph.invoke(deciding("approve"), thread())["messages"][-1].text == "refunded 1"


def test_a_new_message_in_place_of_a_decision_drops_the_call_and_keeps_what_was_done():
    model, prompts = recording(LOOP, "As you wish.")
    graph = agent(model, (shop := Shop()).tools, approve=["refund"])
    say(graph, "Refund all")
    graph.invoke(deciding("approve"), thread())
    state = say(graph, "Stop!")
    assert shop.calls == ["orders", ("A1", 40)] and state["usage"]["turns"] == 2
    assert "refunded 40" in "".join(prompts[1]) and "Refund all" in "".join(prompts[1])


def test_a_baseline_asks_too():
    calls = calling(("orders", {}), ("refund", {"order": "A1", "amount": 4}))
    graph = agent(scripted(calls, "ok"), (s := Shop()).tools, approve=["refund"], strategy="window")
    say(graph, "a")
    assert graph.invoke(deciding("approve"), thread())["messages"][-1].text == "ok"
    assert s.calls == ["orders", ("A1", 4)]


@pytest.mark.parametrize("is_async", [False, True])
def test_a_tools_own_interrupt_works_in_a_loop(is_async):
    def ask(question: str) -> str:
        return interrupt(question)

    program = (
        "said = []\nfor o in orders():\n    said.append(ask(o))\n    refund(o, 1)\nanswer(said)"
    )
    graph = agent(scripted(program), [*(shop := Shop()).tools, ask])

    def send(given):
        run = graph.ainvoke if is_async else graph.invoke
        return asyncio.run(run(given, thread())) if is_async else run(given, thread())

    state = send({"messages": [("user", "a")]})
    for order in ("A1", "A2", "A3"):
        assert state["__interrupt__"][0].value == order
        state = send(Command(resume=order.lower()))
    assert state["messages"][-1].text.replace(" ", "") == '["a1","a2","a3"]'
    assert shop.calls == ["orders", ("A1", 1), ("A2", 1), ("A3", 1)]


PROCESS = """
import os, sys, time
from langgraph.checkpoint.sqlite import SqliteSaver
from planner_exec import create_agent
from support import scripted
from support.chat import deciding, say, thread

PLAN = "for n in range(5): pay(n)\\nanswer('done')"

def pay(n: int):
    if n == 3 and sys.argv[1] == "die":
        time.sleep(0.5)  # checkpoints are written in the background
        os._exit(0)
    print(n, flush=True)

with SqliteSaver.from_conn_string("state.db") as saver:
    model = scripted(PLAN if sys.argv[1] == "begin" else "?")
    graph = create_agent(model, [pay], approve=lambda c: c["args"]["n"] == 1, checkpointer=saver)
    if sys.argv[1] == "begin":
        say(graph, "Pay")
    else:
        state = graph.invoke(deciding("approve") if sys.argv[1] == "die" else None, thread())
        print(state["messages"][-1].text)
"""


def test_other_processes_go_on_by_the_checkpointer_alone_after_an_approval_and_a_kill(monkeypatch):
    monkeypatch.setenv("PYTHONPATH", str(ROOT / "tests"))
    outputs = [
        subprocess.check_output([sys.executable, "-c", PROCESS, part], text=True).split()
        for part in ("begin", "die", "end")
    ]
    assert outputs == [["0"], ["1", "2"], ["3", "4", "done"]]


def test_an_agent_has_its_calls_reviewed_and_its_trace_says_what_ran():
    def review(call):
        edit = {"type": "edit", "edited_action": {**call, "args": {"order": "A2", "amount": 1}}}
        return {"A2": edit, "A3": {"type": "reject"}}.get(call["args"].get("order"))

    run = Agent(scripted(LOOP, "answer('x')"), review=review).run(Task("?", (s := Shop()).tools))
    assert s.calls == ["orders", ("A1", 40), ("A2", 1)]
    edited = Run.load(run.trace).steps[2]
    assert (edited.action.args, edited.planned.args) == (("A2", 1), ("A2", 15))


def test_a_new_message_in_place_of_a_tools_answer_is_told_what_may_have_been_done():
    def ask() -> str:
        return interrupt("Sure?")

    model, prompts = recording("refund('A1', 40)\nprint(ask())", "OK")
    graph = agent(model, [*Shop().tools, ask])
    say(graph, "a")
    say(graph, "Never mind")
    assert "may have taken effect" in prompts[1][-1] and "refund('A1', 40)" in prompts[1][-1]


def test_an_object_that_a_pause_cannot_keep_fails_the_call_and_not_the_thread():
    def connect():
        return object()

    def use(connection) -> None: ...

    model, prompts = recording("c = connect()\nrefund('A1', 1)\nuse(c)", "Later")
    graph = agent(model, [*Shop().tools, connect, use], approve=["refund"])
    say(graph, "a")
    assert graph.invoke(deciding("approve"), thread())["messages"][-1].text == "Later"
    assert "not kept over the pause" in prompts[1][-1]
