import copy

import pytest

from planner_exec import InputError
from planner_exec.worlds import open_world
from planner_exec.worlds.ink import runtime
from support import act
from support.ink import opened, story

CAVE = """
    VAR secret = 4217
    -> mouth
    == mouth
    A cave. # mood: grim
    * [Light a match] It goes out. -> mouth
    + {secret == 0} [Say the word] -> END
    + [Go in] You fall. # ending: pit # bad
      -> END
    + [Go round] -> meadow
    == meadow
    Grass.
    -> END
"""
DICE = "-> roll\n== roll\n{RANDOM(1, 1000)} {~a|b|c}\n+ [Again] -> roll"


def choose(world, number):
    return world.step(act("choose", number))


def test_a_player_sees_the_text_and_the_open_choices_and_nothing_else():
    world = opened(CAVE)
    view = world.view()
    assert view.notes == ("A cave.", "1. Light a match", "2. Go in", "3. Go round")
    outcome = choose(world, 1)
    assert outcome.text == "It goes out. A cave.\n1. Go in\n2. Go round" and outcome.interrupts
    told = f"{view} {world.view()} {choose(world, 1).text}"
    assert [word for word in ("4217", "grim", "mouth", "pit", "the word") if word in told] == []


@pytest.mark.parametrize(("number", "ending", "won"), [(2, "pit", False), (3, "meadow", True)])
def test_an_ending_is_named_by_its_tag_or_else_its_knot(number, ending, won):
    world = opened(CAVE)
    outcome = choose(world, number)
    assert (outcome.done, outcome.ending, outcome.won) == (True, ending, won)
    assert not choose(world, 1).ok


@pytest.mark.parametrize("number", [0, 4, -1, "1", True, None])
def test_a_choice_that_is_not_offered_changes_nothing(number):
    world = opened(CAVE)
    before = world.view()
    outcome = choose(world, number)
    assert (outcome.ok, outcome.text) == (False, "Choose a number from 1 to 3.")
    assert world.view() == before


def test_chance_follows_the_seed_through_saving_and_copying():
    def rolls(world):
        return [choose(world, 1).text for _ in range(5)]

    world = opened(DICE, seed=1)
    start, first = world.save_state(), rolls(world)
    assert len(set(first)) == 5 and first != rolls(opened(DICE, seed=2))
    world.load_state(start)
    twin = copy.deepcopy(world)
    twin.reset(1)
    assert rolls(world) == rolls(twin) == first


def test_an_external_function_takes_its_fallback_or_else_gives_0():
    world = opened("""
        EXTERNAL double(x)
        EXTERNAL volume(a, b)
        {double(4)} and {7 + volume(1, 2)}
        * [Stop] -> END
        == function double(x)
        ~ return x * 2
    """)
    assert world.view().notes[0] == "8 and 7"


@pytest.mark.parametrize(
    ("body", "said"),
    [
        ("~ n++\n-> trouble", "an endless loop"),
        ("Again. -> trouble", "an endless loop"),
        ("{1 / n}\n-> END", "the runtime failed, as on a division by zero"),
        ("And then", "ran out of content"),
    ],
)
def test_an_error_ends_the_play_with_its_line_and_the_world_can_start_again(
    body, said, monkeypatch
):
    monkeypatch.setattr(runtime, "LOOP_SECONDS", 0.1)
    world = opened(f"VAR n = 0\n* [Go] -> trouble\n* [Stay] -> END\n== trouble\n{body}")
    outcome = choose(world, 1)
    assert (outcome.ok, outcome.done, outcome.won) == (False, True, False)
    assert f"story.ink, line 5: {said}" in outcome.text
    world.reset()
    assert choose(world, 2).won


@pytest.mark.parametrize(
    ("source", "said"),
    [("Hello.", "ends before any choice"), ("-> a\n== a\nHi.\n-> a", "line [34]: an endless loop")],
)
def test_a_story_that_comes_to_no_choice_cannot_be_played(source, said):
    with pytest.raises(InputError, match=said):
        open_world(story(source)).reset()


def test_a_japanese_story_is_introduced_in_japanese():
    world = opened("雨が降っている。\n* [傘をさす] -> END")
    assert "物語" in world.view().task and "番号" in choose(world, 2).text
