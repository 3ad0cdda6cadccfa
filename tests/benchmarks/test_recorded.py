import pytest

from planner_exec import Comparison, Run
from planner_exec.worlds import open_world
from planner_exec.worlds.replay import read_recording, replay
from support import ROOT

TRACES = [
    *sorted((ROOT / "benchmarks").rglob("*.jsonl")),
    ROOT / "examples" / "lab-distilled.jsonl",
]


@pytest.fixture(scope="module")
def rows():
    table = Comparison.load(ROOT / "benchmarks" / "recorded").reprice("gpt-6.2-sol").table()
    return [f"| {' | '.join(row.values())} |" for row in table]


def test_the_published_figures_are_those_of_the_recorded_traces(rows):
    manual, readme = ((ROOT / name).read_text() for name in ("docs/cost.md", "README.md"))
    assert [row for row in rows if row not in manual] == []
    assert [row for row in rows if row in readme] == [row for row in rows if "night-train" in row]


@pytest.mark.parametrize("trace", TRACES, ids=lambda path: f"{path.parent.name}/{path.stem}")
def test_a_recorded_run_replays_on_todays_stage(trace):
    stage = Run.load(trace).stage
    stage = {"store": "store:", "dialogue": "dialogue:speech=true"}.get(stage, stage)
    result = replay(open_world(stage), read_recording(trace))
    assert (result.won, result.first_difference) == (True, None)
