import json

import pytest

from planner_exec import Action, Brief
from planner_exec.gimmicks.dialogue import Dialogue
from planner_exec.worlds.specialists import specialist


@pytest.fixture
def post():
    """A domain with nothing optional but the slot that always opens."""
    return {
        "slots": {"kind": {}, "colour": {}, "shelf": {}, "fee": {}, "count": {"listed": False}},
        "opening_slots": ["kind"],
        "knowledge_base": [
            {"kind": "box", "colour": "red", "shelf": "top", "fee": "3"},
            {"kind": "box", "colour": "blue", "shelf": "low", "fee": "5"},
            {"kind": "box", "colour": "blue", "shelf": "top", "fee": "5"},
            {"kind": "tube", "colour": "red", "shelf": "low"},
        ],
        "goals": [
            {"wants": {"kind": "box", "colour": "red", "count": "2"}},
            {"wants": {"kind": "box", "colour": "red", "count": "1"}, "asks": ["fee"]},
            {"wants": {"kind": "tube", "colour": "blue"}},
            {"wants": {"kind": "tube"}, "asks": ["fee"]},
        ],
    }


@pytest.fixture
def cinema(tmp_path):
    """A directory in TC-Bot's layout."""
    showing = {"moviename": "Moth", "city": "Oakby", "starttime": " 9pm", "theater": ""}
    wants = {"moviename": " moth", "numberofpeople": "2"}
    files = {
        "slots.json": ["city", "moviename", "numberofpeople", "starttime", "theater", "ticket"],
        "movie_kb.1k.json": {"0": showing, "1": {"moviename": "tide", "theater": "rex"}},
        "user_goals.json": [
            {"diaact": "request", "inform_slots": {**wants, "city": "oakby"}, "request_slots": {}},
            {"diaact": "request", "inform_slots": wants, "request_slots": {"starttime": "UNK"}},
        ],
        "slot_values.json": {"numberofpeople": ["2", "five"], "greeting": ["hi"]},
    }
    directory = tmp_path / "cinema"
    directory.mkdir()
    for name, content in files.items():
        (directory / name).write_text(json.dumps(content))
    return directory


@pytest.fixture
def talk():
    def begin(seed=0, spoken="en", **settings):
        mechanism = Dialogue(**settings).mechanism(spoken)
        mechanism.reset(seed)
        mechanism.do = lambda tool, *args: mechanism.step(Action(tool, args))
        return mechanism

    return begin


@pytest.fixture
def episode():
    """One dialogue by a specialist: its actions, its last outcome and its last view."""

    def play(gimmick, name, seed, language="en"):
        mechanism = gimmick.mechanism(language)
        mechanism.reset(seed)
        brief = Brief(mechanism.view())
        moves, actions, outcome = specialist(gimmick, str(name)).algorithm(brief), [], None
        while not (outcome and outcome.done):
            actions.append(moves.send(outcome))
            outcome = mechanism.step(actions[-1])
            brief.view = mechanism.view()
        return actions, outcome, brief.view

    return play
