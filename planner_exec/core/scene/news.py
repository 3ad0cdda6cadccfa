"""What a player is told after each step: the same under every strategy, and over MCP."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import replace
from typing import NamedTuple

from planner_exec.core.environment import Action, GimmickView, Outcome, View
from planner_exec.core.notation import (
    ALL_GONE,
    GIMMICK_OVER,
    abridged,
    changes,
    description,
    listed,
    observation,
    quoted,
)
from planner_exec.core.scene.transition import Transition

NOTHING_TO_DO = "There was nothing to do."
_LONGEST_LABEL = 80


class Told(NamedTuple):
    result: str
    changes: str
    """What else is different now. A reader who is shown the whole state needs none of it."""
    appeared: tuple[str, ...] = ()
    """From `tell_briefly`, which leaves these out of `changes`."""

    def __str__(self) -> str:
        return f"{self.result}{self.changes}".strip(" ")


class Narrator:
    """For a reader who has had `view` and remembers all that was told since."""

    def __init__(self, view: View, describe: Callable[[GimmickView], str] = description) -> None:
        self._describe = describe
        self._seen_in: dict[str | None, tuple[str, ...]] = {}
        self._notes = view.notes

    def tell(self, step: Transition) -> Told:
        return self._told(step, step.effect.text, self._effect(step))

    def tell_briefly(self, step: Transition, text: str) -> Told:
        """For a journal, which names nothing twice. `text` stands in for the outcome's own."""
        effect = self._effect(step)
        left = [name for name in step.before.visible if name not in effect.removed]
        is_sweeping = not step.moved and len(effect.removed) > len(left) + 2
        removed = () if is_sweeping else effect.removed
        result, changed, _ = self._told(step, text, replace(effect, revealed=(), removed=removed))
        if is_sweeping:
            changed = f" [{ALL_GONE}: {listed(left) or 'the new'}]{changed}"
        return Told(result, changed, effect.revealed)

    def tell_call(self, call: Action, steps: Sequence[Transition]) -> str:
        """The result of one tool call. A macro's has a line for each of its actions."""
        if len(steps) == 1 and steps[0].action == call:
            return str(self.tell(steps[0]))
        lines = (labelled(label(step), str(self.tell(step))) for step in steps)
        return "\n".join(lines) or NOTHING_TO_DO

    def notes(self, view: View, just_told: Iterable[str]) -> list[str]:
        """At the end of a turn, the world's notes that the reader does not have."""
        told, had, self._notes = "\n".join(just_told), {*self._notes, *view.recap}, view.notes
        return [line for line in view.notes if line not in had and line not in told]

    def _told(self, step: Transition, text: str, effect: Outcome) -> Told:
        before, after = step.before, step.after
        result = observation(
            Outcome(effect.ok, text, gained=effect.gained, permanent=effect.permanent)
        )
        if step.moved and str(after.place) not in text:
            result += f" [place: {after.place}]"
        news = [changes(replace(effect, gained=()))]
        if after.score is not None and after.score != before.score:
            news.append(f"[score: {after.score:g}]")
        known, now = ({g.name: g.lacks for g in view.gimmicks} for view in (before, after))
        if over := [name for name in known if name not in now]:
            news.append(f"[{GIMMICK_OVER}: {listed(over)}]")
        sections = ["# Task", after.task] if after.task != before.task else []
        if new := [g for g in after.gimmicks if known.get(g.name) != g.lacks]:
            sections += ["# Gimmicks", *map(self._describe, new)]
        return Told(result, "\n".join(["".join(f" {n}" for n in news if n), *sections]))

    def _effect(self, step: Transition) -> Outcome:
        """Things left behind are not gone, and things that were here last time are not new."""
        if not step.moved:
            return step.effect
        self._seen_in[step.before.place] = step.before.visible
        last_time, here = self._seen_in.get(step.after.place, ()), step.after.visible
        return replace(
            step.effect,
            revealed=tuple(n for n in here if n not in last_time and n not in step.effect.text),
            removed=tuple(name for name in last_time if name not in here),
        )


def label(step: Transition) -> str:
    """The least that tells a step from its neighbours, for a reader who has the plan."""
    if step.moved:
        return ""  # the result names the place
    args, tools = step.action.args, step.before.tools
    is_named = step.target and not step.is_hand_off
    if is_named or (len(tools) == len(args) == 1 and len(str(args[0])) < _LONGEST_LABEL):
        return quoted(step.target or args[0])
    is_on_names = not step.is_hand_off and all(arg in step.before.inventory for arg in args)
    return step.action.tool if is_on_names else abridged(step.action)


def labelled(name: str, text: str) -> str:
    return f"{name}: {text}" if name else text
