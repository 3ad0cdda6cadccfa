"""Calls that are safe side by side. Each is recorded as it ends, and none starts after a stop."""

from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextvars import copy_context
from threading import Condition

from planner_exec.core.environment import Action, Outcome
from planner_exec.trace.events import Result
from planner_exec.trace.writing import Trace

MOST_AT_ONCE = 16
_SECONDS_IN_LINE = 0.05  # most calls are next by then, and need not be written twice


def run_batch(
    actions: Sequence[Action], call: Callable[[int], Outcome | None], trace: Trace
) -> Iterator[tuple[int, Outcome]]:
    """Outcomes in the order of the actions, by position, which `call` takes.

    It gives None to make no call.
    """
    awaited, turn = 0, Condition()

    def run(position: int) -> Outcome | None:
        outcome = call(position)
        # Its step must wait for those before it, and a kill meanwhile would lose the call.
        with turn:
            is_next = not outcome or turn.wait_for(lambda: awaited >= position, _SECONDS_IN_LINE)
        if outcome and not is_next:
            trace.add(Result(actions[position], outcome))
        return outcome

    earlier = [trace.past.result_of(action) for action in actions]
    pool = ThreadPoolExecutor(MOST_AT_ONCE)
    to_run = (n for n, outcome in enumerate(earlier) if outcome is None)
    futures = {n: pool.submit(copy_context().run, run, n) for n in to_run}
    try:
        for position, recorded in enumerate(earlier):
            with turn:
                awaited = position
                turn.notify_all()
            if outcome := recorded or futures[awaited].result():
                yield awaited, outcome
    finally:
        pool.shutdown(wait=False, cancel_futures=True)
