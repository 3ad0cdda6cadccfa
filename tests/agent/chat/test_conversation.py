import asyncio
import re
from concurrent.futures import ThreadPoolExecutor
from itertools import pairwise
from pathlib import Path
from typing import TypedDict

import pytest
from langchain_core.messages import AIMessage, HumanMessage, RemoveMessage, ToolMessage
from langgraph.checkpoint.memory import InMemorySaver
from langgraph.checkpoint.sqlite import SqliteSaver
from langgraph.graph import START, MessagesState, StateGraph
from pydantic import BaseModel

from planner_exec import Agent, Budget, InputError, Price, Run, Task, create_agent
from planner_exec.models.faults import ModelFailed
from support import calling, requests, scripted
from support.chat import Shop, recording, say, thread

PRICED = {"prices": {"scripted": Price(2, 10, 0.1, 2.5)}}
BOTH = pytest.mark.parametrize("options", [{}, PRICED], ids=["tokens", "cost"])


def agent(model, tools=(), **options):
    return create_agent(model, tools, checkpointer=InMemorySaver(), **options)


def test_it_takes_and_returns_messages_with_the_calls_that_were_made():
    graph = create_agent(scripted("answer(sum(orders().values()))"), Shop().tools)
    state = graph.invoke({"messages": [{"role": "user", "content": "Total?"}]})
    asked, call, result, answer = state["messages"]
    assert (asked.text, call.tool_calls[0]["name"], answer.text) == ("Total?", "orders", "154")
    assert result.tool_call_id == call.tool_calls[0]["id"] and "99" in result.text
    assert state["usage"]["tokens"] == answer.usage_metadata["total_tokens"] > 0
    assert {*state} == {"messages", "usage", "stop_reason"}
    assert {"memory", "planner", "executor"} <= {*graph.get_graph().nodes}


@BOTH
def test_a_thread_keeps_its_words_variables_and_functions(options):
    first = "prices = orders()\ndef price(o):\n    return prices[o]\nanswer('Hello, Ada')"
    model, prompts = recording(first, "answer(price('A3') + 1)")
    graph = agent(model, (shop := Shop()).tools, **options)
    say(graph, "I am Ada, of Kyoto.")
    state = say(graph, "And A3?")
    assert (state["messages"][-1].text, shop.calls) == ("100", ["orders"])
    assert all(text in "\n".join(prompts[1]) for text in ("of Kyoto", "Hello, Ada", "prices: dict"))
    assert prompts[1][-1].endswith("And A3?") and state["usage"]["turns"] == 2


def test_with_a_cache_price_each_prompt_extends_the_last():
    model, prompts = recording("print(orders())", "Which one?", "answer(refund('A1', 40))", "Bye")
    graph = agent(model, Shop().tools, **PRICED)
    for text in ("Refund me", "A1", "Thanks"):
        say(graph, text)
    assert all(b[: len(a)] == a for a, b in pairwise(prompts))
    assert "You: refunded 40" in prompts[-1][-1]


@pytest.mark.parametrize("words", ["Sure. Which order?", "Done", "42", "- one\n- two", "はい。"])
def test_plain_words_are_the_answer(words):
    assert say(agent(scripted(words), Shop().tools), "Hi")["messages"][-1].text == words


@pytest.mark.parametrize(
    "reply",
    ["I will now refund('A1', 40).", "x = (", "refund_all()", '{"name": "refund", "arguments": {}'],
)
def test_what_may_be_meant_to_run_is_neither_run_nor_said(reply):
    state = say(agent(scripted(reply, "Sorry"), (shop := Shop()).tools), "Hi")
    assert (state["messages"][-1].text, shop.calls) == ("Sorry", [])


def test_nothing_runs_after_the_answer_even_if_the_program_catches_everything():
    program = "x = 1\ntry:\n    answer('ok')\nexcept:\n    pass\nrefund('A1', 1)"
    graph = agent(scripted(program, "answer(x + 1)"), (shop := Shop()).tools)
    say(graph, "a")
    assert (say(graph, "b")["messages"][-1].text, shop.calls) == ("2", [])


