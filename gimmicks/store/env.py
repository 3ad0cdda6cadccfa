"""The store as a Gymnasium environment."""

from dataclasses import replace
from typing import Any

import gymnasium
import numpy as np
from gymnasium import spaces
from numpy.typing import NDArray

from planner_exec.gimmicks.store import Store
from planner_exec.gimmicks.store.layout import Move
from planner_exec.gimmicks.store.pixels import pixels
from planner_exec.gimmicks.store.rules import Trip

ID = "Store-v0"
DRAWN_SEEDS = range(1_000_000, 2**31)
"""The layouts of a reset without a seed. Lower seeds are left for evaluation."""

Observation = dict[str, NDArray[np.integer[Any]]]


class StoreEnv(gymnasium.Env[Observation, np.int64]):
    """`reset(seed=n)` gives the layout that a run with seed n plays."""

    metadata = {"render_modes": ["ansi", "rgb_array"], "render_fps": 4}  # noqa: RUF012

    def __init__(
        self, store: Store | None = None, render_mode: str | None = None, **settings: Any
    ) -> None:
        """Takes a store, or the settings of one."""
        if store and settings:
            raise ValueError(f"give a store or settings such as {next(iter(settings))}, not both")
        if render_mode not in (None, *self.metadata["render_modes"]):
            raise ValueError(f"render_mode must be ansi or rgb_array, not {render_mode!r}")
        self.store = store = store or Store(**settings)
        self.render_mode = render_mode
        self.spec = replace(gymnasium.spec(ID), kwargs={"store": store, "render_mode": render_mode})
        self.action_space = spaces.Discrete(len(Move))
        self.observation_space: spaces.Space[Any] = spaces.Dict(
            grid=spaces.MultiBinary((3, store.height, store.width)),
            inventory=spaces.MultiBinary(store.product_count),
            position=spaces.MultiDiscrete([store.height, store.width]),
            exit=spaces.MultiDiscrete([store.height, store.width]),
        )
        self._trip: Trip | None = None

    @property
    def trip(self) -> Trip:
        if self._trip is None:
            raise gymnasium.error.ResetNeeded("call reset() first")
        return self._trip

    def reset(
        self, *, seed: int | None = None, options: dict[str, Any] | None = None
    ) -> tuple[Observation, dict[str, Any]]:
        super().reset(seed=seed)
        if seed is None:
            seed = int(self.np_random.integers(DRAWN_SEEDS.start, DRAWN_SEEDS.stop))
        self._trip = self.store.trip(seed)
        return self._observation(), {"map": self._map(), "seed": seed}

    def step(self, action: np.int64 | int) -> tuple[Observation, float, bool, bool, dict[str, Any]]:
        if self.trip.over:
            raise gymnasium.error.ResetNeeded("the episode is over; call reset()")
        if action not in self.action_space:
            raise ValueError(f"an action is a whole number from 0 to 5, not {action!r}")
        result = self.trip.make(Move(int(action)))
        won = self.trip.now.finished
        info = {"map": self._map(), "event": result.event, "is_success": won}
        return self._observation(), result.reward, won, self.trip.over and not won, info

    def render(self) -> Any:
        if self.render_mode == "rgb_array":
            return pixels(self.trip)
        return self._map() if self.render_mode else None

    def _map(self) -> str:
        return "\n".join(self.trip.now.rows())

    def _observation(self) -> Observation:
        first, now = self.trip.first, self.trip.now
        picked = [first.products[letter] for letter in self.trip.picked]
        grid = np.zeros((3, now.height, now.width), np.int8)
        for channel, cells in zip(grid, (now.shelves, now.products.values(), picked), strict=True):
            for cell in cells:
                channel[cell] = 1
        return {
            "grid": grid,
            "inventory": np.array([k not in now.products for k in first.products], np.int8),
            "position": np.array(now.player, np.int64),
            "exit": np.array(now.exit, np.int64),
        }


gymnasium.register(ID, entry_point=f"{__name__}:StoreEnv")
