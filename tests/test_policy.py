import json
import pickle
from pathlib import Path

import pytest

from planner_exec import Agent, InputError, Policy
from support.doors import Doors, policy_fields


def saved(**changes):
    Path("p.json").write_text(json.dumps(policy_fields(**changes)))
    return "p.json"


def layer(weights, bias, activation="none"):
    return {"weights": weights, "bias": bias, "activation": activation}


def test_scores_go_through_every_layer():
    layers = [layer([[1, -1], [-1, 1]], [0, 0.5], "relu"), layer([[2, 10]], [1])]
    policy = Policy.load(saved(layers=layers))
    assert (policy.inputs, policy.actions) == (2, 1)
    assert policy.scores([3, 1]) == [5]


@pytest.mark.parametrize("choice", ["p.json", Path("p.json"), {"doors": "p.json"}])
def test_a_saved_policy_plays_for_no_tokens(choice):
    saved()
    run = Agent(specialist=choice).run(Doors(), seed=2)
    assert (run.won, run.usage.tokens, run.hand_offs[0].specialist) == (True, 0, "ppo")


def test_the_directory_of_a_policy_names_it_too():
    Path("trained").mkdir()
    Path(saved()).rename("trained/policy.json")
    assert Agent(specialist="trained").run(Doors(), seed=1).won


@pytest.mark.parametrize(
    ("changes", "cause"),
    [
        ({"format_version": 2}, "policy format 2.*upgrade"),
        ({"layers": []}, "at layers: List should have at least 1"),
        ({"layers": [layer([[1], [1, 2]], [0, 0])]}, "rows of weights must be of one length"),
        ({"layers": [layer([[1]], [0, 0])]}, "one bias for each row"),
        ({"layers": [layer([[1]], [0]), layer([[1, 1]], [0])]}, "layer 1 does not take"),
        ({"layers": [layer([[float("nan")]], [0])]}, "layers.0.weights.0.0: .*finite"),
        ({"layers": [layer([[1e300]], [0])]}, "no weight may pass"),
        ({"layers": [layer([[1]], [0], "os.system")]}, "layers.0.activation"),
        ({"kind": "store"}, "p.json plays store, not doors"),
        ({"signature": "knobs"}, "cannot play this doors: it was trained for 'knobs'"),
        ({"layers": [layer([[1]], [0])]}, r"\(1 inputs, 1 actions\), not 'lamps' \(3, 3\)"),
    ],
)
def test_a_bad_policy_is_refused_before_the_run(changes, cause):
    with pytest.raises(InputError, match=cause):
        Agent(specialist=saved(**changes)).run(Doors())
    assert not Path("runs").exists()


class Touch:
    def __reduce__(self):
        return Path.touch, (Path("touched"),)


@pytest.mark.parametrize("data", [pickle.dumps(Touch()), b"", b"[]", b"[" * 10**5, b'{"kind": "d'])
def test_other_files_are_not_policies_and_run_nothing(data):
    Path("p.zip").write_bytes(data)
    with pytest.raises(InputError, match=r"p\.zip is not a policy"):
        Agent(specialist="p.zip").run(Doors())
    assert not Path("touched").exists()


def test_a_missing_policy_is_named():
    with pytest.raises(InputError, match=r"cannot read the policy gone\.json"):
        Agent(specialist="gone.json").run(Doors())
