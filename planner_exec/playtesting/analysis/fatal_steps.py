"""Which step lost a run, in a world where the cause may come long before the end."""

from collections.abc import Hashable
from contextlib import closing

from planner_exec.agent.results.run import Run
from planner_exec.core.environment import Environment
from planner_exec.worlds.checking import can_be_checked

_MOST_STATES = 5000


def fatal_step(world: Environment, run: Run) -> int | None:
    """The number of the last step before which a win was not ruled out. None unless it lost."""
    if run.stop_reason != "lost" or not run.steps:
        return None
    if not can_be_checked(world):
        return len(run.steps)
    with closing(world):
        world.reset(run.seed)
        states = []
        for step in run.steps:
            states.append(world.save_state())
            world.step(step.action)
        lost: set[Hashable] = set()
        for number in range(len(states), 0, -1):
            if _may_be_won(world, states[number - 1], lost):
                return number
    return None


def _may_be_won(world: Environment, start: Hashable, lost: set[Hashable]) -> bool:
    """`lost` gains the states from which it cannot be."""
    waiting = [start]
    lost.add(start)
    while waiting and len(lost) < _MOST_STATES:
        world.load_state(state := waiting.pop())
        for action in [*(world.valid_actions() or ())]:
            world.load_state(state)
            outcome = world.step(action)
            if outcome.won:
                return True
            if not outcome.done and (after := world.save_state()) not in lost:
                lost.add(after)
                waiting.append(after)
    return bool(waiting)
