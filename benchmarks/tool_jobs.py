"""What the benchmarks of tool use share: their options, the playing, and the report."""

import asyncio
import sys
from argparse import ArgumentParser, Namespace
from collections import defaultdict
from collections.abc import Callable, Collection, Mapping, Sequence
from pathlib import Path

from figures import PRICED_AS, print_table

from planner_exec import Agent, Budget, InputError, Run, Task

Jobs = Mapping[str, Callable[[str], Task]]
"""By `suite/id`. Tools change their world, so each run builds its own task, with the given name."""

_RELAY = "relay:"
_AT_ONCE = 4  # against a service, which has rate limits
_MISHAPS = ("error", "model_error", "interrupted", "unfinished")
_COLUMNS = ("Turns", "Tokens", "Dollars")


def parser_for(description: str | None, out: str) -> ArgumentParser:
    parser = ArgumentParser(description=description)
    add = parser.add_argument
    add("--strategies", nargs="+", default=["planner", "full-history"], metavar="NAME")
    add("--model", help="with relay:DIR, a run's files are in DIR/STRATEGY-SUITE-ID")
    add("--player", help="who answers the relay, for the report to name")
    add("--objective", choices=["cost", "tokens"])
    add("--out", type=Path, default=Path("runs", out), help="the directory for traces")
    add("--max-turns", type=int, default=12)
    add("--seed", type=int, default=14, help="for what is drawn or generated")
    add("--tasks", nargs="+", metavar="SUITE/ID", help="play just these")
    add("--list", action="store_true", help="name the tasks, and play nothing")
    add("--report", action="store_true", help="read the traces in --out, and play nothing")
    return parser


def carry_out(
    options: Namespace,
    jobs: Jobs,
    *,
    drawn: Sequence[str] | None = None,
    appendix: Callable[[Sequence[Run]], None] | None = None,
) -> int:
    """Do as the options say. The exit status is 1 if a run broke off, and 2 for bad input."""
    try:
        chosen = [*dict.fromkeys(options.tasks or (jobs if drawn is None else drawn))]
        if unknown := [name for name in chosen if name not in jobs]:
            raise InputError(f"no task is called {unknown[0]}; --list shows some that are")
        if options.list:
            print(*chosen, sep="\n")
            return 0
        if options.report:
            runs, is_whole = recorded(options.out, options.tasks or jobs), True
        else:
            is_whole = asyncio.run(_play_all(options, {name: jobs[name] for name in chosen}))
            runs = [r for r in recorded(options.out, chosen) if r.strategy in options.strategies]
        if not runs:
            raise InputError(f"{options.out} holds no trace of these tasks")
    except InputError as error:
        print(error, file=sys.stderr)
        return 2
    report(runs)
    if appendix:
        appendix(runs)
    return int(not is_whole or any(run.stop_reason in _MISHAPS for run in runs))


def recorded(out: Path, jobs: Collection[str]) -> list[Run]:
    """Only the latest try at each, so that starting again counts nothing twice."""
    stages = {_stage(job) for job in jobs}
    traces = sorted(out.glob("*.jsonl"), key=lambda path: path.stat().st_mtime_ns)
    latest = {(run.stage, contender(run)): run for run in map(Run.load, traces)}
    return [run for (stage, _), run in sorted(latest.items()) if stage in stages]


def contender(run: Run) -> str:
    objective = f" for {run.objective}" if run.objective else ""
    return f"{run.strategy}{objective}, played by {run.model}"


def report(runs: Sequence[Run]) -> None:
    groups: dict[tuple[str, str], list[Run]] = defaultdict(list)
    for run in runs:
        groups[contender(run), run.stage.partition("-")[0]].append(run)
    if len({suite for _, suite in groups}) > 1:
        for run in runs:
            groups[contender(run), "all"].append(run)
    print(f"Dollars are at the rates of {PRICED_AS}, with each run starting from a cold cache.\n")
    totals = (
        [*key, f"{sum(run.won for run in group)} of {len(group)}", *_cells(group)]
        for key, group in sorted(groups.items())
    )
    print_table(("Strategy", "Suite", "Done", *_COLUMNS), totals)
    each = (
        [run.stage.replace("-", "/", 1), contender(run), _verdict(run), *_cells([run])]
        for run in runs
    )
    print_table(("Task", "Strategy", "Done", *_COLUMNS), each)


def dollars(run: Run) -> float:
    cost = run.reprice(PRICED_AS).cost
    assert cost is not None  # repricing refuses a model that has no price
    return cost


def _cells(runs: Sequence[Run]) -> list[str]:
    turns, tokens = sum(run.turns for run in runs), sum(run.usage.tokens for run in runs)
    return [f"{turns:,}", f"{tokens:,}", f"{sum(map(dollars, runs)):.4f}"]


def _verdict(run: Run) -> str:
    return "yes" if run.won else f"no ({run.stop_reason})"


def _stage(job: str) -> str:
    return job.replace("/", "-")


async def _play_all(options: Namespace, jobs: Jobs) -> bool:
    """Whether no run raised an error."""
    if not options.model:
        raise InputError("give --model to play, or else --list or --report")
    is_relay = options.model.startswith(_RELAY)
    # Whoever answers a relay takes the runs in any order, so none may wait for another.
    seats = asyncio.Semaphore(len(jobs) * len(options.strategies) if is_relay else _AT_ONCE)

    async def play(agent: Agent, job: str, directory: Path | None) -> bool:
        async with seats:
            try:
                await agent.arun(jobs[job](_stage(job)))
            except Exception as error:  # the other runs may have hours of replies in them
                print(f"{job}, {agent.strategy}: {error!r}", file=sys.stderr)
                return False
            finally:
                if directory and not _is_cancelled():
                    (directory / "DONE").touch()
        return True

    entries = []
    for strategy in dict.fromkeys(options.strategies):
        for job in jobs:
            directory = None
            if is_relay:
                root = Path(options.model.removeprefix(_RELAY)).expanduser()
                directory = root / f"{strategy}-{_stage(job)}"
            agent = Agent(
                f"{_RELAY}{directory}" if directory else options.model,
                strategy=strategy,
                objective=options.objective,
                budget=Budget(turns=options.max_turns),
                player=options.player,
                cache=False,  # every relay has one name, so a cache would mix up their players
                out=options.out,
            )
            if directory:
                directory.mkdir(parents=True, exist_ok=True)
                (directory / "DONE").unlink(missing_ok=True)
            entries.append((agent, job, directory))
    return all(await asyncio.gather(*(play(*entry) for entry in entries)))


def _is_cancelled() -> bool:
    return isinstance(sys.exception(), asyncio.CancelledError)
