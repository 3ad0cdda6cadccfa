"""Where everything stands in a store, and its map as text."""

from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from enum import IntEnum
from string import ascii_uppercase as LETTERS
from typing import Self

Cell = tuple[int, int]
"""A row and a column, from 0 at the top left."""

FLOOR, SHELF, PLAYER, EXIT = ".#@>"


class Move(IntEnum):
    WAIT = 0
    UP = 1
    DOWN = 2
    LEFT = 3
    RIGHT = 4
    PICK = 5

    @property
    def tool(self) -> str:
        return self.name.lower()


DIRECTIONS = {Move.UP: (-1, 0), Move.DOWN: (1, 0), Move.LEFT: (0, -1), Move.RIGHT: (0, 1)}


def manhattan(a: Cell, b: Cell) -> int:
    return abs(a[0] - b[0]) + abs(a[1] - b[1])


@dataclass(frozen=True)
class Layout:
    """A store at one moment. All of it is in plain sight."""

    height: int
    width: int
    shelves: frozenset[Cell]
    products: Mapping[str, Cell]
    """The shelves of those not yet picked, by letter, in alphabetical order."""
    player: Cell
    exit: Cell
    reach: int

    @property
    def finished(self) -> bool:
        return not self.products and self.player == self.exit

    def is_floor(self, cell: Cell) -> bool:
        return 0 <= cell[0] < self.height and 0 <= cell[1] < self.width and cell not in self.shelves

    def ways_from(self, cell: Cell) -> Iterator[tuple[Move, Cell]]:
        for move, (down, right) in DIRECTIONS.items():
            if self.is_floor(there := (cell[0] + down, cell[1] + right)):
                yield move, there

    def in_reach(self, cell: Cell) -> list[str]:
        """The products that can be picked from that cell."""
        return [k for k, shelf in self.products.items() if manhattan(cell, shelf) <= self.reach]

    def rows(self) -> list[str]:
        rows = [[FLOOR] * self.width for _ in range(self.height)]
        marks = [(SHELF, shelf) for shelf in self.shelves]
        marks += [*self.products.items(), (EXIT, self.exit), (PLAYER, self.player)]
        for mark, (row, column) in marks:
            rows[row][column] = mark
        return ["".join(row) for row in rows]

    @classmethod
    def read(cls, rows: Sequence[str], reach: int, exit: Cell | None = None) -> Self:
        """The inverse of `rows`. `exit` is for a map on which the player may be hiding it."""
        for number, row in enumerate(rows):
            if len(row) != len(rows[0]):
                raise ValueError(f"the map is {len(rows[0])} wide, but row {number} is {len(row)}")
        marks = {(r, c): mark for r, row in enumerate(rows) for c, mark in enumerate(row)}
        counts = Counter(marks.values())
        for mark, count in counts.items():
            if mark not in FLOOR + SHELF + PLAYER + EXIT + LETTERS:
                raise ValueError(f"the map has {mark!r}, which is none of . # @ > and A to Z")
            if count > 1 and mark not in FLOOR + SHELF:
                raise ValueError(f"the map has {mark} {count} times")
        places = {mark: cell for cell, mark in marks.items()}
        exit = exit or places.get(EXIT)
        if PLAYER not in places or exit is None:
            raise ValueError(f"the map needs a start, {PLAYER}, and an exit, {EXIT}")
        shelves = frozenset(cell for cell, mark in marks.items() if mark in SHELF + LETTERS)
        products = {letter: places[letter] for letter in LETTERS if letter in places}
        return cls(len(rows), len(rows[0]), shelves, products, places[PLAYER], exit, reach)
