"""Runs a plan, and only the plan, with no model call."""

from collections import deque
from collections.abc import Iterable
from contextlib import suppress
from dataclasses import replace
from itertools import takewhile
from typing import Any

from planner_exec.agent.episode import Attribution, Episode
from planner_exec.agent.plans.model import SOLVE, Call, PlanStep, Reference, Template
from planner_exec.core.environment import Action, Outcome, Parameter, View
from planner_exec.core.notation import listed
from planner_exec.core.text import as_text, find_name


class _Skip(Exception):
    """A step's input is missing."""


class Execution:
    """A plan under way. It pauses at a hand-off, and goes on with what the specialist reports."""

    def __init__(self, steps: Iterable[PlanStep]) -> None:
        self.skipped: list[str] = []
        self.hand_off: Action | None = None
        self._pending = deque(steps)
        self._results: dict[int, tuple[Action, Outcome]] = {}
        self._successors: dict[str, str] = {}

    def advance(self, episode: Episode) -> None:
        while self._pending and not episode.over:
            if together := self._take_independent(episode.view):
                episode.start_together(action for _, action in together)
                for step, action in together:
                    self._pending.appendleft(step)
                    self._attempt(action, episode)
                continue
            step = self._pending[0]
            call = step.options[0]
            try:
                action = self._bound(call, episode.view)
            except _Skip as reason:
                if len(step.options) == 1 and not step.was_tried:
                    self.skipped.append(f"Skipped {step.source}: {reason}")
                self._try_next_option(was_tried=step.was_tried)
                continue
            if call.tool is SOLVE:
                self.hand_off = action
                return
            if call.tool in episode.view.macros:
                self.settle(action, self._run_macro(action, episode))
            else:
                self._attempt(action, episode)

    def settle(self, action: Action, outcome: Outcome) -> None:
        """Take the outcome of the option that was being tried."""
        self.hand_off = None
        self._note_replacement(outcome)
        if outcome.ok:
            self._results[self._pending.popleft().label] = (action, outcome)
        else:
            self._try_next_option(was_tried=True)
        if outcome.interrupts and self._pending:
            self.skipped.append(f"Stopped before {self._pending[0].source}: not where expected")
            self._pending.clear()

    def _attempt(self, action: Action, episode: Episode) -> None:
        step = self._pending[0]
        self.settle(action, episode.act(action, Attribution(reason=step.reason, clue=step.clue)))

    def _take_independent(self, view: View) -> list[tuple[PlanStep, Action]]:
        """Steps that need nothing still to come, up to the first that is not safe in parallel."""
        ready, to_come = [], set()
        for step in takewhile(_is_parallel_safe, self._pending):
            call = step.options[0]
            if not any(reference.label in to_come for reference in call.references):
                with suppress(_Skip):
                    ready.append((step, self._bound(call, view)))
            to_come.add(step.label)
        if len(ready) < 2:
            return []
        for step, _ in ready:
            self._pending.remove(step)
        return ready

    def _try_next_option(self, *, was_tried: bool) -> None:
        step = self._pending.popleft()
        if step.options[1:]:
            self._pending.appendleft(replace(step, options=step.options[1:], was_tried=was_tried))
        else:
            self._results.pop(step.label, None)

    def _run_macro(self, macro: Action, episode: Episode) -> Outcome:
        total = Outcome(True, "")
        for action in episode.world.expand(macro):
            outcome = episode.act(action)
            self._note_replacement(outcome)
            gained, revealed = total.gained + outcome.gained, total.revealed + outcome.revealed
            total = Outcome(outcome.ok, outcome.text, outcome.value, gained, revealed=revealed)
            if episode.over or outcome.interrupts or not outcome.ok:
                return replace(total, interrupts=outcome.interrupts)
        return total

    def _note_replacement(self, outcome: Outcome) -> None:
        if len(outcome.removed) == len(outcome.revealed) == 1:
            self._successors[outcome.removed[0]] = outcome.revealed[0]

    def _bound(self, call: Call, view: View) -> Action:
        pairs = zip(call.tool.parameters, call.args, strict=True)
        return Action.of(call.tool, (self._argument(p, arg, view) for p, arg in pairs))

    def _argument(self, parameter: Parameter, written: Any, view: View) -> Any:
        def resolved(part: Any) -> Any:
            return self._yielded(part, parameter, view) if isinstance(part, Reference) else part

        if isinstance(written, Template):
            return "".join(as_text(resolved(part)) for part in written.parts)
        value = resolved(written)
        if parameter.among == "visible":
            value = self._current_form(str(value), view.visible)
        if parameter.among:
            return find_name(str(value), view.names(parameter)) or value
        return value

    def _yielded(self, reference: Reference, parameter: Parameter, view: View) -> Any:
        """A planner cannot know if a step gives an item or an object, so the use decides."""
        if reference.label not in self._results:
            raise _Skip("the step it needs failed")
        action, outcome = self._results[reference.label]
        if parameter.among == "inventory":
            names = outcome.gained
        elif parameter.among == "visible":
            names = outcome.revealed or tuple(arg for arg in action.args if arg in view.visible)
        elif outcome.value is None:
            names = outcome.gained or outcome.revealed or (outcome.text,)
        else:
            names = ()
        if len(set(names)) > 1:
            raise _Skip(f"the step it needs gave {listed(names)}; name one")
        if names:
            return names[0]
        if outcome.value is None:
            wanted = "item" if parameter.among == "inventory" else "object"
            raise _Skip(f"the step it needs gave no {wanted}")
        return outcome.value

    def _current_form(self, name: str, visible: tuple[str, ...]) -> str:
        """Objects change name when they change state, and the plan was written before that."""
        form = name
        for _ in range(len(self._successors) + 1):
            if find_name(form, visible):
                return form
            form = self._successors.get(find_name(form, self._successors) or form, form)
        return name


def _is_parallel_safe(step: PlanStep) -> bool:
    return all(call.tool.parallel_safe for call in step.options)
