from planner_exec import Budget
from support import LAB_PLANS, actions, play, prompts, reaction, stage, thing

ONE_PLAN = Budget(turns=1)
TWO_PLANS = Budget(turns=2)
GENERATOR = stage(
    thing("shelf", reaction("", "belt")),
    thing("can", reaction("", "petrol")),
    thing("dead generator", reaction("belt", show=["belted generator"], hide=["dead generator"])),
    thing("belted generator", reaction("petrol", "goal"), hidden=True),
)


def test_only_the_dependents_of_a_failed_step_are_skipped():
    plan = "1 examine(ghost)\n2 use_item(#1, tank)\n3 use_item(#2, faucet)\n4 examine(tank)"
    run = play("lab", plan, budget=TWO_PLANS)
    assert actions(run)[:2] == [["examine", "ghost"], ["examine", "tank"]]
    assert "Skipped use_item(#1, tank): the step it needs failed" in prompts(run)[1]
    assert "Skipped use_item(#2, faucet)" in prompts(run)[1]


def test_a_step_that_gave_no_item_cannot_supply_one():
    run = play("lab", "1 examine(tank)\n2 use_item(#1, faucet)", budget=TWO_PLANS)
    assert "the step it needs gave no item" in prompts(run)[1]


def test_fallbacks_stop_at_the_first_that_works():
    plan = "1 examine(faucet)\n2 use_item(#1, toolbox|tank|faucet)\n3 use_item(#2, faucet)"
    assert actions(play("lab", plan, budget=ONE_PLAN))[1:] == [
        ["use_item", "clogged pipe", "toolbox"],
        ["use_item", "clogged pipe", "tank"],
        ["use_item", "repaired pipe", "faucet"],
    ]


def test_a_win_ends_the_plan():
    run = play("lab", *LAB_PLANS[:2], LAB_PLANS[2] + "\n3 examine(tank)")
    assert run.won
    assert actions(run)[-1] == ["use_item", "device fuel", "powered device"]


def test_a_replaced_object_is_followed():
    plan = "examine_new()\nuse_item(belt, dead generator)\nuse_item(petrol, dead generator)"
    assert actions(play(GENERATOR, plan))[-1] == ["use_item", "petrol", "belted generator"]


def test_one_kind_of_reference_serves_items_and_revealed_objects():
    plan = "examine(shelf)\nexamine(can)\nuse_item(#1, dead generator)\nuse_item(#2, #3)"
    assert play(GENERATOR, plan, budget=ONE_PLAN).won


def test_a_reference_to_several_objects_is_not_guessed():
    world = stage(thing("a", reaction(show=["b", "c"])), *(thing(n, hidden=True) for n in "bc"))
    run = play(world, "examine(a)\nexamine(#1)", budget=TWO_PLANS)
    assert "gave b, c; name one" in prompts(run)[1]


def test_examine_new_takes_in_what_it_reveals_and_repeats_nothing():
    world = stage(
        thing("a", reaction(show=["c"], hide=["b"])),
        thing("b"),
        thing("c", hidden=True),
        thing("d"),
    )
    run = play(world, "examine(d)\nexamine_new()\nexamine_new()", budget=ONE_PLAN)
    assert [target for _, target in actions(run)] == ["d", "a", "c"]
