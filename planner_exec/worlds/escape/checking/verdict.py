"""What a check found in a stage."""

from collections.abc import Iterable
from dataclasses import dataclass

from planner_exec.core.notation import written
from planner_exec.worlds.checking import verdict
from planner_exec.worlds.checking.verdict import EndingVerdict, Problem, Softlock
from planner_exec.worlds.escape.checking.dependencies import dependency_graph
from planner_exec.worlds.escape.stage import Stage

__all__ = ["EndingVerdict", "Problem", "Softlock", "Verdict"]


@dataclass(frozen=True)
class _OfAStage:
    """As the last base class, it makes the stage the first argument."""

    stage: Stage


@dataclass(frozen=True, repr=False)
class Verdict(verdict.Verdict, _OfAStage):
    def __post_init__(self) -> None:
        object.__setattr__(self, "name", self.stage.name)

    def mermaid(self) -> str:
        """The puzzle dependency chart, as Mermaid text."""
        from planner_exec.worlds.escape.checking import chart

        return chart.mermaid(dependency_graph(self.stage))

    def svg(self) -> str:
        """The puzzle dependency chart, as an SVG document."""
        from planner_exec.worlds.escape.checking import chart

        return chart.svg(dependency_graph(self.stage))

    def _details(self) -> Iterable[str]:
        yield from map(str, self.endings if self.stage.endings or self.stage.move_limit else ())
        yield from (f"{problem.severity}: {problem.message}" for problem in self.problems)
        for softlock in self.softlocks:
            yield f"Softlock: {' → '.join(map(written, softlock.path))}"
