import csv
import sys
from pathlib import Path

import pytest

from planner_exec import Agent, InputError, compare, train
from support import stage, thing
from support.doors import Doors

rl = pytest.mark.rl


@rl
@pytest.mark.parametrize("method", ["ppo", "dqn"])
def test_a_policy_learns_and_then_plays(method):
    doors, seen = Doors(count=6, method=method), []
    training = train(doors, out="out", on_progress=lambda point, steps: seen.append(point))
    runs = compare(doors, "planner", runs=6, specialist="out").runs
    assert [run.won for run in runs] == [True] * 6
    assert seen == training.curve
    assert seen[0].success < 0.7 < seen[-1].success
    with Path("out/curve.csv").open() as file:
        assert [int(row["steps"]) for row in csv.DictReader(file)] == [p.steps for p in seen]
    assert method.upper() in Path("out/curve.svg").read_text()


@rl
def test_a_seed_gives_one_policy():
    first, again, other = (
        train(Doors(), seed=seed, steps=128, out=f"{n}.json").policy.layers
        for n, seed in enumerate([1, 1, 2])
    )
    assert first == again != other


@rl
def test_an_interrupted_or_timed_out_training_is_saved():
    def interrupt(point, steps):
        if point.steps > 200 and not point.steps % 4:
            raise KeyboardInterrupt

    cut = train(Doors(), out="cut", on_progress=interrupt)
    late = train(Doors(), out="late", steps=10**9, minutes=1e-9)
    assert (cut.stop_reason, late.stop_reason) == ("interrupted", "out_of_time")
    assert Agent(specialist="cut").run(Doors()).actions == 1
    assert Agent(specialist="late").run(Doors()).actions == 1


@rl
@pytest.mark.parametrize("source", ["store:", "dialogue:"])
def test_the_command_trains_each_built_in_gimmick(cli, source):
    result = cli("train", source, "--steps", 600, "--seed", 3, "--json")
    assert (result.status, result.json["seed"]) == (0, 3)
    assert "[100%]" in result.err
    run = cli("run", source, "--specialist", result.json["policy"], "--json").json
    assert run["actions"] > 0 == run["turns"]


@rl
def test_a_saved_policy_is_never_overwritten():
    Path("mine.json").write_text("precious")
    with pytest.raises(InputError, match=r"mine\.json exists already"):
        train(Doors(), out="mine.json")


def test_without_the_extra_the_error_says_how_to_get_it(monkeypatch):
    monkeypatch.delitem(sys.modules, "planner_exec.training.learning", raising=False)
    monkeypatch.setitem(sys.modules, "torch", None)
    with pytest.raises(InputError, match=r'pip install -e ".\[rl\]"'):
        train(Doors())


@pytest.mark.parametrize(
    ("source", "options", "cause"),
    [
        ("lab", {}, "lab has no gimmick that can be trained"),
        ("number-lock:", {}, "no gimmick that can be trained"),
        (Doors(), {"kind": "store"}, "no store that can be trained"),
        (Doors(), {"steps": 0}, "steps must be 1 or more"),
        (Doors(), {"seed": -1}, "the seed must be from 0"),
        (Doors(), {"minutes": float("nan")}, "minutes must be more than 0"),
    ],
)
def test_bad_settings_are_refused(source, options, cause):
    with pytest.raises(InputError, match=cause):
        train(source, **options)


def test_a_stage_with_two_pupils_needs_a_choice():
    both = stage(*(thing(kind, gimmick={"type": kind}) for kind in ("doors", "store")))
    with pytest.raises(InputError, match="doors and store; choose one with --kind"):
        train(both.using(Doors))
