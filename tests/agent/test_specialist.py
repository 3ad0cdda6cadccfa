import io
import json
from pathlib import Path

import pytest

from planner_exec import Agent, Budget, InputError, Run
from planner_exec.core import guard
from support import calling, play, prompts, requests
from support.dial import Dial, vault

PLAN = "solve(safe)\nuse(#1, door)"


def turn(*positions):
    return calling(*(("turn", {"position": position}) for position in positions))


@pytest.fixture
def impatient(monkeypatch):
    monkeypatch.setattr(guard, "SECONDS", 0.5)


def test_an_algorithm_costs_no_tokens_and_the_plan_survives_the_hand_off():
    run = play(vault(), PLAN)
    assert (run.won, run.turns, list(run.usage_by_role)) == (True, 1, ["planner"])
    assert [step.specialist for step in run.steps] == [*["sweep"] * 7, ""]
    assert run.steps[0].action.as_list() == ["turn", "safe", 1]
    assert Run.load(run.trace).events == run.events


def test_the_planner_sees_one_line_and_gets_one_line_back():
    first, second = prompts(play(vault(), "solve(safe)", budget=Budget(turns=2)))
    assert "# Gimmicks\nsafe: Find the click." in first
    assert "nine positions" not in first
    assert "solve(safe): Click. It opens. [got: key]" in second
    assert "Silence" not in second
    assert "Gimmicks" not in second


def test_a_hidden_gimmick_is_in_no_prompt_until_it_appears():
    for strategy, reply in [
        ("planner", "examine(drawer)"),
        ("full-history", calling(("examine", {"target": "drawer"}))),
    ]:
        run = play(vault(hidden=True), reply, strategy=strategy, budget=Budget(turns=2))
        before, after = (repr((r.messages, r.tools)) for r in requests(run))
        assert [word in before for word in ("click", "solve", "'turn'")] == [False] * 3
        assert "Find the click" in after


def test_a_specialist_gets_what_the_same_plan_has_just_read():
    run = play(vault(), "examine(memo)\nsolve(safe)\nuse(#2, door)", specialist="read")
    assert (run.won, run.actions) == (True, 3)


def test_it_says_what_it_lacks_and_can_be_called_again():
    run = play(vault(needs="handle"), PLAN, "examine(drawer)\nsolve(safe)\nuse(#2, door)")
    assert "solve(safe): It cannot be worked yet. Items missing: 1." in prompts(run)[1]
    assert "handle" not in prompts(run)[1]
    assert run.won
    assert run.steps[-2].outcome.lost == ("handle",)


def test_the_model_takes_over_under_the_gimmicks_name_with_only_its_tools():
    run = play(vault(secret=8), PLAN, turn(2), turn(8), specialist="read")
    assert [(h.specialist, h.solved) for h in run.hand_offs] == [("read", False), ("model", True)]
    assert (run.won, list(run.usage_by_role)) == (True, ["planner", "dial"])
    for request in requests(run)[1:]:
        assert [tool.name for tool in request.tools] == ["turn"]
        assert "8" not in repr(request.messages)


def test_a_model_specialist_that_lacks_something_says_so():
    replies = PLAN, "I have no number.", ""
    run = play(vault(), *replies, specialist={"dial": "model"}, budget=Budget(turns=3))
    assert "solve(safe): I have no number." in prompts(run)[2]
    assert "Skipped use(#1, door)" in prompts(run)[2]


def test_a_model_specialist_gets_only_a_share_of_the_budget():
    replies = PLAN, turn(1), turn(2), "examine(memo)"
    run = play(vault(), *replies, specialist="model", budget=Budget(turns=9))
    assert [request.role for request in requests(run)][:4] == ["planner", "dial", "dial", "planner"]
    assert "ran out of its share" in prompts(run)[3]


@pytest.mark.parametrize(
    ("specialist", "report"),
    [
        ("crash", "the crash specialist of the plugin dial raised ZeroDivisionError"),
        ("hang", "the hang specialist of the plugin dial did not finish within 0.5 s"),
        ("dither", "The dial specialist ran out of its share"),
        ("cheat", "The dial specialist used no tool of its own"),
    ],
)
def test_a_faulty_algorithm_is_named_and_costs_only_its_share(impatient, specialist, report):
    run = play(vault(), PLAN, turn(7), specialist=specialist, budget=Budget(actions=100))
    assert report in run.hand_offs[0].report
    assert run.won
    assert run.actions <= 27


def test_a_faulty_mechanism_is_named_and_costs_only_its_step(impatient):
    run = play(vault(), PLAN, turn(13, 14, "x", 7), specialist="model")
    assert [step.outcome.text for step in run.steps[:3]] == [
        "the plugin dial raised RuntimeError: unlucky.",
        "the plugin dial did not finish within 0.5 s.",
        "position must be of type integer.",
    ]
    assert run.won


