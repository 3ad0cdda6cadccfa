"""A shop on a grid: its settings, and what it offers as a plugin."""

import re
from collections.abc import Callable, Sequence
from pathlib import Path
from string import ascii_uppercase as LETTERS
from typing import Any, ClassVar, Self

from pydantic import Field, field_validator, model_validator

from planner_exec import Action, Brief, Course, Environment, Gimmick, Moves, Policy
from planner_exec.gimmicks.store import senses, specialists
from planner_exec.gimmicks.store.generating import Generator
from planner_exec.gimmicks.store.layout import Cell, Layout, manhattan
from planner_exec.gimmicks.store.mechanism import Shop
from planner_exec.gimmicks.store.routes import nearest_first, shortest
from planner_exec.gimmicks.store.rules import Rewards, Trip

_LONGEST_SIDE = 40


class Store(Gimmick):
    """Pick every product from the shelves of a shop on a grid, then reach the exit."""

    kind: ClassVar[str] = "store"
    specialists: ClassVar = {
        "exact": specialists.exact,
        "greedy": specialists.greedy,
        "ppo": Path(__file__).with_name("ppo.json"),
        "random": specialists.at_random,
    }

    map: tuple[str, ...] | None = Field(
        default=None, description="Rows of . # @ > and A to Z. Left out, the seed draws one."
    )
    width: int = Field(default=9, ge=2, le=_LONGEST_SIDE)
    height: int = Field(default=9, ge=2, le=_LONGEST_SIDE)
    shelves: int = Field(default=10, ge=1, description="Those with a product included.")
    products: int | tuple[str, ...] = Field(default=3, description="How many, or their names.")
    start: Cell = Field(default=(0, 0), description="Row and column.")
    exit: Cell | None = Field(default=None, description="Left out, the bottom right.")
    reach: int = Field(default=1, ge=1, description="Of a pick, as a Manhattan distance.")
    max_steps: int = Field(default=200, ge=1)
    retry: bool = Field(default=True, description="In a stage, a lost episode brings another.")

    step_reward: float = -0.005
    wait_reward: float = -0.01
    collision_reward: float = -0.02
    wrong_pick_reward: float = -0.1
    pick_reward: float = 1.0
    exit_reward: float = 2.0

    @model_validator(mode="before")
    @classmethod
    def _take_settings_from_the_map(cls, given: Any) -> Any:
        rows = given.get("map") if isinstance(given, dict) else None
        if isinstance(rows, str):
            rows = re.findall(r"[^\s/]+", rows)
        if not (isinstance(rows, list | tuple) and all(isinstance(row, str) for row in rows)):
            return given
        return {**_settings_of(Layout.read(rows, reach=1)), **given, "map": rows}

    @field_validator("products", mode="before")
    @classmethod
    def _check_products(cls, products: Any) -> Any:
        names = products if isinstance(products, list | tuple) else ()
        count = len(names) if names is products else products
        if type(count) is not int or not 1 <= count <= len(LETTERS):
            raise ValueError(f"give a number from 1 to {len(LETTERS)}, or a list of as many names")
        for name in names:
            if not (isinstance(name, str) and name.strip() and name.splitlines() == [name]):
                raise ValueError(f"a product's name is one line of text, not {name!r}")
            if names.count(name) > 1:
                raise ValueError(f"{name!r} is listed twice")
        return products

    @model_validator(mode="after")
    def _can_be_finished(self) -> Self:
        if self.map:
            self._check_map(self.layout(0))
        else:
            self._check_room()
            self._generator().spare()
        return self

    def _check_map(self, layout: Layout) -> None:
        given = {**dict(self), "products": self.product_count}
        for name, drawn in _settings_of(layout).items():
            if given[name] not in (drawn, None):
                raise ValueError(f"{name} is {given[name]}, but on the map it is {drawn}")
        too_slow = len(nearest_first(layout)) > self.max_steps
        if too_slow and (steps := len(shortest(layout))) > self.max_steps:
            raise ValueError(f"max_steps is {self.max_steps}, but the best route takes {steps}")

    def _check_room(self) -> None:
        empty, size = self._generator().empty, f"{self.height} rows and {self.width} columns"
        for name, cell in {"start": empty.player, "exit": empty.exit}.items():
            if not empty.is_floor(cell):
                raise ValueError(f"the {name} {cell} is outside {size}, which count from 0")
        if self.product_count > self.shelves:
            raise ValueError(f"{self.product_count} products need more than {self.shelves} shelves")
        walk = manhattan(empty.player, empty.exit)
        if self.shelves > (room := self.height * self.width - walk - 1):
            raise ValueError(f"{size} hold a way out and {room} shelves, not {self.shelves}")
        if self.max_steps < (least := walk + self.product_count):
            raise ValueError(f"max_steps is {self.max_steps}, but any route takes {least} or more")

    @property
    def product_count(self) -> int:
        return self.products if isinstance(self.products, int) else len(self.products)

    @property
    def names(self) -> dict[str, str]:
        """By letter, if the products have any."""
        names = () if isinstance(self.products, int) else self.products
        return dict(zip(LETTERS, names, strict=False))

    @property
    def failure_is_permanent(self) -> bool:
        return not self.retry

    def layout(self, seed: int) -> Layout:
        return Layout.read(self.map, self.reach) if self.map else self._generator().layout(seed)

    def trip(self, seed: int) -> Trip:
        rewards = Rewards(*(getattr(self, f"{name}_reward") for name in Rewards._fields))
        return Trip(self.layout(seed), self.max_steps, rewards)

    def mechanism(self, language: str) -> Environment:
        return Shop(self.trip, self.names, language)

    def solution(self, seed: int) -> Sequence[Action]:
        return [Action(move.tool) for move in shortest(self.layout(seed))]

    def course(self) -> Course:
        from planner_exec.gimmicks.store.env import StoreEnv
        from planner_exec.gimmicks.store.practice import Practice

        return Course(
            algorithm="ppo",
            environment=lambda: Practice(StoreEnv(self)),
            signature=senses.SIGNATURE,
            steps=300_000,
            copies=16,
            settings={
                "n_steps": 128,
                "batch_size": 256,
                "n_epochs": 4,
                "learning_rate": 1e-3,
                "gamma": 0.9,
                "gae_lambda": 0.8,
                "ent_coef": 0.01,
            },
        )

    def guided_by(self, policy: Policy) -> Callable[[Brief], Moves]:
        return specialists.guided_by(policy)

    def _generator(self) -> Generator:
        exit = self.exit or (self.height - 1, self.width - 1)
        empty = Layout(self.height, self.width, frozenset(), {}, self.start, exit, self.reach)
        return Generator(empty, self.shelves, self.product_count, self.max_steps)


def _settings_of(layout: Layout) -> dict[str, Any]:
    letters = "".join(layout.products)
    if not letters or not LETTERS.startswith(letters):
        raise ValueError(f"a map's products are A, B, C and so on, but it has {letters or 'none'}")
    return {
        "width": layout.width,
        "height": layout.height,
        "shelves": len(layout.shelves),
        "products": len(letters),
        "start": layout.player,
        "exit": layout.exit,
    }
