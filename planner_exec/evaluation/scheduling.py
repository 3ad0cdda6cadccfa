"""A job of a sweep, with the trace that it is to write."""

from collections.abc import AsyncGenerator
from contextlib import aclosing, closing, suppress
from copy import deepcopy
from dataclasses import dataclass, replace
from pathlib import Path

from planner_exec.agent.job import Job, earlier_run, failure
from planner_exec.agent.results.run import Run
from planner_exec.core.environment import View
from planner_exec.core.errors import CannotResume, InputError, WorldFailed
from planner_exec.core.usage import Usage
from planner_exec.models.accounts import SharedAccount
from planner_exec.trace.events import Event
from planner_exec.trace.writing import Trace


def most_spent(run: Run) -> Usage:
    return run.usage + run.unconfirmed


@dataclass(frozen=True)
class ScheduledRun:
    job: Job
    path: Path
    earlier: Run | None = None
    """What that trace holds already."""

    @property
    def spent(self) -> Usage:
        return most_spent(self.earlier) if self.earlier else Usage()

    async def events(
        self, account: SharedAccount | None, *, apart: bool
    ) -> AsyncGenerator[Event | Run, None]:
        """The last is a `Run`, whatever goes wrong. Runs side by side need worlds `apart`."""
        try:
            job = replace(self.job, world=deepcopy(self.job.world)) if apart else self.job
            async with aclosing(job.events(self.path, account)) as events:
                async for event in events:
                    yield event
        except Exception as error:
            yield self.failed(error)

    def failed(self, error: BaseException) -> Run:
        """The run as it stands, ended by that error. One that no run could escape is raised."""
        if isinstance(error, InputError) and not isinstance(error, WorldFailed | CannotResume):
            raise error
        end, start = failure(error), self.job.start(View("", ()))
        run = earlier_run(self.path)
        if run is None:
            return Run([start, end], self.path)
        if not isinstance(error, CannotResume) and run.stop_reason != "error":
            with suppress(CannotResume), closing(Trace(self.path, start)) as trace:
                trace.add(end)
        return Run([*run.events, end], self.path)
