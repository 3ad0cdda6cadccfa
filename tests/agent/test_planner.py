import re
import runpy

import pytest

from planner_exec import Budget, load_stage
from planner_exec.worlds.escape.loading import bundled_stages
from support import LAB_PLANS, ROOT, actions, calling, play, prompts, requests

Shop = runpy.run_path(str(ROOT / "examples" / "function_world.py"))["Shop"]


def test_lab_takes_three_turns_and_under_1500_tokens():
    run = play("lab", *LAB_PLANS)
    assert (run.won, run.turns, run.usage.counted_by) == (True, 3, "tiktoken")
    assert run.usage.tokens < 1500


def test_an_unreadable_plan_goes_back_with_the_reason_before_anything_runs():
    run = play("lab", "examine(tank)\nexmine(faucet)", *LAB_PLANS)
    assert "Cannot read `exmine(faucet)`: unknown tool" in prompts(run)[1]
    assert (run.won, run.turns, run.steps[0].turn) == (True, 4, 2)


def test_it_goes_back_only_once_and_then_what_can_be_read_is_run():
    run = play("lab", "examine(tank)\nexmine(faucet)", budget=Budget(turns=3))
    assert [len(request.messages) for request in requests(run)] == [2, 4, 2]
    assert run.steps[0].action.args == ("tank",)
    assert "Cannot read `exmine(faucet)`" in prompts(run)[2]


def test_prose_among_steps_is_reported_at_no_extra_turn():
    run = play("lab", "examine_new()\npour the acid", *LAB_PLANS[1:])
    assert run.turns == 3
    assert "ignored: pour the acid" in prompts(run)[1]


@pytest.mark.parametrize("strategy", ["planner", "full-history"])
@pytest.mark.parametrize("reply", ["", "I give up.", "examine(ghost)", "note s1: hmm"])
def test_a_run_that_gets_nowhere_stops_and_says_so(strategy, reply):
    run = play("lab", reply, strategy=strategy)
    assert (run.stop_reason, run.turns) == ("no_progress", Budget.idle_turns)
    assert "nothing new" in run.stop_detail


def test_the_same_plan_again_is_no_progress():
    run = play("lab", "examine(toolbox)\nuse_item(nippers, tank)")
    assert run.stop_reason == "no_progress"
    assert run.turns <= Budget.idle_turns + 2


def test_a_refusal_is_not_the_end():
    assert play("lab", "", "This is impossible.", "No.", *LAB_PLANS).won


def test_the_same_graph_finishes_a_task_made_of_plain_functions():
    shop = Shop()
    run = play(
        shop,
        "#E1 = price(ropes)\n#E2 = multiply(#E1, 3)\n#E3 = answer(#E2)",
        "#E1 = price(rope)\n#E2 = multiply(#E1, 3)\n#E3 = price(lantern)\n"
        "#E4 = add(#E2, #E3)\n#E5 = answer(#E2 plus #E3 is #E4)",
    )
    assert "price(ropes): KeyError('ropes')" in prompts(run)[1]
    assert (run.won, run.turns, shop.answer) == (True, 2, "36 plus 30 is 66")
    assert ["add", 36, 30] in actions(run)


def test_the_baseline_plays_that_world_too():
    replies = calling(("price", {"article": "rope"})), calling(("answer", {"text": "12"}))
    run = play(Shop(), *replies, strategy="full-history")
    assert (run.steps[0].outcome.value, run.stop_reason) == (12, "lost")


def test_the_instructions_name_nothing_from_any_stage():
    instructions = requests(play("lab", *LAB_PLANS))[0].messages[0].text
    names = {
        thing.name for name in bundled_stages() for thing in load_stage(name).object_definitions
    }
    assert [name for name in names if re.search(rf"\b{re.escape(name)}\b", instructions)] == []
