"""Where in a stage the reply to an action is written."""

from collections.abc import Iterator
from functools import cached_property, reduce
from operator import getitem
from typing import Any

from planner_exec.core.environment import Action
from planner_exec.core.text import find_name, name_key
from planner_exec.playtesting.analysis.playthrough import OPENING
from planner_exec.playtesting.analysis.stage_puzzles import REACH
from planner_exec.playtesting.critic.phrases import Refusal
from planner_exec.worlds.escape.checking.notes import stale_notes
from planner_exec.worlds.escape.checking.stateful.transitions import Translation
from planner_exec.worlds.escape.checking.stateful.unreached import defined_names
from planner_exec.worlds.escape.rules import Rules
from planner_exec.worlds.escape.script import (
    COMBINE,
    ENTER,
    EXAMINE,
    GO,
    HINT,
    SOLVE,
    WRONG,
    Place,
    Response,
)
from planner_exec.worlds.escape.stage import Hint, Lock, Notes, Stage

_REPLIES = ("message", "not_yet_message")


def action_key(action: Action) -> tuple[str, ...]:
    """What two spellings of one action share. A combination works in either order."""
    tool, *names = (name_key(str(word)) for word in action.as_list())
    return (tool, *(sorted(names) if tool == COMBINE else names))


class Places:
    """Actions are spelt as in the analysis. Raises `Refusal`."""

    def __init__(self, stage: Stage) -> None:
        self.stage, self._rules = stage, Rules(stage)
        self.script = self._rules.script
        self.document = stage.model_dump(mode="json", by_alias=False)
        """A copy of the stage to edit."""

    def __getitem__(self, place: Place) -> Any:
        return reduce(getitem, place, self.document)  # type: ignore[arg-type]

    def spelt(self, at: Action) -> Action:
        """With the stage's own names, and with a lock's right answer as `solve`."""
        match at.as_list():
            case ["go" | "go_to", room] if name := find_name(room, self.script.ways):
                return Action(GO, (name,))
            case ["reach", ending] if name := find_name(ending, self.script.endings):
                return Action(REACH, (name,))
            case ["combine_item", _, _] if recipes := self._recipes(at):
                return Action(COMBINE, (self[recipes[0]]["item1"], self[recipes[0]]["item2"]))
            case ["examine" | "solve" as tool, thing]:
                return Action(tool, (self.thing(thing),))
            case ["use_item" | "do" | "talk" | "enter" as tool, word, thing]:
                first = next(iter(self.responses(at)), None)
                if first and isinstance(first.effects, Lock):
                    return Action(SOLVE, (first.thing,))
                if first and tool != ENTER:
                    return first.action
                return Action(tool, (word, self.thing(thing)))
        return at

    def thing(self, name: str) -> str:
        if found := find_name(name, self.script.things):
            return found
        raise Refusal("no thing", name)

    def item(self, name: str) -> str:
        if found := find_name(name, self._names["item"]):
            return found
        raise Refusal("no item", name)

    def responses(self, at: Action) -> list[Response]:
        """Those written for this very action: a lock's reply to every wrong answer is for `?`."""
        name = find_name(at.args[-1], self.script.things) if at.args else None
        found = self.script.responses.get((name or "", at.tool), [])
        match at.as_list():
            case ["solve", _]:
                return found or self.script.responses.get((name or "", ENTER), [])[:1]
            case ["examine", _]:
                return found
            case ["enter", word, _] if word == WRONG:
                return [response for response in found if not response.words]
            case [_, word, _]:
                return [r for r in found if r.words and r.answers(find_name(word, r.words) or word)]
        return []

    def parts(self, at: Action) -> list[Place]:
        """The reactions, locks, topics, gimmicks or combinations that answer it."""
        found = [r.place for r in self.responses(at) if r.place[-1] != "verb"] + self._recipes(at)
        if not found:
            raise Refusal("no reaction", at)
        return found

    def texts(self, at: Action) -> list[Place]:
        """All that it can be answered with. Words that are added go to the first."""
        if found := [*self._texts(at)]:
            return found
        raise Refusal("no reaction", at)

    def noted(self, at: Action) -> tuple[str, ...]:
        """As the notes spell it."""
        first = self.responses(at)[:1] if at.tool == SOLVE else []
        return tuple((first[0].action if first else at).as_list())

    def bears_out(self, hint: Hint) -> bool:
        """Whether `check` accepts it in the notes."""
        return not any(stale_notes(Notes(hints=(hint,)), self._rules, self._names))

    @cached_property
    def _names(self) -> dict[str, list[str]]:
        return defined_names(Translation(self._rules))

    def _recipes(self, at: Action) -> list[Place]:
        recipes = enumerate(self.stage.item_combinations if at.tool == COMBINE else ())
        found: list[Place] = [
            ("item_combinations", position)
            for position, recipe in recipes
            if action_key(Action(COMBINE, (recipe.item1, recipe.item2))) == action_key(at)
        ]
        return found[:1]

    def _texts(self, at: Action) -> Iterator[Place]:
        stage, responses = self.stage, self.responses(at)
        if at == OPENING:
            yield from (("room_state",), *(self._looks(("rooms", 0)) if stage.rooms else ()))
        if (at.tool, len(at.args)) == (EXAMINE, 1):
            yield from self._looks(self.script.place_of(at.args[0]))
        for response in responses:
            if response.place[-1] == "verb":  # it answers with how the thing now looks
                yield from self._looks(response.place[:-1])
            else:
                yield from ((*response.place, key) for key in _REPLIES)
        yield from ((*recipe, "message") for recipe in self._recipes(at))
        if at.tool in (SOLVE, ENTER) and at.args and (at.tool == SOLVE or not responses):
            for wrong in self.responses(Action(ENTER, (WRONG, at.args[-1]))):
                yield from ((*wrong.place, key) for key in _REPLIES)
        for number, room in enumerate(stage.rooms):
            if at == Action(GO, (room.name,)):
                yield from self._looks(("rooms", number))
        for number, room in enumerate(stage.rooms):
            for position, way in enumerate(room.exits):
                if action_key(at) == action_key(Action(GO, (way.to,))):
                    yield from (("rooms", number, "exits", position, key) for key in _REPLIES)
        for number, ending in enumerate(stage.endings):
            if at == Action(REACH, (ending.name,)):
                yield ("endings", number, "message")
        for number, hint in enumerate(stage.hints if at.tool == HINT else ()):
            yield from (("hints", number, "tiers", tier) for tier in range(len(hint.tiers)))

    def _looks(self, place: Place) -> Iterator[Place]:
        part = self[place]
        states = part.get("states", {})
        if not (states and all(states.values())):  # or it is never shown
            yield (*place, "message")
        yield from ((*place, "states", state) for state, text in states.items() if text)
        descriptions = [(*place, "descriptions", n) for n in range(len(part["descriptions"]))]
        yield from ((*description, "message") for description in descriptions)
        yield from (
            (*p, "picture", "alt") for p in (place, *descriptions) if self[p].get("picture")
        )
