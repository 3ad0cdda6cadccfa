"""A program under way. Each call that it makes is a step, under the same budget and trace."""

import ast
from collections.abc import Iterable, Sequence
from typing import Any

from planner_exec.agent.episode import Episode
from planner_exec.agent.plans.model import DESCRIBE, RECALL
from planner_exec.agent.programs import catalogue
from planner_exec.agent.programs.binding import DONE_CALLS, bound, functions_of
from planner_exec.agent.programs.checking import callers_in, names_bound
from planner_exec.agent.programs.rewriting import TOGETHER, UNSHADOWED, for_the_sandbox
from planner_exec.agent.programs.sandbox import Abandoned, Ending, Finished, Print, ProgramError
from planner_exec.agent.state import StepOutcome, remark
from planner_exec.core.declarations import python_name
from planner_exec.core.environment import Action, Outcome, Tool
from planner_exec.core.notation import abridged, edit_notice
from planner_exec.core.scene.transition import Transition
from planner_exec.core.values import reports_an_error
from planner_exec.trace.resuming.past import Diverged
from planner_exec.trace.session import Attribution

_LISTED_CHARACTERS = 1500
_COMMON_ERRORS: dict[str, type[Exception]] = {
    kind.__name__: kind
    for kind in (ValueError, KeyError, IndexError, LookupError, TypeError, FileNotFoundError)
}


def run_program(code: str, episode: Episode) -> list[StepOutcome]:
    workspace, calls = episode.workspace, _Calls(episode, checks_errors="error" in code)
    tree = ast.parse(code.strip())
    own = {*names_bound(tree)}
    tools = {name: t for name, t in calls.functions.items() if name not in own}
    callers = callers_in(tree, {*tools, *workspace.scope.callers})
    rewritten = for_the_sandbox(ast.parse(code.strip()), tools, callers)
    ending = workspace.sandbox.run(rewritten, calls.make, workspace.values)
    calls.take(episode.session.catch_up())
    variables = workspace.after_program(tree, callers - {*tools}, is_lost=ending.variables_lost)
    if episode.end:
        ending = Ending(ending.printed)

    # A journal holds the program, which says what was called. Anywhere else that must be told.
    trouble = _trouble(ending, calls.steps)
    if failed := [
        python_name(s.action.tool) for s in calls.steps if ending.error and not s.outcome.ok
    ]:
        unclear = filter(None, map(calls.functions.get, failed[-1:]))
        trouble += catalogue.unseen_among(unclear, episode)
    done = [step for step in calls.steps if step.outcome.ok and not step.outcome.done]
    done = [step for step in done if not reports_an_error(step.outcome.value)]
    effects, silence = _listed("Took effect", done), "" if episode.end else "It printed nothing."
    text = _lines(ending.printed, *trouble, effects) or silence
    number, view = len(episode.session.outcomes), episode.view
    turn = episode.memory.first_step + episode.meter.turns  # it names the program in notes
    report = Transition(number, Action("program", (turn,)), Outcome(True, text), view, view)
    outcome = episode.memory.observe(report, "")
    news = ["# Variables", *variables] if variables else []
    entry = _lines(ending.printed, *trouble, effects if ending.error else "", *news)
    outcome["entry"] = entry or silence
    return [remark(code.strip()) | {"entry": ""}, outcome, *calls.remarks]


