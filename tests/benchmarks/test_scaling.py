from importlib import import_module
from itertools import groupby

import pytest

from planner_exec import generate_stage
from planner_exec.models.tokens import count
from planner_exec.trace.events import Reply
from support import ROOT


@pytest.fixture
def scaling(monkeypatch):
    monkeypatch.syspath_prepend(ROOT / "benchmarks")
    return import_module("scaling")


def follow(scaling, stage, strategy):
    return scaling.follow(scaling.SolutionPlayer.of(stage), strategy)


def batches(run):
    return [[s.action for s in steps] for _, steps in groupby(run.steps, lambda step: step.turn)]


@pytest.mark.parametrize("language", ["en", "ja"])
def test_the_fewest_tokens_keep_the_prompt_small_and_flat(scaling, language):
    medium, long = (scaling.measure(language, n, scaling.FEWEST_TOKENS) for n in (200, 500))
    assert max(medium.largest_prompt, long.largest_prompt) < 2000
    assert long.tokens_per_action <= 1.3 * medium.tokens_per_action


@pytest.mark.parametrize("language", ["en", "ja"])
@pytest.mark.parametrize("length", [50, 200])
def test_the_planner_is_the_cheapest(scaling, language, length):
    dollars = {agent: scaling.measure(language, length, agent).dollars for agent in scaling.AGENTS}
    assert min(dollars, key=dollars.get) == "planner"


def test_every_strategy_wins_with_the_same_batches(scaling):
    stage = generate_stage(50)
    runs = [follow(scaling, stage, strategy) for strategy in scaling.STRATEGIES]
    for run in runs:
        assert run.won and all(step.outcome.ok for step in run.steps)
        assert batches(run) == batches(runs[0])


@pytest.mark.parametrize("language", ["en", "ja"])
def test_the_shadow_is_what_full_history_really_sends(scaling, language):
    stage = generate_stage(50, language=language)
    shadow = follow(scaling, stage, "planner").shadow
    assert shadow.tokens == follow(scaling, stage, "full-history").usage.tokens


def test_a_summary_holds_the_open_clues_within_its_cap(scaling):
    stage = generate_stage(100)
    run = follow(scaling, stage, "summary")
    summaries = [e for e in run.events if isinstance(e, Reply) and e.role == "memory"]
    first = summaries[0]
    done = {tuple(step.action.as_list()) for step in run.steps if step.turn < first.turn}
    open_clues = [h.quote for h in stage.notes.hints if h.source in done and h.step not in done]
    assert open_clues and all(quote in first.message.text for quote in open_clues)
    cap = import_module("solution_player").SUMMARY_TOKENS
    assert all(count(summary.message.text) <= cap for summary in summaries)
