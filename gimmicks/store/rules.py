"""The rules, which the mechanism, the Gymnasium environment and the picture all play by."""

from dataclasses import replace
from typing import Literal, NamedTuple

from planner_exec.gimmicks.store.layout import Layout, Move

Event = Literal["step", "wait", "collision", "wrong_pick", "pick"]


class Rewards(NamedTuple):
    """One for each event. The move that finishes earns `exit` as well."""

    step: float
    wait: float
    collision: float
    wrong_pick: float
    pick: float
    exit: float


class Result(NamedTuple):
    event: Event
    reward: float
    product: str = ""
    """The letter of what was picked."""


def after(layout: Layout, move: Move) -> tuple[Layout, Event]:
    if move is Move.WAIT:
        return layout, "wait"
    if move is Move.PICK:
        if not (near := layout.in_reach(layout.player)):
            return layout, "wrong_pick"
        left = {letter: shelf for letter, shelf in layout.products.items() if letter != near[0]}
        return replace(layout, products=left), "pick"
    if there := dict(layout.ways_from(layout.player)).get(move):
        return replace(layout, player=there), "step"
    return layout, "collision"


class Trip:
    """One episode."""

    def __init__(self, layout: Layout, max_steps: int, rewards: Rewards) -> None:
        self.first = self.now = layout
        self.steps_left = max_steps
        self.score = 0.0
        self._rewards = rewards

    @property
    def over(self) -> bool:
        return self.now.finished or not self.steps_left

    @property
    def picked(self) -> list[str]:
        return [letter for letter in self.first.products if letter not in self.now.products]

    def make(self, move: Move) -> Result:
        if self.over:
            raise ValueError("the episode is over")
        before = self.now
        self.now, event = after(before, move)
        reward = getattr(self._rewards, event) + (self._rewards.exit if self.now.finished else 0)
        self.steps_left -= 1
        # Players are shown the score, and would pay tokens for a float's stray digits.
        self.score = round(self.score + reward, 9)
        return Result(event, reward, "".join(before.products.keys() - self.now.products.keys()))
