"""Sets of states as binary decision diagrams, in which parts that do not bear on each other add
their sizes instead of multiplying them."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Sequence
from functools import cache, reduce
from operator import and_, or_
from statistics import fmean

import networkx as nx
from oxidd.bdd import BDDFunction, BDDManager
from oxidd.util import BooleanOperator

from planner_exec.worlds.escape.checking.stateful.transitions import Transition
from planner_exec.worlds.escape.conditions import All, Condition, Is, Not, variables_in
from planner_exec.worlds.escape.variables import ROOM, Variable

States = BDDFunction

_MOST_NODES = 2**24  # some 400 MB, of which only what is used is touched
_ROUNDS_OF_ORDERING = 30


class Sets:
    def __init__(
        self,
        transitions: Sequence[Transition],
        size: Callable[[Variable], int],
        start: Callable[[Variable], int],
    ) -> None:
        """A variable that nothing changes keeps its value from `start`, and takes no room."""
        self._manager = BDDManager(_MOST_NODES, 2**18, 1)
        self.none, self.all = self._manager.false(), self._manager.true()
        self._size, self._start = size, start
        self._bits = {
            variable: [*map(self._manager.var, self._manager.add_vars(_width(size(variable))))]
            for variable in _in_order(transitions)
        }
        self.where = cache(self._where)
        self._equal = cache(self._equal_to)
        self._steps = cache(self._steps_of)
        self.start = self.only(start)

    def only(self, value_of: Callable[[Variable], int]) -> States:
        values = (self._equal(v, int(value_of(v))) for v in reversed(self._bits))
        return reduce(and_, values, self.all)

    def union(self, sets: Iterable[States]) -> States:
        return reduce(or_, sets, self.none)

    def after(self, states: States, transition: Transition) -> States:
        states &= self.where(transition.guard)
        for bits, cases in self._steps(transition) if states.satisfiable() else ():
            states = self.union(_moved(states, old, new, bits) for old, new in cases)
        return states

    def before(self, states: States, transition: Transition) -> States:
        for bits, cases in self._steps(transition):
            states = self.union(_moved(states, new, old, bits) for old, new in cases)
        return states & self.where(transition.guard)

    def _where(self, condition: Condition) -> States:
        match condition:
            case Is(variable, values) if variable in self._bits:
                return self._among(
                    variable, [n for n in range(self._size(variable)) if n in values]
                )
            case Is(variable, values):
                return self.all if int(self._start(variable)) in values else self.none
            case Not(part):
                return ~self.where(part)
            case All(parts):
                return reduce(and_, map(self.where, parts), self.all)
        return self.union(map(self.where, condition.parts))

    def _among(self, variable: Variable, values: Iterable[int]) -> States:
        return self.union(self._equal(variable, value) for value in values)

    def _equal_to(self, variable: Variable, value: int) -> States:
        bits = enumerate(self._bits[variable])
        return reduce(and_, (bit if value >> n & 1 else ~bit for n, bit in bits), self.all)

    def _steps_of(self, transition: Transition) -> list[tuple[States, list[tuple[States, States]]]]:
        """For each variable that it changes: its bits, and the old values for each new one."""
        steps = []
        for variable, becomes in transition.changes:
            sources = defaultdict(list)
            for old, new in enumerate(becomes):
                sources[new].append(old)
            cases = [
                (self._among(variable, o), self._equal(variable, n)) for n, o in sources.items()
            ]
            steps.append((reduce(and_, self._bits[variable], self.all), cases))
        return steps


def _moved(states: States, source: States, target: States, bits: States) -> States:
    return states.apply_exists(BooleanOperator.AND, source, bits) & target


def _width(size: int) -> int:
    return max(1, (size - 1).bit_length())


def _in_order(transitions: Sequence[Transition]) -> list[Variable]:
    """A diagram stays small if variables that are used together lie together. Each is moved to the
    middle of its transitions, over and over, which is the FORCE heuristic."""
    changed = dict.fromkeys(variable for t in transitions for variable, _ in t.changes)
    used = ((*variables_in(t.guard), *dict(t.changes)) for t in transitions)
    groups = [g for u in used if (g := [v for v in dict.fromkeys(u) if v in changed and v != ROOM])]
    # By number, so that the order does not hang on how text is hashed.
    numbers = {variable: n for n, variable in enumerate(changed)}
    graph: nx.Graph[int] = nx.Graph()
    graph.add_nodes_from(numbers[variable] for variable in changed if variable != ROOM)
    graph.add_edges_from((numbers[group[-1]], numbers[v]) for group in groups for v in group[:-1])
    variables = [*changed]
    order = [variables[n] for n in nx.utils.cuthill_mckee_ordering(graph)]
    for _ in range(_ROUNDS_OF_ORDERING):
        place, pulls = {variable: n for n, variable in enumerate(order)}, defaultdict(list)
        for group in groups:
            middle = fmean(place[variable] for variable in group)
            for variable in group:
                pulls[variable].append((middle, 1 / len(group)))
        order.sort(key=lambda variable: fmean(*zip(*pulls[variable], strict=True)))
    return [ROOM, *order] if ROOM in changed else order
