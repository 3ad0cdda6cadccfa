"""Which runs say how well a strategy plays."""

from planner_exec.agent.results.run import Run
from planner_exec.trace.events import MISHAPS, SPENT

# A playtest leaves traces under these names too, though neither is a strategy.
BLIND = "blind"
CRITIC = "critic"


def is_partial(run: Run) -> bool:
    """A playtest's run of some puzzles only, or one whose beginning was copied from another."""
    is_led = any(step.specialist in ("lead-in", "reused") for step in run.steps)
    return bool(run.persona) and (is_led or run.stop_reason == "done")


def is_unfinished(run: Run) -> bool:
    """Neither a win nor a loss. A sweep whose budget is gone leaves runs that never began."""
    return run.stop_reason in MISHAPS or (run.stop_reason in SPENT and not run.turns)
