from copy import deepcopy
from pathlib import Path

import pytest

from planner_exec.core.budget import Budget
from planner_exec.core.errors import InputError
from planner_exec.worlds import open_world
from planner_exec.worlds.replay import read_recording, replay
from support import act, calling, play, requests

IDLE = act("click", "hatch")
BELL, POLE, LANTERN, HOOK = (act("click", name) for name in ("bell", "pole", "lantern", "hook"))
UP, DOWN = act("move", "Up the ladder"), act("move", "Down the ladder")
RING = "Hint: do click(bell) here, now."


@pytest.fixture
def hinted(boathouse, key_log):
    return lambda *change: f"{boathouse()},hints={key_log(*change)}"


@pytest.fixture
def world(hinted):
    return open_world(hinted())


def do(world, *actions):
    return [world.step(action) for action in actions][-1]


def wait(world):
    """The steps that the next hint takes to come, and the outcome that gives it."""
    for steps in range(1, 100):
        if (outcome := world.step(IDLE)).assist:
            return steps, outcome
    raise AssertionError("no hint came")


def test_a_hint_is_given_once_and_stays_in_the_notes_until_it_is_followed(world):
    steps, outcome = wait(world)
    assert (steps, outcome.assist, outcome.interrupts) == (51, BELL, True)
    assert outcome.text == f"It will not lift. It needs a tool.\n{RING}"
    assert world.step(IDLE).assist is None
    assert RING in world.view().notes
    assert world.step(BELL).ok
    assert "Hint" not in repr(world.view())
    steps, outcome = wait(world)
    assert (steps, outcome.assist) == (50, POLE)


def test_only_what_raises_the_score_puts_a_hint_off(world):
    do(world, *[IDLE] * 30, BELL, BELL, UP, DOWN, act("dance"))
    assert wait(world)[0] == 46


def test_steps_done_in_any_order_or_case_are_not_hinted(world):
    do(world, act("click", "LANTERN"), POLE, BELL)
    assert wait(world)[1].assist == HOOK


def test_a_craft_is_struck_off_in_either_order_and_any_scene(world):
    do(world, BELL, POLE, LANTERN, UP, HOOK, act("click", "gaff"), act("click", "loose rung"), DOWN)
    do(world, act("craft", "pole", "hook"))
    assert wait(world)[1].assist == act("craft", "gaff", "pole")


def test_the_player_is_taken_to_the_hint_and_kept_there(world):
    do(world, BELL, POLE, LANTERN)
    _, outcome = wait(world)
    assert "You are taken to: loft." in outcome.text
    assert ("hook" in outcome.revealed, "bell" in outcome.removed) == (True, True)
    assert outcome.interrupts
    assert not world.step(DOWN).ok
    assert world.view().place == "loft"
    assert do(world, HOOK, DOWN).ok


def test_the_tenth_step_carries_the_hint_out_whatever_other_progress_was_made(world):
    wait(world)
    do(world, POLE, *[IDLE] * 7, UP)
    assert RING in world.view().notes
    outcome = world.step(LANTERN)
    assert outcome.text.startswith("In place of your action, click(bell) is done for you.")
    assert (outcome.ok, outcome.interrupts, outcome.assist) == (True, True, None)
    assert world.view().inventory == ("pole",)
    steps, outcome = wait(world)
    assert (steps, outcome.assist) == (50, LANTERN)


@pytest.mark.parametrize(("obeys", "steps"), [(True, 1 + 11 * 51), (False, 1 + 11 * 60)])
def test_a_player_with_no_ideas_wins_on_one_hint_for_each_key_step(world, obeys, steps):
    outcomes = [world.step(IDLE)]
    while not outcomes[-1].done and len(outcomes) < 1000:
        outcomes.append(world.step((obeys and outcomes[-1].assist) or IDLE))
    assert outcomes[-1].won
    assert (len(outcomes), sum(bool(outcome.assist) for outcome in outcomes)) == (steps, 11)


def test_a_hint_that_can_bring_no_progress_is_dropped(hinted):
    world = open_world(hinted("click(lantern)", "click(bell)"))
    do(world, BELL, POLE)
    assert wait(world)[1].assist == BELL
    do(world, *[IDLE] * 10)
    steps, outcome = wait(world)
    assert (steps, outcome.assist) == (50, HOOK)