@BOTH
def test_a_long_conversation_is_distilled_and_an_old_fact_comes_back(options):
    def reply(messages):
        return "s1 User: parcel code QX7741" if "Write no plan" in messages[-1].text else "Noted."

    model, prompts = recording(reply)
    graph = agent(model, **options)
    say(graph, "My parcel code is QX7741.")
    for n in range(90):
        say(graph, f"Remark {n}: " + "the weather is mild and nothing happens. " * 8)
    state = say(graph, "What was my parcel code?")
    last = "\n".join(prompts[-1])
    assert "QX7741" in last and last.count("Remark") < 45
    assert ("memory" in state["usage"]["by_role"]) == bool(options)


def test_recall_finds_what_has_left_the_prompt():
    model, prompts = recording(*["Noted."] * 41, "recall('cat')", "Done")
    graph = agent(model, memory_tokens=100)
    for text in ("The cat is called Tama.", *(f"Remark {n} on bricks {n}" for n in range(40))):
        say(graph, text)
    say(graph, "Name?")
    assert "Tama" in "\n".join(prompts[-1])


@BOTH
def test_without_a_checkpointer_the_messages_are_the_memory(options):
    model, prompts = recording("answer(str(orders()))", "Second", "Third")
    graph, messages = create_agent(model, Shop().tools, **options), []
    for text in ("I am Ada", "Again", "Once more"):
        messages = graph.invoke({"messages": [*messages, ("user", text)]})["messages"]
    assert all(text in "\n".join(prompts[2]) for text in ("I am Ada", "Again", "99", "Second"))
    assert not options or prompts[2][: len(prompts[1])] == prompts[1]


def test_a_long_result_in_the_given_history_becomes_a_variable():
    model, prompts = recording("answer(len(result1))")
    history = [
        HumanMessage("List"),
        calling(("orders", {})),
        ToolMessage(str(list(range(5000))), tool_call_id="c0"),
        AIMessage("Here"),
        HumanMessage("How many?"),
    ]
    state = create_agent(model, Shop().tools).invoke({"messages": history})
    assert state["messages"][-1].text == "5000" and "4999" not in "".join(prompts[0])


@BOTH
def test_a_removed_message_is_forgotten(options):
    model, prompts = recording("Noted.")
    graph = agent(model, **options)
    secret = say(graph, "My PIN is 8812")["messages"][0]
    say(graph, "I like tea")
    graph.update_state(thread(), {"messages": [RemoveMessage(secret.id)]})
    say(graph, "Well?")
    assert "8812" not in "".join(prompts[-1]) and "tea" in "".join(prompts[-1])


@pytest.mark.parametrize("strategy", ["planner", "full-history", "swarm", "window", "summary"])
def test_every_strategy_has_the_system_prompt_and_the_conversation(strategy):
    call = "print(orders())" if strategy == "planner" else calling(("orders", {}))
    model, prompts = recording(call, "A1 is 40", "Bye")
    graph = agent(model, Shop().tools, system_prompt="Be terse.", strategy=strategy)
    assert say(graph, "I am Ada")["messages"][-1].text == "A1 is 40"
    state = graph.invoke({"messages": [("system", "Use French."), ("user", "Bye")]}, thread())
    assert "Be terse.\nUse French." in prompts[-1][0] and "I am Ada" in "".join(prompts[-1])
    assert [m.type for m in state["messages"]][:4] == ["human", "ai", "tool", "ai"]


@pytest.mark.parametrize("strategy", ["planner", "full-history", "swarm", "rewoo"])
@pytest.mark.parametrize("world", ["lab", Task("Hi", [])])
def test_an_agent_gives_its_instructions_to_every_strategy(strategy, world):
    run = Agent(scripted("?"), strategy=strategy, instructions="Be terse.", budget=Budget(turns=1))
    assert "Be terse." in requests(run.run(world))[0].messages[0].text


class Verdict(BaseModel):
    order: str
    amount: int


