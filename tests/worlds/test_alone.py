import pytest

from planner_exec import Agent, Budget, InputError, compare
from support import calling, play, scripted, stage, thing
from support.doors import Doors


def test_alone_a_gimmick_is_one_episode_that_costs_no_turn():
    runs = compare(Doors(), "planner", runs=3).runs
    assert [(r.stop_reason, r.score, r.actions, r.turns) for r in runs] == [
        ("won", 1, 1, 0),
        ("lost", -1, 1, 0),
        ("lost", -1, 1, 0),
    ]


def test_in_a_stage_a_lost_episode_is_followed_by_another():
    door = thing("hall", gimmick={"type": "doors", "item to retrieve": "goal"})
    model = scripted("solve(hall)", "I cannot tell.", "solve(hall)")
    run = Agent(model).run(stage(door).using(Doors), seed=2)
    assert run.won
    assert [step.outcome.text for step in run.steps] == [
        "A cupboard.\nOpen the lit door.\n[1.0, 0.0, 0.0]",
        "Daylight.",
    ]


def test_the_run_ends_when_every_specialist_has_given_up():
    run = play(Doors(), "I cannot tell.", specialist="shrug")
    assert [hand_off.specialist for hand_off in run.hand_offs] == ["shrug", "model"]
    assert (run.stop_reason, run.stop_detail) == ("gave_up", "I cannot tell.")


def test_alone_the_model_has_the_whole_budget():
    reply = calling(("open", {"door": "none"}))
    run = play(Doors(), reply, specialist="model", budget=Budget(turns=6))
    assert (run.stop_reason, run.turns) == ("max_turns", 6)


def test_a_baseline_works_the_gimmick_itself():
    reply = calling(("open", {"gimmick": "doors", "door": 0}))
    assert play(Doors(), reply, strategy="full-history").won


def test_an_argument_sets_fields():
    assert Doors.from_argument("") == Doors()
    assert Doors.from_argument("a, b/c,count=5, method=dqn") == Doors(
        label="a, b/c", count=5, method="dqn"
    )
    assert Agent().run("balance-scale:weights=[1,2],load=3").actions == 2


@pytest.mark.parametrize(
    ("source", "cause"),
    [
        ("balance-scale:coin=3", "unknown setting 'coin'; did you mean 'coins'"),
        ("balance-scale:coins=1", "balance-scale:coins=1, at coins: Input should be greater"),
        ("balance-scale:12", "written name=value"),
        ("balance-scal:", "did you mean 'balance-scale'"),
    ],
)
def test_a_bad_argument_is_explained(source, cause):
    with pytest.raises(InputError, match=cause):
        Agent().run(source)


def test_a_bench_of_a_named_specialist_leaves_the_baseline_out(cli):
    result = cli("bench", "number-lock:", "--specialist", "deduction", "--runs", 2, "--json")
    assert [(r["strategy"], r["won"]) for r in result.json["runs"]] == [("planner", True)] * 2


def test_check_takes_a_gimmick(cli):
    assert cli("check", "number-lock:", "--json").json["solvable"]


def test_a_slip_in_a_specialists_kind_is_not_passed_over():
    with pytest.raises(InputError, match="unknown gimmick 'stor'; did you mean 'store'"):
        Agent(specialist={"stor": "ppo"}).run("mountain-inn")
