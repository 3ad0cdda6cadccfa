"""Steps in the words of a journal, which says nothing that it has said already."""

from collections import defaultdict
from dataclasses import replace
from typing import NamedTuple

from planner_exec.core.environment import Outcome, View
from planner_exec.core.notation import ALL_GONE, GONE, GOT, changes, headline, listed, verdict
from planner_exec.core.scene.news import Narrator, arrival, gimmick_news
from planner_exec.core.scene.passages import described
from planner_exec.core.scene.transition import Transition

_SHORTEST_REPEAT = 100  # characters; a reference to less would save little
_RECOGNISABLE = 30


class Line(NamedTuple):
    text: str
    appeared: tuple[str, ...]
    """Left out of the text, since later steps of the same plan may describe them."""


class JournalWriter:
    """For a reader who has had `view`, and every line written since."""

    def __init__(self, view: View) -> None:
        self._narrator = Narrator(view)
        self._score = view.score
        known = filter(None, (described(note, view) for note in view.recap))
        self._descriptions = {(view.place, each.about): each.text for each in known}
        self._said_in: dict[str | None, set[str]] = defaultdict(set)

    def line(self, step: Transition, text: str) -> Line:
        """`text` stands in for the outcome's own."""
        effect = self._narrator.effect(step)
        names = {d.about for line in text.split("\n") if (d := described(line, step.after))}
        said = verdict(effect) + self._unsaid(step, text) + arrival(step, text)
        marks = " ".join(filter(None, [said, *_changes(step, effect)]))
        appeared = tuple(name for name in effect.revealed if name not in names)
        return Line(marks + gimmick_news(step, headline), appeared)

    def is_passing_through(self, step: Transition) -> bool:
        """Whether it only led through a place where nothing has changed. Ask before `line`."""
        lines = step.outcome.text.split("\n")
        is_quiet = not (step.effect.gained or step.effect.lost or step.after.gimmicks)
        return step.moved and is_quiet and self._said_in[step.after.place].issuperset(lines)

    def closing(self, view: View, just_told: list[str]) -> list[str]:
        """What ends a turn's entry."""
        before, self._score = self._score, view.score
        score = [f"[score: {view.score:g}]"] if view.score not in (None, before) else []
        return [*score, *self._narrator.notes(view, just_told)]

    def _unsaid(self, step: Transition, text: str) -> str:
        lines = text.split("\n")
        parts = [self._new_part(line, step.after) for line in lines]
        self._said_in[step.after.place].update(lines)
        if step.outcome.images:  # a picture is attached where its words stand whole
            return text
        return "\n".join(part for part in parts if part is not None)

    def _new_part(self, line: str, view: View) -> str | None:
        """Worlds repeat a room on each look, and a thing when it is picked up or has changed."""
        now = described(line, view)
        if now is None:
            is_known = (
                view.place and len(line) >= _SHORTEST_REPEAT and line in self._said_in[view.place]
            )
            return f"{line[:_RECOGNISABLE]}… (as before)" if is_known else line
        key = (view.place, now.about)
        before, self._descriptions[key] = self._descriptions.get(key), now.text
        if before is None:
            return line
        (old_aside, old), (aside, new) = _apart(before), _apart(now.text)
        aside = "" if aside == old_aside else aside
        if new == old and not aside:
            return None
        is_longer = len(old) >= _RECOGNISABLE and new.startswith(f"{old} ")
        return f"{now.about}{aside}: {'…' + new[len(old) :] if is_longer else new}"


def _apart(description: str) -> tuple[str, str]:
    """Where the thing is, if that is said in brackets, and the rest."""
    aside, found, rest = description.partition("): ")
    return (f" {aside})", rest) if found and aside.startswith("(") else ("", description)


def _changes(step: Transition, effect: Outcome) -> list[str]:
    """The line begins with the target's name, so that is not given again."""
    target = (step.target,)
    removed = tuple(name for name in effect.removed if name not in effect.gained)
    left = [name for name in step.before.visible if name not in effect.removed]
    gone = GONE if removed == target else changes(Outcome(True, "", removed=removed))
    if not step.moved and len(removed) > len(left) + 2:
        gone = f"[{ALL_GONE}: {listed(left) or 'the new'}]"
    got = GOT if effect.gained == target else ""
    held = replace(effect, gained=() if got else effect.gained, revealed=(), removed=())
    return [got, changes(held), gone]
