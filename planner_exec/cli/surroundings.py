"""What a person need not spell out: the exits, the listed topics, and which lock is meant."""

import json
import re
from collections.abc import Iterable
from dataclasses import dataclass, field

from planner_exec.core.environment import Environment, View
from planner_exec.core.scene.transition import Transition
from planner_exec.worlds.escape.engine import EscapeGame
from planner_exec.worlds.escape.phrases import PHRASES
from planner_exec.worlds.escape.script import ENTER, EXAMINE, TALK

_NAME = re.compile(r'"(?:\\.|[^"\\])*"|[^,\s][^,]*')


@dataclass
class Surroundings:
    visited: dict[str, None] = field(default_factory=dict)
    """Rooms of a stage. In any other world there are none."""
    locks: set[str] = field(default_factory=set)
    """Those that are still shut."""
    topics: dict[str, list[str]] = field(default_factory=dict)
    """By character, as last listed."""

    @classmethod
    def of(cls, world: Environment) -> "Surroundings":
        if not isinstance(world, EscapeGame):
            return cls()
        stage, place = world.definition(), world.view().place
        things = (*stage["object_definitions"], *stage.get("items", ()))
        return cls({place: None} if place else {}, {t["name"] for t in things if "lock" in t})

    def observe(self, step: Transition) -> None:
        if self.visited and step.after.place:
            self.visited[step.after.place] = None
        if step.action.tool == ENTER and step.outcome.ok:
            self.locks.difference_update(step.action.args[-1:])
        if step.action.tool in (EXAMINE, TALK) and step.action.args:
            self.topics[str(step.action.args[-1])] = _listed_in([step.outcome.text], "topics")

    def exits(self, view: View) -> list[str]:
        return _listed_in(view.recap, "exits") if self.visited else []

    def rooms(self, view: View) -> list[str]:
        return [*dict.fromkeys([*self.exits(view), *self.visited])]

    def topics_here(self, view: View) -> list[tuple[str, str]]:
        """Each with its character."""
        return [(topic, name) for name in view.visible for topic in self.topics.get(name, ())]


def _listed_in(texts: Iterable[str], phrase: str) -> list[str]:
    forms = (getattr(phrases, phrase).split("{}") for phrases in PHRASES.values())
    pattern = "|".join(f"{re.escape(before)}(.+){re.escape(after)}$" for before, after in forms)
    lists = ["".join(found) for text in texts for found in re.findall(pattern, text, re.MULTILINE)]
    names = _NAME.findall("".join(lists[-1:]))
    return [json.loads(name) if re.fullmatch('".*"', name) else name for name in names]
