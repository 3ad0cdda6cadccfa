import json

import pytest

from planner_exec import Agent, InputError, Run
from support import LAB_PLANS, play


@pytest.mark.parametrize("strategy", ["planner", "full-history"])
def test_a_trace_gives_back_the_whole_run(strategy):
    run = Agent(strategy=strategy).run("lab-ja")
    assert Run.load(run.trace).events == run.events


def test_a_trace_has_a_version_and_stores_each_message_once():
    run = Agent(strategy="full-history").run("lab")
    records = [json.loads(line) for line in run.trace.read_text().splitlines()]
    assert records[0]["format"] == 2
    assert sum(record.get("role") == "system" for record in records) == 1
    assert all(len(r["messages"]) == 1 for r in records if r["type"] == "request")


def test_text_that_is_not_valid_unicode_is_kept():
    run = play("lab", "examine(\ud800\u2028x)", *LAB_PLANS)
    assert Run.load(run.trace).events == run.events


def test_a_torn_last_line_loses_nothing_before_it():
    run = play("lab", *LAB_PLANS)
    run.trace.write_bytes(run.trace.read_bytes()[:-9])
    loaded = Run.load(run.trace)
    assert (loaded.steps, loaded.stop_reason) == (run.steps, "unfinished")


@pytest.mark.parametrize(
    ("old", "new", "complaint"),
    [
        ('"format": 2', '"format": 99', "trace format 99"),
        ('"type": "start"', '"type": "stop"', "is not a trace"),
        ('"type": "step"', '"type" "step"', r"line \d+: damaged"),
    ],
)
def test_a_trace_that_cannot_be_read_says_why(old, new, complaint):
    trace = play("lab", *LAB_PLANS).trace
    trace.write_text(trace.read_text().replace(old, new))
    with pytest.raises(InputError, match=complaint):
        Run.load(trace)
