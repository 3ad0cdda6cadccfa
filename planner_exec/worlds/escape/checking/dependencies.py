"""Which move supplies what to which."""

from __future__ import annotations

import networkx as nx

from planner_exec.worlds.escape.checking.moves import members
from planner_exec.worlds.escape.checking.puzzle import Puzzle
from planner_exec.worlds.escape.stage import Stage


def dependency_graph(stage: Stage) -> nx.DiGraph[int]:
    """Nodes are the moves that change something, with `action`, `gives` and `wins`.

    An edge's `via` names the item, object, area, event or clue that one move supplies to the other.
    """
    puzzle = Puzzle(stage)
    graph: nx.DiGraph[int] = nx.DiGraph()
    moves = [move for move in puzzle.moves if not move.is_only_text]
    for move in moves:
        graph.add_node(move.index, action=move.action, gives=move.items, wins=move.wins)
    for move in moves:
        for fact in members(move.needs):
            for giver in members(puzzle.givers[fact] & ~move.bit):
                if not graph.has_edge(giver, move.index):
                    graph.add_edge(giver, move.index, via=puzzle.facts[fact].name)
    return graph
