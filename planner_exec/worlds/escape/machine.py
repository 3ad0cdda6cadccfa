"""A gimmick at work. Whatever its plugin does wrong costs one step."""

from collections.abc import Callable, Iterable, Sequence
from contextlib import suppress
from dataclasses import replace
from typing import Any, TypeVar

from planner_exec.core.environment import Action, Environment, Outcome, Parameter, View
from planner_exec.core.errors import InputError
from planner_exec.core.gimmick import Gimmick
from planner_exec.core.guard import PluginFault, guarded
from planner_exec.core.notation import signature
from planner_exec.core.text import find_name, name_key
from planner_exec.worlds.escape.stage import StageObject
from planner_exec.worlds.plugins import explained, find_gimmick

T = TypeVar("T")


def configure(thing: StageObject, plugins: Iterable[type[Gimmick]]) -> Gimmick:
    assert thing.gimmick
    where = f"the gimmick of {thing.name!r}"
    try:
        plugin = find_gimmick(thing.gimmick.type, plugins)
        config = thing.gimmick.config
        return guarded(f"the plugin {plugin.kind}", lambda: plugin.model_validate(config))
    except InputError as error:
        raise InputError(f"{where}: {error}") from error
    except PluginFault as fault:
        raise InputError(f"{where} ({plugin.kind}){explained(fault, 'config')}") from fault


class Machine:
    """Raises `PluginFault` from everything but `step`."""

    def __init__(
        self, gimmick: Gimmick, language: str, seed: int = 0, *, second_chances: bool = True
    ) -> None:
        self.gimmick = gimmick
        self._second_chances = second_chances
        self.ruined = False
        self._mechanism = self._call(lambda: gimmick.mechanism(language), Environment)
        self.reset(seed)

    def reset(self, seed: int) -> None:
        self.seed = seed
        self._call(lambda: self._mechanism.reset(seed), object)
        self.view = self._call(self._mechanism.view, View)
        self._opening = self.view.task

    def step(self, action: Action) -> Outcome:
        """An outcome that is `done` and not `won` has reset the mechanism, or ruined it."""
        try:
            fitted = _fitted(action, self.view)
        except ValueError as error:
            return Outcome(False, str(error))
        try:
            outcome = self._call(lambda: self._mechanism.step(fitted), Outcome)
            self.view = self._call(self._mechanism.view, View)
            if outcome.done and not outcome.won:
                permanent = self._call(lambda: self.gimmick.failure_is_permanent, bool)
                self.ruined = permanent or not self._second_chances
                if not self.ruined:
                    outcome = self._start_over(outcome)
        except PluginFault as fault:
            return Outcome(False, f"{fault}.")
        return replace(outcome, text=str(outcome.text))

    def solution(self) -> Sequence[Action]:
        """From a fresh start. A ValueError from the plugin is the `__cause__` of the fault."""
        return self._call(lambda: list(self.gimmick.solution(self.seed)), list)

    def close(self) -> None:
        with suppress(PluginFault):
            self._call(self._mechanism.close, object)

    def _start_over(self, outcome: Outcome) -> Outcome:
        """A player who reads only outcomes must be told of a new puzzle."""
        before = self._opening
        self.reset(self.seed + 1)
        is_new = self._opening != before
        return replace(outcome, text=f"{outcome.text}\n{self._opening}") if is_new else outcome

    def _call(self, call: Callable[[], T], expected: type) -> T:
        who = f"the plugin {self.gimmick.kind}"
        result = guarded(who, call)
        if not isinstance(result, expected):
            raise PluginFault(f"{who} gave {type(result).__name__} for {expected.__name__}")
        return result


def _fitted(action: Action, view: View) -> Action:
    tool = view.tool(action.tool)
    if tool is None or len(action.args) != len(tool.parameters):
        raise ValueError(f"It takes {', '.join(map(signature, view.tools))}.")
    arguments = zip(tool.parameters, action.args, strict=True)
    return Action(tool.name, tuple(_argument(p, value, view) for p, value in arguments))


def _argument(parameter: Parameter, value: Any, view: View) -> Any:
    if parameter.type == "string" and type(value) in (int, float):
        value = str(value)
    elif parameter.type == "integer" and isinstance(value, str) and name_key(value).isdecimal():
        value = int(value)
    if not parameter.accepts(value):
        raise ValueError(f"{parameter.name} must be of type {parameter.type}.")
    if not (parameter.choices or parameter.among):
        return value
    allowed = parameter.choices or view.names(parameter)
    if (found := find_name(str(value), allowed)) is None:
        raise ValueError(f"{parameter.name} must be one of: {', '.join(allowed)}.")
    return found
