"""Every state that play can reach, and the ways from them to the endings."""

from collections.abc import Collection, Iterator, Sequence
from functools import cache, cached_property
from itertools import pairwise

from planner_exec.worlds.escape.checking.search import CutShort
from planner_exec.worlds.escape.checking.stateful.sets import Sets, States
from planner_exec.worlds.escape.checking.stateful.transitions import Transition, Translation
from planner_exec.worlds.escape.state import State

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
        self.reached = sets.start
        self.last_steps = cache(self._last_steps)
        self.nearing = cache(self._nearing)

    def explore(self) -> None:
        while True:
            frontier = self._spent_on(self.layers[-1])
            new = self.sets.union(self.after(frontier, t) for t in self._moving) & ~self.reached
            if not new.satisfiable():
                return
            self.layers.append(new)
            self.reached |= new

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
        for layer in reversed(self.layers[:depth]):
            steps = ((self.before(here, t) & layer, t) for t in self._moving)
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
            known = self._spent_on(states)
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
            frontier = self._spent_on(layers[-1])
            earlier = self.sets.union(self.before(frontier, t) for t in self._moving)
            layers.append(earlier & self.reached & ~known)
            known |= layers[-1]
        return layers[:-1]

    @cached_property
    def _latest_first(self) -> list[Transition]:
        """In this order, one pass goes a long way back."""

        def depth(transition: Transition) -> int:
            guard = self.sets.where(transition.guard)
            return next((n for n, layer in enumerate(self.layers) if _meet(layer, guard)), -1)

        depths = {transition: depth(transition) for transition in self._moving}
        return sorted((t for t in self._moving if depths[t] >= 0), key=lambda t: -depths[t])

    def _going_on(self, states: States, transition: Transition) -> States:
        return states if transition.is_look or not self._following else states & ~self._any_follows

    def _spent_on(self, states: States) -> States:
        self._work -= states.node_count() * len(self._moving)
        if self._work < 0:
            raise CutShort
        return states


def _meet(some: States, others: States) -> bool:
    return (some & others).satisfiable()
