"""How a DQN learns the dialogue."""

from functools import partial
from typing import Any

from gymnasium.wrappers import TransformReward

from planner_exec import Course
from planner_exec.gimmicks.dialogue import Dialogue, features
from planner_exec.gimmicks.dialogue.env import DialogueEnv

# A policy that has never misheard has no reason to learn to ask again.
_PRACTICE_NOISE = 0.2


def course(dialogue: Dialogue) -> Course:
    return Course(
        algorithm="dqn",
        environment=partial(_practice, dialogue),
        signature=features.signature(list(dialogue.rules().domain.slots)),
        steps=240_000,
        hidden=(80,),
        copies=8,
        settings={
            "gamma": 0.9,
            "learning_rate": 0.001,
            "batch_size": 128,
            "buffer_size": 100_000,
            "learning_starts": 0,
            "train_freq": 1,
            "target_update_interval": 2000,
            "exploration_initial_eps": 0.3,
            "exploration_final_eps": 0.02,
            "exploration_fraction": 0.6,
        },
        teacher=_by_the_rule,
        teacher_episodes=500,
    )


def _practice(dialogue: Dialogue) -> Any:
    environment = DialogueEnv(
        dialogue, (dialogue.slot_noise, max(dialogue.slot_noise, _PRACTICE_NOISE))
    )
    # DQN's Huber loss expects errors of about 1, and learns slowly from rewards of 80.
    return TransformReward(environment, lambda reward: float(reward) / dialogue.max_turns)


def _by_the_rule(environment: Any) -> int:
    dialogue: DialogueEnv = environment.unwrapped
    return dialogue.rule_action()
