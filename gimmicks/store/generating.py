"""Random layouts that can be finished in time, found in a bounded number of draws."""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, replace
from itertools import islice, product
from random import Random
from string import ascii_uppercase as LETTERS

from planner_exec.gimmicks.store.layout import Cell, Layout, Move, manhattan
from planner_exec.gimmicks.store.routes import NoRoute, distances, nearest_first, shortest

_DRAWS = 30
_FULL_SEARCHES = 2


@dataclass(frozen=True)
class Generator:
    empty: Layout
    shelves: int
    products: int
    max_steps: int

    def layout(self, seed: int) -> Layout:
        return self._find(Random(f"store {seed}")) or self.spare()

    def spare(self) -> Layout:
        """For a seed whose draws all fail. Settings that have a spare work with every seed."""
        if layout := self._find(Random("spare")):
            return layout
        raise ValueError(
            f"found no layout of {self.shelves} shelves and {self.products} products that can be "
            f"finished in {self.max_steps} steps; allow more steps, or ask for fewer of either"
        )

    def _find(self, rng: Random) -> Layout | None:
        # A crowded or hurried store is seldom passable by chance, so it is built round an aisle.
        for layouts, route in (
            (self._scattered(rng), nearest_first),
            (islice(self._round_an_aisle(rng), _FULL_SEARCHES), shortest),
        ):
            if found := next((each for each in layouts if self._in_time(each, route)), None):
                return found
        return None

    def _in_time(self, layout: Layout, route: Callable[[Layout], list[Move]]) -> bool:
        try:
            return len(route(layout)) <= self.max_steps
        except NoRoute:
            return False

    def _scattered(self, rng: Random) -> Iterator[Layout]:
        """Shelves anywhere, and products on any that the player can get at."""
        room = self._cells_but([self.empty.player, self.empty.exit])
        for _ in range(_DRAWS):
            shelves = rng.sample(room, self.shelves)
            bare = replace(self.empty, shelves=frozenset(shelves))
            floor = distances(bare, [bare.player])
            stocked = list(islice(self._near(shelves, floor), self.products))
            if len(stocked) == self.products:
                yield replace(bare, products=dict(zip(LETTERS, stocked, strict=False)))

    def _round_an_aisle(self, rng: Random) -> Iterator[Layout]:
        """A direct way to the exit stays clear, and every product is in reach of it."""
        for _ in range(_DRAWS):
            aisle = self._aisle(rng)
            room = self._cells_but(aisle)
            rng.shuffle(room)
            stocked = list(islice(self._near(room, aisle), self.products))
            if len(stocked) == self.products:
                shelves = [*stocked, *(cell for cell in room if cell not in stocked)]
                products = dict(zip(LETTERS, stocked, strict=False))
                yield replace(
                    self.empty, shelves=frozenset(shelves[: self.shelves]), products=products
                )

    def _aisle(self, rng: Random) -> list[Cell]:
        aisle, exit = [self.empty.player], self.empty.exit
        while left := manhattan(aisle[-1], exit):
            ways = self.empty.ways_from(aisle[-1])
            aisle.append(rng.choice([cell for _, cell in ways if manhattan(cell, exit) < left]))
        return aisle

    def _cells_but(self, taken: list[Cell]) -> list[Cell]:
        cells = product(range(self.empty.height), range(self.empty.width))
        return [cell for cell in cells if cell not in taken]

    def _near(self, shelves: list[Cell], floor: Iterable[Cell]) -> Iterator[Cell]:
        # Reach passes over shelves, so it is distance in the empty store.
        away = distances(self.empty, floor)
        return (shelf for shelf in shelves if away[shelf] <= self.empty.reach)
