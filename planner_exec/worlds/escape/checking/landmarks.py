"""Moves that no play can avoid. They are found as if nothing were ever used up or hidden."""

from planner_exec.worlds.escape.checking.moves import members, union
from planner_exec.worlds.escape.checking.puzzle import Puzzle


def forerunners(puzzle: Puzzle) -> list[int]:
    """For each move, the moves that come before it in every play."""
    before = [0] * len(puzzle.moves)
    price = dict.fromkeys(members(puzzle.start.facts), 0)
    settled = False
    while not settled:
        settled = True
        for move in puzzle.possible:
            before[move.index] = union(price[fact] for fact in members(move.needs))
            way = before[move.index] | move.bit
            for fact in members(0 if move.wins else move.gives):
                shared = price.get(fact, way) & way
                if shared != price.get(fact):
                    price[fact], settled = shared, False
    return before


def landmarks(puzzle: Puzzle, before: list[int], goals: int) -> tuple[int, list[int]]:
    """The moves on every way to a goal, and disjoint sets that each way takes a move from."""
    ways = [before[move.index] | move.bit for move in puzzle.possible if move.bit & goals]
    if not ways:
        return 0, []
    unavoidable = ways[0]
    for way in ways:
        unavoidable &= way
    choices, counted = [], unavoidable
    while choice := _next_choice(puzzle, counted, goals):
        choices.append(choice)
        counted |= choice
    return unavoidable, choices


def _next_choice(puzzle: Puzzle, counted: int, goals: int) -> int:
    """Moves outside `counted`, one of which is needed; none if the counted ones are enough."""
    reached = puzzle.outlook(puzzle.start, (m for m in puzzle.possible if m.bit & counted))
    if any(move.bit & goals for move in reached):
        return 0
    facts = puzzle.start.facts | union(move.gives for move in reached if not move.wins)
    usable = union(move.bit for move in puzzle.possible) & (goals | ~puzzle.winning)
    wanted, traced = goals & usable, 0
    while untraced := wanted & counted & ~traced:
        traced |= untraced
        for move in puzzle.each(untraced):
            missing = members(move.needs & ~facts)[0]
            wanted |= puzzle.givers[missing] & usable & ~puzzle.winning
    return wanted & ~counted
