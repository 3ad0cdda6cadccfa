import pytest

from planner_exec.core.environment import Environment, Outcome, Parameter, Tool, View
from planner_exec.worlds import open_world
from planner_exec.worlds.places import LINE_CHARACTERS, LONG_STAY, with_place_notes
from support import act, actions, play, prompts


class Corridor(Environment):
    """Rooms in a row, from 0 upwards."""

    def __init__(self):
        self.reset()

    def reset(self, seed=0):
        self.at, self.stride = 0, 1

    def view(self):
        tools = (
            Tool("move", parameters=(Parameter("way", choices=("on", "back")),)),
            Tool("touch", parameters=(Parameter("thing", among="visible"),)),
        )
        return View("Explore.", tools, visible=("wall", "floor"), place=f"Room {self.at}")

    def step(self, action):
        if action.tool == "touch":
            return Outcome(True, f"The {action.args[0]} is cold.")
        if action.args == ("back",) and self.at == 0:
            return Outcome(False, "A dead end.")
        self.at += self.stride if action.args == ("on",) else -1
        return Outcome(True, "You walk.")


@pytest.fixture
def world():
    return with_place_notes(Corridor())


def walk(world, *ways):
    return [world.step(act("move", way)) for way in ways][-1]


def note(world, title):
    found = [line.partition(": ")[2] for line in world.view().notes if line.startswith(title)]
    return found[0] if found else None


def test_a_world_without_places_or_with_notes_is_returned_as_it_is(world):
    lab = open_world("lab")
    assert with_place_notes(lab) is lab
    assert with_place_notes(world) is world


def test_each_place_keeps_what_was_tried_there(world):
    world.step(act("touch", "wall"))
    walk(world, "on")
    assert note(world, "Tried") is None
    walk(world, "back")
    assert world.view().notes == (
        "Tried here: touch(wall) -> The wall is cold.",
        "Not tried here: move(back); touch(floor)",
        "Ways out: move(on) -> Room 1",
        "Trail, latest first: Room 0; Room 1; Room 0",
        "go_to reaches every place so far.",
    )


def test_notes_stay_small_however_long_the_game(world):
    walk(world, *["on"] * 100, *["back"] * 50)
    for number in range(100):
        world.step(act("touch", "thing " * number))
    assert len(world.view().notes) == 7
    assert max(map(len, world.view().notes)) <= LINE_CHARACTERS
    assert note(world, "Trail").split("; ") == [f"Room {n}" for n in range(50, 60)]


def test_pacing_is_warned_of_but_allowed(world):
    walk(world, "on", "back", "on", "back")
    assert note(world, "Warning") is None
    walk(world, "on")
    assert "back and forth" in note(world, "Warning")
    assert walk(world, "back") == Outcome(True, "You walk.")
    walk(world, "on", "on")
    assert note(world, "Warning") is None


def test_a_long_stay_is_warned_of(world):
    for _ in range(LONG_STAY):
        assert note(world, "Warning") is None
        world.step(act("touch", "wall"))
    assert str(LONG_STAY) in note(world, "Warning")


def test_a_plan_goes_to_a_known_place_in_one_step(world):
    plan = "move(on)\nmove(on)\nmove(back)\nmove(back)\ngo_to(room 2)"
    run = play(world, plan, "")
    assert actions(run)[4:] == [["move", "on"]] * 2
    assert "Ways out: move(back) -> Room 1" in prompts(run)[1]


@pytest.mark.parametrize(("place", "reason"), [("Attic", "unknown place"), ("Room 0", "no way")])
def test_a_place_with_no_known_route_fails_with_the_reason(world, place, reason):
    walk(world, "on")
    (action,) = world.expand(act("go_to", place))
    outcome = world.step(action)
    assert (outcome.ok, outcome.interrupts) == (False, True)
    assert reason in outcome.text


def test_a_blocked_move_stops_the_plan(world):
    assert actions(play(world, "move(back)\ntouch(wall)", "")) == [["move", "back"]]


def test_a_way_that_leads_elsewhere_ends_the_walk_and_mends_the_map(world):
    walk(world, "on", "on", "back", "back")
    world.world.stride = 5
    assert world.step(act("go_to", "Room 2")).interrupts
    assert world.view().place == "Room 5"
    walk(world, *["back"] * 5)
    assert note(world, "Ways out") == "move(on) -> Room 5"


def test_reset_forgets(world):
    fresh = world.view()
    walk(world, "on", "back")
    world.reset()
    assert world.view() == fresh


@pytest.mark.parametrize("objective", ["cost", "tokens"])
def test_the_planner_is_told_beforehand_where_it_can_go(world, objective):
    plans = "move(on)", "move(on)\nmove(back)", "move(back)", ""
    run = play(world, *plans, objective=objective)
    assert "go_to reaches nothing from here yet." in prompts(run)[1]
    assert "go_to reaches only: Room 2" in prompts(run)[2]
    assert "go_to reaches every place so far." in prompts(run)[3]


class Signposted(Environment):
    def __init__(self, back_leads_to):
        self.exits = {"the hall": {"Closer": "desk"}, "desk": {"Back to the hall": back_leads_to}}
        self.reset()

    def reset(self, seed=0):
        self.at = "the hall"

    def view(self):
        move = Tool("move", parameters=(Parameter("exit", among="visible"),))
        return View("Explore.", (move,), visible=(*self.exits.get(self.at, ()),), place=self.at)

    def step(self, action):
        self.at = self.exits[self.at][action.args[0]]
        return Outcome(True, "You walk.")


@pytest.mark.parametrize(("leads_to", "steps"), [("the hall", 3), ("a pit", 2)])
def test_an_exit_that_names_a_place_is_taken_at_its_word_and_checked(leads_to, steps):
    world = with_place_notes(Signposted(leads_to))
    run = play(world, "move(Closer)\ngo_to(the hall)\nmove(Closer)", "")
    assert (actions(run)[1], run.actions) == (["move", "Back to the hall"], steps)
