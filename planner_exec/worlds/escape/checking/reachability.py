"""What no player can reach, and why a stage cannot be won."""

from collections.abc import Iterator, Sequence
from contextlib import suppress

import networkx as nx

from planner_exec.core.environment import Action
from planner_exec.worlds.escape.checking.definitions import (
    defined_names,
    described,
    listings,
    suggestion,
)
from planner_exec.worlds.escape.checking.moves import Fact, Move, members, union
from planner_exec.worlds.escape.checking.puzzle import Puzzle
from planner_exec.worlds.escape.checking.reduction import Reducer
from planner_exec.worlds.escape.checking.search import Allowance, CutShort, Solver
from planner_exec.worlds.escape.checking.verdict import Problem
from planner_exec.worlds.escape.rules import SOLVE
from planner_exec.worlds.escape.stage import GOAL
from planner_exec.worlds.messages import Message, joined, named, say, some


def unreachable_moves(reducer: Reducer, solution: list[Move], allowance: Allowance) -> int:
    """The moves that were proved to be in no play."""
    puzzle = reducer.puzzle
    unreachable = union(move.bit for move in puzzle.moves) & ~union(m.bit for m in puzzle.possible)
    seen = _met_along(puzzle, solution)
    with suppress(CutShort):
        for move in reversed(puzzle.possible):
            if not move.bit & seen:
                way = Solver(reducer, move.bit).solve(puzzle.start, allowance, shortest=False)
                if way is None:
                    unreachable |= move.bit
                else:
                    seen |= _met_along(puzzle, way)
    return unreachable


def _met_along(puzzle: Puzzle, path: list[Move]) -> int:
    """The moves open to a player who follows the path, and may stray from it at any point."""
    seen, onward = union(move.bit for move in path), [move for move in path if not move.wins]
    order = {move: place for place, move in enumerate(puzzle.possible)}
    possible = union(move.bit for move in order)

    def opened_by(move: Move) -> int:
        return puzzle.affected(move.gives | move.takes, move.bit) & possible

    for stop in zip(puzzle.positions(onward), [possible, *map(opened_by, onward)], strict=True):
        strays = [stop]
        while strays:
            here, candidates = strays.pop()
            for move in sorted(puzzle.each(candidates & ~seen), key=order.__getitem__):
                if puzzle.allows(here, move):
                    seen |= move.bit
                    if not move.wins:
                        strays.append((puzzle.after(here, move), opened_by(move)))
    return seen


def unreachable(puzzle: Puzzle, moves: int) -> Iterator[Problem]:
    reachable = [move for move in puzzle.moves if not move.bit & moves]
    reached = puzzle.start.facts | union(move.gives for move in reachable)
    facts = {puzzle.facts[fact] for fact in members(reached)}
    unseen = [
        named(thing.name)
        for thing in puzzle.rules.objects.values()
        if ("object", thing.name) not in facts or (thing.area and ("area", thing.area) not in facts)
    ]
    items = defined_names(puzzle)["item"]
    actions = [move.action for move in puzzle.each(moves) if not move.implied]
    lists: dict[str, Sequence[Message | Action]] = {
        "unseen objects": unseen,
        "unobtained items": [named(item) for item in items if ("item", item) not in facts],
        "idle reactions": [action for action in actions if action.tool != SOLVE],
        "unsolved gimmicks": [named(action.args[0]) for action in actions if action.tool == SOLVE],
    }
    return listings("unreachable", lists)


def why_unsolvable(puzzle: Puzzle) -> Message:
    if not puzzle.winning:
        guess = suggestion(GOAL, defined_names(puzzle)["item"])
        return unsolvable(say("nothing gives", name=GOAL), guess)
    if any(move.wins for move in puzzle.possible):
        return unsolvable(_conflicts(puzzle))
    return _missing_link(puzzle)


def unsolvable(cause: Message, guess: Message | None = None) -> Message:
    return say("unsolvable", cause=cause, end=guess or say("no guess"))


def _missing_link(puzzle: Puzzle) -> Message:
    """Follows what the win lacks back to something that has no source, or round a cycle."""
    reached = puzzle.start.facts | union(move.gives for move in puzzle.possible)
    lacks: nx.DiGraph[int] = nx.DiGraph()
    goal = puzzle.facts.index(Fact("item", GOAL))
    lacks.add_node(goal)
    for move in puzzle.moves:
        for given in members(move.gives & ~reached):
            lacks.add_edges_from((given, need) for need in members(move.needs & ~reached))
    known = defined_names(puzzle)
    for number in nx.bfs_tree(lacks, goal):
        fact = puzzle.facts[number]
        if not puzzle.givers[number]:
            if fact.kind == "gimmick":
                return unsolvable(say("needs unsolved", what=described(fact)))
            if fact.kind in ("object", "area"):
                shown = [f.name for f in puzzle.facts if f.kind == fact.kind]
                slips = [name for name in shown if name not in known[fact.kind]]
                guess = suggestion(fact.name, slips, "misspelt")
                return unsolvable(say("needs hidden", what=described(fact)), guess)
            guess = suggestion(fact.name, known[fact.kind])
            return unsolvable(say("needs ungiven", what=described(fact)), guess)
    cycle = [described(puzzle.facts[edge[0]]) for edge in nx.find_cycle(lacks, goal)]
    rest = joined([*cycle[1:], cycle[0]], "which needs")
    return unsolvable(say("cycle", first=cycle[0], rest=rest))


def _conflicts(puzzle: Puzzle) -> Message:
    """Everything has a source, so some step takes away what another needs."""
    reducer = Reducer(puzzle)
    future = reducer.future(puzzle.start, puzzle.winning, with_harm=False)
    conflicts = []
    for move in puzzle.each(future.moves):
        if move.needs_twice is not None:
            fact = described(puzzle.facts[move.needs_twice])
            conflicts.append(say("needs twice", action=move.action, what=fact))
        for taken in members(0 if move.wins else move.takes):
            fact = described(puzzle.facts[taken])
            conflicts += (
                say("conflict", action=move.action, what=fact, other=other.action)
                for other in puzzle.each(puzzle.needers[taken] & future.moves & ~move.bit)
                if not reducer.before[move.index] & other.bit
            )
    cause = say("cause", cause=some(conflicts, limit=5)) if conflicts else ""
    return say("every order fails", cause=cause)
