import base64
import io
import json
from pathlib import Path

import pytest
from prompt_toolkit.document import Document

from planner_exec import Run
from planner_exec.cli.completion import NameCompleter
from planner_exec.cli.surroundings import Surroundings
from planner_exec.worlds import open_world
from support import reaction, stage, thing
from support.manor import manor

ENGLISH = """Press the switch.
read wall
talk to the keeper
ask the keeper about the clock
yes, please
read the note
go to the study
enter OWL in the safe
turn dial
turn dial
attic
0314
return to hall
give key to door"""
JAPANESE = """スイッチを押す。
壁を読む
番人と話す
番人に時計について聞く
はい
メモを読む
書斎へ行く
金庫に「ふくろう」と入力する
ダイヤルを回す
ダイヤルを回す
屋根裏
０３１４
広間に戻る
鍵を扉に入れる"""


@pytest.fixture
def typing(cli, monkeypatch):
    def played(game, text):
        Path("game.json").write_text(json.dumps(game.to_json()))
        monkeypatch.setattr("sys.stdin", io.StringIO(text))
        result = cli("play", "game.json", "--json")
        return Run.load(result.json["trace"]), result.err

    return played


def done(run):
    return [step.action.as_list() for step in run.steps]


@pytest.mark.parametrize(
    ("language", "text", "shown"),
    [
        ("en", ENGLISH, "== study ==\nBooks everywhere.\nExits: attic, hall\nYou see: dial, safe"),
        (
            "ja",
            JAPANESE,
            "【書斎】\nBooks everywhere.\n出口: 屋根裏, 広間\n見えるもの: ダイヤル, 金庫",
        ),
    ],
    ids=["en", "ja"],
)
def test_a_game_is_won_in_sentences(typing, language, text, shown):
    run, out = typing(manor(language), text)
    assert run.won
    assert [step.outcome.ok for step in run.steps] == [True] * 15  # the way back is two rooms
    assert shown in out


def test_hints_come_in_tiers_and_a_bad_ending_loses(typing):
    run, out = typing(manor(ledge=True), "hint\nhint\nleap from the ledge\nhint")
    assert "Try the dark. (Ask again for more.)\nPut out the light.\n" in out
    assert "[Ending: fall]\nThe game is lost, after 3 actions." in out
    assert not run.won


@pytest.mark.parametrize(
    "line", ["金庫に0314と入力する", "０３１４", "0314を金庫に入力", "type 0314"]
)
@pytest.mark.parametrize(
    "lock",
    [
        {"lock": {"answer": "0314", "item to retrieve": "goal"}},
        {
            "gimmick": {
                "type": "number-lock",
                "config": {"code": "0314"},
                "item to retrieve": "goal",
            }
        },
    ],
    ids=["lock", "gimmick"],
)
def test_a_code_opens_either_kind_of_lock(typing, lock, line):
    run, _ = typing(stage(thing("メモ"), thing("金庫") | lock), f"メモを読む\n{line}")
    assert (run.won, run.actions) == (True, 2)


def test_a_doubtful_command_costs_no_move(typing):
    locks = [thing(name) | {"lock": {"answer": "12"}} for name in ("safe", "box")]
    dial = thing("dial") | {"states": {"east": "", "west": ""}, "verb": "turn"}
    run, out = typing(stage(*locks, dial), "12\nturn dial to west\nturn\nenter 12 box\n12")
    assert "say which you mean: safe, box" in out
    assert "type it as: turn dial" in out
    assert done(run) == [["enter", "12", "box"], ["enter", "12", "safe"]]


def test_a_last_word_stands_for_the_only_name_that_ends_in_it(typing):
    switch = thing("light switch") | {"states": {"on": "", "off": ""}, "verb": "flip"}
    game = stage(switch, thing("red door", reaction("", "goal pin")), thing("blue door"))
    run, _ = typing(game, "flip the switch\nx switch\nx door")
    assert [action[-1] for action in done(run)] == ["light switch", "light switch", "door"]


@pytest.mark.parametrize(
    "line", ["use the log and the match on the stove", "stoveにlogとmatchを使う"]
)
def test_several_items_can_be_named_in_one_use(typing, line):
    lighting = {"required items": ["log", "match"], "item to retrieve": "goal"}
    finds = (thing(f"{item} box", reaction("", item)) for item in ("log", "match"))
    run, _ = typing(stage(*finds, thing("stove", lighting)), f"x log box\nx match box\n{line}")
    assert run.won


def test_a_picture_is_put_where_it_can_be_opened(typing):
    content = b"\x89PNG of a bay"
    data = f"data:image/png;base64,{base64.b64encode(content).decode()}"
    game = stage(thing("map") | {"picture": {"file": "map.png", "alt": "A bay.", "data": data}})
    _, out = typing(game, "x map\nx map")
    [file] = Path("runs").glob("*.png")
    assert file.read_bytes() == content
    assert f"[Picture: A bay.]\nOpen the picture: {file}" in out


@pytest.mark.parametrize(
    ("typed", "offered"),
    [("pre", ["press "]), ("press sw", ["switch"]), ("go to ", ["study", "hall"])],
)
def test_completion_knows_verbs_and_only_the_rooms_heard_of(typed, offered):
    world = open_world(manor())
    completer = NameCompleter(world.view, [], Surroundings.of(world))
    assert [c.text for c in completer.get_completions(Document(typed), None)] == offered
