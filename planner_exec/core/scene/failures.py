"""Failed attempts, each remembered for as long as what it was tried on exists."""

from collections import defaultdict
from collections.abc import Iterator
from itertools import islice
from typing import NamedTuple

from planner_exec.core.environment import Action, Tool
from planner_exec.core.notation import EARLIER, abridged, listed, quoted
from planner_exec.core.scene.things import Things
from planner_exec.core.scene.transition import Transition
from planner_exec.core.text import find_name

_LATEST_LISTED = 200  # no prompt has room for more


class _Attempt(NamedTuple):
    step: Transition
    reason: str
    changes_before: int


class Failures:
    def __init__(self, things: Things) -> None:
        self._things = things
        # Permanent ones, as first argument, then tool and other leading arguments, then the last.
        self._ruled_out: dict[str, dict[Action, dict[str, int]]] = defaultdict(dict)
        self._refused: dict[tuple[str | None, str], _Attempt] = {}
        self._changes = 0

    def observe(self, step: Transition, reason: str) -> None:
        action, outcome = step.action, step.outcome
        key = (step.before.place, abridged(action))
        self._refused.pop(key, None)
        if step.after.score != step.before.score or (step.effect.changed and not step.moved):
            self._changes += 1
        if outcome.ok:
            if step.target and len(action.args) > 1:  # the wrong codes, now that one was right
                self._forget(action.tool, step.target)
        elif outcome.permanent and _takes_only_names(step.before.tool(action.tool), action):
            family = Action(action.tool, action.args[:-1])
            self._ruled_out[action.args[0]].setdefault(family, {})[action.args[-1]] = step.number
        else:
            self._refused[key] = _Attempt(step, reason, self._changes)

    def lines(self, up_to: float) -> list[str]:
        """Those in this place first, and the latest first. Refusals after `up_to` are left out."""
        entries = [*self._refusals(up_to), *self._grouped()]
        return [line for *_, line in sorted(entries, reverse=True)]

    def _forget(self, tool: str, target: str) -> None:
        for key, attempt in [*islice(reversed(self._refused.items()), _LATEST_LISTED)]:
            if (attempt.step.action.tool, attempt.step.target) == (tool, target):
                del self._refused[key]

    def _refusals(self, up_to: float) -> Iterator[tuple[bool, int, str]]:
        """Attempts on one thing that met the same reply share a line."""
        alike: dict[object, list[_Attempt]] = defaultdict(list)
        for attempt in islice(reversed(self._refused.values()), _LATEST_LISTED):
            step, is_old = attempt.step, attempt.changes_before < self._changes
            if step.number <= up_to and self._still_stands(step, is_old):
                is_pair = len(step.action.args) == 2 and step.action.args[1] == step.target
                what = (step.action.tool, step.target, attempt.reason) if is_pair else step.number
                alike[step.before.place, is_old, what].append(attempt)
        for attempts in alike.values():
            step, reason, changes_before = attempts[0]
            call = abridged(step.action)
            if len(attempts) > 1:
                tried = listed((a.step.action.args[0] for a in reversed(attempts)), "|")
                call = f"{step.action.tool}({tried}, {quoted(step.target)})"
            is_here = step.before.place == self._things.view.place
            when = EARLIER if changes_before < self._changes else ""
            where = "" if is_here else f" in {step.before.place}"
            yield is_here, step.number, f"{when}{call}{where}: {reason}"

    def _still_stands(self, step: Transition, is_old: bool) -> bool:
        """Naming what was not there says nothing once anything has changed."""
        tool = step.before.tool(step.action.tool)
        pairs = zip(tool.parameters if tool else (), step.action.args, strict=False)
        names = [find_name(str(arg), step.before.names(p)) for p, arg in pairs if p.among]
        if None in names:
            return not is_old and step.before.place == self._things.view.place
        return all(self._things.exists(name) for name in (*names, step.target) if name)

    def _grouped(self) -> Iterator[tuple[bool, int, str]]:
        things = self._things
        for name in (*things.at_hand, *things.elsewhere):
            for family, failed in self._ruled_out.get(name, {}).items():
                tool = things.view.tool(family.tool)
                if tool is None:
                    continue
                candidates = things.view.names(tool.parameters[-1]) if family.args else (name,)
                tried = [candidate for candidate in candidates if candidate in failed]
                untried = [c for c in candidates if c not in failed and c not in family.args]
                far = [other for other in failed if other in things.elsewhere and family.args]
                last = listed((*tried, *far), "|")
                if len(untried) + 1 < len(tried) and not things.elsewhere:
                    last = f"* but {listed(untried, '|')}" if untried else "*"
                if last:
                    arguments = ", ".join([*map(quoted, family.args), last])
                    latest = max(failed[other] for other in (*tried, *far))
                    yield bool(tried), latest, f"{tool.name}({arguments})"


def _takes_only_names(tool: Tool | None, action: Action) -> bool:
    return (
        tool is not None
        and 0 < len(action.args) == len(tool.parameters)
        and all(parameter.among for parameter in tool.parameters)
    )
