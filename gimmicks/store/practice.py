"""The store as PPO trains on it: features for observations, and a reward for getting closer."""

from itertools import product
from typing import Any

import gymnasium
import numpy as np
from numpy.typing import NDArray

from planner_exec.gimmicks.store.env import StoreEnv
from planner_exec.gimmicks.store.layout import manhattan
from planner_exec.gimmicks.store.routes import distances
from planner_exec.gimmicks.store.senses import INPUTS, Senses

_PER_STEP_CLOSER = 0.1

Features = NDArray[np.float32]


class Practice(gymnasium.Env[Features, np.int64]):
    def __init__(self, env: StoreEnv) -> None:
        self.env, self.action_space = env, env.action_space
        self.observation_space = gymnasium.spaces.Box(-1, 1, (INPUTS,), np.float32)

    def reset(
        self, *, seed: int | None = None, options: dict[str, Any] | None = None
    ) -> tuple[Features, dict[str, Any]]:
        super().reset(seed=seed)
        # The seed only starts the draws. Its own layout is one that evaluation may use.
        self.env.np_random = self.np_random
        _, info = self.env.reset()
        self._senses = Senses(self.env.trip.now)
        self._measure_way()
        return self._features(), info

    def step(self, action: np.int64) -> tuple[Features, float, bool, bool, dict[str, Any]]:
        before = self.env.trip.now.player
        _, reward, terminated, truncated, info = self.env.step(action)
        closer = self._way[before] - self._way[self.env.trip.now.player]
        features = self._features()
        if info["event"] == "pick":
            self._measure_way()
        return features, reward + _PER_STEP_CLOSER * closer, terminated, truncated, info

    def _features(self) -> Features:
        return np.array(self._senses.observe(self.env.trip.now), np.float32)

    def _measure_way(self) -> None:
        """True walking distances to the target. They shape the reward, and are never observed."""
        now, target = self.env.trip.now, self._senses.target
        reach = now.reach if now.products else 0
        cells = product(range(now.height), range(now.width))
        arrived = (c for c in cells if manhattan(c, target) <= reach and now.is_floor(c))
        self._way = distances(now, arrived)
