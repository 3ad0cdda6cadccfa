import json

import pytest

from planner_exec import load_stage
from planner_exec.worlds import open_world
from support import DATA, act, reaction, stage, thing


def outcomes(world, *calls):
    return [world.step(act(*call)) for call in calls]


def test_the_gpt_4o_actions_replay_as_published():
    recorded = json.loads((DATA / "lab.gpt-4o.actions.json").read_text())
    results = outcomes(open_world("lab"), *recorded)
    assert [n for n, result in enumerate(results, 1) if not result.ok] == [
        8,
        9,
        12,
        13,
        15,
        18,
        19,
        20,
    ]
    assert [n for n, result in enumerate(results, 1) if result.won] == [22]


def test_a_reply_is_the_objects_message_then_the_reactions():
    [result] = outcomes(open_world("lab"), ("examine", "toolbox"))
    assert result.text == "It looks heavy. The nippers inside are still good."
    assert result.gained == ("nippers",)


def test_examining_again_gives_nothing_but_writing_can_be_read_again():
    twice = [("examine", "toolbox")] * 2 + [("examine", "tank")] * 2
    _, box, tank, tank_again = outcomes(open_world("lab"), *twice)
    assert (box.ok, box.gained, box.text) == (True, (), "It looks heavy.")
    assert tank_again == tank


def test_a_kept_item_stays_and_its_reaction_fires_once():
    world = open_world(stage(thing("a", reaction("", "key"), reaction("key", "gem", keep=True))))
    results = outcomes(world, ("examine", "a"), ("use_item", "key", "a"), ("use_item", "key", "a"))
    assert [result.ok for result in results] == [True, True, False]
    assert world.view().inventory == ("key", "gem")


def test_an_item_can_be_held_twice_and_only_then_combined_with_itself():
    sources = [thing(name, reaction("", "half")) for name in "ab"]
    world = open_world(stage(*sources, recipes=[("half", "half", "goal")]))
    join = ("combine_item", "half", "half")
    results = outcomes(world, ("examine", "a"), join, ("examine", "b"), join)
    assert [result.ok for result in results] == [True, False, True, True]
    assert results[-1].won


def test_objects_are_hidden_first_and_then_shown():
    world = open_world(stage(thing("a", reaction(show=["b"], hide=["a", "b"])), thing("b")))
    [result] = outcomes(world, ("examine", "a"))
    assert world.view().visible == ("b",)
    assert (result.removed, result.revealed) == (("a",), ())


@pytest.mark.parametrize(
    ("call", "reason", "permanent"),
    [
        (("examine", "powered device"), "There is no such object here: powered device.", False),
        (("examine", "nippers"), "nippers is an item you hold, not an object here.", False),
        (("use_item", "manual", "tank"), "You do not hold manual.", False),
        (("use_item", "", "tank"), "You do not hold .", False),
        (("use_item", "nippers", "tank"), "It has no effect.", True),
        (("combine_item", "nippers", "fuel gel"), "They do not combine.", True),
        (("dance",), "The actions are examine(target), ", False),
        (("examine", 7), "The actions are examine(target), ", False),
    ],
)
def test_a_failed_action_changes_nothing_and_says_why(call, reason, permanent):
    world = open_world("lab")
    outcomes(world, ("examine", "toolbox"), ("examine", "chemical shelf"))
    before = world.view()
    [result] = outcomes(world, call)
    assert (result.ok, result.permanent) == (False, permanent)
    assert result.text.startswith(reason)
    assert world.view() == before


def test_a_japanese_stage_answers_in_japanese_whatever_the_width_of_a_name():
    calls = ("examine", "工具箱"), ("use_item", "ﾆｯﾊﾟｰ", "水槽"), ("examine", "窓")
    _, useless, absent = outcomes(open_world("lab-ja"), *calls)
    assert (useless.text, absent.text) == ("何も起こらない。", "「窓」はここには見当たらない。")


def test_the_japanese_lab_has_the_rules_of_the_english_one():
    def shape(name):
        numbers = {}
        return json.loads(
            load_stage(name).model_dump_json(),
            object_hook=lambda fields: {
                key: numbers.setdefault(str(value), len(numbers))
                for key, value in fields.items()
                if key not in ("message", "room_state", "notes") and value != name
            },
        ), len(numbers)

    assert shape("lab-ja") == shape("lab")


def test_a_reaction_waits_for_everything_that_it_requires():
    door = reaction("key", "goal", requires=["pulled", "oiled"], not_yet_message="It is barred.")
    world = open_world(
        stage(
            thing("box", reaction("", ["key", "oil", "hinge"])),
            thing("lever", reaction(id="pulled")),
            thing("door", door),
            recipes=[("oil", "hinge", "smooth hinge", {"id": "oiled"})],
        )
    )
    unlock = ("use_item", "key", "door")
    results = outcomes(
        world,
        ("examine", "box"),
        ("examine", "lever"),
        unlock,
        ("combine_item", "hinge", "oil"),
        unlock,
    )
    assert results[0].gained == ("key", "oil", "hinge")
    assert (results[2].ok, results[2].permanent, results[2].text) == (False, False, "It is barred.")
    assert results[4].won


def test_an_object_can_answer_differently_later_but_a_duplicate_never_fires():
    well = thing("well", reaction("", "a"), reaction("", "b"), reaction("", "c", requires="rain"))
    world = open_world(stage(well, thing("sky", reaction(id="rain"))))
    outcomes(world, ("examine", "well"), ("examine", "well"))
    assert world.view().inventory == ("a",)
    outcomes(world, ("examine", "sky"), ("examine", "well"))
    assert world.view().inventory == ("a", "c")


def test_an_area_comes_back_as_it_was_left():
    world = open_world(
        stage(
            thing("up", reaction(areas_to_show="attic", areas_to_hide="hall"), area="hall"),
            thing("web", reaction(hide="web"), area="hall"),
            thing("down", reaction(areas_to_show="hall", areas_to_hide="attic"), area="attic"),
            thing("secret", area="attic", hidden=True),
            areas=[{"name": "hall"}, {"name": "attic", "hidden": True}],
        )
    )
    _, up, down = outcomes(world, ("examine", "web"), ("examine", "up"), ("examine", "down"))
    assert (up.revealed, up.removed) == (("down",), ("up",))
    assert (down.revealed, down.removed) == (("up",), ("down",))


def test_a_combination_can_speak_and_keep_its_tool():
    recipe = ("knife", "rope", "cord", {"keep": "knife", "message": "Snip."})
    world = open_world(stage(thing("box", reaction("", ["rope", "knife"])), recipes=[recipe]))
    _, cut = outcomes(world, ("examine", "box"), ("combine_item", "rope", "knife"))
    assert (cut.text, world.view().inventory) == ("Snip.", ("knife", "cord"))
