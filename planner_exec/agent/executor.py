"""Runs a plan, and only the plan, with no model call."""

import json
from collections.abc import Iterable
from dataclasses import replace
from typing import Any

from planner_exec.agent.episode import Episode
from planner_exec.agent.plan.model import Call, PlanStep, Reference, Template
from planner_exec.environment import Action, Outcome, Parameter
from planner_exec.notation import listed
from planner_exec.text import find_name


class _Skip(Exception):
    """A step's input is missing."""


def execute(steps: Iterable[PlanStep], episode: Episode) -> list[str]:
    """Returns a line for each step that was skipped."""
    execution = _Execution(episode)
    skipped = []
    for step in steps:
        if episode.over:
            break
        try:
            execution.run(step)
        except _Skip as reason:
            skipped.append(f"Skipped {step.source}: {reason}")
    return skipped


class _Execution:
    def __init__(self, episode: Episode) -> None:
        self._episode = episode
        self._results: dict[int, tuple[Action, Outcome]] = {}
        self._successors: dict[str, str] = {}

    def run(self, step: PlanStep) -> None:
        skips = []
        for call in step.options:
            try:
                action = self._bound(call)
            except _Skip as skip:
                skips.append(skip)
                continue
            is_macro = call.tool in self._episode.view.macros
            outcome = self._run_macro(action) if is_macro else self._act(action)
            if outcome.ok:
                self._results[step.label] = (action, outcome)
                return
        self._results.pop(step.label, None)
        if len(skips) == len(step.options):
            raise skips[0]

    def _run_macro(self, macro: Action) -> Outcome:
        total = Outcome(True, "")
        for action in self._episode.world.expand(macro):
            outcome = self._act(action)
            total = replace(
                outcome,
                gained=total.gained + outcome.gained,
                revealed=total.revealed + outcome.revealed,
            )
            if self._episode.over or not outcome.ok:
                break
        return total

    def _act(self, action: Action) -> Outcome:
        outcome = self._episode.act(action)
        if len(outcome.removed) == len(outcome.revealed) == 1:
            self._successors[outcome.removed[0]] = outcome.revealed[0]
        return outcome

    def _bound(self, call: Call) -> Action:
        return Action(call.tool.name, tuple(map(self._argument, call.tool.parameters, call.args)))

    def _argument(self, parameter: Parameter, written: Any) -> Any:
        if isinstance(written, Template):
            return "".join(
                _as_text(self._yielded(part, parameter)) if isinstance(part, Reference) else part
                for part in written.parts
            )
        value = self._yielded(written, parameter) if isinstance(written, Reference) else written
        if parameter.among == "visible":
            value = self._current_form(str(value))
        if parameter.among:
            return find_name(str(value), self._episode.view.names(parameter)) or value
        return value

    def _yielded(self, reference: Reference, parameter: Parameter) -> Any:
        """A planner cannot know if a step gives an item or an object, so the use decides."""
        if reference.label not in self._results:
            raise _Skip("the step it needs failed")
        action, outcome = self._results[reference.label]
        if parameter.among == "inventory":
            names = outcome.gained
        elif parameter.among == "visible":
            visible = self._episode.view.visible
            names = outcome.revealed or tuple(arg for arg in action.args if arg in visible)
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

    def _current_form(self, name: str) -> str:
        """Objects change name when they change state, and the plan was written before that."""
        visible = self._episode.view.visible
        form = name
        for _ in range(len(self._successors) + 1):
            if find_name(form, visible):
                return form
            form = self._successors.get(find_name(form, self._successors) or form, form)
        return name


def _as_text(value: Any) -> str:
    return value if isinstance(value, str) else json.dumps(value, ensure_ascii=False, default=repr)
