"""One client's play of a world: the tools on offer, the replies in words, and the trace."""

from collections.abc import Iterable, Mapping
from dataclasses import replace
from typing import Any, NamedTuple

from planner_exec.core.environment import Action, Environment, Outcome, Tool, View
from planner_exec.core.errors import WorldFailed, unknown
from planner_exec.core.notation import (
    GIMMICK_OVER,
    description,
    listed,
    observation,
    signature,
    written,
)
from planner_exec.trace.events import End, Step
from planner_exec.trace.writing import Trace

LOOK = Tool("look", "Show the task and all that is in view. It costs no action.")


class Answer(NamedTuple):
    ok: bool
    text: str


class Play:
    """Answers are made of views and outcomes alone, so nothing hidden can reach the client."""

    def __init__(self, world: Environment, trace: Trace) -> None:
        self._world = world
        self._trace = trace
        self._actions = 0
        self.view = world.view()
        self.end: End | None = None
        self.look = LOOK
        while self.view.tool(self.look.name):  # the world's own tool keeps its name
            self.look = replace(LOOK, name=f"{self.look.name}_around")

    def tools(self) -> dict[str, Tool]:
        offered = (self.look, *self.view.with_gimmick_tools().tools, *self.view.macros)
        return {tool.name: tool for tool in offered}

    def call(self, name: str, arguments: Mapping[str, Any]) -> Answer:
        tools = self.tools()
        if name == self.look.name:
            return Answer(True, _lines(*_scene(self.view), self._ending()))
        if self.end:
            return Answer(False, self._ending())
        if name not in tools:
            return Answer(False, unknown("tool", name, tools))
        tool = tools[name]
        required = {parameter.name for parameter in tool.parameters if parameter.required}
        if not required <= set(arguments) <= {parameter.name for parameter in tool.parameters}:
            return Answer(False, f"the arguments must be those of {signature(tool)}")
        action = Action(name, tuple(arguments.get(p.name) for p in tool.parameters))
        before = self.view
        try:
            ok, text = self._expand(action) if tool in before.macros else self._do(action)
        except WorldFailed as error:
            self.finish(End("error", str(error)))
            return Answer(False, self._ending())
        return Answer(ok, _lines(text, *_news(before, self.view), self._ending()))

    def finish(self, end: End) -> None:
        """Close the trace with this end, unless the play has had one."""
        if not self.end:
            self.end = end
            self._trace.add(replace(end, score=self.view.score))

    def _do(self, action: Action) -> Answer:
        outcome = self._step(action)
        return Answer(outcome.ok, observation(outcome))

    def _expand(self, macro: Action) -> Answer:
        ok, lines = True, []
        for action in self._world.expand(macro):
            outcome = self._step(action)
            ok = outcome.ok
            lines.append(f"{written(action)}: {observation(outcome)}")
            if self.end or not ok or outcome.interrupts:
                break
        return Answer(ok, _lines(*lines) or "There was nothing to do.")

    def _step(self, action: Action) -> Outcome:
        outcome = self._world.step(action)
        self._actions += 1
        self._trace.add(Step(self._actions, 0, action, outcome))
        self.view = self._world.view()
        if outcome.won or outcome.done:
            self.finish(End("won" if outcome.won else "lost"))
        return outcome

    def _ending(self) -> str:
        if not self.end:
            return ""
        return f"The game is over: {self.end.detail or f'you {self.end.reason}'}."


def _lines(*lines: str) -> str:
    return "\n".join(filter(None, lines))


def _scene(view: View) -> Iterable[str]:
    yield view.task
    if view.place:
        yield f"Place: {view.place}"
    if view.score is not None:
        yield f"Score: {view.score:g}"
    yield f"In view: {listed(view.visible) or 'nothing'}"
    yield f"Holding: {listed(view.inventory) or 'nothing'}"
    yield from map(description, view.gimmicks)
    yield from view.notes


def _news(before: View, after: View) -> Iterable[str]:
    """What an outcome does not say itself."""
    if after.place != before.place:
        yield f"[place: {after.place}]"
    if after.score is not None and after.score != before.score:
        yield f"[score: {after.score:g}]"
    present = {gimmick.name for gimmick in after.gimmicks}
    if over := [gimmick.name for gimmick in before.gimmicks if gimmick.name not in present]:
        yield f"[{GIMMICK_OVER}: {listed(over)}]"
    told = set(map(description, before.gimmicks))
    yield from (text for text in map(description, after.gimmicks) if text not in told)
    yield from after.notes
