"""Memory kept per place, for any world that says where the player is. It never forces a move."""

import re
from collections import defaultdict, deque
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import replace
from itertools import product
from typing import Any

from planner_exec.core.environment import (
    Action,
    Environment,
    Outcome,
    Parameter,
    Specialist,
    Tool,
    View,
)
from planner_exec.core.errors import unknown
from planner_exec.core.notation import written
from planner_exec.core.pictures import WITHHELD
from planner_exec.core.text import find_name, name_key, one_line

GO_TO = Tool(
    "go_to",
    "Walk to a place that you have been to.",
    (Parameter("place"),),
)
TRAIL = 10
LOOP = 6
LONG_STAY = 15
LINE_CHARACTERS = 240
"""No note is longer, and there are at most seven, however long the game."""

_RESULT_CHARACTERS = 48
_RECAP = ("Tried here", "Ways out", "Trail", "Also mapped")
_SIGN = re.compile(r".*?\bto ")
_ARTICLE = re.compile("^the ")
_MOVING_TOOLS = ("go", "move")


def with_place_notes(world: Environment) -> Environment:
    """The world with notes and `go_to`, if its present view names a place."""
    if isinstance(world, PlaceNotes) or world.view().place is None:
        return world
    return PlaceNotes(world)


class Map:
    """The ways that the player has walked, and exits whose labels name a place on the map."""

    def __init__(self) -> None:
        self.ways: dict[str, dict[str, tuple[Action, str]]] = defaultdict(dict)
        self._signposted: dict[str, dict[str, tuple[Action, str]]] = {}

    def learn(self, start: str, action: Action, end: str) -> None:
        self.ways[start][_key(action)] = (action, end)

    def read_signs(self, here: str, moves: Iterable[Action]) -> None:
        """An exit such as `Back to the hall` is taken at its word until it has been walked."""
        places = {_ARTICLE.sub("", name_key(place)): place for place in self.ways if place != here}
        named = ((move, _ARTICLE.sub("", _SIGN.sub("", name_key(_target(move))))) for move in moves)
        self._signposted[here] = {_key(m): (m, places[name]) for m, name in named if name in places}

    def destination(self, start: str, action: Action) -> str | None:
        way = self._from(start).get(_key(action))
        return way[1] if way else None

    def routes(self, start: str) -> dict[str, tuple[Action, ...]]:
        """A shortest route to every place that has one, the nearest first."""
        routes: dict[str, tuple[Action, ...]] = {start: ()}
        frontier = deque([start])
        while frontier:
            place = frontier.popleft()
            for action, end in reversed(self._from(place).values()):
                if end not in routes:
                    routes[end] = (*routes[place], action)
                    frontier.append(end)
        return routes

    def _from(self, place: str) -> dict[str, tuple[Action, str]]:
        return self._signposted.get(place, {}) | self.ways[place]


