"""One play of a world. Agents, people and MCP clients all act through this."""

import logging
import math
from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import NamedTuple

from planner_exec.core.environment import Action, Environment, Outcome, View
from planner_exec.core.errors import CannotResume
from planner_exec.core.notation import edit_notice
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


class Dispatcher:
    """How a session's calls reach its world. An agent's also has them approved and metered."""

    def reviewed(self, world: Environment, action: Action, number: int) -> Action | Outcome:
        """The call to make as step `number`, or what comes of it without any."""
        return action

    def call(self, world: Environment, action: Action) -> Outcome:
        return world.step(action)

    def delegate(self, session: "Session", action: Action) -> Outcome:
        """Have the specialist that this call names do its work."""
        return self.call(session.world, action)


class Session:
    specialist = ""
    """Who plays it, if not the agent itself."""

    def __init__(self, world: Environment, trace: Trace, most_actions: float = math.inf) -> None:
        self.world, self.trace = world, trace
        self.dispatcher = Dispatcher()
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
        is_delegated = action.tool in self.world.delegates
        if not is_delegated and (recorded := self.trace.past.step(action, exactly=is_exact)):
            return self._taken(recorded, action)
        verdict = self._reviewed(action)
        made = verdict if isinstance(verdict, Action) else action
        if isinstance(verdict, Outcome):
            outcome = verdict
        elif is_delegated:  # its own turns and steps come before this one in the trace
            outcome = self.dispatcher.delegate(self, made)
            if self.end:  # unrecorded, so that a resumed run goes on inside the specialist
                raise Diverged("the run has ended")
        else:
            outcome = self.trace.past.result_of(made) or self._call(made)
        if is_delegated and (recorded := self.trace.past.step(action, exactly=is_exact)):
            return self._taken(recorded, action)
        return self._recorded(action, made, outcome, by)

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

        # All are reviewed before any starts, since a review may pause the run.
        rest = [] if self.end or is_halted else calls[first:]
        verdicts = [self._reviewed(action, ahead) for ahead, (action, _) in enumerate(rest)]
        made = [v if isinstance(v, Action) else a for v, (a, _) in zip(verdicts, rest, strict=True)]
        made += [action for action, _ in calls[first + len(rest) :]]

        def call(position: int) -> Outcome | None:
            nonlocal is_halted
            if self.end or is_halted:
                return None
            verdict = verdicts[position]
            outcome = self._call(verdict) if isinstance(verdict, Action) else verdict
            if stop_at_failure and not outcome.ok:
                is_halted = True
            return outcome

        for position, outcome in run_batch(made, call, self.trace):
            action, by = calls[first + position]
            yield first + position, self._recorded(action, made[position], outcome, by, batch)

    def catch_up(self) -> Iterator[Transition]:
        """In a resumed run, the steps of this turn that today's code did not arrive at itself."""
        for recorded in self.trace.past.rest_of_turn():
            yield self._taken(recorded)

    def diverged(self, divergence: Diverged) -> None:
        """Nothing need be done about it here, since `catch_up` ends every turn."""

    def stop(self, reason: str, detail: str = "") -> None:
        self.end = self.end or End(reason, detail)

    def stop_if_out_of_actions(self) -> None:
        if self.actions_left < 1:
            self.stop("max_actions", f"all {len(self.outcomes)} actions are used")

    def record_end(self) -> None:
        self.trace.add(replace(self.end or End("interrupted"), score=self.view.score))

    def _reviewed(self, action: Action, ahead: int = 0) -> Action | Outcome:
        return self.dispatcher.reviewed(self.world, action, len(self.outcomes) + 1 + ahead)

    def _recorded(
        self,
        planned: Action,
        made: Action,
        outcome: Outcome,
        by: Attribution,
        batch: int | None = None,
    ) -> Transition:
        if made is not planned:
            outcome = replace(outcome, text=f"{edit_notice(made)} {outcome.text}")
        before, self.view = self.view, self.world.view()
        step = Step(
            len(self.outcomes) + 1,
            by.turn,
            made,
            outcome,
            by.specialist or self.specialist,
            by.reason,
            by.clue,
            view=None if self.world.deterministic or self.view == before else self.view,
            macro=by.macro,
            batch=batch,
            planned=None if made is planned else planned,
        )
        self.trace.add(step)
        return self._counted(step, before)

    def _taken(self, recorded: Step, planned: Action | None = None) -> Transition:
        before, outcome = self.view, self._repeat(recorded)
        action = planned if planned and not recorded.planned else recorded.action
        return self._counted(replace(recorded, action=action, outcome=outcome), before)

    def _counted(self, step: Step, before: View) -> Transition:
        outcome, number = step.outcome, len(self.outcomes) + 1
        self.outcomes.append(outcome)
        self.actions_left -= 1
        if outcome.assist:
            self.trace.add(Assist(number, outcome.assist))
        if outcome.won or outcome.done:
            self.stop("won" if outcome.won else "lost")
        self.stop_if_out_of_actions()
        return Transition(number, step.action, outcome, before, self.view, planned=step.planned)

    def _call(self, action: Action) -> Outcome:
        if self._is_view_recalled and self.world.view() != self.view:
            _log.warning(_NOT_AS_LEFT, self.world.name)
        self._is_view_recalled = False
        for lost in unrestored_in(action.args) if self._is_resumed else ():
            if self.world.is_chat:  # nobody could mend it, while the planner can
                return Outcome(False, f"The {lost.kind} was not kept over the pause. Get it again.")
            raise CannotResume(
                f"{self.trace.path or 'the run'} cannot be resumed: {action.tool} needs an "
                f"earlier call's {lost.kind}, which a trace cannot hold. No call was repeated"
            )
        return self.dispatcher.call(self.world, action)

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
