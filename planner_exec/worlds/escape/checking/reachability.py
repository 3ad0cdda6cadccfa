"""What no player can reach, and why a stage cannot be won."""

from collections.abc import Iterator
from contextlib import suppress

import networkx as nx

from planner_exec.core.notation import written
from planner_exec.worlds.escape.checking.definitions import defined_names, described, suggestion
from planner_exec.worlds.escape.checking.moves import Fact, Move, members, union
from planner_exec.worlds.escape.checking.puzzle import Puzzle
from planner_exec.worlds.escape.checking.reduction import Reducer
from planner_exec.worlds.escape.checking.search import Allowance, CutShort, Solver
from planner_exec.worlds.escape.checking.verdict import Problem, some
from planner_exec.worlds.escape.rules import SOLVE
from planner_exec.worlds.escape.stage import GOAL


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
        repr(thing.name)
        for thing in puzzle.rules.objects.values()
        if ("object", thing.name) not in facts or (thing.area and ("area", thing.area) not in facts)
    ]
    items = defined_names(puzzle)["item"]
    actions = [move.action for move in puzzle.each(moves) if not move.implied]
    for what, names in {
        "Objects that never come into view": unseen,
        "Items that can never be obtained": [repr(i) for i in items if ("item", i) not in facts],
        "Reactions and combinations that can never happen": [
            written(action) for action in actions if action.tool != SOLVE
        ],
        "Gimmicks that can never be solved": [repr(a.args[0]) for a in actions if a.tool == SOLVE],
    }.items():
        if names:
            yield Problem("unreachable", "warning", f"{what}: {some(names, limit=50)}.")


def why_unsolvable(puzzle: Puzzle) -> str:
    if not puzzle.winning:
        return f"nothing gives the item {GOAL!r}{suggestion(GOAL, defined_names(puzzle)['item'])}"
    if any(move.wins for move in puzzle.possible):
        return _conflicts(puzzle)
    return _missing_link(puzzle)


def _missing_link(puzzle: Puzzle) -> str:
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
                return f"it needs {described(fact)}, which cannot be solved."
            if fact.kind in ("object", "area"):
                shown = [f.name for f in puzzle.facts if f.kind == fact.kind]
                slips = [name for name in shown if name not in known[fact.kind]]
                ending = suggestion(fact.name, slips).replace("did you mean", "is it misspelt as")
                return f"it needs {described(fact)}, which is hidden and never shown{ending}"
            ending = suggestion(fact.name, known[fact.kind])
            return f"it needs {described(fact)}, which nothing gives{ending}"
    cycle = [described(puzzle.facts[edge[0]]) for edge in nx.find_cycle(lacks, goal)]
    return (
        f"in a dependency cycle, {cycle[0]} needs {', which needs '.join([*cycle[1:], cycle[0]])}."
    )


def _conflicts(puzzle: Puzzle) -> str:
    """Everything has a source, so some step takes away what another needs."""
    reducer = Reducer(puzzle)
    future = reducer.future(puzzle.start, puzzle.winning, with_harm=False)
    conflicts = []
    for move in puzzle.each(future.moves):
        if move.needs_twice is not None:
            fact = described(puzzle.facts[move.needs_twice])
            conflicts.append(f"{written(move.action)} needs {fact} twice")
        for taken in members(0 if move.wins else move.takes):
            conflicts += (
                f"{written(move.action)} takes away {described(puzzle.facts[taken])} "
                f"that {written(other.action)} needs"
                for other in puzzle.each(puzzle.needers[taken] & future.moves & ~move.bit)
                if not reducer.before[move.index] & other.bit
            )
    return f"every order of play fails{': ' if conflicts else ''}{some(conflicts, limit=5)}."
