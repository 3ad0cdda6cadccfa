from itertools import pairwise

import pytest

from planner_exec import Agent, Budget
from planner_exec.agent.baselines import history
from support import LAB_PLANS, play, requests, scripted

LONG = Budget(turns=30)


def sent(strategy, **options):
    return requests(Agent(strategy=strategy, budget=LONG, **options).run("lighthouse"))


@pytest.mark.parametrize("strategy", ["swarm", "window", "masking", "summary"])
def test_no_policy_parts_a_tool_call_from_its_result(server, monkeypatch, strategy):
    monkeypatch.setattr(history, "RECENT_TURNS", 6)
    monkeypatch.setattr(history, "SUMMARY_AT_TOKENS", 800)
    run = Agent("openai:gpt-5", base_url=server.url, strategy=strategy).run("lab")
    assert (run.won, run.unconfirmed.tokens) == (True, 0)
    assert run.turns > 7


def test_swarm_has_the_current_state_in_its_system_prompt():
    first, *_, last = sent("swarm")
    assert "# Holding" not in first.messages[0].text
    assert "# Holding" in last.messages[0].text
    assert sum(message.role == "assistant" for message in last.messages) == LONG.turns - 1


def test_a_window_keeps_recent_turns_and_the_exact_state():
    messages = sent("window")[-1].messages
    assert sum(message.role == "assistant" for message in messages) == history.RECENT_TURNS
    assert "# Task" in messages[-1].text
    assert "# Holding" in messages[-1].text


def test_masking_hides_old_results_and_keeps_old_calls():
    messages = sent("masking")[-1].messages
    results = [message.text for message in messages if message.role == "tool"]
    assert sum(message.role == "assistant" for message in messages) == LONG.turns - 1
    assert results[0] == "(omitted)" != results[-1]


def test_a_summary_is_metered_and_the_history_only_grows_between_summaries():
    asked = sent("summary")
    assert [request.role for request in asked].count("memory") == 1
    for earlier, later in pairwise(asked):
        grew = later.messages[: len(earlier.messages)] == earlier.messages
        assert grew == (earlier.role != "memory")


def test_an_empty_summary_loses_nothing():
    last = [r for r in sent("summary", memory_model=scripted("")) if r.role == "player"][-1]
    assert any("Admiral" in message.text for message in last.messages)


def test_rewoo_gets_one_plan():
    run = play("lab", *LAB_PLANS, strategy="rewoo")
    assert (run.stop_reason, run.turns, run.actions) == ("plan_ended", 1, 7)


def test_a_strong_model_steps_in_only_while_plans_get_nowhere():
    cheap = scripted(LAB_PLANS[0], "use(manual, tank)", "use(manual, faucet)", LAB_PLANS[2])
    strong = scripted(LAB_PLANS[1], model_name="gpt-5")
    run = Agent(cheap, strong_model=strong).run("lab")
    assert run.won
    assert [request.model for request in requests(run)] == [*["scripted"] * 3, "gpt-5", "scripted"]
    assert run.usage_by_role["strong planner"].cost > 0
