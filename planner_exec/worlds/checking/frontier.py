"""Which action to try next, and from which state."""

import heapq
import random
from collections import Counter, defaultdict, deque
from collections.abc import Hashable, Sequence

from planner_exec.worlds.checking.outline import Option, Turn

_BREADTH_FIRST_EVERY = 5
_PATIENCE = 30
"""Steps with nothing new, after which a play is left."""
_PATIENCE_SAVED = 0.75
"""Of a step that leads to a new fact. A counter does that at every step, so it is less than 1."""


class Frontier:
    """Actions that were never tried come first. Then, place by place, it takes the most unusual
    state and plays on from there. A share of the steps goes breadth first, for short paths."""

    def __init__(self) -> None:
        self.waiting: dict[int, tuple[Sequence[Option], list[int]]] = {}
        """Each unfinished state's options, and the positions of those still to try."""
        self.facts = 0
        self._dice = random.Random(0)
        self._tries: Counter[Hashable] = Counter()
        self._met: dict[Hashable, Counter[int]] = defaultdict(Counter)
        self._first_chances: list[tuple[int, Hashable]] = []
        self._by_depth: list[tuple[int, int]] = []
        self._by_place: dict[Hashable, list[tuple[float, int]]] = defaultdict(list)
        self._places: deque[Hashable] = deque()
        self._playing, self._patience, self._steps = -1, 0.0, 0

    def add(self, state: int, depth: int, turn: Turn, options: Sequence[Option]) -> None:
        if not options:
            return
        met, queue = self._met[turn.place], self._by_place[turn.place]
        self.facts -= len(met)
        facts = [*map(hash, turn.facts)]  # a fact may be as large as a call stack
        met.update(facts)
        self.facts += len(met)
        rarest = min(map(met.__getitem__, facts), default=1)
        self._patience += _PATIENCE_SAVED * (rarest == 1)
        if not queue:
            self._places.append(turn.place)
        heapq.heappush(queue, (rarest + self._dice.random() / (depth + 1), state))
        heapq.heappush(self._by_depth, (depth, state))
        self.waiting[state] = options, [*range(len(options))]
        for option in options:
            if option.key not in self._tries:
                self._tries[option.key] = 0
                self._first_chances.append((state, option.key))

    def arrived(self, state: int, is_news: bool) -> None:
        """Where the latest action led, and whether it showed anything for the first time."""
        if is_news or self._steps % _BREADTH_FIRST_EVERY:
            self._playing = state
            self._patience = _PATIENCE if is_news else self._patience - 1

    def take(self) -> tuple[int, int]:
        """A state, and the position of its least tried action."""
        self._steps += 1
        state = self._next()
        options, left = self.waiting[state]
        position = min(left, key=lambda n: self._weariness(options[n]))
        self.strike_off(state, position)
        return state, position

    def strike_off(self, state: int, position: int) -> None:
        options, left = self.waiting[state]
        left.remove(position)
        if not left:
            del self.waiting[state]
        self._tries[options[position].key] += 1

    def _weariness(self, option: Option) -> float:
        """With chance in it, since strict turns would always pair the same choices."""
        return self._tries[option.key] * (1 - self._dice.random())

    def _next(self) -> int:
        if not self._steps % _BREADTH_FIRST_EVERY:
            while self._by_depth[0][1] not in self.waiting:
                heapq.heappop(self._by_depth)
            return self._by_depth[0][1]
        while self._first_chances:
            state, key = self._first_chances[-1]
            if not self._tries[key]:
                return state
            self._first_chances.pop()
        if self._patience > 0 and self._playing in self.waiting:
            return self._playing
        self._patience = _PATIENCE
        while True:
            queue = self._by_place[place := self._places.popleft()]
            while queue and queue[0][1] not in self.waiting:
                heapq.heappop(queue)
            if queue:
                self._places.append(place)
                return queue[0][1]
