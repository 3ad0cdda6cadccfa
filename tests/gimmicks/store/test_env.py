import gymnasium
import numpy as np
import pytest
from gymnasium.utils.env_checker import check_env

from planner_exec import Action, Agent, train
from planner_exec.gimmicks.store import Store, senses
from planner_exec.gimmicks.store.env import DRAWN_SEEDS, StoreEnv
from planner_exec.gimmicks.store.layout import Layout, Move
from planner_exec.gimmicks.store.pixels import COLOURS

MAP = ["@.A.", "#...", "B..>"]


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize("render_mode", [None, "ansi", "rgb_array"])
@pytest.mark.parametrize("settings", [{}, {"map": MAP}], ids=str)
def test_gymnasium_finds_nothing_to_warn_of(settings, render_mode):
    check_env(StoreEnv(render_mode=render_mode, **settings))


@pytest.mark.rl
@pytest.mark.filterwarnings("error::UserWarning")
def test_stable_baselines_finds_nothing_to_warn_of():
    from stable_baselines3.common.env_checker import check_env

    check_env(StoreEnv(render_mode="rgb_array"), skip_render_check=False)
    check_env(Store().course().environment())


def test_what_is_observed():
    env = gymnasium.make("planner_exec.gimmicks.store.env:Store-v0", map=MAP, render_mode="ansi")
    env.reset()
    env.step(Move.RIGHT)
    seen, reward, _, _, info = env.step(Move.PICK)
    shelves, products, picked = (np.argwhere(channel).tolist() for channel in seen["grid"])
    assert (shelves, products, picked) == ([[0, 2], [1, 0], [2, 0]], [[2, 0]], [[0, 2]])
    others = [seen[key].tolist() for key in ("inventory", "position", "exit")]
    assert others == [[1, 0], [0, 1], [2, 3]]
    assert (reward, info["event"]) == (1, "pick")
    assert info["map"] == env.render() == ".@#.\n#...\nB..>"


def test_the_image_shows_each_cell():
    env = StoreEnv(map=MAP, render_mode="rgb_array")
    env.reset()
    centres = env.render()[8::16, 8::16]
    kinds = {"@": "player", ".": "floor", "#": "shelf", ">": "exit"}
    assert centres.tolist() == [[[*COLOURS[kinds.get(m, "product")]] for m in row] for row in MAP]


@pytest.mark.parametrize("seed", range(4))
def test_it_plays_like_the_mechanism(seed):
    store = Store(width=4, height=4, shelves=3, products=1, max_steps=80)
    env, shop, total = StoreEnv(store), store.mechanism("en"), 0
    env.reset(seed=seed)
    shop.reset(seed)
    for move in np.random.default_rng(seed).integers(6, size=80):
        _, reward, terminated, truncated, info = env.step(move)
        outcome = shop.step(Action(Move(move).tool))
        total += reward
        assert info["map"].split() == shop.view().data["map"]
        assert total == pytest.approx(shop.view().score)
        assert terminated == outcome.won == info["is_success"]
        assert truncated == (outcome.done and not outcome.won)
        if outcome.done:
            break
    with pytest.raises(gymnasium.error.ResetNeeded):
        env.step(0)


def test_misuse_is_named():
    with pytest.raises(ValueError, match="not both"):
        StoreEnv(Store(), width=5)
    with pytest.raises(ValueError, match="ansi or rgb_array"):
        StoreEnv(render_mode="human")
    env = StoreEnv()
    with pytest.raises(gymnasium.error.ResetNeeded):
        env.step(0)
    env.reset()
    with pytest.raises(ValueError, match="from 0 to 5"):
        env.step(6)


def test_training_draws_no_layout_that_evaluation_uses():
    env = Store().course().environment()
    drawn = [env.reset(seed=seed)[1]["seed"] for seed in (0, None, None, 1, 0)]
    assert min(drawn) >= DRAWN_SEEDS.start >= 200
    assert drawn[0] == drawn[-1]
    assert len(set(drawn)) == 4


def test_shaping_follows_the_true_way_and_the_features_do_not():
    # Out of sight, the wall has its gap on the left in one store and on the right in the other.
    gaps = [".########", "########."]
    stores = [
        Store(map=["....@....", *["." * 9] * 4, gap, "....>....", "....A...."]) for gap in gaps
    ]
    envs = [store.course().environment() for store in stores]
    left, right = (env.reset(seed=0)[0].tolist() for env in envs)
    assert left == right
    assert [env.step(Move.LEFT)[1] for env in envs] == pytest.approx([0.095, -0.105])


def test_the_features_remember_visits_until_a_pick():
    layout = Layout.read(MAP, reach=1)
    seen = senses.Senses(layout)
    assert [seen.observe(layout)[48] for _ in range(6)] == [0, 0.25, 0.5, 0.75, 1, 1]
    assert seen.observe(Layout.read(["@.#.", *MAP[1:]], reach=1))[48] == 0


@pytest.mark.rl
def test_a_policy_that_was_just_trained_plays(tmp_path):
    store = Store(width=3, height=3, shelves=1, products=1, max_steps=20)
    training = train(store, steps=2048, out=tmp_path)
    run = Agent(specialist=training.files[0]).run(store)
    assert run.stop_reason in ("won", "lost")
    assert run.actions >= 5
    assert run.usage.tokens == 0
