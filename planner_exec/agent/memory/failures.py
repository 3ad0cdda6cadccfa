"""Failed attempts, each remembered for as long as it would fail again."""

from collections import defaultdict
from collections.abc import Iterable, Iterator

from planner_exec.core.environment import Action, Tool, View
from planner_exec.core.notation import abridged, listed, quoted
from planner_exec.trace.events import Step


class Failures:
    def __init__(self) -> None:
        # Permanent ones, as first argument, then tool and other leading arguments, then the last.
        self._ruled_out: dict[str, dict[Action, dict[str, int]]] = defaultdict(dict)
        self._passing: dict[str, Step] = {}
        self._situation: object = None

    def observe(self, steps: Iterable[Step], view: View) -> None:
        if (view.place, view.score) != self._situation:
            self._passing.clear()
        self._situation = (view.place, view.score)
        for step in steps:
            self._observe(step, view)

    def _observe(self, step: Step, view: View) -> None:
        action, outcome = step.action, step.outcome
        if outcome.ok:
            self._passing.pop(abridged(action), None)
            if outcome.changed:
                self._passing.clear()
        elif outcome.permanent and _takes_only_names(view.tool(action.tool), action):
            family = Action(action.tool, action.args[:-1])
            self._ruled_out[action.args[0]].setdefault(family, {})[action.args[-1]] = step.number
        else:
            self._passing[abridged(action)] = step

    def is_listed_with_reason(self, step: Step) -> bool:
        return abridged(step.action) in self._passing

    def lines(self, view: View) -> list[str]:
        """Failures among the things that are still here, latest first."""
        passing = [(s.number, f"{call}: {s.outcome.text}") for call, s in self._passing.items()]
        return [line for _, line in sorted([*passing, *self._grouped(view)], reverse=True)]

    def _grouped(self, view: View) -> Iterator[tuple[int, str]]:
        for name in dict.fromkeys((*view.inventory, *view.visible)):
            for family, failed in self._ruled_out.get(name, {}).items():
                tool = view.tool(family.tool)
                if tool is None:
                    continue
                candidates = view.names(tool.parameters[-1]) if family.args else (name,)
                tried = [candidate for candidate in candidates if candidate in failed]
                if not tried:
                    continue
                untried = [c for c in candidates if c not in failed and c not in family.args]
                last = listed(tried, "|")
                if len(untried) + 1 < len(tried):
                    last = f"* but {listed(untried, '|')}" if untried else "*"
                arguments = ", ".join([*map(quoted, family.args), last])
                yield max(failed[candidate] for candidate in tried), f"{tool.name}({arguments})"


def _takes_only_names(tool: Tool | None, action: Action) -> bool:
    return (
        tool is not None
        and 0 < len(action.args) == len(tool.parameters)
        and all(parameter.among for parameter in tool.parameters)
    )
