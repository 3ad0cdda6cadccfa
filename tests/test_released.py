"""Programs and files from earlier releases keep working."""

import json
import shutil
from pathlib import Path

import pytest

from planner_exec import Agent, Budget, Policy, Run, check, load_stage, playtest
from support import DATA, released

RELEASES = [path for path in sorted((DATA / "released").iterdir()) if path.is_dir()]


@pytest.fixture(params=RELEASES, ids=lambda path: path.name)
def release(request):
    shutil.copytree(request.param, ".", dirs_exist_ok=True)


pytestmark = pytest.mark.usefixtures("release")


def only_run(directory):
    [trace] = Path(directory).glob("*.jsonl")
    return Run.load(trace)


def test_every_public_name_argument_and_flag_is_still_there():
    then, now = json.loads(Path("surface.json").read_text()), released.surface()
    for command, flags in then["commands"].items():
        assert set(flags) <= set(now["commands"][command]), command
    for name, members in then["names"].items():
        for member, old in members.items():
            new = now["names"][name][member]
            in_order = [argument[:2] for argument in old if argument[1] != "KEYWORD_ONLY"]
            positional = [argument[:2] for argument in new if argument[1] != "KEYWORD_ONLY"]
            assert all(argument in positional for argument in in_order), (name, member)
            by_place = [argument for argument in in_order if "VAR" not in argument[1]]
            assert positional[: len(by_place)] == by_place, (name, member)
            assert {a[0] for a in old} <= {a[0] for a in new}, (name, member)
            assert {a[0] for a in new if a[2]} <= {a[0] for a in old if a[2]}, (name, member)


def test_stages_open_whole():
    for path in Path("stages").iterdir():
        stage = load_stage(path)
        assert stage.to_json() == json.loads(path.read_text("utf-8"))
        assert check(stage).solvable


def test_a_policy_opens_whole():
    saved = json.loads(Path("policy.json").read_text())
    assert Policy.load("policy.json").model_dump() == saved


def test_traces_open_whole():
    for trace in Path("finished").rglob("*.jsonl"):
        kinds = [json.loads(line)["type"] for line in trace.read_bytes().splitlines()]
        events = [type(event).__name__.lower() for event in Run.load(trace).events]
        assert events == [kind for kind in kinds if kind not in ("message", "tools")]


@pytest.mark.parametrize("name", released.STAGE_RUNS)
def test_a_finished_run_is_found_and_left_alone(name):
    stage, options, _ = released.STAGE_RUNS[name]
    old = only_run(f"finished/{name}")
    before = old.trace.read_bytes()
    run = Agent(out=f"finished/{name}", **options).run(stage, resume=True)
    assert (run.trace, run.trace.read_bytes()) == (old.trace, before)


@pytest.mark.parametrize("name", released.STAGE_RUNS)
def test_a_killed_run_goes_on_from_its_recorded_steps(name):
    stage, options, _ = released.STAGE_RUNS[name]
    old = only_run(f"killed/{name}")
    run = Agent(out=f"killed/{name}", **options).run(stage, resume=True)
    assert (run.trace, run.won) == (old.trace, True)
    assert run.steps[: old.actions] == old.steps
    assert run.tokens_by_turn[: old.turns] == old.tokens_by_turn
    assert Run.load(run.trace).steps == run.steps


@pytest.mark.parametrize("strategy", released.MAILING_REPLIES)
def test_a_killed_task_repeats_no_call_and_pays_for_no_reply_again(strategy):
    sent, last = [], released.MAILING_REPLIES[strategy][-1:]
    agent = Agent(released.Replies(replies=last), strategy=strategy, out=f"killed/task-{strategy}")
    run = agent.run(released.mailing(sent), resume=True)
    assert (sent, run.answer, run.turns) == (["Cy", "Di"], "done", 3)


def test_a_game_whose_wording_has_changed_is_still_resumed():
    model = released.Replies(replies=["click(hook)"])
    agent = Agent(model, out="killed/escapebench", budget=Budget(turns=2))
    run = agent.run(released.BOATHOUSE, resume=True)
    assert [step.action.args[0] for step in run.steps] == [
        "pole",
        "lantern",
        "Up the ladder",
        "hook",
    ]


def test_a_killed_playtest_goes_on():
    old = only_run("killed/playtest")
    [run] = playtest("lab", out="killed/playtest", resume=True, **released.PLAYTEST).runs
    assert (run.trace, run.won, run.steps[: old.actions]) == (old.trace, True, old.steps)
