"""A stage as an `Environment`."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from typing import Any

from planner_exec.core.environment import (
    Action,
    Environment,
    GimmickView,
    Outcome,
    Specialist,
    Tool,
    View,
)
from planner_exec.core.errors import WorldFailed
from planner_exec.core.guard import PluginFault
from planner_exec.core.text import find_name
from planner_exec.worlds.escape.machine import Machine, configure
from planner_exec.worlds.escape.rules import FAIL, SOLVE, TOOLS, Rules
from planner_exec.worlds.escape.stage import Stage
from planner_exec.worlds.specialists import appoint

_EXAMINE_NEW = Tool("examine_new", "Examine everything not yet examined. End each turn with it.")


class EscapeGame(Environment):
    deterministic = True
    _second_chances = True

    def __init__(self, stage: Stage) -> None:
        self.name = stage.name
        self._stage = stage
        self._rules = Rules(stage)
        self._gimmicks = {
            thing.name: configure(thing, stage.plugins)
            for thing in self._rules.objects.values()
            if thing.gimmick
        }
        self._machines: dict[str, Machine] = {}
        self.reset()

    def reset(self, seed: int = 0) -> None:
        self._close_machines()
        self.state = self._rules.start
        self._examined: set[str | None] = set()
        language = self._stage.spoken_language
        try:
            self._machines = {
                name: Machine(gimmick, language, seed, second_chances=self._second_chances)
                for name, gimmick in self._gimmicks.items()
            }
        except PluginFault as fault:
            raise WorldFailed(f"{self.name}: {fault}") from fault
        self._prefixes = _tool_prefixes(self._machines)

    def view(self) -> View:
        return View(
            task=self._stage.room_state or self._rules.phrases.default_task,
            tools=TOOLS,
            macros=(_EXAMINE_NEW,),
            inventory=self.state.inventory,
            visible=self.state.visible,
            gimmicks=self._gimmicks_in_view(),
        )

    def step(self, action: Action) -> Outcome:
        for gimmick in self._gimmicks_in_view():
            if (inner := gimmick.inner(action)) and not self.state.won:
                return self._operate(gimmick, inner)
        view = self.view()
        if view.tool(action.tool) is None:
            return Outcome(False, self._rules.bad_action(view.with_gimmick_tools().tools))
        self.state, outcome = self._rules.apply(self.state, action)
        if outcome.ok and action.tool == "examine":
            self._examined.add(find_name(action.args[0], view.visible))
        return outcome

    def step_as_designer(self, action: Action) -> Outcome:
        """Also takes `solve` and `fail`, the atomic steps by which `check` passes a gimmick."""
        if action.tool not in (SOLVE, FAIL):
            return self.step(action)
        self.state, outcome = self._rules.apply(self.state, action)
        return outcome

    def solution_of(self, name: str) -> Sequence[Action]:
        """The moves that solve that object's gimmick from a fresh start, for an assist."""
        return self._machines[name].solution()

    def expand(self, macro: Action) -> Iterator[Action]:
        # Asked afresh each time, since examining one object can reveal or hide others.
        while new := [name for name in self.state.visible if name not in self._examined]:
            yield Action("examine", (new[0],))

    def specialists(self, choices: Mapping[str, str]) -> Mapping[str, Specialist]:
        return appoint(self._gimmicks, choices)

    def definition(self) -> dict[str, Any]:
        return self._stage.to_json()

    def close(self) -> None:
        self._close_machines()

    def _close_machines(self) -> None:
        for machine in self._machines.values():
            machine.close()

    def _gimmicks_in_view(self) -> tuple[GimmickView, ...]:
        return tuple(
            GimmickView(
                name,
                machine.gimmick.kind,
                machine.view,
                self._rules.obstacle(self.state, name),
                self._prefixes[name],
            )
            for name, machine in self._machines.items()
            if name in self.state.visible and name not in self.state.solved
        )

    def _operate(self, gimmick: GimmickView, action: Action) -> Outcome:
        if gimmick.lacks:
            return Outcome(False, gimmick.lacks)
        machine = self._machines[gimmick.name]
        outcome = machine.step(action)
        if not (outcome.won or machine.ruined):
            # What a mechanism gains or reveals is its own affair, not the room's.
            return Outcome(outcome.ok, outcome.text, outcome.value)
        ending = Action(SOLVE if outcome.won else FAIL, (gimmick.name,))
        self.state, effect = self._rules.apply(self.state, ending)
        text = self._rules.joined(outcome.text, effect.text)
        return replace(effect, ok=outcome.ok or outcome.won, text=text, value=outcome.value)


def _tool_prefixes(machines: Mapping[str, Machine]) -> dict[str, str]:
    """A gimmick's tools keep their names unless one is taken by a different tool."""
    taken: dict[str, Tool | None] = dict.fromkeys([*(tool.name for tool in TOOLS), SOLVE, FAIL])
    prefixes = {}
    for number, (name, machine) in enumerate(machines.items(), 1):
        clashes = any(taken.get(tool.name, tool) != tool for tool in machine.view.tools)
        prefixes[name] = f"g{number}_" if clashes else ""
        taken |= {prefixes[name] + tool.name: tool for tool in machine.view.tools}
    return prefixes
