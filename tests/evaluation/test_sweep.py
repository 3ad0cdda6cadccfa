import multiprocessing
import os
import shutil
import threading
from concurrent.futures import Executor, Future, ProcessPoolExecutor, ThreadPoolExecutor
from pathlib import Path

import pytest
from langchain_core.rate_limiters import InMemoryRateLimiter

from planner_exec import (
    Budget,
    Environment,
    InputError,
    Outcome,
    Task,
    Tool,
    View,
    compare,
    playtest,
)
from support import scripted


@pytest.fixture
def paid(server):
    return {"model": "openai:gpt-5-mini", "base_url": server.url, "cache": False}


@pytest.fixture(scope="module")
def dask():
    from distributed import Client, LocalCluster

    cluster = LocalCluster(
        n_workers=2, threads_per_worker=2, host="127.0.0.1", dashboard_address="127.0.0.1:0"
    )
    with cluster, Client(cluster) as client:
        yield client


@pytest.fixture(params=["workers", "threads", "processes", "dask"])
def spread(request):
    """Each way to have several runs under way."""
    if request.param == "workers":
        yield {"workers": 6}
    elif request.param == "dask":
        yield {"executor": request.getfixturevalue("dask").get_executor()}
    else:
        spawning = multiprocessing.get_context("spawn")
        threads = request.param == "threads"
        with ThreadPoolExecutor(3) if threads else ProcessPoolExecutor(2, spawning) as pool:
            yield {"executor": pool}


def billed(server):
    return sum(bill["total_tokens"] for bill in server.bills)


def outline(comparison):
    return [(r.stage, r.strategy, r.seed, r.stop_reason, r.usage, r.steps) for r in comparison.runs]


class Brittle(Environment):
    deterministic = True

    def reset(self, seed=0):
        self.seed = seed
        if seed == 1:
            raise OSError("no such save")

    def view(self):
        return View("Push.", (Tool("push"),))

    def step(self, action):
        return Outcome(True, f"{1 / (self.seed - 2)}", won=True)


class Elsewhere(Executor):
    """Its worker leaves no file where the sweep can see it, and starts with none."""

    def submit(self, call, *args):
        shutil.move("runs", "ours") if Path("runs").exists() else Path("ours").mkdir()
        future = Future()
        future.set_result(call(*args))
        shutil.rmtree("runs")
        shutil.move("ours", "runs")
        return future


def test_a_sweep_gives_the_same_runs_however_it_is_spread_and_keeps_one_cap(server, paid, spread):
    stages = ["lab-ja", "mountain-inn"]
    spread_out = compare(stages, runs=2, budget=Budget(turns=5), **spread)
    assert outline(spread_out) == outline(compare(stages, runs=2, budget=Budget(turns=5)))

    capped = {"runs": 3, "budget": Budget(tokens=40_000), **paid, **spread}
    runs = compare("museum", **capped).runs
    assert {run.stop_reason for run in runs} == {"max_tokens"}
    assert 10_000 < billed(server) == sum(run.usage.tokens for run in runs) <= 40_000
    runs = compare("museum", resume=True, **capped).runs
    assert billed(server) == sum(run.usage.tokens for run in runs) <= 40_000


def test_a_cost_cap_covers_a_whole_bench(server, cli):
    model = ["--model", "openai:gpt-5", "--base-url", server.url]
    result = cli(
        "bench", "museum", *model, "--runs", 8, "--workers", 8, "--max-cost", 0.2, "--json"
    )
    assert 0.15 < sum(run["cost"] for run in result.json["runs"]) <= 0.2


def test_workers_wait_for_each_others_reservations_rather_than_stop(server, paid):
    options = {"objective": "tokens", "budget": Budget(tokens=90_000), **paid}
    runs = compare("lab", "planner", runs=8, workers=8, **options).runs
    assert [run.won for run in runs] == [True] * 8
    assert {request["max_completion_tokens"] for request in server.requests} == {8192}


def test_a_playtests_cap_covers_its_players_and_its_critic(server, paid):
    result = playtest("lab", runs=2, workers=4, budget=Budget(tokens=30_000), **paid)
    assert "max_tokens" in {run.stop_reason for run in result.runs}
    assert 20_000 < billed(server) <= 30_000


def test_personas_can_be_played_on_a_cluster(dask):
    cast = ["novice", "hasty"]
    there = playtest("lab", personas=cast, executor=dask.get_executor())
    assert outline(there) == outline(playtest("lab", personas=cast))


