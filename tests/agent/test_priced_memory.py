from itertools import pairwise

import pytest

from planner_exec import Agent, Budget, InputError, Price, Task
from planner_exec.core.notation import SUMMARISE
from support import LAB_PLANS, play, prompts, requests, scripted
from support.dial import vault

CACHED = Price(2, 10, cached=0.1, cache_write=2.5)


def extends(earlier, later):
    return later.messages[: len(earlier.messages)] == earlier.messages


def appends_only(run):
    return all(extends(*pair) for pair in pairwise(requests(run)))


@pytest.mark.parametrize(
    ("price", "objective", "is_a_journal"),
    [
        (CACHED, None, True),
        (CACHED, "tokens", False),
        (Price(2, 10), None, False),
        (Price(2, 10), "cost", False),
        (None, None, False),
        (None, "cost", True),
    ],
)
def test_the_price_decides_unless_the_objective_overrides_it(price, objective, is_a_journal):
    run = play("lab", *LAB_PLANS, prices={"scripted": price} if price else {}, objective=objective)
    assert (run.won, list(run.usage_by_role)) == (True, ["planner"])
    assert appends_only(run) == is_a_journal


def test_an_unknown_objective_is_refused(cli):
    with pytest.raises(InputError, match="did you mean 'tokens'"):
        Agent(objective="token")
    assert cli("run", "lab", "--objective", "cost").status == 0


def test_a_repair_and_a_new_tool_leave_the_prefix_alone():
    plans = "exmine(drawer)", "examine(drawer)", "solve(safe)\nuse(#1, door)"
    run = play(vault(hidden=True), *plans, objective="cost")
    assert (run.won, appends_only(run)) == (True, True)
    assert "New tool: solve(gimmick)" in prompts(run)[2]


def long_run(price, turns=80, **fields):
    def read(page: int) -> str:
        return f"Page {page} says {'so and so ' * 60}"

    pages = iter(range(1, turns + 1))

    def reply(messages):
        return "keep s1" if SUMMARISE in messages[-1].text else f"read({next(pages)})"

    agent = Agent(
        scripted(reply, **fields), prices={"scripted": price}, budget=Budget(turns=turns, cost=99)
    )
    return agent.run(Task("Read.", [read]))


def distillations(run):
    return [request.turn for request in requests(run) if request.role == "memory"]


def test_a_dearer_cache_is_distilled_sooner():
    cheap, usual, dear = (long_run(Price(2, 10, cached)) for cached in (0.001, 0.1, 1))
    assert len(distillations(cheap)) == 0 < len(distillations(usual)) < len(distillations(dear))


def test_distilling_costs_less_than_the_journal_would_have():
    never = long_run(Price(2, 10, 0.001), turns=200)
    assert long_run(CACHED, turns=200).reprice(CACHED).cost < never.reprice(CACHED).cost / 1.5


def test_the_distilling_request_extends_the_prompt_and_the_newest_result_survives_it():
    asked = requests(long_run(CACHED))
    at = next(n for n, request in enumerate(asked) if request.role == "memory")
    assert extends(asked[at - 1], asked[at])
    [_, variables] = asked[at + 1].messages
    assert "Page 1 says" in variables.text and f"Page {at} says" in variables.text
    assert "Page 2 says" not in variables.text


def test_a_small_window_is_distilled_whatever_the_price():
    run = long_run(Price(2, 10, 0.001), profile={"max_input_tokens": 4000})
    assert distillations(run) and run.peak_prompt_tokens < 2500
