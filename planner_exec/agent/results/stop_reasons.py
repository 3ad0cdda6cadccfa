"""Which runs say how well a strategy plays."""

from collections.abc import Sequence

from planner_exec.agent.results.run import Run
from planner_exec.trace.events import MISHAPS, SPENT

# A playtest leaves traces under these names too, though neither is a strategy.
BLIND = "blind"
CRITIC = "critic"


def plays(runs: Sequence[Run]) -> Sequence[Run]:
    """Without a critic's turns, unless there is nothing else to show."""
    return [run for run in runs if run.strategy != CRITIC] or runs


def is_unfinished(run: Run) -> bool:
    """Neither a win nor a loss. A sweep whose budget is gone leaves runs that never began."""
    return run.stop_reason in MISHAPS or (run.stop_reason in SPENT and not run.turns)
