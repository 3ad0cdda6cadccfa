"""A file of format 2 is read as it was meant, or the slip is named with its line."""

import json
import re
import shutil
import unicodedata
from pathlib import Path

import pytest

from planner_exec import check, load_stage
from support import ROOT


def saved_as(encoding, line_end="\n"):
    return lambda text: text.replace("\n", line_end).encode(encoding)


def with_keys(change):
    return lambda text: re.sub(r"(?m)^([ -]*)([\w ]+):(?= |$)", change, text)


EITHER = {
    "notepad": saved_as("utf-8-sig", "\r\n"),
    "utf-16": saved_as("utf-16", "\r\n"),
    "utf-16 with no mark": saved_as("utf-16-be"),
    "old mac": saved_as("utf-8", "\r"),
    "no-break spaces": lambda text: re.sub(r"(?m)^([ -]*[\w ]+:) ", "\\1\xa0", text),
    "trailing spaces": lambda text: re.sub(r"(?m)([\]}:])$", r"\1  ", text),
}
FORMS = {
    "clock-house": EITHER
    | {
        "upper keys": with_keys(
            lambda key: key[0] if key[2] in ("north", "east", "south", "west") else key[0].upper()
        ),
        "bare truth": lambda text: re.sub('"(on|off|true)"', r"\1", text),
        "capital truth": lambda text: text.replace('"true"', "TRUE"),
    },
    "tsukimi-yu-ja": EITHER
    | {
        "shift-jis": saved_as("cp932", "\r\n"),
        "euc-jp": saved_as("euc-jp"),
        "decomposed": lambda text: unicodedata.normalize("NFD", text),
        "half-width": lambda text: text.replace("トゥルー", "ﾄｩﾙｰ").replace("フラグ", "ﾌﾗｸﾞ"),
        "full-width": lambda text: text.replace('"342"', "３４２"),
    },
}


@pytest.mark.parametrize(("name", "form"), [(n, form) for n in FORMS for form in FORMS[n]])
def test_a_bundled_stage_saved_another_way_is_the_same_stage(load, name, form):
    shutil.copy(ROOT / "stages" / f"{name}.png", ".")
    text = (ROOT / "stages" / f"{name}.yaml").read_text("utf-8")
    assert (changed := FORMS[name][form](text)) != text
    assert load(f"{name}.yaml", changed) == load_stage(name)


@pytest.mark.parametrize(
    ("written", "plain"),
    [
        ("states: [on, off]", {"states": {"on": "", "off": ""}}),
        ("states: [a: Up., b]", {"states": {"a": "Up.", "b": ""}}),
        ("隠す: はい", {"hidden": True}),
        (
            "reactions: {verb: go, set: [n: +1, f: yes]}",
            {"reactions": [{"verb": "go", "set": {"n": "+1", "f": "yes"}}]},
        ),
        (
            "reactions: {verb: go, set: {ｎ: -1, f: true}}",
            {"reactions": [{"verb": "go", "set": {"n": -1, "f": True}}]},
        ),
    ],
)
def test_shorthand_means_what_json_spells_out(load, written, plain):
    text = f"flags: f\ncounters: {{name: n, max: 2}}\nobjects:\n- name: x\n  {written}"
    data = {"flags": ["f"], "counters": [{"name": "n", "max": 2}]}
    data["object_definitions"] = [{"name": "x", **plain}]
    assert load("s.yaml", text) == load("s.json", json.dumps(data))


HEAD = """rooms: [hall, yard]
flags: [alarm]
counters: {name: tries, start: 3}
endings: {name: out, kind: good}
objects:
- {name: lamp, room: hall, states: [on, off], reactions: {item to retrieve: key}}
- name: door
  room: hall
"""


@pytest.mark.parametrize(
    ("condition", "cause"),
    [
        ("lmap is off", "did you mean 'lamp'?"),
        ("lamp is dark", "'dark' is no state of lamp; there are on, off"),
        ("lamp", "say what lamp must be"),
        ("key", "write `has key`"),
        ("has kye", "nothing gives the item 'kye'"),
        ("in yrad", "'yrad' is no room"),
        ("alarm is loud", "alarm can be on or off"),
        ("tries is 4", "tries counts from 0 to 3"),
        ("lamp > 1", "lamp is no counter"),
        ("alarm and has key or in yard", "use brackets"),
        ("alarm and", "a condition is missing"),
        ("(alarm", "never closed"),
        ("alarm)", "out of place"),
        ("lampが消灯", "'消灯' is no state of lamp"),
        ("open('ran', 'w')", "'open' is no flag"),
        pytest.param("(" * 30 + "alarm" + ")" * 30, "nested 20 deep", id="deep"),
        pytest.param("alarm or " * 600 + "alarm", "5,000 characters", id="long"),
    ],
)
def test_a_mistake_in_a_condition_is_named_with_its_line(refusal, condition, cause):
    message = refusal("s.yaml", f"{HEAD}  visible when:\n  - alarm\n  - {condition}")
    assert message.startswith("s.yaml, line 11, object 'door', 'visible when', entry 2: ")
    assert cause in message


