"""Steps in the words of a journal, which says nothing that it has said already."""

from dataclasses import replace
from typing import NamedTuple

from planner_exec.core.environment import Outcome, View
from planner_exec.core.notation import ALL_GONE, GONE, GOT, changes, headline, listed, verdict
from planner_exec.core.scene.news import Narrator, arrival, gimmick_news
from planner_exec.core.scene.passages import described
from planner_exec.core.scene.transition import Transition

_SHORTEST_REPEAT = 60  # characters; a reference to less would save nothing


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
        self._arrivals: dict[str | None, str] = {}
        self._known_lines: set[str] = set()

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
        return step.moved and is_quiet and self._known_lines.issuperset(lines)

    def closing(self, view: View, just_told: list[str]) -> list[str]:
        """What ends a turn's entry."""
        before, self._score = self._score, view.score
        score = [f"[score: {view.score:g}]"] if view.score not in (None, before) else []
        return [*score, *self._narrator.notes(view, just_told)]

    def _unsaid(self, step: Transition, text: str) -> str:
        if step.moved:
            before, self._arrivals[step.after.place] = self._arrivals.get(step.after.place), text
            self._known_lines.update(text.split("\n"))
            if text == before and len(text) >= _SHORTEST_REPEAT:
                return f"{step.after.place}, as last time."
        lines = (self._new_part(line, step.after) for line in text.split("\n"))
        return "\n".join(line for line in lines if line is not None)

    def _new_part(self, line: str, view: View) -> str | None:
        """A description is repeated when its thing is picked up, and whole when it grows."""
        now = described(line, view)
        if now is None:
            return line
        key = (view.place, now.about)
        before, self._descriptions[key] = self._descriptions.get(key), now.text
        if before is None:
            return line
        (old_aside, old), (aside, new) = _apart(before), _apart(now.text)
        aside = "" if aside == old_aside else aside
        if new == old and not aside:
            return None
        is_longer = len(old) >= _SHORTEST_REPEAT / 2 and new.startswith(f"{old} ")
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
