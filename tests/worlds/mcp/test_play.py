from contextlib import ExitStack, closing

import pytest

from planner_exec import Environment, Outcome, Parameter, Tool, View
from planner_exec.core.errors import WorldFailed
from planner_exec.trace.events import End, Start
from planner_exec.trace.session import Session
from planner_exec.trace.writing import Trace
from planner_exec.worlds import open_world
from planner_exec.worlds.mcp.play import Play
from planner_exec.worlds.places import with_place_notes
from support.dial import vault
from support.gallery import PRINT, rooms


class Corridor(Environment):
    def reset(self, seed=0):
        self.room = 0

    def view(self):
        go = Tool("go", "Walk.", (Parameter("way", choices=("east", "west")),))
        return View("Explore.", (go, Tool("look"), Tool("crash")), place=f"room {self.room}")

    def step(self, action):
        if action.tool == "crash":
            raise WorldFailed("the engine died")
        self.room += {("east",): 1, ("west",): -1}.get(action.args, 0)
        return Outcome(True, "Bare walls.")


@pytest.fixture
def begin(tmp_path):
    def begun(source):
        world = open_world(source)
        world.reset()
        world = with_place_notes(world)
        trace = Trace.begin(tmp_path, Start(world.name, "serve", "mcp", 0, world.view()))
        return Play(Session(world, stack.enter_context(closing(trace)))), trace.events

    with ExitStack() as stack:
        yield begun


def call(play, tool, *values):
    names = (parameter.name for parameter in play.tools()[tool].parameters)
    return play.call(tool, dict(zip(names, values, strict=True)))


def test_what_is_hidden_is_served_only_once_it_is_in_view(begin):
    play, events = begin(vault(hidden=True, secret=7))
    assert "safe" not in call(play, "look").text and "turn" not in play.tools()
    found = call(play, "examine", "drawer").text
    assert "[got: handle] [appeared: safe]" in found and "Find the click." in found
    assert "7" not in found + call(play, "look").text
    assert "[gimmick over: safe]" in call(play, "turn", "safe", 7).text
    assert call(play, "use_item", "key", "door").text.endswith("you won.")
    assert call(play, "examine", "memo")[:2] == (False, "The game is over: you won.")
    play.finish("interrupted")
    assert events[4:] == [End("won")]


def test_replies_carry_the_notes_on_the_place_and_macros_are_traced_as_actions(begin):
    play, events = begin(Corridor())
    for way in ("east", "east", "west", "west"):
        reply = call(play, "go", way).text
    assert "[place: room 0]" in reply and "Ways out: go(east) -> room 1" in reply
    assert "[place: room 2]" in call(play, "go_to", "room 2").text
    assert [step.action.as_list() for step in events[5:]] == [["go", "east"]] * 2


def test_a_stages_own_verbs_and_exits_are_served_and_each_picture_comes_once(begin):
    play, _ = begin(rooms("Birds. "))
    turns = [call(play, "do", "turn", "painting") for _ in range(3)]
    assert [len(answer.images) for answer in turns] == [1, 1, 0]
    assert turns[0].images[0].url == PRINT and "Cranes." in turns[2].text
    assert call(play, "examine", "painting").ok and call(play, "go", "yard").ok
    assert call(play, "use_item", "coin", "slot").text.endswith("you won.")


def test_a_worlds_own_look_keeps_its_name(begin):
    play, _ = begin(Corridor())
    assert call(play, "look").text.startswith("Bare walls.")
    assert call(play, "look_around").text.startswith("Explore.\nPlace: room 0")


def test_a_bad_call_says_why_and_is_no_action(begin):
    play, events = begin(Corridor())
    assert play.call("goo", {})[:2] == (False, "unknown tool 'goo'; did you mean 'go'?")
    for arguments in ({}, {"way": "east", "speed": 2}):
        assert play.call("go", arguments).text.endswith("go(way: east|west)")
    assert len(events) == 1


def test_a_world_that_fails_ends_the_play(begin):
    play, events = begin(Corridor())
    assert call(play, "crash")[:2] == (False, "The game is over: the engine died.")
    assert events[-1] == End("error", "the engine died")
