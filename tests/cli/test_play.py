import io
import json
from pathlib import Path

import pytest
from prompt_toolkit.document import Document

from planner_exec import Run, View, load_stage
from planner_exec.cli.completion import NameCompleter
from planner_exec.cli.typed_commands import read_command
from planner_exec.worlds import open_world
from planner_exec.worlds.escape.rules import TOOLS
from support import LAB_PLANS, act, play

VIEW = View("", TOOLS, (), ("magnet on a cord", "old key", "とんかち"), ("old door", "とびら"))
LAB = """examine old device
x faucet
examine toolbox
examine switchboard
examine chemical shelf
dance
journal wide desk
use clogged pipe on tank
use repaired pipe, faucet
combine nippers with old wiring
combine pure water and fuel gel
use_item(copper wire, old device)
use device fuel on powered device
"""


@pytest.mark.parametrize(
    ("line", "action"),
    [
        ("Examine Old Door", act("examine", "old door")),
        ("use magnet on a cord on old door", act("use_item", "magnet on a cord", "old door")),
        ("use old key old door", act("use_item", "old key", "old door")),
        ("use ghost on old door", act("use_item", "ghost", "old door")),
        ("とびらを調べる", act("examine", "とびら")),
        ("とびらを見る。", act("examine", "とびら")),
        ("とびらにとんかちを使う。", act("use_item", "とんかち", "とびら")),
        ("Look at the old door.", act("examine", "old door")),
        (
            "Use a magnet on a cord on the old door.",
            act("use_item", "magnet on a cord", "old door"),
        ),
        ("use the ghost on the wall", act("use_item", "ghost", "wall")),
        ("調べる　とびら", act("examine", "とびら")),
        ("とんかちをとびらに使う", act("use_item", "とんかち", "とびら")),
        ("とんかちとold keyを組み合わせる", act("combine_item", "とんかち", "old key")),
    ],
)
def test_what_a_person_types(line, action):
    assert read_command(line, VIEW) == action


@pytest.mark.parametrize(
    ("typed", "offered"),
    [
        ("exa", ["examine "]),
        ("use old", ["old key, "]),
        ("use old key on ", ["old door", "とびら"]),
        ("examine do", ["old door"]),
        ("とんかちをとび", ["とびら"]),
    ],
)
def test_completion_offers_only_what_fits(typed, offered):
    completions = NameCompleter(lambda: VIEW, ["quit"]).get_completions(Document(typed), None)
    assert [completion.text for completion in completions] == offered


def test_a_play_is_saved_as_a_trace_that_replays(cli, monkeypatch):
    monkeypatch.setattr("sys.stdin", io.StringIO(LAB))
    result = cli("play", "lab", "--json")
    assert (result.status, result.json["model"], result.json["actions"]) == (0, "human", 11)
    assert "Not understood (unknown action 'dance')" in result.err
    assert result.err.count("too large to read") == 2  # once as read, once in the journal
    assert result.err.count("It looks heavy") == 1
    assert "Every outcome is as recorded." in cli("replay", "lab", result.json["trace"]).out


def test_leaving_early_keeps_the_play_so_far(cli, monkeypatch):
    monkeypatch.setattr("sys.stdin", io.StringIO("工具箱を調べる\n終了\n水槽を調べる\n"))
    result = cli("play", "lab-ja")
    assert result.status == 1
    assert "手に入れた: ニッパー" in result.out
    assert Run.load(next(Path("runs").iterdir())).actions == 1


def test_an_old_trace_on_an_edited_stage_shows_where_it_first_differs(cli):
    trace = play("lab", *LAB_PLANS).trace
    edited = load_stage("lab").to_json()
    edited["object_definitions"][3]["message"] = "It looks light."
    edited["object_definitions"][4]["reactions"].pop()
    Path("edited.json").write_text(json.dumps(edited))
    result = cli("replay", "edited.json", trace, "--json")
    assert result.json["first_difference"]["step"] == 4
    assert result.json["first_changed_effect"]["action"] == ["use_item", "clogged pipe", "tank"]
    assert "before: It looks heavy." in result.err
    assert "now:    Failed: It has no effect." in result.err


@pytest.mark.parametrize(
    ("stage", "line", "action"),
    [
        ("store:", "down", ["down", "store"]),
        ("store:", "down store", ["down", "store"]),
        ("store:", "walk D2 R1", ["walk", "store", "D2 R1"]),
        ("dialogue:speech=true", "say Well, how many?", ["say", "dialogue", "Well, how many?"]),
        ("dialogue:speech=true", "How many?", ["say", "dialogue", "How many?"]),
        ("dialogue:speech=true", "notes", ["notes", "dialogue"]),
        ("mountain-inn", "examine counter", ["examine", "counter"]),
    ],
)
def test_the_only_gimmick_that_could_be_meant_need_not_be_named(stage, line, action):
    assert read_command(line, open_world(stage).view()).as_list() == action


@pytest.mark.parametrize("name", ["The Times", "a cat", "Acme Ltd."])
def test_an_article_or_a_full_stop_that_is_part_of_a_name_stays(name):
    view = View("", TOOLS, visible=(name, "Times", "cat", "Acme Ltd"))
    assert read_command(f"examine {name}", view) == act("examine", name)


@pytest.fixture
def typing(cli, monkeypatch):
    def shown(stage, *lines):
        monkeypatch.setattr("sys.stdin", io.StringIO("\n".join(lines)))
        return cli("play", stage).out

    return shown


@pytest.mark.parametrize(
    ("stage", "line", "reply"),
    [
        ("lab", "solv tank", "(unknown action 'solv')"),
        ("lab", "examin tank", "did you mean 'examine'?"),
        ("lab", "use the key", "(type it as: use ITEM on OBJECT)"),
        ("lab", "Inventory.", "You hold nothing."),
        ("lab-ja", "踊る", "「踊る」という操作はない"),
        ("lab-ja", "ニッパーを使う", "書き方: ○○を△△に使う"),
        ("lab-ja", "工具箱を見る\n持ち物", "持ち物: ニッパー"),
    ],
)
def test_replies_are_in_the_players_terms(typing, stage, line, reply):
    assert reply in typing(stage, line)


def test_a_character_who_is_not_ready_takes_one_line_and_says_so(typing):
    Path("inn.yaml").write_text(
        """
- {name: till, reactions: [{item to retrieve: coin}]}
- name: guest
  gimmick:
    {type: dialogue, config: {speech: true}, needs: coin, not yet message: Later.,
     item to retrieve: goal}
"""
    )
    early = typing("inn.yaml", "Hello there.", "use coin")
    assert "guest: Later.\nLater.\nNot understood (type it as" in early
    assert "say(sentence)" in typing("inn.yaml", "look")
    assert "Nothing stands out." in (ready := typing("inn.yaml", "examine till", "x till"))
    assert ready.count("say(sentence)") == 1