def test_a_failure_resets_a_gimmick_unless_it_is_permanent():
    assert play(vault(tries=3), PLAN).won
    run = play(vault(tries=2), PLAN, budget=Budget(turns=2))
    assert run.actions == 2
    assert "There is no second try." in prompts(run)[1]


def test_a_baseline_gets_the_tools_directly_and_cannot_use_the_checkers_step():
    direct = calling(("solve", {"gimmick": "safe"}), ("turn", {"gimmick": "safe", "position": 7}))
    run = play(
        vault(),
        direct,
        calling(("use_item", {"item": "key", "target": "door"})),
        strategy="full-history",
    )
    first, second = requests(run)
    assert (run.won, run.actions) == (True, 2)
    assert "It has nine positions" in first.messages[1].text
    assert first.tools == second.tools


@pytest.mark.parametrize(
    "options",
    [{}, {"specialist": "model"}, {"strategy": "full-history"}, {"strategy": "swarm"}],
    ids=str,
)
def test_the_offline_player_gets_through_a_gimmick(options):
    assert Agent(**options).run(vault(hidden=True)).won


def test_a_gimmick_can_be_played_alone():
    assert Agent().run(Dial(secret=3)).won


def test_an_unknown_specialist_is_refused():
    with pytest.raises(InputError, match="did you mean 'sweep'"):
        Agent(specialist="swep").run(vault())


@pytest.fixture
def install(tmp_path, monkeypatch):
    """Lays down what pip would, for importlib.metadata to find."""

    def lay_down(package, kind, target):
        info = tmp_path / f"{package}-1.dist-info"
        info.mkdir()
        (info / "METADATA").write_text(f"Name: {package}\nVersion: 1\n")
        (info / "entry_points.txt").write_text(f"[planner_exec.gimmicks]\n{kind} = {target}\n")
        monkeypatch.syspath_prepend(tmp_path)

    Path("vault.json").write_text(json.dumps(vault().to_json()))
    return lay_down


def test_twenty_more_plugins_leave_the_prompt_the_same(install):
    install("dial", "dial", "support.dial:Dial")
    before = requests(play("vault.json", PLAN))
    for number in range(20):
        install(f"extra{number}", f"extra-{number}", "no_such_module:Extra")
    assert requests(play("vault.json", PLAN)) == before


def test_a_plugin_that_fails_on_import_is_named_and_harms_no_other_stage(install, cli):
    install("broken", "dial", "no_such_module:Dial")
    result = cli("run", "vault.json")
    assert result.status == 2
    assert (
        "the plugin dial (no_such_module:Dial from broken) raised ModuleNotFoundError" in result.err
    )
    assert cli("run", "lab").status == 0


def test_two_plugins_with_one_name_are_an_error_that_names_both(install, cli):
    install("first", "dial", "one:Dial")
    install("second", "dial", "two:Dial")
    result = cli("run", "vault.json")
    assert result.status == 2
    assert all(name in result.err for name in ("one:Dial from first", "two:Dial from second"))


@pytest.mark.parametrize(
    ("old", "new", "complaint"),
    [
        ('"dial"', '"support.dial:Dial"', "unknown gimmick 'support.dial:Dial'"),
        ('"type"', '"config": {"secret": "x"}, "type"', "'safe' (dial), at config.secret"),
    ],
)
def test_a_stage_cannot_import_code_or_misconfigure_a_plugin(install, cli, old, new, complaint):
    install("dial", "dial", "support.dial:Dial")
    Path("vault.json").write_text(Path("vault.json").read_text().replace(old, new))
    assert complaint in cli("run", "vault.json").err


def test_a_person_can_work_a_gimmick_and_the_play_replays(install, cli, monkeypatch):
    install("dial", "dial", "support.dial:Dial")
    monkeypatch.setattr("sys.stdin", io.StringIO("solve safe\nturn safe 7\nuse key on door\n"))
    result = cli("play", "vault.json", "--json")
    assert (result.status, result.json["actions"]) == (0, 2)
    assert cli("replay", "vault.json", result.json["trace"]).status == 0


def test_a_clue_in_a_retired_text_reaches_the_specialist():
    assert Agent().run("observatory").won


def test_a_plugin_that_prints_does_not_spoil_json(install, cli, monkeypatch):
    install("dial", "dial", "support.dial:Dial")
    monkeypatch.setattr("support.dial.Knob.reset", lambda *_: print("hello"))
    monkeypatch.setattr("support.dial.Knob.tries", 0, raising=False)
    result = cli("run", "vault.json", "--json")
    assert (result.json["won"], "hello" in result.err) == (True, True)


def test_an_installed_gimmick_can_be_played_alone_by_name(cli):
    assert cli("run", "balance-scale:").status == 0
    assert "did you mean 'balance-scale'" in cli("run", "balance-scal:").err
