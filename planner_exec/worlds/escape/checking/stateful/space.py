"""Every state that play can reach, and the ways from them to the endings."""

from collections import defaultdict
from collections.abc import Collection, Iterator, Sequence
from functools import cache, cached_property
from itertools import pairwise

from planner_exec.worlds.escape.checking.search import CutShort
from planner_exec.worlds.escape.checking.stateful.sets import Sets, States
from planner_exec.worlds.escape.checking.stateful.transitions import Transition, Translation
from planner_exec.worlds.escape.conditions import variables_in
from planner_exec.worlds.escape.state import State
from planner_exec.worlds.escape.variables import Variable

_WORK_PER_STATE = 10_000
"""A set is not searched a state at a time, so the allowance is in nodes times transitions."""

Path = list[Transition]


class Space:
    """Any of its methods may raise `CutShort`. The limit on moves is left aside."""

    def __init__(self, translation: Translation, max_states: int) -> None:
        self.translation, script = translation, translation.script
        self._work = max_states * _WORK_PER_STATE
        start = translation.rules.start
        self.sets = sets = Sets(
            translation.transitions, translation.size, lambda v: translation.value(v, start)
        )
        self._all = [t for t in translation.transitions if sets.where(t.guard).satisfiable()]
        self._moving = [t for t in self._all if t.changes and not t.ending]
        self._following: dict[str, States] = {}
        """Where each ending follows by itself."""
        self._any_follows = sets.none
        for ending, when in script.automatic:
            self._following[ending.name] = sets.where(when) & ~self._any_follows
            self._any_follows |= sets.where(when)
        self.layers = [sets.start]
        """By the fewest actions that lead to them, as far as has been searched."""
        self._open: list[list[Transition]] = []
        """Those that can be taken from each layer."""
        self.reached = sets.start
        self.last_steps = cache(self._last_steps)
        self.nearing = cache(self._nearing)

    def explore(self) -> None:
        """A transition is tried only if it was open a layer ago, or may have been opened since."""
        guards = [self.sets.where(t.guard) for t in self._moving]
        readers: dict[Variable, set[int]] = defaultdict(set)
        for number, transition in enumerate(self._moving):
            for variable in variables_in(transition.guard):
                readers[variable].add(number)

        @cache
        def opened_by(number: int) -> list[int]:
            transition = self._moving[number]
            results = self.sets.after(self.sets.all, transition)
            affected = {n for variable, _ in transition.changes for n in readers[variable]}
            return [n for n in affected if _meet(results, guards[n])]

        candidates = {*range(len(guards))}
        while True:
            frontier = self.layers[-1]
            self._spend(frontier, len(candidates))
            taken = sorted(n for n in candidates if _meet(frontier, guards[n]))
            self._open.append([self._moving[n] for n in taken])
            new = self.sets.union(self.after(frontier, t) for t in self._open[-1]) & ~self.reached
            if not new.satisfiable():
                return
            self.layers.append(new)
            self.reached |= new
            candidates = {*taken}.union(*map(opened_by, taken))

    def after(self, states: States, transition: Transition) -> States:
        """Those in which the game goes on."""
        return self._going_on(self.sets.after(states, transition), transition)

    def before(self, states: States, transition: Transition) -> States:
        return self.sets.before(self._going_on(states, transition), transition)

    def way_to_end(self, ending: str) -> Path | None:
        return self.shortest(self.last_steps(ending))

    def shortest(self, last_steps: Sequence[tuple[States, Transition]]) -> Path | None:
        """From the start, through any of those states and the transition that goes with them."""
        anywhere = self.sets.union(states for states, _ in last_steps)
        depth = next((n for n, layer in enumerate(self.layers) if _meet(layer, anywhere)), None)
        if depth is None:
            return None
        here, last = next(step for step in last_steps if _meet(step[0], self.layers[depth]))
        path, here = [last], (here & self.layers[depth]).pick_cube_dd()
        for n in reversed(range(depth)):
            steps = ((self.before(here, t) & self.layers[n], t) for t in self._open[n])
            earlier, transition = next(step for step in steps if step[0].satisfiable())
            here = earlier.pick_cube_dd()
            path.append(transition)
        return path[::-1]

    def able_to_end(self, endings: Collection[str]) -> States:
        steps = (states for ending in endings for states, _ in self.last_steps(ending))
        return self.leading_to(self.sets.union(steps))

    def leading_to(self, states: States) -> States:
        states &= self.reached
        while True:
            self._spend(known := states, len(self._moving))
            for transition in self._latest_first:
                states |= self.before(states, transition) & self.reached
            if states == known:
                return states

    def fatal_steps(self, winning: States, lost: States) -> Iterator[tuple[States, Transition]]:
        """Those that lose the game other than as the designer meant: on the way to a bad ending."""
        endings = self.translation.script.endings
        stuck = self.leading_to(lost & ~self.able_to_end(endings))
        for transition in self._moving:
            fatal = winning & self.before(lost, transition)
            for name, ending in endings.items():
                layers = () if ending.wins or not fatal.satisfiable() else self.nearing(name)
                for nearer, farther in pairwise(layers):
                    fatal &= ~(farther & self.before(nearer & ~stuck, transition))
            if fatal.satisfiable():
                yield fatal, transition

    def next_step(self, state: State, examined: Collection[str], ending: str) -> Transition | None:
        """On a shortest way from there to that ending."""
        here = self.sets.only(lambda v: self.translation.value(v, state, examined))
        layers = self.nearing(ending)
        distance = next((n for n, layer in enumerate(layers) if _meet(layer, here)), None)
        if distance is None:
            return None
        if distance == 0:
            return next(t for states, t in self.last_steps(ending) if _meet(states, here))
        return next(t for t in self._moving if _meet(self.after(here, t), layers[distance - 1]))

    def _last_steps(self, ending: str) -> list[tuple[States, Transition]]:
        steps = [(self.sets.where(t.guard), t) for t in self._all if t.ending == ending]
        if (following := self._following.get(ending)) is not None:
            acts = (t for t in self._all if not (t.ending or t.is_look))
            steps += [(self.sets.before(following, t), t) for t in acts]
        return steps

    def _nearing(self, ending: str) -> list[States]:
        """By the actions that are needed before the last."""
        known = self.sets.union(states for states, _ in self.last_steps(ending)) & self.reached
        layers = [known]
        while layers[-1].satisfiable():
            self._spend(frontier := layers[-1], len(self._moving))
            earlier = self.sets.union(self.before(frontier, t) for t in self._moving)
            layers.append(earlier & self.reached & ~known)
            known |= layers[-1]
        return layers[:-1]

    @cached_property
    def _latest_first(self) -> list[Transition]:
        """In this order, one pass goes a long way back."""
        return [*dict.fromkeys(t for layer in self._open for t in reversed(layer))][::-1]

    def _going_on(self, states: States, transition: Transition) -> States:
        return states if transition.is_look or not self._following else states & ~self._any_follows

    def _spend(self, states: States, transitions: int) -> None:
        self._work -= states.node_count() * transitions
        if self._work < 0:
            raise CutShort


def _meet(some: States, others: States) -> bool:
    return (some & others).satisfiable()
