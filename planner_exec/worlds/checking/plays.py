"""Quick plays, which reach further than the graph of states can, and prove nothing."""

import random
from collections.abc import Generator, Hashable, Iterator, Sequence
from dataclasses import dataclass

from planner_exec.worlds.checking.outline import Ending, Fault, Outlined, end_of

_PATIENCE = 150
"""Actions that show nothing new, after which a play is left."""
_FROM_A_START = 0.25
_COMPARED = 3
"""Of so many random points, a play goes on from the least played, and then the latest."""


@dataclass(slots=True)
class Point:
    """A state in a play, and the way to it."""

    state: Hashable
    start: int
    """The node that the way begins at."""
    before: "Point | None" = None
    positions: Sequence[int] = ()
    """Of the actions since `before`, each among the valid ones."""
    plays: int = 0

    def path(self) -> Iterator[int]:
        parts, point = [], self
        while point.before:
            parts.append(point.positions)
            point = point.before
        return (position for part in reversed(parts) for position in part)


@dataclass
class Play:
    length: int
    last: Point
    end: Ending | Fault | None


class Plays:
    """Most go on from a point where an earlier play showed new text."""

    def __init__(self, world: Outlined, shown: set[int]) -> None:
        self._world, self._shown = world, shown
        self._dice = random.Random(0)
        self.points: list[Point] = []

    def play(self, start: Point) -> Generator[None, None, Play]:
        """Pauses before each small part."""
        world, point = self._world, self._choose(start)
        point.plays += 1
        world.load_state(point.state)
        length, last_news, end = 0, 0, None
        while not end and length - last_news < _PATIENCE:
            yield
            positions, outcome = world.skim()
            length, end = length + len(positions), end_of(world.turn, outcome)
            point = Point(None, point.start, point, positions)
            if not self._shown.issuperset(world.turn.shown):
                self._shown.update(world.turn.shown)
                last_news = length
                if not end:
                    point.state = world.save_state()
                    self.points.append(point)
        return Play(length, point, end)

    def _choose(self, start: Point) -> Point:
        if not self.points or self._dice.random() < _FROM_A_START:
            return start
        some = sorted(self._dice.choices(range(len(self.points)), k=_COMPARED), reverse=True)
        return min((self.points[number] for number in some), key=lambda point: point.plays)
