"""The table of medians, in which a saving stands beside both sides' wins and actions."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from statistics import median

from planner_exec.reports.display import dollars
from planner_exec.reports.run import Run

BASELINE = "full-history"


@dataclass
class _Group:
    runs: list[Run] = field(default_factory=list)
    costs: list[float | None] = field(default_factory=list)

    @property
    def tokens(self) -> float:
        return median(run.usage.tokens for run in self.runs)

    @property
    def cost(self) -> float | None:
        known = [cost for cost in self.costs if cost is not None]
        return median(known) if len(known) == len(self.costs) else None


def table(runs: Sequence[Run], costs: Sequence[float | None]) -> list[dict[str, str]]:
    groups: dict[tuple[str, str, str], _Group] = {}
    for run, cost in zip(runs, costs, strict=True):
        group = groups.setdefault((run.stage, run.model, run.strategy), _Group())
        group.runs.append(run)
        group.costs.append(cost)
    several_players = len({run.model for run in runs}) > 1
    rows = []
    for (stage, model, strategy), group in groups.items():
        baseline = None if strategy == BASELINE else groups.get((stage, model, BASELINE))
        wins = sum(run.won for run in group.runs)
        # To stop early is no saving, and to be lost for long is no fair price.
        comparable = wins and baseline and any(run.won for run in baseline.runs)
        rows.append(
            {
                "Stage": stage,
                **({"Player": model} if several_players else {}),
                "Strategy": strategy,
                "Won": f"{wins}/{len(group.runs)}",
                "Turns": f"{median(run.turns for run in group.runs):,.0f}",
                "Actions": f"{median(run.actions for run in group.runs):,.0f}",
                "Tokens": f"{group.tokens:,.0f}",
                "Fewer": _times(baseline.tokens, group.tokens) if baseline and comparable else "",
                "Cost": dollars(group.cost),
                "Cheaper": _times(baseline.cost, group.cost) if baseline and comparable else "",
            }
        )
    return rows


def _times(theirs: float | None, ours: float | None) -> str:
    return f"{theirs / ours:.1f}x" if theirs and ours else ""
