"""Playing a sweep's jobs, or only those that are missing."""

import asyncio
import logging
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import Executor
from contextlib import aclosing, closing
from pathlib import Path

from planner_exec.agent.job import Job, earlier_run
from planner_exec.agent.results.run import Run
from planner_exec.core import blocking
from planner_exec.core.budget import Budget
from planner_exec.core.errors import InputError
from planner_exec.core.text import printable
from planner_exec.evaluation.dispatch import dispatch
from planner_exec.evaluation.scheduling import ScheduledRun, most_spent
from planner_exec.models.accounts import SharedAccount
from planner_exec.trace.events import Event
from planner_exec.trace.resuming.finding import Traces

OnEvent = Callable[[Event | Run], None]

_log = logging.getLogger("planner_exec")


class Sweep:
    def __init__(
        self,
        budget: Budget,
        *,
        workers: int | None = None,
        executor: Executor | None = None,
        resume: bool = False,
        on_event: OnEvent | None = None,
    ) -> None:
        if workers is not None and workers < 1:
            raise InputError(f"workers must be 1 or more, not {workers}")
        if not isinstance(executor, Executor | None):
            raise InputError(
                f"{type(executor).__name__} is not a concurrent.futures.Executor; "
                "for a Dask client, pass client.get_executor()"
            )
        self.account = SharedAccount(budget)
        self._charged: set[Path] = set()
        self._set_aside: set[Path] = set()
        self._workers = workers
        self._executor = executor
        self._resume = resume
        self._on_event = on_event or (lambda event: None)

    def play(self, schedule: Sequence[ScheduledRun]) -> list[Run]:
        """One run for each, in their order. One that fails is a run that says why."""
        runs: dict[Path, Run] = {}

        def finish(run: Run) -> None:
            runs[run.trace] = run.compact()
            self._on_event(run)

        missing = []
        for scheduled in schedule:
            if scheduled.earlier and scheduled.job.has_finished(scheduled.earlier):
                finish(scheduled.earlier)
            else:
                missing.append(scheduled)
        if self._executor:
            with closing(dispatch(missing, self._executor, self.account, self._workers)) as ending:
                for run in ending:
                    finish(run)
        else:
            blocking.wait_for(self._play_here(iter(missing), finish))
        return [runs[scheduled.path] for scheduled in schedule]

    def schedule(self, jobs: Sequence[Job]) -> list[ScheduledRun]:
        """Find each job's trace, and charge what those have spent before anything more is."""
        out = jobs[0].setup.directory if jobs else Path()
        traces = Traces(out) if self._resume else None
        schedule = []
        for job in jobs:
            path = (traces and traces.claim(job.names)) or job.new_path()
            # To start afresh any other world would repeat its side effects.
            earlier = self.account_for(path, may_set_aside=job.world.deterministic)
            if path in self._set_aside:
                path = job.new_path()
            schedule.append(ScheduledRun(job, path, earlier))
        return schedule

    def account_for(self, trace: Path, *, may_set_aside: bool = True) -> Run | None:
        """What the trace holds already, charged once. A damaged one holds nothing."""
        try:
            run = earlier_run(trace)
        except InputError as error:
            if not may_set_aside:
                raise
            if trace not in self._set_aside:
                self._set_aside.add(trace)
                _log.warning(
                    "%s. It is set aside: its run starts afresh, and what it spent is not counted",
                    printable(str(error)),
                )
            return None
        if run and trace not in self._charged:
            self._charged.add(trace)
            self.account.charge(most_spent(run))
        return run and run.compact()

    async def _play_here(
        self, queue: Iterator[ScheduledRun], finish: Callable[[Run], None]
    ) -> None:
        workers = self._workers or 1

        async def work() -> None:
            for scheduled in queue:
                async with aclosing(scheduled.events(self.account, apart=workers > 1)) as events:
                    async for event in events:
                        if isinstance(event, Run):
                            finish(event)
                        else:
                            self._on_event(event)

        tasks = [asyncio.create_task(work()) for _ in range(workers)]
        try:
            # Unlike gather, this leaves each task to be cancelled once, and so to wind up in peace.
            done, _ = await asyncio.wait(tasks, return_when=asyncio.FIRST_EXCEPTION)
            for task in done:
                task.result()
        finally:
            for task in tasks:
                task.cancel()
            await asyncio.gather(*tasks, return_exceptions=True)
