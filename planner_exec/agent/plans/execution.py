"""A plan under way. It pauses at a hand-off, and goes on with what the specialist reports."""

from collections import Counter, deque
from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from itertools import islice, takewhile
from typing import Any

from planner_exec.agent.episode import Episode
from planner_exec.agent.plans.model import SOLVE, Call, Handle, Null, PlanStep, Reference, Template
from planner_exec.agent.plans.parsing import excerpt
from planner_exec.agent.state import Cursor, StepOutcome, remark
from planner_exec.core.environment import Action, Parameter
from planner_exec.core.notation import abridged
from planner_exec.core.scene.news import label
from planner_exec.core.scene.references import NothingYielded, Yield, as_known, yield_of, yielded
from planner_exec.core.scene.transition import Transition
from planner_exec.core.text import as_text
from planner_exec.core.values import reports_an_error
from planner_exec.trace.resuming.past import Diverged
from planner_exec.trace.session import Attribution

_AFTER_A_FAILURE = "a step before it failed"
_LOOKED_AHEAD = 256  # steps; a bound keeps a long chain linear


class Execution:
    def __init__(self, steps: Sequence[PlanStep], cursor: Cursor, episode: Episode) -> None:
        self.outcomes: list[StepOutcome] = []
        self._episode = episode
        self._is_strict = episode.rules.strict
        self._names, self._finished = cursor["names"], dict(cursor["finished"])
        self._option = cursor["option"]
        self._was_tried = self._option > 0
        self._results: dict[int, Yield | None] = {}
        self._pending: deque[tuple[str, PlanStep]] = deque()
        for key, step in _keyed(steps):
            if key in self._finished:
                self._results[step.label] = self._finished[key]
            else:
                self._pending.append((key, step))

    @property
    def cursor(self) -> Cursor:
        return {"names": self._names, "finished": self._finished, "option": self._option}

    @property
    def attribution(self) -> Attribution:
        """Of the next step."""
        return self._attribution(self._pending[0][1], self._call)

    def advance(self) -> None:
        """Run until the plan ends or reaches a hand-off."""
        try:
            while self._pending and not self._episode.end and not self.hand_off():
                if not self._run_together():
                    self._run_next()
        except Diverged as reason:
            self._stop(str(reason))
        if not self.hand_off():
            for step in self._episode.observed(self._episode.session.catch_up()):
                self._report(step, abridged(step.action))

    def hand_off(self) -> Action | None:
        """The next step, if it is a specialist's to take."""
        if self._pending and not self._episode.end and self._call.tool is SOLVE:
            with suppress(NothingYielded):
                return self._bound(self._call)
        return None

    def settle(self, steps: Iterable[Transition]) -> None:
        """Take what came of the option that was being tried."""
        if reason := self._take(steps):
            self._stop(reason)

    def _take(self, steps: Iterable[Transition]) -> str:
        """Gives the reason why the rest of the plan must not run, if there is one."""
        memory, taken, was_passing = self._episode.memory, [], False
        options = len(self._pending[0][1].options)
        for step in self._episode.observed(steps):
            if was_passing:  # of a walk, the journal needs only what is new and where it ended
                self.outcomes[-1]["entry"] = ""
            was_passing = memory.writer.is_passing_through(step)
            self._report(step, label(step) if options == 1 else abridged(step.action))
            taken.append(step)
        has_failed = not all(step.outcome.ok for step in taken)
        is_final = has_failed and self._option + 1 >= options
        if has_failed:
            self._was_tried = True
            self._try_next_option()
        else:
            self._finish(yield_of(taken))
        if any(step.outcome.interrupts for step in taken):
            return "not where expected"
        if self._episode.rules.programs and any(reports_an_error(s.outcome.value) for s in taken):
            return _AFTER_A_FAILURE
        return _AFTER_A_FAILURE if is_final and self._is_strict else ""

    def _report(self, step: Transition, name: str) -> None:
        episode = self._episode
        if episode.world.is_chat and step.outcome.done:
            return  # memory files the answer with the user's messages
        if episode.world.returns_data:
            step = episode.workspace.shortened(step, for_programs=episode.plan_format == "python")
        self.outcomes.append(episode.memory.observe(step, name))

    @property
    def _call(self) -> Call:
        options = self._pending[0][1].options
        return options[min(self._option, len(options) - 1)]

    def _run_next(self) -> None:
        step = self._pending[0][1]
        try:
            action = self._bound(self._call)
        except NothingYielded as reason:
            is_last = self._option + 1 >= len(step.options)
            if is_last and not self._was_tried:
                self.outcomes.append(remark(f"Skipped {excerpt(step.source)}: {reason}"))
            self._try_next_option()
            if is_last and self._is_strict:
                self._stop(_AFTER_A_FAILURE)
        else:
            self.settle(self._episode.session.perform(action, self._attribution(step, self._call)))

    def _attribution(self, step: PlanStep, call: Call) -> Attribution:
        turn = self._episode.meter.turns
        return Attribution(turn, reason=step.reason, clue=step.clue, uses_results=call.uses_results)

    def _run_together(self) -> bool:
        """Steps that need nothing still to come, up to the first that is not safe in parallel."""
        ready, calls, to_come = [], [], set()
        ahead = islice(self._pending, _LOOKED_AHEAD)
        for entry in takewhile(lambda entry: _is_parallel_safe(entry[1]), ahead):
            [call] = entry[1].options
            if not any(reference.label in to_come for reference in call.references):
                with suppress(NothingYielded):
                    calls.append((self._bound(call), self._attribution(entry[1], call)))
                    ready.append(entry)
            to_come.add(entry[1].label)
        if len(ready) < 2:
            return False
        reason, session = "", self._episode.session
        for position, step in session.step_together(calls, stop_at_failure=self._is_strict):
            self._pending.remove(ready[position])
            self._pending.appendleft(ready[position])
            reason = self._take([step]) or reason
        if reason:
            self._stop(reason)
        return True

    def _try_next_option(self) -> None:
        self._option += 1
        if self._option >= len(self._pending[0][1].options):
            self._finish(None)

    def _finish(self, result: Yield | None) -> None:
        key, step = self._pending.popleft()
        self._finished[key] = self._results[step.label] = result
        self._option, self._was_tried = 0, False

    def _stop(self, reason: str) -> None:
        if self._pending:
            source = excerpt(self._pending[0][1].source)
            self.outcomes.append(remark(f"Stopped before {source}: {reason}"))
        while self._pending:
            self._finish(None)

    def _bound(self, call: Call) -> Action:
        pairs = zip(call.tool.parameters, call.args, strict=True)
        given = {p.name: self._argument(p, arg) for p, arg in pairs if arg is not None}
        return Action.by_name(call.tool, given)

    def _argument(self, parameter: Parameter, written: Any) -> Any:
        def resolved(part: Any) -> Any:
            match part:
                case Reference():
                    return self._yielded(part, parameter)
                case Handle(name=name):
                    return self._episode.workspace.result(name)
                case Template(parts=parts):
                    return "".join(as_text(resolved(each)) for each in parts)
                case list():
                    return [*map(resolved, part)]
                case dict():
                    return {key: resolved(item) for key, item in part.items()}
            return None if isinstance(part, Null) else part

        return as_known(resolved(written), parameter, self._episode.things)

    def _yielded(self, reference: Reference, parameter: Parameter) -> Any:
        result, episode = self._results.get(reference.label), self._episode
        if result is None:
            raise NothingYielded("the step it needs failed")
        if not result["step"]:
            raise NothingYielded("the step it needs had nothing to do")
        outcome = episode.session.outcomes[result["step"] - 1]
        if episode.world.returns_data:
            return outcome.value
        return yielded(result, outcome.value, outcome.text, parameter, episode.view)


def _keyed(steps: Iterable[PlanStep]) -> Iterator[tuple[str, PlanStep]]:
    """By their text, so that editing a paused plan does not repeat what it has done."""
    seen: Counter[str] = Counter()
    for step in steps:
        seen[step.source] += 1
        yield f"{seen[step.source]} {step.source}", step


def _is_parallel_safe(step: PlanStep) -> bool:
    return len(step.options) == 1 and step.options[0].tool.parallel_safe
