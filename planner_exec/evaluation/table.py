"""The table of medians, in which a saving stands beside both sides' wins and actions."""

from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, field
from statistics import median

from planner_exec.agent.results.display import dollars
from planner_exec.agent.results.run import Run
from planner_exec.agent.results.stop_reasons import is_unfinished

BASELINE = "full-history"


@dataclass
class _Group:
    runs: list[Run] = field(default_factory=list)
    costs: list[float | None] = field(default_factory=list)
    unfinished: int = 0

    @property
    def wins(self) -> int:
        return sum(run.won and not run.assists for run in self.runs)

    @property
    def is_comparable(self) -> bool:
        """To stop early is no saving, and to be lost for long is no fair price."""
        return self.wins > 0 and not any(run.assists for run in self.runs)

    @property
    def tokens(self) -> float:
        return median(run.usage.tokens for run in self.runs)

    @property
    def cost(self) -> float | None:
        known = [cost for cost in self.costs if cost is not None]
        return median(known) if len(known) == len(self.costs) else None


def table(runs: Sequence[Run], costs: Mapping[Run, float | None]) -> list[dict[str, str]]:
    groups: dict[tuple[str, str, str], _Group] = {}
    objectives = {run.objective for run in runs if run.strategy == "planner"}
    for run in runs:
        group = groups.setdefault((run.stage, run.model, _name(run, objectives)), _Group())
        if is_unfinished(run):
            group.unfinished += 1
        else:
            group.runs.append(run)
            group.costs.append(costs[run])
    several_players = len({run.model for run in runs}) > 1
    any_unfinished = any(group.unfinished for group in groups.values())
    return [
        {
            "Stage": stage,
            **({"Player": model} if several_players else {}),
            "Strategy": strategy,
            "Won": f"{group.wins}/{len(group.runs)}",
            **({"Unfinished": str(group.unfinished)} if any_unfinished else {}),
            **_figures(group, groups.get((stage, model, BASELINE))),
        }
        for (stage, model, strategy), group in groups.items()
    ]


def _name(run: Run, objectives: Collection[str | None]) -> str:
    """Planners with different objectives must not share a median."""
    is_one_of_several = run.strategy == "planner" and run.objective and len(objectives) > 1
    return f"planner ({run.objective})" if is_one_of_several else run.strategy


def _figures(group: _Group, baseline: _Group | None) -> dict[str, str]:
    cells = dict.fromkeys(("Turns", "Actions", "Cost", "Cheaper", "Tokens", "Fewer"), "")
    if group.runs:
        cells["Turns"] = f"{median(run.turns for run in group.runs):,.0f}"
        cells["Actions"] = f"{median(run.actions for run in group.runs):,.0f}"
        cells["Tokens"] = f"{group.tokens:,.0f}"
        cells["Cost"] = dollars(group.cost)
    if baseline and baseline is not group and baseline.is_comparable and group.is_comparable:
        cells["Fewer"] = _times(baseline.tokens, group.tokens)
        cells["Cheaper"] = _times(baseline.cost, group.cost)
    return cells


def _times(theirs: float | None, ours: float | None) -> str:
    return f"{theirs / ours:.1f}x" if theirs and ours else ""