class _Calls:
    def __init__(self, episode: Episode, *, checks_errors: bool) -> None:
        self._checks_errors = checks_errors
        self.steps: list[Transition] = []
        self.remarks: list[StepOutcome] = []
        self.functions = functions_of(episode.view)
        self._episode = episode
        self._by = Attribution(episode.meter.turns)

    def make(self, name: str, args: tuple[Any, ...], kwargs: dict[str, Any]) -> Any:
        try:
            if name == TOGETHER:
                return self._together(self.functions[args[0]], args[1])
            name = name.removeprefix(UNSHADOWED)
            if name == DONE_CALLS:
                return self._done_calls()
            if name not in self.functions:
                raise ProgramError(NameError(f"name {name!r} is not defined"))
            return self._one(self.functions[name], args, kwargs)
        except Diverged as reason:
            raise Abandoned(f"The program was stopped: {reason}.") from None

    def take(self, steps: Iterable[Transition]) -> list[Transition]:
        start = len(self.steps)
        self.steps.extend(self._episode.observed(steps))
        return self.steps[start:]

    def _done_calls(self) -> list[tuple[str, dict[str, Any]]]:
        done = ((self.functions.get(python_name(a.tool)), a) for a in self._episode.workspace.done)
        return [(tool.name, action.arguments(tool)) for tool, action in done if tool]

    def _one(self, tool: Tool, args: tuple[Any, ...], kwargs: dict[str, Any]) -> Any:
        episode, action = self._episode, _action(tool, args, kwargs)
        if tool is DESCRIBE:
            return Print(
                catalogue.details(str(action.args[0]), episode.view, episode.workspace.described)
            )
        if tool is RECALL:
            self.remarks += map(remark, episode.memory.recall([str(action.args[0])]))
            return None
        steps = self.take(episode.session.perform(action, self._by))
        self._check(steps)
        is_macro = len(steps) != 1 or (steps[0].planned or steps[0].action) != action
        return [*map(self._value, steps)] if is_macro else self._value(steps[0])

    def _together(self, tool: Tool, calls: Sequence[tuple[list[Any], dict[str, Any]]]) -> list[Any]:
        actions = [(_action(tool, args, kwargs), self._by) for args, kwargs in calls]
        batch = self._episode.session.step_together(actions, stop_at_failure=True)
        steps = self.take(step for _, step in batch)
        self._check(steps)
        return [*map(self._value, steps)]

    def _check(self, steps: Sequence[Transition]) -> None:
        if self._episode.end:
            raise Finished
        for outcome in (step.outcome for step in steps):
            if outcome.interrupts or not outcome.ok:
                raise ProgramError(_exception(outcome.text))
            if reports_an_error(outcome.value) and not self._checks_errors:
                raise ProgramError(RuntimeError(outcome.text))

    def _value(self, step: Transition) -> Any:
        has_value = self._episode.world.returns_data or step.outcome.value is not None
        return step.outcome.value if has_value else step.outcome.text


def _action(tool: Tool, args: Sequence[Any], kwargs: dict[str, Any]) -> Action:
    try:
        return Action.by_name(tool, bound(tool, args, kwargs))
    except TypeError as error:
        raise ProgramError(error) from None


def _exception(text: str) -> Exception:
    """Of the tool's own kind where that is a common one, so that `except KeyError` works."""
    name, _, message = text.partition(":")
    kind = _COMMON_ERRORS.get(name)
    return kind(message.strip()) if kind else RuntimeError(text)


def _trouble(ending: Ending, steps: Sequence[Transition]) -> list[str]:
    lost = "All variables are lost." if ending.variables_lost else ""
    failed = _listed("Failed", [step for step in steps if not step.outcome.ok])
    stopped = f"Stopped. {ending.error}" if ending.error else ""
    edited = [edit_notice(step.action) for step in steps if step.planned]
    return [stopped, failed, *edited, lost]


def _listed(title: str, steps: Sequence[Transition]) -> str:
    calls: list[str] = []
    room = _LISTED_CHARACTERS
    for step in steps:
        call = abridged(step.action) + ("" if step.outcome.ok else f": {step.outcome.text[:200]}")
        if (room := room - len(call)) < 0 and calls:
            rest = f"and {len(steps) - len(calls):,} more, the last {abridged(steps[-1].action)}"
            where = f"; {DONE_CALLS} lists each as (function, arguments)" if step.outcome.ok else ""
            return f"{title}: {'; '.join(calls)}; {rest}{where}"
        calls.append(call)
    return f"{title}: {'; '.join(calls)}" if calls else ""


def _lines(*lines: str) -> str:
    return "\n".join(filter(None, lines))
