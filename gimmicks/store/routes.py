"""Ways through a store. Every search is breadth-first, since every move takes one step."""

from collections import deque
from collections.abc import Callable, Hashable, Iterable
from functools import cache
from typing import TypeVar

from planner_exec.gimmicks.store.layout import Cell, Layout, Move
from planner_exec.gimmicks.store.rules import after

MOST_STATES = 400_000
"""Cells times sets of products that `shortest` will search, to stay far inside a plugin's 10 s."""

S = TypeVar("S", bound=Hashable)


class NoRoute(ValueError):
    """Shelves cut off a product or the exit."""


def distances(layout: Layout, sources: Iterable[Cell]) -> dict[Cell, int]:
    """From the nearest source, for every cell that can be walked to."""
    found = dict.fromkeys(sources, 0)
    queue = deque(found)
    while queue:
        cell = queue.popleft()
        for _, there in layout.ways_from(cell):
            if there not in found:
                found[there] = found[cell] + 1
                queue.append(there)
    return found


def nearest_first(layout: Layout) -> list[Move]:
    """Always to the product that is the shortest walk away, and then to the exit."""
    moves, layout = _fetch_nearest(layout, until_left=0)
    return moves + _search(layout.player, layout.ways_from, layout.exit.__eq__, "the exit")


def shortest(layout: Layout) -> list[Move]:
    """The fewest steps that finish, if the search fits in MOST_STATES.

    If not, the nearest products are fetched until it does. So it is never longer than
    `nearest_first`.
    """
    searchable = (MOST_STATES // (layout.height * layout.width)).bit_length() - 1
    moves, layout = _fetch_nearest(layout, until_left=searchable)
    # Each product costs one pick wherever it is taken, so only the walk has to be searched.
    for move in _shortest_walk(layout):
        layout = _pick_all(layout, moves)
        layout, _ = after(layout, move)
        moves.append(move)
    _pick_all(layout, moves)
    return moves


def _pick_all(layout: Layout, moves: list[Move]) -> Layout:
    while layout.in_reach(layout.player):
        layout, _ = after(layout, Move.PICK)
        moves.append(Move.PICK)
    return layout


def _fetch_nearest(layout: Layout, until_left: int) -> tuple[list[Move], Layout]:
    moves: list[Move] = []
    while len(layout.products) > until_left:
        wanted = f"product {next(iter(layout.products))}"
        for move in [*_search(layout.player, layout.ways_from, layout.in_reach, wanted), Move.PICK]:
            layout, _ = after(layout, move)
            moves.append(move)
    return moves, layout


def _shortest_walk(layout: Layout) -> list[Move]:
    """A state is a cell, and a bit for each product that has been in reach on the way there."""
    bits = {letter: 1 << place for place, letter in enumerate(layout.products)}

    def near(cell: Cell) -> int:
        return sum(bits[letter] for letter in layout.in_reach(cell))

    @cache
    def ways(cell: Cell) -> list[tuple[Move, Cell, int]]:
        return [(move, there, near(there)) for move, there in layout.ways_from(cell)]

    def onward(state: tuple[Cell, int]) -> list[tuple[Move, tuple[Cell, int]]]:
        return [(move, (there, state[1] | more)) for move, there, more in ways(state[0])]

    start, goal = (layout.player, near(layout.player)), (layout.exit, sum(bits.values()))
    return _search(start, onward, goal.__eq__, "a product or the exit")


def _search(
    start: S,
    onward: Callable[[S], Iterable[tuple[Move, S]]],
    is_goal: Callable[[S], object],
    goal_name: str,
) -> list[Move]:
    came_by = {start: (start, Move.WAIT)}
    queue = deque([start])
    while queue:
        state = queue.popleft()
        if is_goal(state):
            moves = []
            while state != start:
                state, move = came_by[state]
                moves.append(move)
            return moves[::-1]
        for move, following in onward(state):
            if following not in came_by:
                came_by[following] = state, move
                queue.append(following)
    raise NoRoute(f"{goal_name} cannot be reached")
