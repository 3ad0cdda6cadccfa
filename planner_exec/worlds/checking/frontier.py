"""Which state to go on from next."""

import heapq
import random
from collections import Counter, defaultdict, deque
from collections.abc import Hashable

from planner_exec.worlds.checking.outline import Turn

_OLDEST_SHARE = 0.25
_LONGEST_RUN = 100


class Frontier:
    """Mostly, it takes the most unusual state of the place that has had the least attention, and
    follows it for as long as it leads to something new. In between it goes breadth first."""

    def __init__(self) -> None:
        self.waiting: dict[int, Hashable] = {}
        """The place of each state that has not been taken."""
        self.facts = 0
        self._dice = random.Random(0)
        self._by_depth: list[tuple[int, int]] = []
        self._by_place: dict[Hashable, list[tuple[float, int]]] = defaultdict(list)
        self._places: deque[Hashable] = deque()
        self._met: dict[Hashable, Counter[Hashable]] = defaultdict(Counter)
        self._newest: list[tuple[float, int]] = []
        self._run = 0

    def add(self, state: int, depth: int, turn: Turn) -> None:
        met, queue = self._met[turn.place], self._by_place[turn.place]
        self.facts -= len(met)
        met.update(turn.facts)
        self.facts += len(met)
        entry = (min(map(met.__getitem__, turn.facts), default=0) + self._dice.random(), state)
        if not queue:
            self._places.append(turn.place)
        heapq.heappush(queue, entry)
        heapq.heappush(self._by_depth, (depth, state))
        self._newest.append(entry)
        self.waiting[state] = turn.place

    def take(self) -> int:
        state = self._next()
        while state not in self.waiting:
            state = self._next()
        del self.waiting[state]
        return state

    def _next(self) -> int:
        newest, self._newest = min(self._newest, default=None), []
        if newest and newest[0] < 2 and self._run < _LONGEST_RUN:
            self._run += 1
            return newest[1]
        self._run = 0
        if self._dice.random() < _OLDEST_SHARE:
            return heapq.heappop(self._by_depth)[1]
        queue = self._by_place[place := self._places.popleft()]
        if len(queue) > 1:
            self._places.append(place)
        return heapq.heappop(queue)[1]
