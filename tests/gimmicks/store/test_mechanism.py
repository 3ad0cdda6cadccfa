import pytest

from planner_exec import Agent, check, check_gimmick
from planner_exec.gimmicks.store import Store
from planner_exec.gimmicks.store.mechanism import layout_in
from support import act, calling, play, requests, stage, thing

MAP = ["@.A", "#..", "B.>"]


def opened(language="en", **settings):
    shop = Store(**{"map": MAP, **settings}).mechanism(language)
    shop.reset()
    return shop


@pytest.mark.parametrize(
    "settings",
    [{}, {"map": MAP, "products": ["牛乳", "a {b}"], "retry": False, "max_steps": 9}],
    ids=str,
)
def test_it_keeps_the_plugin_contract(settings):
    check_gimmick(Store(**settings))


@pytest.mark.parametrize(
    ("tool", "reward", "place"),
    [
        ("right", -0.005, (0, 1)),
        ("wait", -0.01, (0, 0)),
        ("down", -0.02, (0, 0)),
        ("up", -0.02, (0, 0)),
        ("left", -0.02, (0, 0)),
        ("pick", -0.1, (0, 0)),
    ],
)
def test_each_move_takes_a_step_and_earns_one_reward(tool, reward, place):
    shop = opened()
    shop.step(act(tool))
    view = shop.view()
    assert (view.score, layout_in(view).player, view.data["steps_left"]) == (reward, place, 199)


def test_every_reward_is_a_setting():
    rewards = {"step": 1, "wait": 10, "collision": 100, "wrong_pick": 1e3, "pick": 1e4, "exit": 1e5}
    shop = opened(**{f"{name}_reward": value for name, value in rewards.items()})
    for moves in ("W U", "P", "R P D2 P R"):
        outcome = shop.step(act("walk", moves))
    assert outcome.won
    assert shop.view().score == 121_114


def test_a_pick_takes_one_product_within_manhattan_reach():
    diagonal = opened()
    assert diagonal.step(act("walk", "R D P")).text.startswith("No product in reach")
    far = opened(reach=2, products=["milk", "eggs"])
    assert far.step(act("pick")).text == "Picked A milk. At (0,0), 199 steps left."
    assert far.step(act("pick")).text.startswith("Picked B eggs")
    assert far.view().score == 2
    assert far.view().data["map"] == ["@.#", "#..", "#.>"]
    assert far.step(act("pick")).text.startswith("No product in reach")


def test_the_exit_counts_only_with_every_product():
    shop = opened()
    early = shop.step(act("walk", "R P D2 R"))
    assert not early.done
    assert early.text.endswith("Still to pick: B.")
    assert layout_in(shop.view()).exit == (2, 2)
    assert shop.step(act("walk", "L P R")).won


def test_the_last_pick_can_be_made_at_the_exit():
    shop = opened(map=["@.A", "..>"])
    assert shop.step(act("walk", "D R2 P")).won
    assert shop.view().score == 2.985


def test_the_last_step_can_win_and_there_is_none_after_it():
    assert opened(max_steps=6).step(act("walk", "R P D2 P R")).won
    shop = opened(max_steps=6)
    late = shop.step(act("walk", "W R P D2 P R"))
    assert (late.done, late.won) == (True, False)
    assert not shop.step(act("right")).ok


@pytest.mark.parametrize("moves", ["R P D2", "RPDD", "R1,P,D2", "Ｒ　Ｐ、Ｄ２"])
def test_a_walk_is_its_moves_one_by_one(moves):
    walked, stepped = opened(), opened()
    walked.step(act("walk", moves))
    for tool in ("right", "pick", "down", "down"):
        stepped.step(act(tool))
    assert walked.view() == stepped.view()


def test_a_walk_stops_at_a_collision():
    text = opened().step(act("walk", "R9 D")).text
    assert text == "Blocked going right. At (0,1), 198 steps left."


@pytest.mark.parametrize("moves", ["", "R X", "2R", "R0", "R99999", "right", "R 2 3 D", "up"])
def test_a_malformed_walk_is_refused_whole(moves):
    shop = opened()
    assert not shop.step(act("walk", moves)).ok
    assert shop.view() == opened().view()


def test_the_text_says_all_that_the_data_does(language):
    view = opened(language, reach=2, max_steps=77).view()
    assert set(view.data) == {"map", "exit", "reach", "steps_left"}
    assert "\n".join(view.data["map"]) in view.task
    assert "(2,2)" in view.task
    assert "77" in view.task
    assert "2" in view.tool("pick").description
    assert view.task.isascii() == (language == "en")


def test_a_model_can_win_in_one_call():
    reply = calling(("walk", {"moves": "R P D2 P R"}))
    run = play(Store(map=MAP), reply, specialist="model")
    assert (run.won, run.turns, run.score) == (True, 1, 3.98)
    assert "\n".join(MAP) in requests(run)[0].messages[-1].text


def test_it_plays_inside_a_stage():
    config = {"products": ["milk", "tea"]}
    shop = {"type": "store", "config": config, "item to retrieve": "goal"}
    street = stage(thing("shop", gimmick=shop))
    assert check(street).solvable
    run = Agent().run(street)
    assert run.won
    assert [hand_off.specialist for hand_off in run.hand_offs] == ["exact"]
