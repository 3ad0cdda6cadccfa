import gymnasium
import pytest
from gymnasium.utils.env_checker import check_env

from planner_exec import train
from planner_exec.gimmicks.dialogue import Dialogue, features
from planner_exec.gimmicks.dialogue.env import DialogueEnv

NOISY = {"slot_noise": 0.2, "intent_noise": 0.1}


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize("settings", [{}, NOISY])
def test_gymnasium_finds_nothing_to_warn_of(settings):
    check_env(DialogueEnv(**settings))


def test_it_plays_the_mechanisms_dialogue(episode):
    gimmick = Dialogue(**NOISY)
    env, results = DialogueEnv(gimmick), set()
    for seed in range(24):
        env.reset(seed=seed)
        total, done = 0, False
        while not done:
            seen, reward, done, truncated, info = env.step(env.rule_action())
            total += reward
        _, end, view = episode(gimmick, "rule", seed)
        assert (total, info["is_success"], truncated) == (view.score, end.won, False)
        assert seen.tolist() == pytest.approx(features.features(view.data))
        results.add(end.won)
    assert results == {True, False}


def test_a_step_needs_a_dialogue_and_a_known_action():
    env = DialogueEnv()
    with pytest.raises(gymnasium.error.ResetNeeded):
        env.step(0)
    env.reset(seed=0)
    with pytest.raises(ValueError, match="from 0 to 16, not -1"):
        env.step(-1)


@pytest.mark.rl
@pytest.mark.filterwarnings("error")
def test_stable_baselines_finds_nothing_to_warn_of():
    from stable_baselines3.common.env_checker import check_env

    check_env(DialogueEnv(**NOISY))


@pytest.mark.rl
def test_a_policy_trained_on_a_designers_domain_plays_it(tmp_path, cinema, episode):
    gimmick = Dialogue(domain=cinema)
    train(gimmick, seed=0, out=tmp_path / "dqn", steps=8000)
    assert any(episode(gimmick, tmp_path / "dqn", seed)[1].won for seed in range(4))
