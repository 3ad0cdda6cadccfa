import pickle
import shutil
import threading

import pytest

from planner_exec import Action, Agent, Budget, Comparison, Outcome, Run, Task, compare
from planner_exec.trace.events import Request, Step
from support import scripted


def all_that_shows(run):
    figures = run.summary(), run.reprice("gpt-5"), run.notes(), run._repr_html_()
    return run.events, run.steps, run.facts, run.hand_offs, figures


@pytest.mark.parametrize("strategy", ["planner", "full-history"])
@pytest.mark.parametrize("stage", ["lab-ja", "assay-office"])
def test_a_compact_run_reads_as_before_without_its_file(stage, strategy):
    run = Agent(strategy=strategy).run(stage)
    compact = Run(run.events, run.trace).compact()
    shutil.rmtree("runs")
    assert all_that_shows(compact) == all_that_shows(run)
    assert all_that_shows(pickle.loads(pickle.dumps(compact))) == all_that_shows(run)


def test_a_compact_run_reads_as_before_when_its_file_has_grown():
    run = Agent(budget=Budget(turns=2)).run("lab")
    compact = Run.load(run.trace).compact()
    assert Agent().run("lab", resume=True).trace == run.trace
    assert compact.events == run.events


def test_the_runs_of_a_sweep_hold_what_they_have_in_common_once():
    played, resumed = (compare("lab", "planner", runs=3, resume=again) for again in (False, True))
    runs = [*played.runs, *resumed.runs, *Comparison.load("runs").runs]
    requests = [event for run in runs for event in run.events if isinstance(event, Request)]
    parts = [message for request in requests for message in request.messages]
    parts += [part for run in runs for step in run.steps for part in (step.action, step.outcome)]
    assert len(set(map(id, parts))) == len(set(parts))


def test_steps_that_are_only_equal_or_have_no_hash_stay_as_they_were():
    run = Agent().run("lab")
    steps = [
        *(Step(1, 1, Action("set", (n,)), Outcome(True, "")) for n in (1, True, 1.0)),
        *(Step(1, 1, Action("get"), Outcome(True, "", n)) for n in (1, True, 1.0)),
        Step(1, 1, Action("take"), Outcome(True, "", gained=["key"])),
    ]
    assert repr(Run([run.events[0], *steps], run.trace).compact().steps) == repr(steps)


def test_a_sweep_gives_what_a_tool_returned():
    lock = threading.Lock()  # which can be neither pickled nor written as JSON

    def fetch():
        return {(1, 2): lock}

    model = scripted("fetch()\nanswer(done)")
    [run] = compare(Task("Fetch it.", [fetch]), "planner", model=model).runs
    assert run.steps[0].outcome.value[1, 2] is lock
