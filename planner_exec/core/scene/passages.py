"""A step's text, divided by what each part is about."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Literal

from planner_exec.core.environment import View
from planner_exec.core.notation import abridged, chosen, without_choices, written
from planner_exec.core.scene.transition import Transition

_DESCRIPTION = re.compile(r"([^:(\n]{1,80}?)(?:: | (?=\(.*\): ))(.+)")


@dataclass(frozen=True)
class Passage:
    text: str
    about: str
    """A thing, a place, or else the action."""
    source: str
    """A later passage from the same source in the same place makes this one out of date."""
    place: str | None
    kind: Literal["description", "prose", "refusal", "value"] = "prose"
    """A description says how a thing is now, and a value is what a plain tool returned."""
    thing: str | None = None
    gained: tuple[str, ...] = ()
    is_clue: bool = True
    """It gave nothing but words, so it may be meant for anything."""


def opening_passages(view: View) -> Iterator[Passage]:
    place = view.place or "the start"
    for line in without_choices(view.recap, view):
        yield described(line, view) or Passage(line, place, place, view.place)


def passages(step: Transition, text: str) -> Iterator[Passage]:
    after, effect, rest = step.after, step.effect, []
    for line in without_choices(text.split("\n"), after):  # their numbers hold only for now
        if description := described(line, after):
            yield description
        else:
            rest.append(line)
    text, place, call = "\n".join(rest), after.place, written(step.action)
    if not text.strip():
        return
    if place and (step.moved or (not step.target and text.startswith(place))):
        yield Passage(text, place, place, place)
        return
    if not effect.ok:
        refused = f"{call} refused"
        yield Passage(
            text, abridged(step.action), refused, place, "refusal", step.target, (), False
        )
        return
    if choice := chosen(step.action, step.before):  # its number is another choice each time
        said = "(the same page again)" if after == step.before else text
        yield Passage(said, choice, f"{choice} of {step.before.choices}", place)
        return
    found = next(iter(effect.gained), None)
    thing = step.target if step.is_look else (found or step.target) if effect.changed else None
    yield Passage(
        text,
        about=thing or abridged(step.action),
        source=call,
        place=place,
        kind="prose" if place or step.target or effect.changed else "value",
        thing=step.target,
        gained=effect.gained,
        is_clue=not effect.changed,
    )


def is_current(passage: Passage, view: View) -> bool:
    """Whether a description is true, as far as can be seen from here."""
    if passage.place is None:
        return passage.about in view.inventory or is_in_view(passage, view)
    return passage.place != view.place or is_in_view(passage, view)


def is_in_view(passage: Passage, view: View) -> bool:
    """Whether the world's own notes say just this."""
    if passage.place != view.place:
        return False
    said = (line for line in view.recap if line.endswith(passage.text))
    return any(line == passage.text or line.startswith(passage.about) for line in said)


def described(line: str, view: View) -> Passage | None:
    """A line such as `safe (on the wall): Locked.`, on a thing in the world's notes or in hand."""
    match = None if view.choices else _DESCRIPTION.fullmatch(line)  # in a story, somebody speaks
    if not (match and (line in view.recap or match[1] in view.inventory)):
        return None
    place = view.place if line in view.recap else None
    return Passage(match[2], match[1], match[1], place, "description", thing=match[1])
