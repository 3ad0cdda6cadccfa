"""What a check found."""

from collections.abc import Iterable
from dataclasses import asdict, dataclass
from typing import Any, Literal

from planner_exec.core.environment import Action
from planner_exec.core.notation import written
from planner_exec.core.text import one_line, printable
from planner_exec.worlds.escape.checking.dependencies import dependency_graph
from planner_exec.worlds.escape.stage import Stage

Severity = Literal["error", "warning", "note"]


def some(names: Iterable[str], limit: int = 12) -> str:
    """A list for a message, cut off where it would bury the rest."""
    unique = list(dict.fromkeys(names))
    more = f" and {len(unique) - limit} more" if len(unique) > limit else ""
    return ", ".join(unique[:limit]) + more


@dataclass(frozen=True)
class Problem:
    kind: str
    severity: Severity
    message: str


@dataclass(frozen=True)
class Softlock:
    path: list[Action]
    """The stage can be won before the last action, and not after it."""


@dataclass(frozen=True, repr=False)
class Verdict:
    stage: Stage
    solvable: bool | None
    """None if neither was proved."""
    shortest: int | None
    """The length of `solution`, if it was proved that none is shorter."""
    solution: list[Action]
    softlocks: list[Softlock]
    exhaustive: bool
    """Whether `solvable`, `shortest` and the presence or absence of softlocks are all proved."""
    problems: list[Problem]

    @property
    def has_errors(self) -> bool:
        return any(problem.severity == "error" for problem in self.problems)

    def summary(self) -> dict[str, Any]:
        return {
            "stage": self.stage.name,
            "solvable": self.solvable,
            "shortest": self.shortest,
            "solution": [action.as_list() for action in self.solution],
            "softlocks": [
                {"path": [action.as_list() for action in softlock.path]}
                for softlock in self.softlocks
            ],
            "exhaustive": self.exhaustive,
            "problems": [asdict(problem) for problem in self.problems],
        }

    def mermaid(self) -> str:
        """The puzzle dependency chart, as Mermaid text."""
        from planner_exec.worlds.escape.checking import chart

        return chart.mermaid(dependency_graph(self.stage))

    def svg(self) -> str:
        """The puzzle dependency chart, as an SVG document."""
        from planner_exec.worlds.escape.checking import chart

        return chart.svg(dependency_graph(self.stage))

    def __repr__(self) -> str:
        lines = [f"{self.stage.name}: {self._headline()}"]
        lines += (f"{problem.severity}: {problem.message}" for problem in self.problems)
        lines += (
            f"Softlock: {' → '.join(map(written, softlock.path))}" for softlock in self.softlocks
        )
        return "\n".join(printable(one_line(line)) for line in lines)

    def _headline(self) -> str:
        if not self.solvable:
            return "not known to be solvable." if self.solvable is None else "cannot be won."
        length = f"{len(self.solution)} action{'s' * (len(self.solution) != 1)}"
        bound = "at best" if self.shortest else "or fewer"
        if self.softlocks:
            return f"solvable in {length} {bound}, but a player can ruin it."
        return f"solvable in {length} {bound}; no softlock{'' if self.exhaustive else ' found'}."
