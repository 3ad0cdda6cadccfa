"""How sweeps scale: the speed of 32 workers, a limit on the rate, and the memory of 1,000 runs.

`--long` adds 1,000 runs of night-train, which take about an hour. It exits with 1 on a miss.
"""

import argparse
import asyncio
import json
import os
import subprocess
import sys
import time
from bisect import bisect_left
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from figures import print_table
from langchain_core.outputs import ChatResult
from slow_server import HOST, SlowServer, slow_server

from planner_exec import Budget, compare
from planner_exec.models.offline import OfflinePlayer

STRATEGIES = ("planner", "full-history")
LATENCY = 0.2
WORKERS = 32
LEAST_SPEED_UP = 15
MOST_MEGABYTES = 600
PER_SECOND = 20
WINDOW = 5

# A child's peak starts at its parent's size, so the command gets a small parent.
_LAUNCHER = """
import resource, subprocess, sys
subprocess.run(sys.argv[1:], stdout=subprocess.DEVNULL, check=True)
print(resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss)
"""


@dataclass(frozen=True)
class Timing:
    seconds: float
    cpu_seconds: float
    arrivals: list[float]

    def __str__(self) -> str:
        requests = len(self.arrivals)
        cpu = self.cpu_seconds / requests * 1000
        return f"{requests} requests in {self.seconds:.1f} s, {cpu:.1f} ms of CPU each"


def timed(server: SlowServer, runs: int, workers: int, budget: Budget | None = None) -> Timing:
    """Runs of `lab` through `openai:`, with traces and an empty response cache."""
    with TemporaryDirectory() as scratch:
        started, cpu = time.perf_counter(), time.process_time()
        comparison = compare(
            "lab",
            STRATEGIES,
            runs=runs // len(STRATEGIES),
            workers=workers,
            model="openai:gpt-5.4-mini",
            base_url=server.url,
            budget=budget,
            cache=Path(scratch, "cache"),
            out=Path(scratch, "runs"),
        )
        seconds, cpu = time.perf_counter() - started, time.process_time() - cpu
    arrivals = server.take_arrivals()
    if not all(run.won for run in comparison.runs):
        raise RuntimeError(f"a run was not won: {comparison.notes()}")
    if len(arrivals) != sum(run.turns for run in comparison.runs):
        raise RuntimeError("the server did not see one request for each turn")
    return Timing(seconds, cpu, arrivals)


class SlowPlayer(OfflinePlayer):
    """The same replies after the same wait, with no HTTP client to run."""

    async def _agenerate(self, *arguments: Any, **options: Any) -> ChatResult:
        await asyncio.sleep(LATENCY)
        return await super()._agenerate(*arguments, **options)


def timed_in_process(runs: int, workers: int) -> float:
    with TemporaryDirectory() as out:
        started, each = time.perf_counter(), runs // len(STRATEGIES)
        played = compare("lab", STRATEGIES, runs=each, workers=workers, model=SlowPlayer(), out=out)
        seconds = time.perf_counter() - started
    if not all(run.won for run in played.runs):
        raise RuntimeError(f"a run was not won: {played.notes()}")
    return seconds


def busiest(arrivals: Sequence[float], seconds: float) -> int:
    """The most requests in any window of that length."""
    return max(bisect_left(arrivals, start + seconds) - n for n, start in enumerate(arrivals))


def peak_megabytes(*arguments: object) -> float:
    command = [sys.executable, "-m", "planner_exec", *map(str, arguments)]
    done = subprocess.run([sys.executable, "-c", _LAUNCHER, *command], capture_output=True)
    if done.returncode:
        raise RuntimeError(done.stderr.decode()[-2000:])
    return int(done.stdout) / (1e6 if sys.platform == "darwin" else 1e6 / 1024)


def memory(stage: str, runs: int, *, reread: bool) -> Iterator[tuple[str, float]]:
    """The offline player's sweep, then the commands that read all its traces again."""
    with TemporaryDirectory() as out:
        bench = ("bench", stage, "--runs", runs // len(STRATEGIES), "--workers", WORKERS)
        commands = {"bench": (*bench, "--out", out)}
        if reread:
            commands |= {"bench --resume": (*bench, "--out", out, "--resume")}
            commands |= {"report": ("report", out)}
        for name, command in commands.items():
            peak = peak_megabytes(*command)
            results = json.loads(Path(out, "results.json").read_bytes())["runs"]
            if len(results) != runs:
                raise RuntimeError(f"{name} saved {len(results)} runs, not {runs}")
            yield name, peak


Row = tuple[str, str, str, bool]


def speed_rows() -> Iterator[Row]:
    runs = 2 * WORKERS
    with slow_server(LATENCY) as server:
        timed(server, len(STRATEGIES), WORKERS)  # imports, prices and the server's replies
        many, one = timed(server, runs, WORKERS), timed(server, runs, 1)
        ratio = one.seconds / many.seconds
        measured = f"{ratio:.1f}x ({many}; one worker: {one})"
        what, target = f"{runs} runs, {WORKERS} workers against one", f"{LEAST_SPEED_UP}x or more"
        yield f"{what}, over HTTP", measured, target, ratio >= LEAST_SPEED_UP

        fast, slow = timed_in_process(runs, WORKERS), timed_in_process(runs, 1)
        measured = f"{slow / fast:.1f}x ({fast:.1f} s against {slow:.1f} s)"
        yield f"{what}, a model object", measured, target, slow / fast >= LEAST_SPEED_UP

        paced = timed(server, WORKERS, WORKERS, Budget(requests_per_minute=60 * PER_SECOND))
        # Requests are paced as they leave, so jitter can bring one more into a window.
        most, allowed = busiest(paced.arrivals, WINDOW), PER_SECOND * WINDOW + 1
        what = f"Most requests in {WINDOW} s, at {60 * PER_SECOND:,} a minute"
        measured = f"{most} ({paced}; with no limit, {busiest(many.arrivals, WINDOW)})"
        yield what, measured, f"{allowed} or fewer", most <= allowed


def memory_rows(stage: str, *, reread: bool) -> Iterator[Row]:
    for name, peak in memory(stage, 1000, reread=reread):
        what = f"`{name}`, 1,000 runs of {stage}"
        yield what, f"{peak:.0f} MB", f"under {MOST_MEGABYTES} MB", peak < MOST_MEGABYTES


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--long", action="store_true")
    is_long = parser.parse_args().long
    for name in list(os.environ):  # no key or trace is to leave this machine
        if name.startswith(("OPENAI_", "LANGSMITH_", "LANGCHAIN_")):
            del os.environ[name]
    os.environ["no_proxy"] = HOST
    verdicts = []

    def rows() -> Iterator[Sequence[str]]:
        parts = [speed_rows(), memory_rows("lab", reread=True)]
        for part in (*parts, memory_rows("night-train", reread=True) if is_long else ()):
            for *cells, met in part:
                verdicts.append(met)
                yield *cells, "met" if met else "MISSED", f"{os.getloadavg()[0]:.1f}"

    print_table(("What", "Measured", "Target", "Verdict", f"Load ({os.cpu_count()} cores)"), rows())
    sys.exit(not all(verdicts))


if __name__ == "__main__":
    main()
