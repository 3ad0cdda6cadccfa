"""Stable-Baselines3 at work. Nothing else imports it, or PyTorch."""

import time
from collections.abc import Callable, Iterator
from contextlib import closing, contextmanager
from statistics import fmean
from typing import Any

import numpy as np
import torch
from stable_baselines3 import DQN, PPO
from stable_baselines3.common.callbacks import BaseCallback
from stable_baselines3.common.env_util import make_vec_env
from stable_baselines3.common.logger import Logger
from stable_baselines3.common.vec_env import DummyVecEnv

from planner_exec.core.gimmick import Course
from planner_exec.core.policy import Layer
from planner_exec.training.curve import EPISODES_AVERAGED, Point

_POINTS = 100
_ACTIVATIONS: dict[type, Any] = {torch.nn.ReLU: "relu", torch.nn.Tanh: "tanh"}

OnProgress = Callable[[Point, int], None] | None


def learn(
    course: Course, seed: int, steps: int, seconds: float, on_progress: OnProgress
) -> tuple[list[Layer], list[Point], str]:
    """The network, the curve, and why training stopped."""
    watch = _Watch(steps, seconds, on_progress)
    copies = make_vec_env(course.environment, course.copies, seed)
    assert isinstance(copies, DummyVecEnv)
    with _one_thread(), closing(copies):
        settings = dict(course.settings)
        network = {"net_arch": list(course.hidden), **settings.pop("policy_kwargs", {})}
        method = {"ppo": PPO, "dqn": DQN}[course.algorithm]
        model = method(
            "MlpPolicy",
            copies,
            seed=seed,
            device="cpu",
            policy_kwargs=network,
            stats_window_size=EPISODES_AVERAGED,
            **settings,
        )
        model.set_logger(Logger(None, []))  # the default leaves a directory behind
        if isinstance(model, DQN):
            _warm_start(model, copies, course)
        try:
            model.learn(steps, callback=watch)
        except KeyboardInterrupt:
            watch.stop_reason = "interrupted"
    watch.note()
    return _layers(model), watch.curve, watch.stop_reason


@contextmanager
def _one_thread() -> Iterator[None]:
    """Networks this small gain nothing from more, and one thread makes a seed repeatable."""
    threads = torch.get_num_threads()
    torch.set_num_threads(1)
    try:
        yield
    finally:
        torch.set_num_threads(threads)


def _warm_start(model: DQN, copies: DummyVecEnv, course: Course) -> None:
    """Fill the replay buffer with the teacher's episodes."""
    assert model.replay_buffer
    seen: Any = copies.reset()
    episodes = 0
    while course.teacher and episodes < course.teacher_episodes:
        # Each copy is inside a monitor, which the teacher knows nothing of.
        actions = np.array([course.teacher(copy.env) for copy in copies.envs])  # type: ignore[attr-defined]
        following: Any
        following, rewards, ends, infos = copies.step(actions)
        pairs = zip(infos, following, strict=True)
        reached = np.array([info.get("terminal_observation", sight) for info, sight in pairs])
        model.replay_buffer.add(seen, reached, actions, rewards, ends, infos)
        seen, episodes = following, episodes + int(ends.sum())


class _Watch(BaseCallback):
    """Draws the curve and keeps the time."""

    def __init__(self, steps: int, seconds: float, on_progress: OnProgress) -> None:
        super().__init__()
        self.curve: list[Point] = []
        self.stop_reason = "finished"
        self._steps = steps
        self._seconds = seconds
        self._on_progress = on_progress
        self._began = time.monotonic()
        self._episodes = 0

    def _on_step(self) -> bool:
        self._episodes += int(self.locals["dones"].sum())
        noted = self.curve[-1].steps if self.curve else 0
        if self.num_timesteps - noted >= self._steps / _POINTS:
            self.note()
        if time.monotonic() - self._began > self._seconds:
            self.stop_reason = "out_of_time"
        return self.stop_reason == "finished"

    def note(self) -> None:
        if self.curve and self.curve[-1].steps == self.num_timesteps:
            return
        successes, episodes = self.model.ep_success_buffer, self.model.ep_info_buffer
        point = Point(
            self.num_timesteps,
            round(time.monotonic() - self._began, 1),
            self._episodes,
            round(fmean(successes), 3) if successes else None,
            round(fmean(episode["r"] for episode in episodes), 3) if episodes else None,
        )
        self.curve.append(point)
        if self._on_progress:
            self._on_progress(point, self._steps)


def _layers(model: Any) -> list[Layer]:
    modules: list[Any]
    if isinstance(model, DQN):
        modules = list(model.q_net.q_net)
    else:
        modules = [*model.policy.mlp_extractor.policy_net, model.policy.action_net]
    return [
        Layer(
            weights=[_shortest(row) for row in linear.weight],
            bias=_shortest(linear.bias),
            activation=_ACTIVATIONS[type(activation)] if activation else "none",
        )
        for linear, activation in zip(modules[::2], [*modules[1::2], None], strict=True)
    ]


def _shortest(values: torch.Tensor) -> list[float]:
    """The fewest digits that give back each 32-bit number."""
    return [float(str(value)) for value in values.detach().numpy()]
