"""The graph of a world's states, as far as there is time and room to explore it."""

import gc
import math
import sys
import time
from collections.abc import Generator, Hashable, Iterator, Sequence
from dataclasses import dataclass, field
from types import ModuleType

from planner_exec.core.environment import Action, Environment, Outcome
from planner_exec.core.errors import InputError
from planner_exec.core.notation import written
from planner_exec.core.text import safe_repr
from planner_exec.worlds.checking.frontier import Frontier
from planner_exec.worlds.checking.outline import (
    Ending,
    Fault,
    Option,
    Outline,
    Outlined,
    OverAtOnce,
    Source,
    Turn,
    end_of,
)
from planner_exec.worlds.checking.plays import Plays, Point
from planner_exec.worlds.messages import say

SECONDS = 60.0
IDLE_SECONDS = 5.0
MOST_BYTES = 500_000_000
SEEDS = 50

_IDLE_STEPS = 300
"""With nothing new found, before another seed is tried."""
_STEPS_BEFORE_PLAYS = 100
_LEAST_REST, _MOST_REST = 0.05, 2.0
"""Steps of the search after a quick play, for each of its own: more while plays find nothing."""
_BYTES_A_STATE, _BYTES_AN_ACTION, _BYTES_A_FACT = 1200, 500, 300


@dataclass(slots=True)
class Node:
    state: Hashable
    """For a node where play stops, the ending or the fault."""
    depth: int
    actions: Sequence[Action] = ()
    options: Sequence[Option] = ()
    can_end: bool = True
    targets: dict[int, int] = field(default_factory=dict)
    """Where each action that was tried leads, by its position."""


class Search:
    def __init__(self, world: Environment) -> None:
        self._world = world
        self.outline = world.outline if isinstance(world, Outlined) else Outline()
        self.nodes: list[Node] = []
        self.starts: list[int] = []
        """By seed."""
        self.finals: dict[Ending | Fault, int] = {}
        self.shown: set[int] = set()
        self.frontier = Frontier()
        self._numbers: dict[Hashable, int] = {}
        self._bytes = 0

    def run(self, max_states: int | None, seconds: float | None) -> str:
        """Gives what stopped it, if anything did."""
        is_limited = bool(max_states or seconds)
        allowed = seconds or (math.inf if max_states else SECONDS)
        started = last_news = time.thread_time()
        known = 0
        for _ in self._work():
            now = time.thread_time()
            if known < (known := self._findings()):
                last_news = now
            if max_states and len(self._numbers) > max_states:
                return say("after states", n=max_states)
            if now - started > allowed:
                return say("after seconds", n=allowed)
            if not is_limited and now - last_news > IDLE_SECONDS:
                return say("after nothing new", n=IDLE_SECONDS)
            if self._bytes + self.frontier.facts * _BYTES_A_FACT > MOST_BYTES:
                return say("at memory limit")
        return ""

    def _work(self) -> Iterator[None]:
        """Pauses before each small piece of it."""
        seeds, idle = SEEDS if self.outline.is_random else 1, 0
        plays = Plays(self._world, self.shown) if isinstance(self._world, Outlined) else None
        until_play, rest = _STEPS_BEFORE_PLAYS, 1.0
        while self.frontier.waiting or len(self.starts) < seeds:
            if len(self.starts) < seeds and (idle > _IDLE_STEPS or not self.frontier.waiting):
                self._start()
                idle = 0
                continue
            yield
            known = self._findings()
            if until_play > 0 or not plays:
                self._try(*self.frontier.take())
                until_play, idle = until_play - 1, 0 if self._findings() > known else idle + 1
                continue
            if len(self.starts) < seeds:
                self._start()
            length = yield from self._play(plays)
            rest = _LEAST_REST if self._findings() > known else min(2 * rest, _MOST_REST)
            until_play = math.ceil(length * rest)

    def _play(self, plays: Plays) -> Generator[None, None, int]:
        """Gives its length. One that ends in a new way is played again, into the graph."""
        number, kept = self.starts[-1], len(plays.points)
        if not self.nodes[number].actions:
            return 1
        play = yield from plays.play(Point(self.nodes[number].state, number))
        self._bytes += sum(_BYTES_A_STATE + _size(point.state) for point in plays.points[kept:])
        number = play.last.start
        for position in play.last.path() if play.end and play.end not in self.finals else ():
            if position not in self.nodes[number].targets:
                yield
                self.frontier.strike_off(number, position)
                self._try(number, position)
            if not self.nodes[number := self.nodes[number].targets[position]].actions:
                break
        return play.length

    def _start(self) -> None:
        outcome = None
        try:
            self._world.reset(len(self.starts))
        except OverAtOnce as over:
            outcome = over.outcome
        self.starts.append(self._arrive(outcome or Outcome(True, ""), 0))

    def _try(self, number: int, position: int) -> None:
        node, known = self.nodes[number], self._findings()
        self._world.load_state(node.state)
        try:
            outcome = self._world.step(node.actions[position])
        except Exception as error:
            target = self._final(Fault("run-time-error", safe_repr(error), _raised_at(error)))
        else:
            target = self._arrive(outcome, node.depth + 1)
        node.targets[position] = target
        self.frontier.arrived(target, self._findings() > known)

    def _findings(self) -> int:
        return len(self.shown) + len(self.finals)

    def _arrive(self, outcome: Outcome, depth: int) -> int:
        world = self._world
        turn = world.turn if isinstance(world, Outlined) else _as_a_player_sees(world, outcome)
        self.shown.update(turn.shown)
        if end := end_of(turn, outcome):
            return self._final(end)
        state = world.save_state()
        try:
            number = self._numbers.setdefault(state, len(self.nodes))
        except TypeError as error:
            raise InputError(f"{world.name}'s save_state() must be hashable: {error}") from error
        if number == len(self.nodes):
            if (listed := world.valid_actions()) is None:
                raise InputError(f"{world.name} cannot be checked: valid_actions() gave None")
            actions = tuple(listed)
            options = turn.options or [Option((turn.place, written(a))) for a in actions]
            self.nodes.append(Node(state, depth, actions, options, turn.can_end))
            self.frontier.add(number, depth, turn, options)
            self._bytes += _BYTES_A_STATE + _size(state) + len(actions) * _BYTES_AN_ACTION
        return number

    def _final(self, end: Ending | Fault) -> int:
        if end not in self.finals:
            self.finals[end] = len(self.nodes)
            self.nodes.append(Node(end, 0))
        return self.finals[end]


def _as_a_player_sees(world: Environment, outcome: Outcome) -> Turn:
    view = world.view()
    return Turn(view.place, [hash(outcome.text), view.score, *view.all_names, *view.choices])


def _raised_at(error: Exception) -> Source:
    trace = error.__traceback__
    while trace and trace.tb_next:
        trace = trace.tb_next
    return Source(trace.tb_frame.f_code.co_filename, trace.tb_lineno) if trace else Source()


def _size(state: object) -> int:
    """Parts that states share are counted for each, which errs on the safe side."""
    sizes: dict[int, int] = {}
    parts = [state]
    while parts:
        part = parts.pop()
        if id(part) not in sizes and not (callable(part) or isinstance(part, ModuleType)):
            sizes[id(part)] = sys.getsizeof(part)
            parts += gc.get_referents(part)
    return sum(sizes.values())
