import json
import subprocess
import sys
from pathlib import Path

import pytest

from planner_exec.core.errors import InputError
from planner_exec.worlds import open_world
from support import DATA

LAB = ("lab", DATA / "lab.gpt-4o.actions.json")


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ("[hook]", "[hook", r"line \d+: not valid YAML"),
        ("desc: A brass bell.", "dsec: A bell.", "line 28, scene 'boathouse'.*did you mean 'desc'"),
        ("input, 0451", "input", "scene 'jetty'.*expected 'click'"),
        ("apply, peg", "click", "several entries"),
        ("change_state, 1", "explode, 1", "scene 'boathouse'.*found 'explode, 1'"),
        ("change_state, 1", "change_state, -1", "number of a state"),
        ("change_state, tool", "change_state, scene", "acts on item or tool"),
        ("apply, peg", "apply, pegs", "item 'hatch': there is no tool named 'pegs'; did you mean"),
        ("scene, jetty", "scene, pier", "item 'hatch': there is no scene named 'pier'"),
        ("ladder: loft", "ladder: roof", "exit 'Up the ladder': there is no scene"),
        ("[hook]", "[crook]", "tool 'pole': there is no tool"),
        ("name: bell", "name: Hatch", "more than one item or tool is named 'hatch'"),
        ("GAME END!", "", "cannot be won"),
    ],
)
def test_a_malformed_game_is_refused_with_place_and_cause(boathouse, old, new, message):
    with pytest.raises(InputError, match=f"^boathouse.yaml.*{message}"):
        open_world(boathouse(old, new))


@pytest.mark.parametrize("data", [None, b"", b"[]", b"a: b", b"- 3", b"- ", b"\x00\xff\x81"])
def test_what_is_not_a_game_is_bad_input(cli, key_log, data):
    if data is not None:
        Path("game.yaml").write_bytes(data)
    result = cli("replay", "escapebench:game.yaml", key_log())
    assert result.status == 2
    assert "game.yaml" in result.err


def test_a_key_log_wins_with_the_moves_shown_as_steps(cli, boathouse, key_log):
    result = cli("replay", boathouse(), key_log(), "--json")
    moves = [step["action"][1] for step in result.json["steps"] if step["action"][0] == "move"]
    assert moves == ["Up the ladder", "Down the ladder", "Through the hatch"]
    assert (result.status, result.json["score"], result.json["unplayed"]) == (0, 1, 0)
    assert result.err.splitlines()[-1] == "Won after 14 actions. Score: 1."


def test_a_logged_answer_may_hold_commas_and_brackets(cli, boathouse, key_log):
    game, log = boathouse("input, 0451", "input, (4, 5)"), key_log("0451", "(4, 5)")
    assert cli("replay", game, log).status == 0


def test_replay_stops_where_no_way_is_open(cli, boathouse, key_log):
    result = cli("replay", boathouse(), key_log("apply(peg, hatch)", "click(bell)"), "--json")
    assert (result.status, result.json["unreachable"], result.json["unplayed"]) == (1, "jetty", 1)
    assert 0 < result.json["score"] < 1


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ('"click(pole)"', "click", "key_log.txt, line 7: damaged key log"),
        ("click(pole)", "craft(pole)", "key_log.txt, line 5: expected click(A)"),
        ('"action_answer"', '"answer"', "key_log.txt, line 1: expected an object"),
        ("-> loft", "-> roof", "the scene 'roof', which boathouse does not have"),
    ],
)
def test_a_malformed_key_log_is_bad_input(cli, boathouse, key_log, old, new, message):
    result = cli("replay", boathouse(), key_log(old, new))
    assert result.status == 2
    assert message in result.err


def test_a_key_log_is_refused_for_another_kind_of_world(cli, key_log):
    result = cli("replay", "lab", key_log())
    assert result.status == 2
    assert "needs an escapebench:FILE game" in result.err


def test_a_world_without_a_score_reports_none(cli):
    result = cli("replay", *LAB, "--json")
    assert result.json["score"] is None
    assert "Score" not in result.err.splitlines()[-1]


def test_replaying_a_stage_imports_neither_yaml_nor_this_engine():
    code = (
        "import atexit, json, sys; from planner_exec.cli import main;"
        "atexit.register(lambda: print(json.dumps([*sys.modules]))); main(sys.argv[1:])"
    )
    output = subprocess.check_output([sys.executable, "-c", code, "replay", *LAB], text=True)
    modules = set(json.loads(output.splitlines()[-1]))
    assert "planner_exec.worlds.replay" in modules
    assert not modules & {"yaml", "planner_exec.worlds.escapebench"}
