import asyncio

import pytest
from langchain_core.language_models.fake_chat_models import FakeListChatModel
from langchain_core.messages import AIMessage

from planner_exec import Agent, Budget, InputError
from support import LAB_PLANS, Scripted, play, requests, scripted


def billed(text, sent, received, **details):
    usage = {"input_tokens": sent, "output_tokens": received, "total_tokens": sent + received}
    return AIMessage(text, usage_metadata=usage | {"input_token_details": details})


@pytest.mark.parametrize("strategy", ["planner", "full-history"])
@pytest.mark.parametrize(
    ("limit", "amount", "used"),
    [
        ("turns", 3, lambda run: run.turns),
        ("actions", 10, lambda run: run.actions),
        ("tokens", 2500, lambda run: run.usage.tokens),
    ],
)
def test_a_limit_ends_the_run_with_a_result(strategy, limit, amount, used):
    run = Agent(strategy=strategy, budget=Budget(**{limit: amount})).run("lighthouse")
    assert (run.won, run.stop_reason) == (False, f"max_{limit}")
    assert 0 < used(run) <= amount


def test_a_win_on_the_last_allowed_action_is_a_win():
    assert play("lab", *LAB_PLANS, budget=Budget(turns=3, actions=15)).won


def test_the_cost_limit_is_checked_before_the_call_and_shortens_the_output_cap():
    model = scripted(*LAB_PLANS, model_name="gpt-4o")
    run = Agent(model, budget=Budget(cost=0.002)).run("lab")
    assert run.stop_reason == "max_cost"
    assert 0 < run.usage.cost <= 0.002
    assert 0.00199 <= requests(run)[0].reserved.cost <= 0.002


def test_a_priced_model_has_one_dollar_unless_told_otherwise():
    model = scripted(billed("examine_new()", 100, 30_000), model_name="gpt-4o")
    assert Agent(model, max_output_tokens=30_000).run("lab").stop_reason == "max_cost"


@pytest.mark.parametrize("key", ["cache_read", "flex_cache_read"])
def test_cached_tokens_are_billed_once(key):
    model = scripted(billed("examine_new()", 2000, 10, **{key: 1920}), model_name="gpt-5")
    run = Agent(model, budget=Budget(turns=1)).run("lab")
    assert run.usage.cost == pytest.approx((80 * 1.25 + 1920 * 0.125 + 10 * 10) / 1e6)
    assert run.usage_by_role == {"planner": run.usage}


def test_an_unknown_price_is_unknown_and_cannot_be_capped():
    assert play("lab", *LAB_PLANS).usage.cost is None
    with pytest.raises(InputError, match=r"scripted has no known price.*--price"):
        Agent(scripted(""), budget=Budget(cost=0.5))


@pytest.mark.parametrize(
    "limits", [{"turns": -1}, {"cost": float("nan")}, {"actions": None}, {"actions": 2.5}]
)
def test_a_senseless_budget_is_refused(limits):
    with pytest.raises(InputError, match="must be 0 or more"):
        Budget(**limits)


def test_any_model_has_a_time_limit():
    class Silent(Scripted):
        async def _agenerate(self, *args, **kwargs):
            await asyncio.Event().wait()

    run = Agent(Silent(replies=[]), timeout=0.01).run("lab")
    assert run.stop_reason == "model_error"
    assert "no reply within 0.01 s" in run.stop_detail


def test_any_model_gets_the_output_cap_under_its_own_name_for_it():
    class Local(Scripted):
        num_predict: int | None = None

        def _generate(self, *args, **kwargs):
            caps.append(self.num_predict)
            return super()._generate(*args, **kwargs)

    caps = []
    for own_cap in (None, 50):
        Agent(Local(replies=[""], num_predict=own_cap), budget=Budget(turns=1)).run("lab")
    assert caps == [8192, 50]


def test_a_model_without_tool_calling_can_plan_but_not_be_the_baseline():
    model = FakeListChatModel(responses=list(LAB_PLANS))
    assert Agent(model).run("lab").won
    with pytest.raises(InputError, match="cannot call tools"):
        Agent(model, strategy="full-history").run("lab")
