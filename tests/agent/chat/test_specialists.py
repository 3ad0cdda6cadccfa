import asyncio
from importlib.metadata import EntryPoint, EntryPoints

import pytest
from langchain.agents import create_agent as langchains
from langchain.agents.middleware import HumanInTheLoopMiddleware
from langchain_core.messages import AIMessage
from langgraph.checkpoint.memory import InMemorySaver
from langgraph.types import Command, interrupt
from pydantic import BaseModel

from planner_exec import Agent, Budget, InputError, Run, Task, create_agent
from planner_exec.worlds import plugins
from support import calling, scripted
from support.chat import Shop, asked_about, deciding, recording, say, thread

ASK = "answer(billing('Refund A1'))"


def agent(model, *specialists, **options):
    return create_agent(model, specialists=specialists, checkpointer=InMemorySaver(), **options)


def costing(tokens, reply):
    used = {"input_tokens": tokens - 1, "output_tokens": 1, "total_tokens": tokens}
    reply = AIMessage(reply) if isinstance(reply, str) else reply
    return reply.model_copy(update={"usage_metadata": used})


def billing(shop, model=None, **more):
    return {
        "name": "billing",
        "instructions": "Mind money.",
        "tools": shop.tools,
        "model": model,
    } | more


class Paid(BaseModel):
    amount: int


def test_a_specialist_has_its_own_prompt_tools_model_and_typed_result():
    own, heard = recording(costing(300, "refund('A1', 40)\nanswer({'amount': 40})"))
    main, prompts = recording(costing(90, "answer(billing('Refund A1')['amount'] + 1)"))
    state = say(agent(main, billing(Shop(), own, response_format=Paid)), "Secret")
    assert state["messages"][-1].text == "41"
    roles = {role: used["tokens"] for role, used in state["usage"]["by_role"].items()}
    assert (roles, state["usage"]["tokens"]) == ({"planner": 90, "billing": 300}, 390)
    assert "billing(request: str) -> Paid" in prompts[0][0] and "refund(" not in prompts[0][0]
    assert "Mind money." in heard[0][0] and "Secret" not in "".join(heard[0])


@pytest.mark.parametrize("strategy", ["planner", "full-history"])
def test_a_task_shows_its_specialist_in_the_trace_and_resumes_inside_it(strategy):
    steps = [ASK, "print(refund('A1', 40))", "Paid."]
    if strategy != "planner":
        steps = [
            calling(("billing", {"request": "A1"})),
            calling(("refund", {"order": "A1", "amount": 40})),
        ]
        steps += ["Paid.", calling(("answer", {"text": "Paid."}))]
    shop = Shop()

    def play(replies, turns, **options):
        player = Agent(scripted(*replies), strategy=strategy, budget=Budget(turns=turns))
        return player.run(Task("?", [], specialists=[billing(shop)]), **options)

    assert play(steps, 2).stop_reason == "max_turns"
    run = Run.load(play(steps[2:], 9, resume=True).trace)
    assert (run.answer, shop.calls, [*run.usage_by_role][1]) == ("Paid.", [("A1", 40)], "billing")
    assert (run.steps[0].specialist, run.hand_offs[-1].solved) == ("billing", True)


def test_a_specialists_call_waits_for_approval_and_its_turns_are_paid_once():
    own, heard = recording("orders()\nanswer(refund('A1', 40))")
    graph = agent(scripted(ASK), billing(shop := Shop(), own), approve=["refund"])
    assert asked_about(say(graph, "a"))[0] == "refund"
    edit = {"name": "refund", "args": {"order": "A1", "amount": 4}}
    state = graph.invoke(deciding("edit", edited_action=edit), thread())
    assert (state["messages"][-1].text, shop.calls) == ("refunded 4", ["orders", ("A1", 4)])
    assert (len(heard), state["usage"]["turns"]) == (1, 2)


def test_an_interrupt_in_a_specialists_tool_repeats_neither_calls_nor_requests():
    def ask() -> str:
        return interrupt("Which?")

    own, heard = recording("orders()\nanswer(ask())")
    graph = agent(scripted(ASK), billing(shop := Shop(), own) | {"tools": [*shop.tools, ask]})
    say(graph, "a")
    state = graph.invoke(Command(resume="A2"), thread())
    assert (state["messages"][-1].text, shop.calls) == ("A2", ["orders"])
    assert (len(heard), state["usage"]["turns"]) == (1, 2)


@pytest.mark.parametrize("is_async", [False, True])
def test_any_langgraph_agent_is_metered_across_its_own_interrupt(is_async):
    call = calling(("orders", {}), ("refund", {"order": "A1", "amount": 40}))
    own = scripted(costing(4000, call), costing(129, "Paid."))
    asking = [HumanInTheLoopMiddleware({"refund": True})]
    inner = langchains(own, (shop := Shop()).tools, name="billing", middleware=asking)
    graph = agent(scripted(costing(93, ASK)), inner)

    def send(given):
        run = graph.ainvoke if is_async else graph.invoke
        return asyncio.run(run(given, thread())) if is_async else run(given, thread())

    assert asked_about(send({"messages": [("user", "a")]}))[0] == "refund"
    state = send(deciding("approve"))
    assert (state["messages"][-1].text, len(shop.calls)) == ("Paid.", 2)
    assert (state["usage"]["by_role"]["billing"]["tokens"], state["usage"]["tokens"]) == (
        4129,
        4222,
    )


def test_one_of_ours_is_counted_once():
    inner = create_agent(scripted(costing(50, "print(1)"), costing(70, "Paid.")), name="billing")
    assert say(agent(scripted(costing(9, ASK)), inner), "a")["usage"]["tokens"] == 129


def test_a_model_that_any_tool_calls_is_on_the_bill_and_held_to_the_budget():
    own, heard = recording(costing(4129, "Hello"))

    def translate(text: str) -> str:
        return own.invoke(text).text

    main = scripted(costing(93, "for n in range(9):\n    translate('x')"))
    run = Agent(main, budget=Budget(tokens=8000)).run(Task("?", [translate]))
    assert (run.stop_reason, len(heard)) == ("max_tokens", 2)
    assert Run.load(run.trace).usage_by_role["translate"].tokens == 2 * 4129


def test_a_gimmick_is_played_by_its_algorithm_for_no_tokens():
    state = say(agent(scripted("answer(balance_scale())"), "balance-scale:"), "Find the fake")
    assert state["messages"][-2].status == "success" and state["usage"]["turns"] == 1


def installed():
    return billing(Shop(), scripted("Paid."))


def test_a_specialist_can_be_installed(monkeypatch):
    entry = EntryPoint("billing", "builtins:_installed", plugins.SPECIALISTS)
    monkeypatch.setattr("builtins._installed", installed, raising=False)
    monkeypatch.setattr(plugins, "entry_points", lambda group: EntryPoints([entry]))
    assert say(agent(scripted(ASK), "billing"), "a")["messages"][-1].text == "Paid."
    with pytest.raises(InputError, match="did you mean 'billing'"):
        agent(scripted(ASK), "biling")
