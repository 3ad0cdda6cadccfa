"""Which move supplies what to which."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterator

import networkx as nx

from planner_exec.core.environment import Action
from planner_exec.worlds.escape.checking.moves import members
from planner_exec.worlds.escape.checking.puzzle import Puzzle
from planner_exec.worlds.escape.checking.stateful.transitions import Translation
from planner_exec.worlds.escape.conditions import Condition, Is, Not
from planner_exec.worlds.escape.rules import Rules
from planner_exec.worlds.escape.stage import GOAL, Stage
from planner_exec.worlds.escape.variables import ROOM, Variable


def dependency_graph(stage: Stage) -> nx.DiGraph[int]:
    """Nodes are the moves that change something, with `action`, `gives` and `wins`.

    An edge's `via` names the item, object, area, event or clue that one move supplies to the other.
    """
    if stage.format_version > 1:
        return _of_transitions(Translation(Rules(stage)))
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


def _of_transitions(translation: Translation) -> nx.DiGraph[int]:
    """An edge leads from whatever can make true a condition that is not so at the start."""
    script, start = translation.script, translation.rules.start
    graph: nx.DiGraph[int] = nx.DiGraph()
    givers: dict[Variable, list[tuple[int, tuple[int, ...]]]] = defaultdict(list)
    guards: dict[int, Condition] = {}
    entered = {translation.value(ROOM, start)} if script.ways else set()
    for number, transition in enumerate(translation.transitions):
        changes = {v: to for v, to in transition.changes if v.kind not in ("fired", "ruined")}
        is_a_walk = transition.response is None and ROOM in changes
        if (is_a_walk and changes[ROOM][0] in entered) or not (changes or transition.ending):
            continue  # the way back would tie every room into one cycle
        entered |= {changes[ROOM][0]} if is_a_walk else set()
        ending = [transition.ending] if transition.ending not in ("", GOAL) else []
        wins = bool(transition.ending) and script.endings[transition.ending].wins
        graph.add_node(
            number, action=transition.action, gives=(*transition.items, *ending), wins=wins
        )
        guards[number] = transition.guard
        for variable, becomes in changes.items():
            givers[variable].append((number, becomes))
    for number, (automatic, when) in enumerate(script.automatic, len(translation.transitions)):
        graph.add_node(
            number, action=Action("end", (automatic.name,)), gives=(), wins=automatic.wins
        )
        guards[number] = when
    for number, guard in guards.items():
        for atom, wanted in _atoms(guard, True):
            if (translation.value(atom.variable, start) in atom.values) != wanted:
                for giver, becomes in givers[atom.variable]:
                    turns = (
                        (old in atom.values, new in atom.values) for old, new in enumerate(becomes)
                    )
                    if giver != number and (not wanted, wanted) in turns:
                        graph.add_edge(giver, number, via=atom.variable.name or "room")
    return graph


def _atoms(condition: Condition, wanted: bool) -> Iterator[tuple[Is, bool]]:
    if isinstance(condition, Is):
        yield condition, wanted
    elif isinstance(condition, Not):
        yield from _atoms(condition.part, not wanted)
    else:
        for part in condition.parts:
            yield from _atoms(part, wanted)
