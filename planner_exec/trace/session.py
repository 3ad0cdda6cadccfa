"""One play of a world. Agents, people and MCP clients all act through this."""

import logging
import math
from collections import deque
from collections.abc import Iterable, Iterator
from concurrent.futures import Future, ThreadPoolExecutor
from dataclasses import replace
from itertools import takewhile
from typing import NamedTuple

from planner_exec.core.environment import Action, Environment, Outcome
from planner_exec.core.scene.transition import Transition
from planner_exec.trace.events import Assist, End, Step
from planner_exec.trace.resuming.past import Diverged
from planner_exec.trace.writing import Trace

_MOST_AT_ONCE = 16
_NOT_AS_LEFT = (
    "%s is not as the trace left it. If it keeps its state in memory, resuming needs it to say "
    "that it is deterministic, or to have restore()"
)

_log = logging.getLogger("planner_exec")


class Attribution(NamedTuple):
    """Who takes an action, in which turn and why."""

    turn: int = 0
    specialist: str = ""
    reason: str = ""
    clue: int | None = None
    macro: Action | None = None
    uses_results: bool = False
    """An argument was made from an earlier result, which a trace may hold only as text."""


UNEXPLAINED = Attribution()


class Session:
    def __init__(self, world: Environment, trace: Trace, most_actions: float = math.inf) -> None:
        self.world, self.trace = world, trace
        # Where steps cannot be undone, a resumed run must begin with the view that it began with.
        self.view = world.view() if world.deterministic else trace.start.view
        self.end: End | None = None
        self.outcomes: list[Outcome] = []
        self.actions_left = most_actions
        self._is_view_recalled = False
        self._started: deque[Future[Outcome]] = deque()

    @property
    def can_act(self) -> bool:
        return not self.end or bool(self._started)  # what has been started must still be recorded

    def perform(self, action: Action, by: Attribution = UNEXPLAINED) -> Iterator[Transition]:
        """An action, or a macro's actions for as long as they go as expected."""
        is_macro = any(macro.name == action.tool for macro in self.view.macros)
        for each in self.world.expand(action) if is_macro and self.can_act else [action]:
            if not self.can_act:
                return
            yield (step := self.step(each, Attribution(by.turn, macro=action) if is_macro else by))
            if step.outcome.interrupts or not step.outcome.ok or self.end:
                return

    def step(self, action: Action, by: Attribution = UNEXPLAINED) -> Transition:
        """Raises `Diverged` if a resumed run did something else here."""
        is_exact = self.world.deterministic or not by.uses_results
        recorded = self.trace.past.step(action, exactly=is_exact)
        return self._taken(action, by, recorded)

    def catch_up(self) -> Iterator[Transition]:
        """In a resumed run, the steps of this turn that today's code did not arrive at itself."""
        for recorded in self.trace.past.rest_of_turn():
            yield self._taken(recorded.action, UNEXPLAINED, recorded)

    def diverged(self, divergence: Diverged) -> None:
        """Nothing need be done about it here, since `catch_up` ends every turn."""

    def start_together(self, actions: Iterable[Action]) -> None:
        """Start the leading actions that are safe side by side. `step` then takes them in order."""
        safe = {tool.name for tool in self.view.tools if tool.parallel_safe}
        leading = [*takewhile(lambda action: action.tool in safe, actions)]
        leading = leading[: int(min(len(leading), self.actions_left))]
        if len(leading) > 1 and not (self._started or self.end or self.trace.past):
            pool = ThreadPoolExecutor(_MOST_AT_ONCE)
            self._started.extend(pool.submit(self.world.step, action) for action in leading)
            pool.shutdown(wait=False)

    def stop(self, reason: str, detail: str = "") -> None:
        self.end = self.end or End(reason, detail)

    def stop_if_out_of_actions(self) -> None:
        if self.actions_left < 1:
            self.stop("max_actions", f"all {len(self.outcomes)} actions are used")

    def record_end(self) -> None:
        self.trace.add(replace(self.end or End("interrupted"), score=self.view.score))

    def _taken(self, action: Action, by: Attribution, recorded: Step | None) -> Transition:
        before, number = self.view, len(self.outcomes) + 1
        outcome = self._repeat(recorded) if recorded else self._do(action, by, number)
        self.outcomes.append(outcome)
        self.actions_left -= 1
        if outcome.assist:
            self.trace.add(Assist(number, outcome.assist))
        if outcome.won or outcome.done:
            self.stop("won" if outcome.won else "lost")
        self.stop_if_out_of_actions()
        return Transition(number, action, outcome, before, self.view)

    def _do(self, action: Action, by: Attribution, number: int) -> Outcome:
        if self._is_view_recalled and self.world.view() != self.view:
            _log.warning(_NOT_AS_LEFT, self.world.name)
        self._is_view_recalled = False
        outcome = self._started.popleft().result() if self._started else self.world.step(action)
        before, self.view = self.view, self.world.view()
        view = None if self.world.deterministic or self.view == before else self.view
        why = (by.specialist, by.reason, by.clue)
        self.trace.add(Step(number, by.turn, action, outcome, *why, view, by.macro))
        return outcome

    def _repeat(self, step: Step) -> Outcome:
        """A deterministic world is stepped again. In any other, nothing is done twice."""
        if not self.world.deterministic:
            self.world.restore(step.action, step.outcome)
            self.view, self._is_view_recalled = step.view or self.view, True
            return step.outcome
        outcome = self.world.step(step.action)
        self.trace.past.confirm(step, outcome)
        self.view = self.world.view()
        return outcome
