"""A sweep's runs on a `concurrent.futures.Executor`, whose workers may share nothing with us.

So each run is handed its share of the budget and of the rate, and its trace travels with it.
"""

import math
from collections import deque
from collections.abc import Callable, Generator, Sequence
from concurrent.futures import FIRST_COMPLETED, Executor, Future, wait
from contextlib import aclosing, suppress
from dataclasses import replace
from functools import partial
from pathlib import Path
from secrets import token_hex

from planner_exec.agent.job import Job
from planner_exec.agent.results.run import Run
from planner_exec.core import blocking
from planner_exec.core.errors import InputError, WorldFailed
from planner_exec.core.usage import Usage
from planner_exec.evaluation.scheduling import ScheduledRun, most_spent
from planner_exec.models.accounts import SharedAccount
from planner_exec.trace.reading import lines_so_far

_Result = tuple[bytes, str]


def dispatch(
    schedule: Sequence[ScheduledRun],
    executor: Executor,
    account: SharedAccount,
    workers: int | None,
) -> Generator[Run, None, None]:
    """Each run as it ends."""
    waiting = deque(schedule)
    at_once = min(workers or len(waiting), len(waiting))
    running: dict[Future[_Result], tuple[ScheduledRun, Usage]] = {}
    # A future that has begun cannot be cancelled, so workers look for this file between turns.
    halt = schedule[0].path.absolute().with_name(f".halt-{token_hex(4)}") if schedule else Path()
    try:
        while waiting or running:
            while waiting and len(running) < at_once:
                share = _even_share(account, len(waiting))
                scheduled = waiting.popleft()
                account.charge(share)
                job = _limited(scheduled.job, scheduled.spent + share, at_once)
                work = partial(
                    _play, job, scheduled.path.absolute(), lines_so_far(scheduled.path), halt
                )
                running[_submit(executor, work)] = (scheduled, share)
            for future in wait(running, return_when=FIRST_COMPLETED).done:
                yield _collect(future, *running.pop(future), account)
    finally:
        for future in running:
            future.cancel()
        if running:
            with suppress(OSError):
                halt.parent.mkdir(parents=True, exist_ok=True)
                halt.touch()


def _even_share(account: SharedAccount, runs: int) -> Usage:
    """Of what is neither spent nor handed out. Where there is no limit, there is no share."""
    tokens, dollars = (
        max(0, left / runs) if left < math.inf else 0
        for left in (
            account.most_tokens - account.tokens,
            account.most_dollars - account.dollars,
        )
    )
    return Usage(int(tokens), cost=dollars)


def _limited(job: Job, most: Usage, at_once: int) -> Job:
    whole = job.setup.settings.budget
    budget = replace(
        whole,
        tokens=None if whole.tokens is None else most.tokens,
        cost=whole.cost if whole.cost in (None, math.inf) else most.cost or 0,
        requests_per_minute=whole.requests_per_minute and whole.requests_per_minute / at_once,
    )
    return replace(job, setup=job.setup.with_settings(budget=budget))


def _submit(executor: Executor, work: Callable[[], _Result]) -> Future[_Result]:
    try:
        return executor.submit(work)
    except Exception as error:  # a pool that has lost a process takes no more work
        refused: Future[_Result] = Future()
        refused.set_exception(error)
        return refused


def _play(job: Job, path: Path, trace: bytes, halt: Path) -> _Result:
    """On the worker: the whole trace, and any error, since one may come before the trace does."""

    async def play() -> str:
        async with aclosing(ScheduledRun(job, path).events(None, apart=True)) as events:
            async for event in events:
                if isinstance(event, Run) and event.stop_reason == "error":
                    return event.stop_detail
                if halt.exists():
                    break
        return ""

    _bring_up_to_date(path, trace)
    error = blocking.wait_for(play())
    return lines_so_far(path), error


def _collect(
    future: Future[_Result], scheduled: ScheduledRun, share: Usage, account: SharedAccount
) -> Run:
    try:
        trace, error = future.result()
    except Exception as lost:  # what it spent is unknown, so its whole share stays charged
        return scheduled.failed(lost)
    _bring_up_to_date(scheduled.path, trace)
    run = scheduled.failed(WorldFailed(error)) if error else Run.load(scheduled.path)
    account.refund(scheduled.spent + share)
    account.charge(most_spent(run))
    return run


def _bring_up_to_date(path: Path, trace: bytes) -> None:
    """Where the file system is shared, there is nothing to do."""
    if len(trace) > len(lines_so_far(path)):
        draft = path.with_suffix(".draft")
        try:
            path.parent.mkdir(parents=True, exist_ok=True)
            draft.write_bytes(trace)
            draft.replace(path)
        except OSError as error:
            raise InputError(f"cannot write the trace {path}: {error.strerror}") from error
