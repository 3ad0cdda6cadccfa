"""Shortest ways through a searched graph, and the steps after which there is no way out."""

import math
from collections import defaultdict, deque
from collections.abc import Iterator
from typing import NamedTuple

from planner_exec.core.environment import Action
from planner_exec.worlds.checking.outline import Source
from planner_exec.worlds.checking.search import Search


class Route(NamedTuple):
    seed: int
    path: list[Action]

    @property
    def rank(self) -> tuple[bool, int]:
        """A path that needs no seed is the easier to replay."""
        return bool(self.seed), len(self.path)


class Routes:
    def __init__(self, search: Search) -> None:
        self._search = search
        self._came_by: dict[int, tuple[int, Action] | None] = {}
        """In order of seed 0 first, and then of distance."""
        self._spread(search.starts[:1])
        self._spread(search.starts[1:])
        nearest = next((n for n in self._came_by if n in search.frontier.waiting), None)
        self._proved = math.inf if nearest is None else len(self.to(nearest).path) + 1

    def to(self, node: int) -> Route:
        path = []
        while step := self._came_by[node]:
            node = step[0]
            path.append(step[1])
        return Route(self._search.starts.index(node), path[::-1])

    def shortest(self, route: Route) -> int | None:
        """Its length, if every shorter path was tried."""
        is_proved = len(route.path) <= self._proved and not self._search.outline.is_random
        return len(route.path) if is_proved else None

    def traps(self) -> Iterator[tuple[Route, Source]]:
        """The first way into each. What can lead to a fault is reported as that fault."""
        nodes, free = self._search.nodes, self._free()
        found: set[object] = set()
        for number in filter(free.__contains__, self._came_by):
            node = nodes[number]
            for position, target in sorted(node.targets.items()):
                key, source = node.options[position]
                if target not in free and key not in found:
                    found.add(key)
                    seed, path = self.to(number)
                    yield Route(seed, [*path, node.actions[position]]), source

    def _free(self) -> set[int]:
        """The nodes from which play can stop, or might through a state that was not explored."""
        nodes, waiting = self._search.nodes, self._search.frontier.waiting
        before = defaultdict(list)
        for number, node in enumerate(nodes):
            for target in node.targets.values():
                before[target].append(number)
        queue = [*self._search.finals.values(), *(n for n in waiting if nodes[n].can_end)]
        free = set(queue)
        while queue:
            new = set(before[queue.pop()]) - free
            free |= new
            queue += new
        return free

    def _spread(self, starts: list[int]) -> None:
        queue = deque(start for start in starts if start not in self._came_by)
        self._came_by |= dict.fromkeys(queue)
        while queue:
            node = self._search.nodes[number := queue.popleft()]
            for position, target in sorted(node.targets.items()):
                if target not in self._came_by:
                    self._came_by[target] = (number, node.actions[position])
                    queue.append(target)
