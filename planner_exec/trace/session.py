"""One play of a world. Agents, people and MCP clients all act through this."""

import logging
import math
from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import NamedTuple

from planner_exec.core.environment import Action, Environment, Outcome
from planner_exec.core.errors import CannotResume
from planner_exec.core.scene.transition import Transition
from planner_exec.core.values import unrestored_in
from planner_exec.trace.batch import run_batch
from planner_exec.trace.events import Assist, End, Step
from planner_exec.trace.resuming.past import Diverged
from planner_exec.trace.writing import Trace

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
        self._is_resumed = bool(trace.past)
        self._is_view_recalled = False

    def perform(self, action: Action, by: Attribution = UNEXPLAINED) -> Iterator[Transition]:
        """An action, or a macro's actions for as long as they go as expected."""
        is_macro = any(macro.name == action.tool for macro in self.view.macros)
        for each in self.world.expand(action) if is_macro and not self.end else [action]:
            if self.end:
                return
            yield (step := self.step(each, Attribution(by.turn, macro=action) if is_macro else by))
            if step.outcome.interrupts or not step.outcome.ok or self.end:
                return

    def step(self, action: Action, by: Attribution = UNEXPLAINED) -> Transition:
        """Raises `Diverged` if a resumed run did something else here."""
        is_exact = self.world.deterministic or not by.uses_results
        recorded = self.trace.past.step(action, exactly=is_exact)
        return self._taken(action, by, recorded)

    def step_together(
        self, calls: Sequence[tuple[Action, Attribution]], *, stop_at_failure: bool
    ) -> Iterator[tuple[int, Transition]]:
        """The steps of calls that are safe side by side, by position. One that was never started,
        because of a stop or a failure, has none."""
        calls, past = calls[: int(min(len(calls), self.actions_left))], self.trace.past
        first, is_halted, batch = 0, False, len(self.outcomes) + 1
        while past and first < len(calls) and not self.end:
            if is_halted and not past.is_in_batch(batch):
                return
            yield first, (step := self.step(*calls[first]))
            first, is_halted = first + 1, is_halted or (stop_at_failure and not step.outcome.ok)

        def call(action: Action) -> Outcome | None:
            nonlocal is_halted
            if self.end or is_halted:
                return None
            outcome = self._call(action)
            if stop_at_failure and not outcome.ok:
                is_halted = True
            return outcome

        for position, outcome in run_batch([a for a, _ in calls[first:]], call, self.trace):
            action, by = calls[first + position]
            yield first + position, self._taken(action, by, outcome, batch)

    def catch_up(self) -> Iterator[Transition]:
        """In a resumed run, the steps of this turn that today's code did not arrive at itself."""
        for recorded in self.trace.past.rest_of_turn():
            yield self._taken(recorded.action, UNEXPLAINED, recorded)

    def diverged(self, divergence: Diverged) -> None:
        """Nothing need be done about it here, since `catch_up` ends every turn."""

    def stop(self, reason: str, detail: str = "") -> None:
        self.end = self.end or End(reason, detail)

    def stop_if_out_of_actions(self) -> None:
        if self.actions_left < 1:
            self.stop("max_actions", f"all {len(self.outcomes)} actions are used")

    def record_end(self) -> None:
        self.trace.add(replace(self.end or End("interrupted"), score=self.view.score))

    def _taken(
        self,
        action: Action,
        by: Attribution,
        known: Step | Outcome | None,
        batch: int | None = None,
    ) -> Transition:
        before, number = self.view, len(self.outcomes) + 1
        if isinstance(known, Step):
            outcome = self._repeat(known)
        else:
            outcome = known or self.trace.past.result_of(action) or self._call(action)
            step = Step(number, by.turn, action, outcome, by.specialist, by.reason, by.clue)
            self._record(replace(step, batch=batch), by)
        self.outcomes.append(outcome)
        self.actions_left -= 1
        if outcome.assist:
            self.trace.add(Assist(number, outcome.assist))
        if outcome.won or outcome.done:
            self.stop("won" if outcome.won else "lost")
        self.stop_if_out_of_actions()
        return Transition(number, action, outcome, before, self.view)

    def _call(self, action: Action) -> Outcome:
        if self._is_view_recalled and self.world.view() != self.view:
            _log.warning(_NOT_AS_LEFT, self.world.name)
        self._is_view_recalled = False
        for lost in unrestored_in(action.args) if self._is_resumed else ():
            raise CannotResume(
                f"{self.trace.path} cannot be resumed: {action.tool} needs an earlier call's "
                f"{lost.kind}, which a trace cannot hold. No call was repeated"
            )
        return self.world.step(action)

    def _record(self, step: Step, by: Attribution) -> None:
        before, self.view = self.view, self.world.view()
        view = None if self.world.deterministic or self.view == before else self.view
        self.trace.add(replace(step, view=view, macro=by.macro))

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
