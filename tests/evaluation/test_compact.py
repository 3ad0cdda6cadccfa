import gc
import pickle
import shutil
import threading

import pytest

from planner_exec import Agent, Comparison, Run, Task, compare
from planner_exec.trace.events import Step
from support import scripted


def steps_in_memory():
    gc.collect()
    return sum(type(thing) is Step for thing in gc.get_objects())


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


def test_a_sweep_keeps_only_a_few_runs_open():
    before = steps_in_memory()
    played, resumed = (compare("lab", "planner", runs=12, resume=again) for again in (False, True))
    loaded = Comparison.load("runs")
    for comparison in (played, resumed, loaded):
        assert all(len(run.steps) == run.actions > 0 for run in comparison.runs)
    assert steps_in_memory() - before <= 5 * max(run.actions for run in played.runs)


def test_a_sweep_gives_what_a_tool_returned():
    lock = threading.Lock()  # which can be neither pickled nor written as JSON

    def fetch():
        return {(1, 2): lock}

    model = scripted("fetch()\nanswer(done)")
    [run] = compare(Task("Fetch it.", [fetch]), "planner", model=model).runs
    assert run.steps[0].outcome.value[1, 2] is lock