@pytest.mark.parametrize(
    ("strategy", "wrong", "right"),
    [
        ("planner", "x = {'order': 'A1'}\nanswer(x)", "answer({'order': 'A1', 'amount': 4})"),
        ("planner", "It is 4", '```json\n{"order": "A1", "amount": 4}\n```'),
        ("full-history", "4", calling(("answer", {"value": {"order": "A1", "amount": 4}}))),
    ],
)
def test_a_wrong_typed_answer_is_sent_back(strategy, wrong, right):
    model, prompts = recording(wrong, right)
    state = say(agent(model, response_format=Verdict, strategy=strategy), "?")
    assert state["structured_response"] == Verdict(order="A1", amount=4)
    assert "mend it" in prompts[1][-1]


def test_a_json_schema_holds_its_limits_too():
    schema = {"type": "object", "properties": {"n": {"type": "integer", "maximum": 3}}}
    model = scripted("answer({'n': 4})", "answer({'n': 3})")
    assert say(agent(model, response_format=schema), "?")["structured_response"] == {"n": 3}
    run = Agent(scripted("answer({'order': 'A', 'amount': 1})")).run(
        Task("?", [], response_format=Verdict)
    )
    assert run.answer == Verdict(order="A", amount=1)


def test_it_is_a_node_of_another_graph_sync_or_async():
    parent = StateGraph(MessagesState)
    parent.add_node("x", create_agent(scripted("answer(len(orders()))"), Shop().tools))
    graph = parent.add_edge(START, "x").compile(checkpointer=InMemorySaver())
    assert say(graph, "a")["messages"][-1].text == "3"
    state = asyncio.run(graph.ainvoke({"messages": [("user", "b")]}, thread()))
    assert [m.text for m in state["messages"] if m.type != "tool"] == ["a", "", "3", "b", "", "3"]


def test_a_sync_checkpointer_keeps_a_thread_for_another_agent_object():
    def graph(saver, program):
        return create_agent(scripted(program), Shop().tools, checkpointer=saver)

    with SqliteSaver.from_conn_string("state.db") as saver:
        say(graph(saver, "p = orders()\nanswer('ok')"), "a")
    with SqliteSaver.from_conn_string("state.db") as saver:
        assert say(graph(saver, "answer(p['A2'])"), "b")["messages"][-1].text == "15"


@pytest.mark.parametrize("is_async", [False, True])
def test_fifty_threads_at_once_keep_their_data_and_bills_apart(is_async):
    def reply(messages):
        text = "\n".join(message.text for message in messages[1:])
        [n] = {*re.findall(r"customer(\d+)", text)}
        program = "answer(mine)" if "again" in text else f"mine = {n} * 2\nanswer('ok')"
        used = {"input_tokens": 1000 + int(n), "output_tokens": 1, "total_tokens": 1001 + int(n)}
        return AIMessage(program, usage_metadata=used)

    graph = agent(scripted(reply), **PRICED)

    def talk(n):
        say(graph, f"customer{n}", str(n))
        return say(graph, "again", str(n))

    async def atalk(n):
        for text in (f"customer{n}", "again"):
            state = await graph.ainvoke({"messages": [("user", text)]}, thread(str(n)))
        return state

    async def all_at_once():
        return await asyncio.gather(*map(atalk, range(50)))

    with ThreadPoolExecutor(50) as pool:
        states = asyncio.run(all_at_once()) if is_async else [*pool.map(talk, range(50))]
    assert [s["messages"][-1].text for s in states] == [str(2 * n) for n in range(50)]
    assert [s["usage"]["input_tokens"] for s in states] == [2000 + 2 * n for n in range(50)]


def test_a_budget_ends_a_message_with_words_and_the_next_has_its_own():
    graph = agent(scripted("print(1)", "print(2)", "Hello"), budget=Budget(turns=2))
    stopped = say(graph, "a")
    assert stopped["stop_reason"] == "max_turns" and "2 turns" in stopped["messages"][-1].text
    assert say(graph, "b")["stop_reason"] == "won"


def test_a_limit_in_all_is_for_the_thread():
    used = {"input_tokens": 2000, "output_tokens": 1, "total_tokens": 2001}
    graph = agent(scripted(AIMessage("Hi", usage_metadata=used)), budget=Budget(tokens=4100))
    assert [say(graph, "a")["stop_reason"] for _ in range(3)] == ["won", "won", "max_tokens"]
    assert say(graph, "a", "other")["stop_reason"] == "won"


