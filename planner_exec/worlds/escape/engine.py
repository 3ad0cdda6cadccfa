"""A stage as an `Environment`."""

from collections import Counter, deque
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
from planner_exec.worlds.escape.rules import Rules
from planner_exec.worlds.escape.script import EXAMINE, FAIL, GO, HINT, SOLVE
from planner_exec.worlds.escape.stage import Stage
from planner_exec.worlds.places import GO_TO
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

    @property
    def stage(self) -> Stage:
        return self._stage

    def reset(self, seed: int = 0) -> None:
        self._close_machines()
        self.state = self._rules.start
        self._examined: set[str | None] = set()
        self._visited = {self._rules.room(self.state)}
        self._hints_given: Counter[int] = Counter()
        language = self._stage.spoken_language
        try:
            self._machines = {
                name: Machine(gimmick, language, seed, second_chances=self._second_chances)
                for name, gimmick in self._gimmicks.items()
            }
        except PluginFault as fault:
            raise WorldFailed(f"{self.name}: {fault}") from fault
        self._prefixes = _tool_prefixes(self._machines, self._rules.tools)

    def view(self) -> View:
        rules, left = self._rules, self._moves_left
        surroundings = (*rules.surroundings(self.state),)
        return View(
            task=self._stage.room_state or rules.phrases.default_task,
            tools=rules.tools,
            macros=(_EXAMINE_NEW, GO_TO) if len(self._stage.rooms) > 1 else (_EXAMINE_NEW,),
            inventory=self.state.inventory,
            visible=self.state.visible,
            place=rules.room(self.state),
            gimmicks=self._gimmicks_in_view(),
            notes=(
                *surroundings,
                *([] if left is None else [rules.phrases.moves_left.format(left)]),
            ),
            recap=surroundings,
        )

    def step(self, action: Action) -> Outcome:
        for gimmick in self._gimmicks_in_view():
            if (inner := gimmick.inner(action)) and not self.state.ending:
                return self._operate(gimmick, inner)
        view = self.view()
        if action.tool == GO_TO.name and self._stage.rooms and not self.state.ending:
            return self._walk(action)
        if view.tool(action.tool) is None:
            return Outcome(False, self._rules.bad_action(view.with_gimmick_tools().tools))
        if action.tool == HINT and not self.state.ending:
            return self._hint()
        outcome = self._apply(action)
        if outcome.ok and action.tool == EXAMINE:
            name = find_name(action.args[0], view.visible)
            self._examined.add(name or find_name(action.args[0], view.inventory))
        return outcome

    def step_as_designer(self, action: Action) -> Outcome:
        """Also takes `solve` and `fail`, the atomic steps by which `check` passes a gimmick."""
        return self._apply(action) if action.tool in (SOLVE, FAIL) else self.step(action)

    def expand(self, macro: Action) -> Iterator[Action]:
        if macro.tool == GO_TO.name:
            route = self._route(macro)
            yield from [macro] if route is None else route  # as a step it fails, and says why
            return
        # Asked afresh each time, since examining one object can reveal or hide others.
        while (name := next(self._unexamined(), None)) and self._moves_left != 1:
            yield Action(EXAMINE, (name,))

    def next_hint(self) -> str | None:
        """The tier that asking would give, unless the player has had it."""
        number = self._hint_that_applies()
        tiers = (
            () if number is None else self._stage.hints[number].tiers[self._hints_given[number] :]
        )
        return next(iter(tiers), None)

    def specialists(self, choices: Mapping[str, str]) -> Mapping[str, Specialist]:
        return appoint(self._gimmicks, choices)

    def definition(self) -> dict[str, Any]:
        return self._stage.to_json()

    def close(self) -> None:
        self._close_machines()

    @property
    def _moves_left(self) -> int | None:
        limit = self._stage.move_limit
        return limit.moves - self.state.moves if limit else None

    def _apply(self, action: Action) -> Outcome:
        self.state, outcome = self._rules.apply(self.state, action)
        self._visited.add(self._rules.room(self.state))
        return outcome

    def _unexamined(self) -> Iterator[str]:
        things, objects = self._rules.script.things, self._rules.objects
        held = (name for name in self.state.inventory if name in things and name not in objects)
        return (name for name in (*self.state.visible, *held) if name not in self._examined)

    def _hint_that_applies(self) -> int | None:
        hints = enumerate(self._rules.script.hints)
        return next((n for n, when in hints if self._rules.holds(self.state, when)), None)

    def _hint(self) -> Outcome:
        if (number := self._hint_that_applies()) is None:
            return Outcome(False, self._rules.phrases.no_hint)
        tiers = self._stage.hints[number].tiers
        self._hints_given[number] = given = min(self._hints_given[number] + 1, len(tiers))
        more = self._rules.phrases.more_hints if given < len(tiers) else ""
        return Outcome(True, self._rules.joined(tiers[given - 1], more))

    def _route(self, macro: Action) -> list[Action] | None:
        """Through rooms that the player has been in, by exits that are open now."""
        rules, here = self._rules, self._rules.room(self.state) or ""
        goal = find_name(" ".join(map(str, macro.args)), rules.script.ways)
        routes: dict[str, list[Action]] = {here: []}
        frontier = deque([(here, self.state)])
        while frontier and goal not in routes:
            room, state = frontier.popleft()
            for to in rules.script.ways[room] if room in self._visited else ():
                after, outcome = rules.apply(replace(state, moves=0), move := Action(GO, (to,)))
                if outcome.ok and to not in routes and (to == goal or not after.ending):
                    routes[to] = [*routes[room], move]
                    frontier.append((to, after))
        return routes.get(goal or "")

    def _walk(self, macro: Action) -> Outcome:
        route, room = self._route(macro), " ".join(map(str, macro.args))
        outcome = Outcome(True, "\n".join(self._rules.surroundings(self.state)))
        if route is None:
            return Outcome(False, self._rules.phrases.no_way.format(room), interrupts=True)
        for move in route:
            outcome = outcome if outcome.done else self.step(move)
        return outcome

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
            plain = Outcome(outcome.ok, outcome.text, outcome.value)
            self.state, outcome = self._rules.counted(self.state, plain)
            return outcome
        ending = Action(SOLVE if outcome.won else FAIL, (gimmick.name,))
        effect = self._apply(ending)
        text = self._rules.joined(outcome.text, effect.text)
        return replace(effect, ok=outcome.ok or outcome.won, text=text, value=outcome.value)


def _tool_prefixes(machines: Mapping[str, Machine], own: Sequence[Tool]) -> dict[str, str]:
    """A gimmick's tools keep their names unless one is taken by a different tool."""
    taken: dict[str, Tool | None] = dict.fromkeys([*(tool.name for tool in own), SOLVE, FAIL])
    prefixes = {}
    for number, (name, machine) in enumerate(machines.items(), 1):
        clashes = any(taken.get(tool.name, tool) != tool for tool in machine.view.tools)
        prefixes[name] = f"g{number}_" if clashes else ""
        taken |= {prefixes[name] + tool.name: tool for tool in machine.view.tools}
    return prefixes
