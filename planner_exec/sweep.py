"""Many runs: every stage under every strategy."""

import asyncio
from collections.abc import Callable, Iterable
from contextlib import aclosing
from copy import deepcopy
from os import PathLike
from typing import Any, NamedTuple

from planner_exec import blocking
from planner_exec.environment import Environment
from planner_exec.errors import InputError
from planner_exec.gimmick import Gimmick
from planner_exec.reports.comparison import Comparison
from planner_exec.reports.run import Run
from planner_exec.runner import Agent
from planner_exec.trace.events import Event
from planner_exec.worlds import Playable, open_world
from planner_exec.worlds.escape.stage import Stage


def compare(
    stages: Playable | Iterable[Playable],
    strategies: str | Iterable[str] = ("planner", "full-history"),
    *,
    runs: int = 1,
    seed: int = 0,
    workers: int = 1,
    on_event: Callable[[Event | Run], None] | None = None,
    **options: Any,
) -> Comparison:
    """Play each stage under each strategy `runs` times, with seeds counted up from `seed`.

    `on_event` gets what `Agent.stream` yields. The other options are those of `Agent`.
    """
    if runs < 1:
        raise InputError(f"runs must be 1 or more, not {runs}")
    names = [strategies] if isinstance(strategies, str) else dict.fromkeys(strategies)
    agents = [Agent(strategy=name, **options) for name in names]
    sources = (
        [stages] if isinstance(stages, Environment | Stage | Gimmick | str | PathLike) else stages
    )
    worlds = [open_world(source) for source in sources]  # a broken stage fails before any spend
    if not (worlds and agents):
        raise InputError("a comparison needs at least one stage and one strategy")
    _tell_apart(worlds)
    jobs = [
        # Runs side by side must not share a world.
        Job(deepcopy(world) if workers > 1 else world, agent, seed + sample)
        for world in worlds
        for agent in agents
        for sample in range(runs)
    ]
    return Comparison(blocking.wait_for(play_all(jobs, workers, on_event))).reprice()


class Job(NamedTuple):
    world: Environment
    agent: Agent
    seed: int


async def play_all(
    jobs: Iterable[Job], workers: int, on_event: Callable[[Event | Run], None] | None
) -> list[Run]:
    if workers < 1:
        raise InputError(f"workers must be 1 or more, not {workers}")
    slots = asyncio.Semaphore(workers)

    async def play(job: Job) -> Run:
        async with slots, aclosing(job.agent.astream(job.world, seed=job.seed)) as events:
            async for event in events:
                if on_event:
                    on_event(event)
        assert isinstance(event, Run)
        return event

    tasks = [asyncio.create_task(play(job)) for job in jobs]
    try:
        return await asyncio.gather(*tasks)
    finally:
        for task in tasks:
            task.cancel()
        await asyncio.gather(*tasks, return_exceptions=True)


def _tell_apart(worlds: list[Environment]) -> None:
    """Two editions of one stage often share a file name, and must not share a row."""
    taken: set[str] = set()
    for world in worlds:
        name, edition = world.name, 1
        while world.name in taken:
            edition += 1
            world.name = f"{name} ({edition})"
        taken.add(world.name)