def test_after_a_model_fault_the_thread_goes_on_with_no_call_repeated():
    def down(messages):
        raise ValueError("the service is down")

    graph = agent(scripted("print(refund('A1', 1))", down, "Done"), (shop := Shop()).tools)
    with pytest.raises(ModelFailed, match="is down"):
        say(graph, "a")
    assert graph.invoke(None, thread())["messages"][-1].text == "Done"
    assert shop.calls == [("A1", 1)]


def test_a_plan_edited_at_an_interrupt_is_the_plan_that_runs():
    model = scripted("refund('A1', 40)\nanswer('ok')")
    graph = agent(model, (shop := Shop()).tools, interrupt_before=["executor"])
    say(graph, "a")
    assert "refund" in graph.get_state(thread()).values["plan"]
    graph.update_state(thread(), {"plan": "answer(refund('A2', 15))"})
    assert graph.invoke(None, thread())["messages"][-1].text == "refunded 15"
    assert shop.calls == [("A2", 15)]


def test_traces_are_written_only_when_asked_for():
    say(agent(scripted("Hi")), "a")
    assert Agent("offline", out=None).run("lab").trace is None
    assert [*Path().rglob("*.jsonl")] == []
    state = say(agent(scripted("answer(len(orders()))"), Shop().tools, out="kept"), "a")
    [run] = map(Run.load, Path("kept").iterdir())
    assert (run.answer, run.usage.tokens) == ("3", state["usage"]["tokens"])
    assert run.reprice("gpt-6.2-sol").cost > 0


class Clashing(TypedDict):
    plan: int


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        ({"approve": ["refnud"]}, "did you mean 'refund'"),
        ({"middleware": [object()]}, "only HumanInTheLoopMiddleware"),
        ({"strategy": "full"}, "unknown strategy"),
        ({"response_format": 3}, "a type or a JSON Schema"),
        ({"state_schema": Clashing}, "'plan' is the agent's own"),
        ({"specialists": [{"tools": []}]}, "needs a name"),
        ({"specialists": [{"name": "a", "instruction": ""}]}, "did you mean 'instructions'"),
        ({"specialists": [{"name": "refund"}]}, "is taken"),
    ],
)
def test_bad_arguments_are_named(options, cause):
    with pytest.raises(InputError, match=cause):
        create_agent(scripted("?"), Shop().tools, **options)


def test_a_budget_that_allows_no_turn_ends_with_words_after_a_given_history():
    given = {"messages": [("user", "a"), ("ai", "b"), ("user", "c")]}
    state = create_agent(scripted("?"), budget=Budget(tokens=9)).invoke(given)
    assert state["stop_reason"] == "max_tokens"


def test_a_picture_is_refused_and_the_thread_goes_on():
    graph = agent(scripted("Hello"))
    with pytest.raises(InputError, match="type image_url"):
        say(graph, [{"type": "image_url", "image_url": {"url": "data:,"}}])
    assert say(graph, "Hi")["messages"][-1].text == "Hello"


def test_a_long_answer_in_the_given_history_is_whole():
    model, prompts = recording("?")
    items = "\n".join(f"{n}. a long line about the item of that number" for n in range(60))
    create_agent(model).invoke({"messages": [("user", "List"), ("ai", items), ("user", "Last?")]})
    assert items in prompts[0][-1]


def test_threads_draw_their_own_random_numbers():
    graph = agent(scripted("import random\nanswer(random.random())"))
    assert len({say(graph, "a", name)["messages"][-1].text for name in "abc"}) == 3


def test_its_schemas_can_be_read_and_a_huge_number_is_checkpointed():
    graph = agent(scripted("answer(refund('A', 10**24))"), Shop().tools)
    assert "messages" in graph.get_input_jsonschema()["properties"]
    assert "usage" in graph.get_output_jsonschema()["properties"]
    assert say(graph, "a")["messages"][-1].text == f"refunded {10**24}"
