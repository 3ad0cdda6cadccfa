import io
import json
from pathlib import Path

import pytest

from planner_exec import InputError, Persona, load_stage, playtest
from support import LAB_PLANS, reaction, scripted, stage, thing

LOCKED = stage(thing("door", reaction("key", "goal")))


def test_the_command_writes_a_report_and_says_that_hints_were_not_judged(cli):
    result = cli("playtest", "lab", "--personas", "novice,expert", "--runs", 2, "--json")
    assert result.status == 0
    assert "not judged" in Path(result.json["report"]).read_text()
    assert all(f.keys() >= {"kind", "severity", "message"} for f in result.json["findings"])
    assert "weak-hint" not in [finding["kind"] for finding in result.json["findings"]]
    assert sorted(run["seed"] for run in result.json["runs"]) == [0, 1, 2, 3]


def test_an_unsolvable_stage_spends_nothing(cli, server):
    Path("locked.json").write_text(json.dumps(LOCKED.to_json()))
    result = cli(
        "playtest", "locked.json", "--model", "openai:gpt-5", "--base-url", server.url, "--json"
    )
    assert (result.status, result.json["findings"][0]["kind"]) == (1, "unsolvable")
    assert server.requests == []


def test_a_paid_playtest_shows_its_estimate_first(cli, server):
    paid = ("playtest", "lab", "--model", "openai:gpt-5", "--base-url", server.url, "--no-critic")
    assert cli(*paid, "--estimate", "--json").json["estimated_cost"] > 0
    assert server.requests == []
    assert cli(*paid, "--personas", "hasty").err.startswith("Rough estimate for the players")
    assert server.requests


@pytest.mark.parametrize(("arguments", "status"), [([], 0), (["--fail-on", "high"], 1)])
def test_fail_on_serves_ci(cli, arguments, status):
    ruinable = stage(
        thing("box", reaction("", "key")),
        thing("well", reaction("key")),
        thing("door", reaction("key", "goal")),
    )
    Path("well.json").write_text(json.dumps(ruinable.to_json()))
    assert cli("playtest", "well.json", "--personas", "hasty", *arguments).status == status


def test_a_persons_play_is_analysed_with_the_rest_if_it_is_of_this_edition(cli, monkeypatch):
    monkeypatch.setattr("sys.stdin", io.StringIO("examine toolbox\nuse nippers on tank\n"))
    trace = cli("play", "lab", "--json").json["trace"]
    result = playtest("lab", personas=["hasty"], traces=[trace])
    assert [run.model for run in result.runs] == ["offline", "human"]
    assert len(result.to_pandas("runs")) == 2
    with pytest.raises(InputError, match="another edition"):
        playtest("lighthouse", traces=[trace])


def test_a_notebook_shows_the_report_in_a_frame_that_runs_nothing():
    result = playtest(
        load_stage("lab"), personas=[Persona("mine", "Play.")], model=scripted(*LAB_PLANS)
    )
    assert result._repr_html_().startswith("<iframe sandbox srcdoc=")
    assert result.runs[0].won
