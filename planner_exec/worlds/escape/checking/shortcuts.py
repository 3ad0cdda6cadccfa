"""A win that leaves out much of the chain of puzzles."""

from collections.abc import Iterator

from planner_exec.core.environment import Action
from planner_exec.worlds.escape.checking.moves import Move, members, union
from planner_exec.worlds.escape.checking.puzzle import Puzzle
from planner_exec.worlds.escape.checking.verdict import Problem
from planner_exec.worlds.messages import say, some

_FEWEST_SAVED = 2
_SHARE_SAVED = 1 / 4


def shortcuts(puzzle: Puzzle, solution: list[Move], route: list[Action]) -> Iterator[Problem]:
    """`route` is the designer's own way to win, if the notes give one."""
    chains = _longest_chains(puzzle)
    noted = {(action.tool, frozenset(action.args)) for action in route}
    intended = union(
        move.bit
        for move in puzzle.possible
        if not move.is_only_text and (move.action.tool, frozenset(move.action.args)) in noted
    )
    winning = [chains[move] for move in chains if move.wins]
    longest = max([intended, *winning], key=int.bit_count)
    taken = union(move.bit for move in solution)
    saved = longest.bit_count() - len(solution)
    if saved >= max(_FEWEST_SAVED, _SHARE_SAVED * longest.bit_count()):
        bypassed = [move.action for move in puzzle.possible if move.bit & longest & ~taken]
        through = some(move.action for move in solution if not move.bit & longest)
        message = say(
            "shortcut",
            through=through and say("through", actions=through),
            n=len(solution),
            full=longest.bit_count(),
            skipped=some(bypassed, 50),
        )
        yield Problem("shortcut", "warning", message)


def _longest_chains(puzzle: Puzzle) -> dict[Move, int]:
    """For each move, the moves that lead to it if every need is met the long way round.

    Hints and red herrings meet no need, so they are in no chain to a win.
    """
    chains: dict[Move, int] = {}
    # Showing what is in view all along counts: that is a door which someone forgot to hide.
    way_to = dict.fromkeys(members(puzzle.start.facts), 0)
    returns = union(move.takes for move in puzzle.possible) & puzzle.start.facts
    # A reaction that waits is no long way to a clue that can be read at first sight.
    at_once = union(move.gives for move in puzzle.possible if not (move.requires or move.wins))
    at_sight = at_once & puzzle.of_kind("clue")
    settled = False
    while not settled:
        settled = True
        for move in puzzle.possible:
            earlier = union(way_to[fact] for fact in members(move.needs))
            if earlier & move.bit and move in chains:
                continue
            chains[move] = chain = earlier | move.bit
            gives = move.gives & ~at_sight if move.requires else move.gives
            for fact in members(0 if move.wins else gives & ~returns & ~move.needs):
                if fact not in way_to or chain.bit_count() > way_to[fact].bit_count():
                    way_to[fact], settled = chain, False
    return chains
