"""What a trained policy is given. Nothing here searches for a path."""

from collections import Counter
from itertools import product

from planner_exec.gimmicks.store.layout import DIRECTIONS, Cell, Layout, manhattan

SIGNATURE = "store 1: 7x7 obstacles, target, reach, visits; wait up down left right pick"

_SIGHT = 3
_WINDOW = [cell for cell in product(range(-_SIGHT, _SIGHT + 1), repeat=2) if cell != (0, 0)]
_UNDERFOOT = [(0, 0), *DIRECTIONS.values()]
_FAR = 8
_OFTEN = 4

INPUTS = len(_WINDOW) + len(_UNDERFOOT) + 6


class Senses:
    """Follows one episode. Features lie in [-1, 1], and are as many in a store of any size."""

    def __init__(self, layout: Layout) -> None:
        self._aim(layout)

    def _aim(self, layout: Layout) -> None:
        # The target is kept until a pick, or a detour could swap it back and forth for ever.
        self.target: Cell = min(
            layout.products.values(),
            key=lambda shelf: manhattan(layout.player, shelf),
            default=layout.exit,
        )
        self._wanted = len(layout.products)
        self._visits: Counter[Cell] = Counter()

    def observe(self, layout: Layout) -> list[float]:
        """Call it once for each step."""
        if len(layout.products) != self._wanted:
            self._aim(layout)
        row, column = layout.player
        offset = self.target[0] - row, self.target[1] - column
        features = [
            *(float(not layout.is_floor((row + r, column + c))) for r, c in _WINDOW),
            *(min(self._visits[row + r, column + c] / _OFTEN, 1.0) for r, c in _UNDERFOOT),
            *(_clipped(cells) for cells in offset),
            *(_clipped(cells / _FAR) for cells in offset),
            float(bool(layout.in_reach(layout.player))),
            float(not layout.products),
        ]
        self._visits[layout.player] += 1
        return features


def _clipped(value: float) -> float:
    return max(-1.0, min(1.0, value))
