from importlib import import_module

import pytest

from support import ROOT, calling, play


@pytest.fixture
def dojo(monkeypatch):
    pytest.importorskip("agentdojo")
    monkeypatch.syspath_prepend(ROOT / "benchmarks")
    return import_module("agentdojo_tasks")


def is_done(dojo, job, *, idle):
    suite, task_id = job.split("/")
    task = dojo.SUITES[suite].user_tasks[task_id]
    reference = [] if idle else task.ground_truth(dojo.environment_for(suite, task_id))
    calls = [(call.function, dict(call.args)) for call in reference]
    answer = ("answer", {"text": "" if idle else task.GROUND_TRUTH_OUTPUT})
    run = play(dojo.jobs()[job]("task"), calling(*calls, answer), strategy="full-history")
    assert run.steps[-1].outcome.done
    return run.won


def test_the_reference_calls_pass_every_task(dojo):
    assert len(dojo.jobs()) == 97
    assert [job for job in dojo.jobs() if not is_done(dojo, job, idle=False)] == []


def test_an_idle_agent_passes_five(dojo):
    assert sum(is_done(dojo, job, idle=True) for job in dojo.jobs()) == 5


def test_the_seed_decides_the_sample(dojo, capsys):
    assert dojo.main(["--list", "--per-suite", "2", "--seed", "1"]) == 0
    listed = capsys.readouterr().out.split()
    assert listed == dojo.draw(2, 1) != dojo.draw(2, 2)
    assert len(listed) == 8
    assert set(listed) < set(dojo.draw(3, 1))
