from importlib import import_module

import pytest

from planner_exec import generate_stage
from support import ROOT


@pytest.fixture
def peers(monkeypatch):
    monkeypatch.syspath_prepend(ROOT / "benchmarks")
    return import_module("peers")


@pytest.mark.parametrize("language", ["en", "ja"])
def test_full_history_is_no_straw_man(peers, language):
    stage = generate_stage(50, language=language)
    ours, theirs = peers.measure(stage, "full-history"), peers.measure(stage, peers.PLAIN)
    assert (ours.turns, ours.actions) == (theirs.turns, theirs.actions)
    assert ours.tokens == pytest.approx(theirs.tokens, rel=0.1)


def test_the_peers_summaries_shorten_its_prompts_and_count_as_turns(peers):
    stage = generate_stage(50)
    plain, summarising = peers.measure(stage, peers.PLAIN), peers.measure(stage, peers.SUMMARISING)
    assert summarising.actions == plain.actions
    assert summarising.turns > plain.turns
    assert summarising.tokens < plain.tokens