def test_an_executors_run_is_handed_what_earlier_ones_left(paid):
    with ThreadPoolExecutor(1) as pool:
        budget = Budget(tokens=90_000)
        runs = compare(
            "lab", "planner", runs=3, executor=pool, workers=1, budget=budget, **paid
        ).runs
    shares = [run.events[0].settings["budget"]["tokens"] for run in runs]
    spent = runs[0].usage.tokens
    assert shares == [30_000, (90_000 - spent) // 2, 90_000 - 2 * spent]


def test_traces_travel_where_no_disk_is_shared(server, paid):
    first = compare("lab", runs=2, budget=Budget(turns=2), executor=Elsewhere(), **paid).runs
    runs = compare("lab", runs=2, resume=True, executor=Elsewhere(), **paid).runs
    assert {run.trace for run in runs} == {run.trace for run in first} == {*Path("runs").iterdir()}
    assert [run.won for run in runs] == [True] * 4
    assert len(server.requests) == sum(run.turns for run in runs)


@pytest.mark.parametrize("threads", [False, True])
def test_a_failed_run_stops_no_other(threads):
    with ThreadPoolExecutor(2) as pool:
        how = {"executor": pool} if threads else {"workers": 2}
        runs = compare(Brittle(), "planner", runs=4, model=scripted("push()"), **how).runs
    assert [(run.stop_reason, run.stop_detail) for run in runs] == [
        ("won", ""),
        ("error", "OSError: no such save"),
        ("error", "ZeroDivisionError: division by zero"),
        ("won", ""),
    ]


def test_a_dead_worker_is_a_named_failure():
    class Doomed(ProcessPoolExecutor):
        def submit(self, call, *args):
            return super().submit(os._exit, 1)

    with Doomed(1, multiprocessing.get_context("spawn")) as pool:
        runs = compare("lab", runs=2, executor=pool, workers=1).runs
    assert [run.stop_detail.split(":")[0] for run in runs] == ["BrokenProcessPool"] * 4


def test_a_rerun_does_only_what_is_missing(server, cli):
    command = ["bench", "lab", "--model", "openai:gpt-5-mini", "--base-url", server.url]
    command += ["--no-cache", "--json", "--resume", "--runs"]
    server.faults = [None, (403, {"message": "not today"})]
    first = cli(*command, 2)
    assert (first.status, "1 of 4 runs failed" in first.err) == (3, True)
    assert [run["won"] for run in first.json["runs"]] == [False, True, True, True]
    second = cli(*command, 3)
    assert (second.status, [run["won"] for run in second.json["runs"]]) == (0, [True] * 6)
    assert len(server.bills) == sum(run["turns"] for run in second.json["runs"])
    assert f"so far {billed(server):,} tokens" in second.err
    assert len([*Path("runs").glob("*.jsonl")]) == 6


@pytest.mark.parametrize(("threads", "limiters", "per_second"), [(False, 1, 200), (True, 4, 100)])
def test_every_attempt_waits_for_the_rate(server, paid, monkeypatch, threads, limiters, per_second):
    waits, acquire = [], InMemoryRateLimiter.aacquire
    monkeypatch.setattr(InMemoryRateLimiter, "aacquire", lambda s: waits.append(s) or acquire(s))
    server.faults = [(429, {"message": "slow down"})]
    budget = Budget(turns=2, requests_per_minute=12_000)
    with ThreadPoolExecutor(2) as pool:
        compare("lab", runs=2, workers=2, executor=pool if threads else None, budget=budget, **paid)
    assert len(waits) == len(server.requests) == 9
    assert [limiter.requests_per_second for limiter in set(waits)] == [per_second] * limiters


def test_a_slow_tool_holds_up_no_other_run():
    everyone = threading.Barrier(3)

    def meet() -> int:
        return everyone.wait(20)

    task, model = Task("Meet.", [meet]), scripted("meet()\nanswer(#E1)")
    runs = compare(task, "planner", runs=3, workers=3, model=model).runs
    assert sorted(run.answer for run in runs) == ["0", "1", "2"]


def test_a_dask_client_is_told_from_its_executor(dask):
    with pytest.raises(InputError, match=r"client\.get_executor\(\)"):
        compare("lab", executor=dask)


def test_ctrl_c_stops_the_runs_that_an_executor_has_begun(server, paid, ctrl_c):
    def interrupt(handler):
        ctrl_c()
        while not [*Path("runs").glob(".halt-*")] and not server.closing.wait(0.01):
            pass
        handler.reply(429, {"error": {"message": "slow down"}})

    server.faults = [None, interrupt]
    with ThreadPoolExecutor(1) as pool, pytest.raises(KeyboardInterrupt):
        compare("lab", "planner", runs=3, executor=pool, **paid)
    assert len(server.bills) == 2
    assert [run.won for run in compare("lab", "planner", runs=3, resume=True, **paid).runs] == [
        True
    ] * 3