# The slip is on the last line of each.
@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("  descriptions:\n  - message: a\n    when: alram", "description 1, 'when': 'alram'"),
        ("  topics:\n  - name: a\n    choices:\n    - name: b\n      条件: alram", "'alram'"),
        ("  lock:\n    answer: a\n    wrong:\n      when: alram", "'alram'"),
        ("hints:\n- tiers: a\n  until: alram", "'alram'"),
        ("  reactions:\n    verb: a\n    set:\n      alarm: on\n      lamp: dim", "'dim' is no"),
        ("  reactions: {verb: a, set: alarm}", "say what 'alarm' becomes"),
        ("  reactions: {verb: a, id: b, set: {b: on}}", "is an id, which cannot be set"),
        ("  reactions: {verb: a, ending: oot}", "did you mean 'out'?"),
        ("  reactions: {verb: a, go to: attic}", "'attic' is no room"),
        ("  reactions: {set: {lamp: off}}", "give this reaction a verb"),
        ("  reactions: {ending: out}", "give this reaction a verb"),
        ("  reactions: {item to retrieve: goal}", "give this reaction a verb"),
        ("  reactions: {verb: a, required item: key}", "write `when: has ITEM`"),
        ("  reactions: {answer: a}", "has no lock"),
        ("  verb: open", "it has no states"),
        ("  states: open, shut", "give two states or more"),
        ("  states: [open, Open]", "given twice"),
        ("  states: {shut: Shut, and barred., open: Open.}", "holds a comma in quotes"),
        ("  lock: {message: a}", "either an answer or a sequence"),
        ("  lock:\n    sequence: red, green", "two steps or more"),
        ("  lock: {sequence: [a, b], choices: [a, c]}", "not among the choices"),
        ("  lock: {answer: '...'}", "punctuation does not count"),
        ("  picture: {file: a.png}", "'alt' is missing"),
        ("  picture: {file: a.png, alt: b}", "cannot read a.png"),
        ("  picture: {file: s.yaml, alt: b}", "is not a PNG"),
        ("  picture: {file: ../a.png, alt: b}", "in the stage's folder"),
        ("- name: box", "say which room"),
        ("- {name: alarm, room: hall, states: [a, b]}", "the flag 'alarm' has that name"),
        ("items: {name: key, reactions: {required item: key}}", "write a combination"),
        ("move limit: {moves: 5, ending: out}", "is a bad ending"),
        ("  lock:\n    answer: a\n  \u3000message: b", "not full-width ones"),
        ("hints:\n- tiers:\n  - a\n   \u3000- b", "not full-width ones"),
        ("  文章：扉だ。", 'not the full-width "："'),
        ("  文章:\u3000扉だ。", "write a plain space"),
    ],
)
def test_a_slip_is_named_with_its_line(refusal, text, cause):
    message = refusal("s.yaml", HEAD + text)
    assert message.startswith(f"s.yaml, line {len((HEAD + text).splitlines())}")
    assert cause in message


def test_a_mistyped_key_is_not_taken_for_a_rooms_name(load, refusal):
    text = "もの: {名前: 箱, 部屋: 蔵}\n部屋一覧:\n- 蔵\n- "
    assert "line 4" in refusal("s.yaml", text + "名前：庭")
    assert load("s.yaml", text + "二階：奥").rooms[1].name == "二階:奥"


def test_a_stage_that_says_format_1_cannot_use_format_2(refusal):
    message = refusal("s.yaml", "format_version: 1\nobjects:\n- name: a\n  states: [b, c]")
    assert message == "s.yaml, line 4, object 'a', 'states': this needs format_version 2"


@pytest.mark.parametrize(
    ("line", "doubt"),
    [
        ("message: Room #3 is here", "only 'Room'"),
        ("message: #3 is here", "only ''"),
        ("lock: {answer: [ほたる、蛍]}", "'ほたる、蛍' is one entry"),
        ("錠: {答え: ［ほたる，蛍］}", "is one entry"),
        ("lock:\n    answer: Rex, Rexy", "'Rex, Rexy' is one entry"),
        ("reactions: {item to retrieve: [薪、マッチ]}", "'薪、マッチ' is one entry"),
        ("message: 'Room #3'  # a comment", None),
        ("message: Room # a comment", None),
        ("lock: {answer: 'Open, sesame'}", None),
        ("message: 薪、マッチ\nヒント: {段階: [まず、見る]}", None),
    ],
)
def test_check_warns_of_what_yaml_may_have_misread(line, doubt):
    Path("s.yaml").write_text(text := f"objects:\n- name: a\n  {line}", "utf-8")
    warnings = [problem.message for problem in check("s.yaml").problems if problem.kind == "file"]
    place = f"s.yaml, line {len(text.splitlines())}: "
    assert [w.startswith(place) and doubt in w for w in warnings] == ([True] if doubt else [])
