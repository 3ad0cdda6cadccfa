from importlib import import_module

import pytest

from support import ROOT, calling, play

ANSWER = ("answer", {"text": "done"})


@pytest.fixture
def many(monkeypatch):
    monkeypatch.syspath_prepend(ROOT / "benchmarks")
    return import_module("many_tools")


def attempt(many, *calls):
    return play(many.hand_over(0, "many"), calling(*calls, ANSWER), strategy="full-history")


def test_the_task_names_none_of_its_300_tools(many):
    names = {tool.name for tool in many.hand_over(0, "many").view().tools} - {"answer"}
    assert len(names) == 300
    assert not any(word in many.TEXT.lower() for word in ("find", "assign", "vehicle"))


def test_two_calls_do_it_and_any_other_change_spoils_it(many):
    looked = attempt(many, ("find_vehicle", {"registration": many.PLATE}))
    van = {"vehicle_id": looked.steps[0].outcome.value["id"]}
    assign = ("assign_vehicle", {**van, "owner_email": many.NEW_OWNER})
    assert not looked.won
    assert attempt(many, ("list_vehicles", {}), ("get_vehicle", van), assign).won
    assert not attempt(many, assign, ("annotate_vehicle", {**van, "text": "Priya's"})).won
