"""A store as an array of colours."""

import numpy as np
from numpy.typing import NDArray

from planner_exec.gimmicks.store.rules import Trip

COLOURS = {
    "floor": (246, 244, 239),
    "shelf": (128, 134, 143),
    "product": (230, 159, 0),
    "picked": (240, 214, 160),
    "exit": (0, 158, 115),
    "player": (0, 90, 170),
}
_CELL = 16
_MARGIN = 3


def pixels(trip: Trip) -> NDArray[np.uint8]:
    now = trip.now
    cells = np.full((now.height, now.width, 3), COLOURS["floor"], np.uint8)
    for shelf in now.shelves:
        cells[shelf] = COLOURS["shelf"]
    for letter, shelf in trip.first.products.items():
        cells[shelf] = COLOURS["product" if letter in now.products else "picked"]
    cells[now.exit] = COLOURS["exit"]
    image = cells.repeat(_CELL, axis=0).repeat(_CELL, axis=1)
    rows, columns = (slice(n * _CELL + _MARGIN, (n + 1) * _CELL - _MARGIN) for n in now.player)
    image[rows, columns] = COLOURS["player"]
    return image
