"""A stage as an `Environment`."""

from collections.abc import Iterator
from typing import Any

from planner_exec.environment import Action, Environment, Outcome, Tool, View
from planner_exec.text import find_name
from planner_exec.worlds.escape.rules import TOOLS, Rules
from planner_exec.worlds.escape.stage import Stage

_EXAMINE_NEW = Tool("examine_new", "Examine all that is new. End with it.")


class EscapeGame(Environment):
    deterministic = True

    def __init__(self, stage: Stage) -> None:
        self.name = stage.name
        self._stage = stage
        self._rules = Rules(stage)
        self.reset()

    def reset(self, seed: int = 0) -> None:
        self._state = self._rules.start
        self._examined: set[str | None] = set()

    def view(self) -> View:
        return View(
            task=self._stage.room_state or self._rules.phrases.default_task,
            tools=TOOLS,
            macros=(_EXAMINE_NEW,),
            inventory=self._state.inventory,
            visible=self._state.visible,
        )

    def step(self, action: Action) -> Outcome:
        visible = self._state.visible
        self._state, outcome = self._rules.apply(self._state, action)
        if outcome.ok and action.tool == "examine":
            self._examined.add(find_name(action.args[0], visible))
        return outcome

    def expand(self, macro: Action) -> Iterator[Action]:
        # Asked afresh each time, since examining one object can reveal or hide others.
        while new := [name for name in self._state.visible if name not in self._examined]:
            yield Action("examine", (new[0],))

    def definition(self) -> dict[str, Any]:
        return self._stage.to_json()
