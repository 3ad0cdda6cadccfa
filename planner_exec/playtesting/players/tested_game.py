"""A stage as a persona meets it."""

from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from dataclasses import replace

from planner_exec.core.environment import Action, Outcome, Specialist, View
from planner_exec.worlds.escape.engine import EscapeGame
from planner_exec.worlds.escape.script import HINT


class TestedGame(EscapeGame):
    """The persona works its gimmicks itself, and is given hints only once it is stuck."""

    __test__ = False
    _is_moderated = False

    def view(self) -> View:
        view = super().view().with_gimmick_tools()
        return replace(view, tools=tuple(tool for tool in view.tools if tool.name != HINT))

    def step(self, action: Action) -> Outcome:
        if self._is_moderated and action.tool == HINT:
            return self._hint()
        if self._is_moderated and action.tool == "solve":
            return self.step_as_designer(action)
        return super().step(action)

    def specialists(self, choices: Mapping[str, str]) -> Mapping[str, Specialist]:
        """No algorithm solves a puzzle under test, unless the user has asked for it."""
        appointed = super().specialists(choices).items()
        kinds = {name: gimmick.kind for name, gimmick in self._gimmicks.items()}
        return {name: who for name, who in appointed if {"", kinds[name]} & choices.keys()}

    @contextmanager
    def moderated(self) -> Iterator[None]:
        """Meanwhile it takes the steps that no player has."""
        self._is_moderated = True
        try:
            yield
        finally:
            self._is_moderated = False
