"""What a check found."""

from collections.abc import Iterable
from dataclasses import dataclass, field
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


def _as_lists(path: Iterable[Action]) -> list[list[Any]]:
    return [action.as_list() for action in path]


@dataclass(frozen=True)
class Problem:
    kind: str
    severity: Severity
    message: str
    path: list[Action] = field(default_factory=list, hash=False)
    """From the start, where play can reach it."""

    def summary(self) -> dict[str, Any]:
        path = {"path": _as_lists(self.path)} if self.path else {}
        return {"kind": self.kind, "severity": self.severity, "message": self.message, **path}


@dataclass(frozen=True)
class EndingVerdict:
    name: str
    kind: str
    reachable: bool | None
    """None if the search was cut short before it was found."""
    shortest: int | None
    path: list[Action]

    def __str__(self) -> str:
        ways = {True: f"in {len(self.path)} actions", False: "unreachable", None: "not found"}
        return f"Ending {self.name!r} ({self.kind}): {ways[self.reachable]}"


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
    endings: list[EndingVerdict] = field(default_factory=list)

    @property
    def has_errors(self) -> bool:
        return any(problem.severity == "error" for problem in self.problems)

    def summary(self) -> dict[str, Any]:
        return {
            "stage": self.stage.name,
            "solvable": self.solvable,
            "shortest": self.shortest,
            "solution": _as_lists(self.solution),
            "softlocks": [{"path": _as_lists(softlock.path)} for softlock in self.softlocks],
            "exhaustive": self.exhaustive,
            "problems": [problem.summary() for problem in self.problems],
            "endings": [{**vars(e), "path": _as_lists(e.path)} for e in self.endings],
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
        lines += map(str, self.endings if self.stage.endings or self.stage.move_limit else ())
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
