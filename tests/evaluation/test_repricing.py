from pathlib import Path

import pytest

from planner_exec import Agent, Budget, Comparison, InputError, Price, Run
from planner_exec.trace.events import Reply
from support import LAB_PLANS, calling, play, scripted

GPT_5 = Price(1.25, 10, cached=0.125)


@pytest.fixture(scope="module")
def long_run(tmp_path_factory):
    return Agent(strategy="full-history", out=tmp_path_factory.mktemp("runs")).run("lighthouse")


def test_the_shadow_is_what_full_history_takes_for_the_same_batches():
    ours = Agent(scripted(*LAB_PLANS, model_name="gpt-5")).run("lab")
    names = {t.name: [p.name for p in t.parameters] for t in ours.events[0].view.callable_tools}
    calls = ({s.macro or s.action: 0 for s in ours.steps if s.turn == turn} for turn in (1, 2, 3))
    batches = [
        calling(*((a.tool, dict(zip(names[a.tool], a.args, strict=True))) for a in batch))
        for batch in calls
    ]
    theirs = play("lab", *batches, strategy="full-history")
    assert theirs.won
    assert ours.shadow == theirs.reprice("gpt-5")
    assert theirs.shadow is None


def test_the_cache_holds_the_previous_prompt_from_1024_tokens_in_steps_of_128(long_run):
    sizes = [event.usage.input_tokens for event in long_run.events if isinstance(event, Reply)]
    # The last three tokens of a request open the reply, and are not part of the next one's start.
    cached = sum((size - 3) // 128 * 128 for size in sizes[:-1] if size - 3 >= 1024)
    usage = long_run.reprice("gpt-5")
    assert usage.cached_tokens == cached > 0
    expected = (sum(sizes) - cached) * 1.25 + cached * 0.125 + usage.output_tokens * 10
    assert usage.cost == pytest.approx(expected / 1e6) == long_run.reprice(GPT_5).cost


def test_without_a_cache_every_token_is_at_full_price(long_run):
    usage = long_run.usage
    expected = (usage.input_tokens * 1.25 + usage.output_tokens * 10) / 1e6
    assert long_run.reprice("gpt-5", cache=False).cost == pytest.approx(expected)


def test_cache_writes_are_charged_where_they_have_a_price(long_run):
    plain, dearer = (long_run.reprice(Price(1, 1, cached=0, cache_write=w)) for w in (None, 2))
    assert dearer.cost - plain.cost == pytest.approx(dearer.cache_write_tokens / 1e6)
    assert dearer.cache_write_tokens > 0


def test_assumed_reasoning_is_added_to_every_turn(long_run):
    extra = long_run.reprice(GPT_5, reasoning_tokens=500).cost - long_run.reprice(GPT_5).cost
    assert extra == pytest.approx(long_run.turns * 500 * 10 / 1e6)


def test_a_users_price_holds_a_budget_and_travels_with_the_trace():
    run = play("lab", *LAB_PLANS, prices={"scripted": Price(2, 2)}, budget=Budget(cost=0.5))
    assert run.usage.cost == pytest.approx(run.usage.tokens * 2 / 1e6)
    assert Run.load(run.trace).shadow.cost == pytest.approx(run.shadow.tokens * 2 / 1e6)
    with pytest.raises(InputError, match="nonesuch has no known price"):
        run.reprice("nonesuch")


def test_report_rebuilds_the_table_and_chart_from_traces(cli):
    bench = cli("bench", "lab", "--json")
    Path("runs/tokens.svg").unlink()
    assert cli("report", "runs", "--json").json == bench.json
    assert Path("runs/tokens.svg").exists()
    assert "repriced at gpt-6.2-sol's rates" in Comparison.load("runs").reprice().notes()[-1]


def test_report_takes_a_users_price(cli):
    cli("run", "lab")
    [run] = cli("report", "runs", "--price-as", "mine", "--price", "mine=3,3", "--json").json[
        "runs"
    ]
    assert run["cost"] is None
    assert run["repriced_cost"] == pytest.approx(
        (run["input_tokens"] + run["output_tokens"]) * 3e-6
    )


@pytest.mark.parametrize(
    ("arguments", "complaint"),
    [
        (["report", "nowhere"], "no traces"),
        (["bench", "--price-as", "nonesuch"], "no known price"),
        (["run", "lab", "--price", "x=1"], "a price is NAME=INPUT,OUTPUT"),
        (["run", "lab", "--price", "x=-1,2"], "0 or more"),
        (["run", "lab", "--memory", "inlin"], "did you mean 'inline'?"),
    ],
)
def test_bad_settings_are_refused_before_anything_runs(cli, arguments, complaint):
    result = cli(*arguments)
    assert (result.status, Path("runs").exists()) == (2, False)
    assert complaint in result.err
