from importlib import import_module
from itertools import groupby

import pytest

from planner_exec import load_stage
from planner_exec.trace.events import HandOff, Reply
from support import ROOT


@pytest.fixture
def hand_off(monkeypatch):
    monkeypatch.syspath_prepend(ROOT / "benchmarks")
    return import_module("hand_off")


def specialists(run):
    return [event.specialist for event in run.events if isinstance(event, HandOff)]


def roles(run):
    return {event.role for event in run.events if isinstance(event, Reply)}


def test_the_three_ways_differ_only_in_who_moves(hand_off):
    direct, by_model, by_algorithm = hand_off.three_ways(load_stage("observatory"))
    played = [(step.action, step.outcome) for step in direct.steps]
    for run in (by_model, by_algorithm):
        assert [(step.action, step.outcome) for step in run.steps] == played
    assert roles(direct) == {"player"}
    assert roles(by_model) == {"planner", "balance-scale", "timed-switch", "number-lock"}
    assert roles(by_algorithm) == {"planner"}
    assert direct.usage.tokens > by_model.usage.tokens > by_algorithm.usage.tokens


def test_a_model_is_paid_for_where_the_algorithm_gives_up(hand_off):
    run = hand_off.three_ways(load_stage("dagashi-ja")).by_algorithm
    assert specialists(run) == ["deduction", "deduction", "model"]
    assert roles(run) == {"planner", "number-lock"}


def test_only_presses_that_are_known_to_work_share_a_turn(hand_off):
    run = hand_off.three_ways(load_stage("signal-box")).direct
    presses = (step for step in run.steps if step.action.tool == "press")
    turns = [[s.action.args[1] for s in steps] for _, steps in groupby(presses, lambda s: s.turn)]
    assert [turn for turn in turns if len(turn) > 1] == [
        ["gates", "points"],
        ["gates", "points", "bolt", "home", "distant"],
    ]
