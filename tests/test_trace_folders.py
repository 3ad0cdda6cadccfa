"""Folders that hold damaged traces, or several tries at one run."""

import shutil
import tomllib
from pathlib import Path

import pytest

from planner_exec import Agent, InputError, Run, Task, compare, playtest
from planner_exec.evaluation.comparison import Comparison
from support import ROOT, scripted


def damage(trace, line=2):
    lines = trace.read_bytes().split(b"\n")
    lines[line] = b"{oops"
    trace.write_bytes(b"\n".join(lines))
    return trace.read_bytes()


def traces(runs):
    return {run.trace for run in runs}


@pytest.mark.parametrize("line", [0, 2])
def test_a_damaged_trace_is_set_aside_and_the_rest_go_on(cli, caplog, line):
    bad, *sound = compare("lab", "planner", runs=3).runs
    damaged = damage(bad.trace, line)
    report = cli("report", "runs", "--json").json
    assert len(report["runs"]) == 2
    assert any(bad.trace.name in note for note in report["notes"])

    resumed = compare("lab", "planner", runs=3, resume=True).runs
    assert resumed[0].won and resumed[0].trace != bad.trace
    assert traces(resumed[1:]) == traces(sound)
    assert traces(compare("lab", "planner", runs=3, resume=True).runs) == traces(resumed)
    assert caplog.text.count(bad.trace.name) == 1
    assert bad.trace.read_bytes() == damaged


def test_a_playtest_goes_on_past_damaged_traces(caplog):
    [run] = playtest("lab", personas="expert").results.analysis.runs
    review = Path("runs", f"review-{run.trace.stem.rpartition('-')[2]}", "critic.jsonl")
    review.parent.mkdir()
    review.write_text("{oops\n")
    for bad in (review, run.trace):
        damage(bad, 0)
        assert len(playtest("lab", personas="expert", resume=True).results.analysis.runs) == 1
        assert bad.name in caplog.text


def test_one_run_keeps_its_error():
    trace = Agent().run("lab").trace
    damage(trace)
    for read in (Run.load, lambda _: Agent().run("lab", resume=True)):
        with pytest.raises(InputError, match="line 3: damaged"):
            read(trace)
    with pytest.raises(InputError, match="line 3: damaged"):
        Comparison.load("runs")


def test_a_sweep_does_not_start_a_task_afresh():
    calls = []

    def pay() -> None:
        calls.append("pay")

    def sweep():
        return compare(Task("Pay.", [pay]), "planner", model=scripted("pay()", "?"), resume=True)

    damage(sweep().runs[0].trace)
    with pytest.raises(InputError, match="damaged"):
        sweep()
    assert calls == ["pay"]


def test_only_the_latest_try_of_a_run_counts():
    _, again = (compare("lab", "planner", runs=3) for _ in range(2))
    comparison = Comparison.load("runs").reprice()
    assert traces(comparison.runs) == traces(again.runs)
    assert "Earlier tries left out: 3." in " ".join(comparison.notes())


def test_other_runs_all_count():
    trace = Agent().run("lab", seed=12345678).trace
    Agent(memory_tokens=500).run("lab", seed=12345678)
    Path("runs/other").mkdir()
    shutil.copy(trace, "runs/other")
    for n in range(2):
        shutil.copy(trace, f"runs/kept-{n}.jsonl")
        # As a person's play is named, with a seed that looks like a digest.
        shutil.copy(trace, f"runs/lab-planner-12345678-20260101-00000{n}-abcdef.jsonl")
        Agent(model=scripted("?")).run(Task(f"Say {n}.", []))
    comparison = Comparison.load("runs")
    assert len(comparison.runs) == 9
    assert "left out" not in " ".join(comparison.notes())


def test_version(cli):
    version = tomllib.loads((ROOT / "pyproject.toml").read_text("utf-8"))["project"]["version"]
    assert cli("--version") == (0, f"planner-exec {version}\n", "")
    assert "--version" in cli("--help").out