class PlaceNotes(Environment):
    def __init__(self, world: Environment) -> None:
        self.world = world
        self.name, self.deterministic = world.name, world.deterministic
        self._forget()

    def reset(self, seed: int = 0) -> None:
        self.world.reset(seed)
        self._forget()

    def view(self) -> View:
        view = self.world.view()
        notes = self._notes(view)
        # Where every action is on something in view, the history shows which are untried.
        is_evident = all(arg in view.visible for action in self._valid() for arg in action.args)
        recap = (*_RECAP, *["Not tried here"] * (is_evident and bool(self._trail or self._stay)))
        return replace(
            view,
            macros=(*view.macros, GO_TO),
            notes=(*view.notes, *notes),
            recap=(*view.recap, *(note for note in notes if note.startswith(recap))),
        )

    def step(self, action: Action) -> Outcome:
        if action.tool == GO_TO.name:
            return self._walk(action)
        start = self._here()
        expected = self._map.destination(start, action)
        is_move = action.tool in _MOVING_TOOLS or _key(action) in self._moves
        outcome = self.world.step(action)
        end = self._here()
        self._record(start, action, outcome, end)
        self._map.read_signs(end, (a for a in self._valid() if a.tool in _MOVING_TOOLS))
        astray = end != expected if expected else is_move and end == start
        return replace(outcome, interrupts=True) if astray and not outcome.done else outcome

    def expand(self, macro: Action) -> Iterator[Action]:
        if macro.tool != GO_TO.name:
            yield from self.world.expand(macro)
            return
        route = self._route(macro)
        if route is None:
            yield macro  # As a step it fails, and says why.
        for action in route or ():
            expected = self._map.destination(self._here(), action)
            yield action
            if self._here() != expected:
                return

    def specialists(self, choices: Mapping[str, str]) -> Mapping[str, Specialist]:
        return self.world.specialists(choices)

    def definition(self) -> dict[str, Any] | None:
        return self.world.definition()

    def restore(self, action: Action, outcome: Outcome) -> None:
        self.world.restore(action, outcome)

    def close(self) -> None:
        self.world.close()

    def _forget(self) -> None:
        self._map = Map()
        self._moves: set[str] = set()
        self._tried: dict[str, dict[str, tuple[Action, str]]] = defaultdict(dict)
        self._trail: deque[str] = deque(maxlen=TRAIL)
        self._stay = 0

    def _here(self) -> str:
        return self.world.view().place or ""

    def _valid(self) -> Iterable[Action]:
        listed = self.world.valid_actions()
        return _offered(self.world.view()) if listed is None else listed

    def _record(self, start: str, action: Action, outcome: Outcome, end: str) -> None:
        tried, key = self._tried[start], _key(action)
        tried.pop(key, None)  # So that the latest comes last.
        if end == start:
            self._stay += 1
            text = outcome.text
            for image in outcome.images:
                text = text.replace(image.in_words, WITHHELD)
            tried[key] = (action, _cut(text, _RESULT_CHARACTERS))
            return
        self._stay = 0
        if not outcome.interrupts:  # A player who is carried off has found no way.
            self._map.learn(start, action, end)
            self._moves.add(key)
        self._trail.extend([end] if self._trail else [start, end])

    def _route(self, macro: Action) -> tuple[Action, ...] | None:
        routes = self._map.routes(self._here())
        place = find_name(_target(macro), routes)
        return None if place is None else routes[place]

    def _walk(self, macro: Action) -> Outcome:
        if self._route(macro) is None:
            if place := find_name(_target(macro), self._map.ways):
                reason = f"no way from here to {place} has been walked yet"
            else:
                reason = unknown("place", _target(macro), self._map.routes(self._here()))
            return Outcome(False, _cut(reason, LINE_CHARACTERS), interrupts=True)
        outcome = Outcome(True, "You are there already.")
        for action in self.expand(macro):
            outcome = self.step(action)
            if outcome.done or outcome.won or outcome.interrupts:
                break
        return outcome

    def _notes(self, view: View) -> list[str]:
        here = view.place or ""
        tried, ways = self._tried[here], self._map.ways[here]
        known = {*tried, *ways}
        untried = [action for action in self._valid() if _key(action) not in known]
        near = {*self._trail, *(end for _, end in ways.values()), here}

        reachable = [*self._map.routes(here)]

        def said(action: Action) -> str:
            is_bare = len(view.tools) == len(action.args) == 1
            return str(action.args[0]) if is_bare else written(action)

        notes = [
            _line("Tried here", [f"{said(a)} -> {text}" for a, text in reversed(tried.values())]),
            _line("Not tried here", [said(action) for action in untried]),
            _line("Ways out", [f"{said(action)} -> {end}" for action, end in ways.values()]),
            _line("Trail, latest first", [*reversed(self._trail)]),
            _line("Also mapped", [place for place in reachable if place not in near]),
            self._reach(reachable[1:]),
            self._warning(),
        ]
        return [note for note in notes if note]

    def _reach(self, others: Sequence[str]) -> str:
        if not self._trail:
            return ""
        if len(others) + 1 == len(self._map.ways):
            return "go_to reaches every place so far."
        return _line("go_to reaches only", others) or "go_to reaches nothing from here yet."

    def _warning(self) -> str:
        recent = [*self._trail][-LOOP:]
        if self._stay >= LONG_STAY:
            return f"Warning: your last {self._stay} actions were all in this place."
        if len(recent) == LOOP and len(set(recent)) <= 2:
            return "Warning: you have been going back and forth between two places."
        return ""


def _offered(view: View) -> Iterator[Action]:
    """Each tool of at most one parameter with the names it takes. Pairs would be too many."""
    for tool in view.tools:
        options = [view.names(p) if p.among else p.choices for p in tool.parameters]
        if len(options) <= 1:
            yield from (Action(tool.name, args) for args in product(*options))


def _key(action: Action) -> str:
    return name_key(written(action))


def _target(macro: Action) -> str:
    return " ".join(map(str, macro.args))


def _cut(text: str, size: int) -> str:
    text = one_line(text)
    return text if len(text) <= size else text[: size - 1] + "…"


def _line(title: str, entries: Sequence[str]) -> str:
    """As many of the first entries as fit, and a count of the others."""
    room = LINE_CHARACTERS - len(f"{title}: (+{len(entries)} more)")
    shown = []
    for entry in (_cut(entry, LINE_CHARACTERS // 2) for entry in entries):
        room -= len(entry) + 2
        if room < 0:
            break
        shown.append(entry)
    rest = f" (+{len(entries) - len(shown)} more)" if len(shown) < len(entries) else ""
    return f"{title}: {'; '.join(shown)}{rest}" if entries else ""
