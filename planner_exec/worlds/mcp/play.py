"""One client's play of a world: the tools on offer, the replies in words, and the trace."""

from collections.abc import Iterable, Mapping
from dataclasses import replace
from typing import Any, NamedTuple

from planner_exec.core.environment import Action, Image, Tool, View
from planner_exec.core.errors import WorldFailed, unknown
from planner_exec.core.notation import description, listed, signature
from planner_exec.core.scene.news import Narrator
from planner_exec.trace.session import Session

LOOK = Tool("look", "Show the task and all that is in view. It costs no action.")


class Answer(NamedTuple):
    ok: bool
    text: str
    images: tuple[Image, ...] = ()


class Play:
    """Answers are made of views and outcomes alone, so nothing hidden can reach the client."""

    def __init__(self, session: Session) -> None:
        self.session = session
        self._narrator = Narrator(session.view)
        self._is_recorded = False
        self._sent: set[Image] = set()
        self.look = LOOK
        while self.view.tool(self.look.name):  # the world's own tool keeps its name
            self.look = replace(LOOK, name=f"{self.look.name}_around")

    @property
    def view(self) -> View:
        return self.session.view

    def tools(self) -> dict[str, Tool]:
        offered = (self.look, *self.view.callable_tools)
        return {tool.name: tool for tool in offered}

    def call(self, name: str, arguments: Mapping[str, Any]) -> Answer:
        tools = self.tools()
        if name == self.look.name:
            return Answer(True, _lines(*_scene(self.view), self._ending()))
        if self.session.end:
            return Answer(False, self._ending())
        if name not in tools:
            return Answer(False, unknown("tool", name, tools))
        tool = tools[name]
        required = {parameter.name for parameter in tool.parameters if parameter.required}
        if not required <= set(arguments) <= {parameter.name for parameter in tool.parameters}:
            return Answer(False, f"the arguments must be those of {signature(tool)}")
        action = Action.by_name(tool, arguments)
        try:
            steps = [*self.session.perform(action)]
        except WorldFailed as error:
            self.finish("error", str(error))
            return Answer(False, self._ending())
        if end := self.session.end:
            self.finish(end.reason)
        text = self._narrator.tell_call(action, steps)
        is_ok = all(step.outcome.ok for step in steps)
        images = dict.fromkeys(image for step in steps for image in step.outcome.images)
        new = tuple(image for image in images if image not in self._sent)
        self._sent.update(new)
        notes = (note for note in self.view.notes if f"\n{note}\n" not in f"\n{text}\n")
        return Answer(is_ok, _lines(text, *notes, self._ending()), new)

    def finish(self, reason: str, detail: str = "") -> None:
        """Close the trace with this end, unless the play has had one."""
        self.session.stop(reason, detail)
        if not self._is_recorded:
            self._is_recorded = True
            self.session.record_end()

    def _ending(self) -> str:
        end = self.session.end
        return f"The game is over: {end.detail or f'you {end.reason}'}." if end else ""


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