def test_a_copy_goes_its_own_way_and_reset_starts_again(world):
    start, first = world.view(), wait(world)
    copy = deepcopy(world)
    copy.step(BELL)
    assert RING in world.view().notes
    assert wait(copy)[1].assist == POLE
    world.reset()
    assert (world.view(), wait(world)) == (start, first)


def test_until_a_hint_the_game_is_as_it_is_without_the_option(world, boathouse):
    plain = open_world(boathouse())
    for action in [UP, DOWN] * 25:
        assert (world.step(action), world.view()) == (plain.step(action), plain.view())
    assert not any(plain.step(IDLE).assist for _ in range(60))


def test_each_key_log_makes_another_run_without_showing_in_the_trace(hinted, boathouse):
    plain, first = open_world(boathouse()).definition(), open_world(hinted()).definition()
    assert first == open_world(hinted()).definition() != plain
    assert first != open_world(hinted("hook, pole", "pole, hook")).definition()
    assert "0451" not in repr(first)


def test_a_key_log_replays_with_no_hint(world):
    played = replay(world, read_recording(Path("key_log.txt")))
    assert played.won
    assert not any(outcome.assist for _, outcome in played.steps)


@pytest.mark.parametrize("strategy", ["planner", "full-history"])
def test_a_model_is_shown_the_hint_and_no_more_of_the_log(hinted, strategy):
    reply = "click(hatch)" if strategy == "planner" else calling(("click", {"target": "hatch"}))
    budget = Budget(actions=52, idle_turns=60)
    run = play(hinted(), *[reply] * 52, strategy=strategy, budget=budget)
    shown = ["\n".join(message.text for message in request.messages) for request in requests(run)]
    assert [RING in text for text in shown] == [False] * 51 + [True]
    assert "0451" not in shown[-1]
    assert [step.outcome.assist for step in run.steps] == [None] * 50 + [BELL, None]


@pytest.mark.parametrize("name", ["a,b.yaml", "a,b=c.yaml", "a,hints=b.yaml"])
def test_paths_may_hold_commas(hinted, name):
    hinted()
    Path("boathouse.yaml").rename(name)
    Path("key_log.txt").rename("key,log=1.txt")
    assert open_world(f"escapebench:{name}").definition() is None
    assert wait(open_world(f"escapebench:{name},hints=key,log=1.txt"))[1].assist == BELL


@pytest.mark.parametrize(
    ("option", "message"),
    [
        ("hints=", "name the key log"),
        ("hints=missing.txt", "cannot read missing.txt"),
        ("hints=~no-such-user/log.txt", "no such home directory"),
        ("hints=boathouse.yaml", "damaged key log"),
        ("hint=key_log.txt", "option 'hint'; did you mean 'hints'"),
    ],
)
def test_a_bad_option_is_named(boathouse, option, message):
    with pytest.raises(InputError, match=message):
        open_world(f"{boathouse()},{option}")


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ("-> loft", "-> cellar", "the scene 'cellar', which boathouse does not have"),
        ("0451", "451", r"key step 11: input\(451, padlock\) fails in boathouse"),
        ("input(0451, padlock)", "click(nothing)", "There is no such item here"),
    ],
)
def test_a_key_log_that_does_not_fit_is_refused_before_play(hinted, old, new, message):
    with pytest.raises(InputError, match=message):
        open_world(hinted(old, new))


def test_an_empty_key_log_is_refused(hinted):
    name = hinted()
    Path("key_log.txt").write_text("")
    with pytest.raises(InputError, match="does not win boathouse"):
        open_world(name)


def test_a_jump_is_not_mapped_as_a_way(world):
    do(world, BELL, POLE, LANTERN)
    wait(world)
    do(world, HOOK, DOWN)
    assert not any(note.startswith("Ways out") for note in world.view().notes)
    assert not world.step(IDLE).interrupts


def test_each_hint_is_recorded_as_an_assist(hinted):
    run = play(hinted(), "click(hatch)\n" * 30, budget=Budget(turns=2))
    assert [(assist.after, assist.action) for assist in run.assists] == [(51, BELL)]
    assert run.summary()["assists"] == 1
