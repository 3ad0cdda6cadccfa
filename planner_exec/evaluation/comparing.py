"""Every stage under every strategy."""

from collections.abc import Iterable
from concurrent.futures import Executor
from os import PathLike
from typing import Any

from planner_exec.agent.agent import setup_for
from planner_exec.agent.job import Job
from planner_exec.core.environment import Environment
from planner_exec.core.errors import InputError
from planner_exec.core.gimmick import Gimmick
from planner_exec.evaluation.comparison import Comparison
from planner_exec.evaluation.sweep import OnEvent, Sweep
from planner_exec.worlds import Playable, open_world
from planner_exec.worlds.escape.stage import Stage


def compare(
    stages: Playable | Iterable[Playable],
    strategies: str | Iterable[str] = ("planner", "full-history"),
    *,
    runs: int = 1,
    seed: int = 0,
    workers: int | None = None,
    executor: Executor | None = None,
    resume: bool = False,
    on_event: OnEvent | None = None,
    **options: Any,
) -> Comparison:
    """Play each stage under each strategy `runs` times, with seeds counted up from `seed`.

    Args:
        workers: Runs at a time: one, or as many as an executor will take.
        executor: Plays the runs in other processes or on other machines.
        resume: Keep the runs that `out` holds, and play only what is missing from them.
        on_event: Gets what `Agent.stream` yields; from an executor, only each `Run`.
        options: Those of `Agent`. The budget's `tokens` and `cost` cover all the runs together.
    """
    if runs < 1:
        raise InputError(f"runs must be 1 or more, not {runs}")
    names = [strategies] if isinstance(strategies, str) else dict.fromkeys(strategies)
    setups = [setup_for(strategy=name, **options) for name in names]
    sources = (
        [stages] if isinstance(stages, Environment | Stage | Gimmick | str | PathLike) else stages
    )
    worlds = [open_world(source) for source in sources]
    if not (worlds and setups):
        raise InputError("a comparison needs at least one stage and one strategy")
    settings = setups[0].settings
    for world in worlds:  # like a broken stage, a wrong specialist must fail before any spend
        world.specialists(settings.specialists)
    _tell_apart(worlds)
    jobs = [
        Job(setup, world, seed + n) for world in worlds for setup in setups for n in range(runs)
    ]
    sweep = Sweep(
        settings.budget, workers=workers, executor=executor, resume=resume, on_event=on_event
    )
    return Comparison(sweep.play(sweep.schedule(jobs))).reprice()


def _tell_apart(worlds: list[Environment]) -> None:
    """Two editions of one stage often share a file name, and must not share a row."""
    taken: set[str] = set()
    for world in worlds:
        name, edition = world.name, 1
        while world.name in taken:
            edition += 1
            world.name = f"{name} ({edition})"
        taken.add(world.name)
