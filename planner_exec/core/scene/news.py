"""What a player is told after each step, as a baseline or over MCP."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import replace

from planner_exec.core.environment import Action, GimmickView, Outcome, View
from planner_exec.core.notation import (
    GIMMICK_OVER,
    abridged,
    description,
    listed,
    observation,
    quoted,
)
from planner_exec.core.scene.transition import Transition

NOTHING_TO_DO = "There was nothing to do."
_LONGEST_LABEL = 80


class Narrator:
    """For a reader who has had `view` and remembers all that was told since."""

    def __init__(self, view: View) -> None:
        self._seen_in: dict[str | None, tuple[str, ...]] = {}
        self._notes = view.notes

    def tell(self, step: Transition) -> str:
        text = observation(self.effect(step)) + arrival(step, step.outcome.text)
        if step.after.score not in (None, step.before.score):
            text += f" [score: {step.after.score:g}]"
        return text + gimmick_news(step, description)

    def tell_call(self, call: Action, steps: Sequence[Transition]) -> str:
        """The result of one tool call. A macro's has a line for each of its actions."""
        if len(steps) == 1 and (steps[0].planned or steps[0].action) == call:
            return self.tell(steps[0])
        return "\n".join(labelled(label(step), self.tell(step)) for step in steps) or NOTHING_TO_DO

    def notes(self, view: View, just_told: Iterable[str]) -> list[str]:
        """At the end of a turn, the world's notes that the reader does not have."""
        told, had, self._notes = "\n".join(just_told), {*self._notes, *view.recap}, view.notes
        return [line for line in view.notes if line not in had and line not in told]

    def effect(self, step: Transition) -> Outcome:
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


def arrival(step: Transition, text: str) -> str:
    place = str(step.after.place)
    return f" [place: {place}]" if step.moved and place not in text else ""


def gimmick_news(step: Transition, describe: Callable[[GimmickView], str]) -> str:
    """Gimmicks that have ended, appeared or become workable, and any new task."""
    before, after = step.before, step.after
    known, now = ({g.name: g.lacks for g in view.gimmicks} for view in (before, after))
    over = [name for name in known if name not in now]
    lines = [f" [{GIMMICK_OVER}: {listed(over)}]" if over else ""]
    lines += ["# Task", after.task] if after.task != before.task else []
    if new := [gimmick for gimmick in after.gimmicks if known.get(gimmick.name) != gimmick.lacks]:
        lines += ["# Gimmicks", *map(describe, new)]
    return "\n".join(lines)


def label(step: Transition) -> str:
    """The least that tells a step from its neighbours, for a reader who has the plan."""
    if step.moved:
        return ""  # the result names the place
    args, tools = step.action.args, step.before.tools
    is_named = step.target and not step.is_hand_off
    if is_named or (len(tools) == len(args) == 1 and len(str(args[0])) < _LONGEST_LABEL):
        return quoted(step.target or args[0])
    is_on_names = (
        args and not step.is_hand_off and all(arg in step.before.inventory for arg in args)
    )
    return step.action.tool if is_on_names else abridged(step.action)


def labelled(name: str, text: str) -> str:
    return f"{name}: {text}" if name else text
