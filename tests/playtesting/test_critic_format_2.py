import json

import pytest

from planner_exec import load_stage
from planner_exec.playtesting.critic import apply_edits
from planner_exec.worlds.escape.checking import check
from planner_exec.worlds.escape.rules import Rules
from support import act
from support.critic import NOTHING, criticised, edits, reword, stalled

LODGE = """\
premise: Leave the lodge.
rooms:
  - name: porch
    message: Boots everywhere.
    descriptions: [{when: lamp is off, message: Pitch dark.}]
    exits: [{to: den, when: open, not yet message: The gate holds., message: You squeeze in.}]
  - den
counters: [{name: tries, start: 3}]
objects:
  - name: lamp
    room: porch
    verb: flip
    states: {"on": It glares., "off": It is cooling.}
  - name: poster
    room: porch
    picture: {file: poster.png, alt: An otter asleep.}
    descriptions:
      - {when: lamp is off, message: It glows., picture: {file: poster.png, alt: A skeleton.}}
  - name: gate
    room: porch
    lock:
      answer: otter
      id: open
      message: It gives.
      wrong: {message: A buzzer., set: {tries: -1}}
    reactions:
      - {answer: beaver, message: Too toothy.}
  - name: warden
    room: den
    topics:
      - name: leaving
        message: Say please.
        choices: [{name: please, message: Take this., item to retrieve: [coin, stamp]}]
  - name: slot
    room: den
    reactions:
      - {required items: [coin, stamp], message: It swallows both., id: paid}
  - name: lever
    room: den
    reactions:
      - {verb: pull, when: paid, not yet message: Jammed., id: pulled}
items: [{name: coin, message: Bent copper.}]
endings:
  - {name: home, kind: good, when: pulled, message: Fresh air.}
  - {name: alarm, kind: bad, when: tries is 0}
hints:
  - tiers: [Study the wall., Name the animal.]
"""
GATE, POSTER = ["solve", "gate"], ["examine", "poster"]


@pytest.fixture
def path(tmp_path):
    (tmp_path / "poster.png").write_bytes(b"\x89PNG of an otter")
    (tmp_path / "lodge.yaml").write_text(LODGE)
    return tmp_path / "lodge.yaml"


def revise(path, *entries):
    """Whatever the critic may do passes `check`, and can be written into the file."""
    lodge = load_stage(path)
    result = criticised(lodge, edits(*entries))
    apply_edits(path, lodge, result.revised)
    assert check(path).problems == []
    return result


@pytest.mark.parametrize(
    ("at", "old"),
    [
        (["go", "porch"], "Boots"),
        (["go", "Porch"], "Pitch"),
        (["go", "den"], "The gate holds"),
        (["go", "den"], "squeeze"),
        (["examine", "lamp"], "cooling"),
        (["do", "flip", "lamp"], "glares"),
        (POSTER, "asleep"),
        (POSTER, "glows"),
        (POSTER, "skeleton"),
        (GATE, "gives"),
        (GATE, "buzzer"),
        (["enter", "OTTER", "gate"], "gives"),
        (["enter", "stoat", "gate"], "buzzer"),
        (["enter", "Beaver", "gate"], "toothy"),
        (["talk", "leaving", "warden"], "Say"),
        (["talk", "please", "warden"], "Take"),
        (["use_item", "stamp", "slot"], "swallows"),
        (["do", "pull", "lever"], "Jammed"),
        (["examine", "coin"], "Bent"),
        (["reach", "home"], "Fresh"),
        (["hint"], "animal"),
    ],
)
def test_any_text_can_be_reworded(path, at, old):
    revise(path, reword(at, old, "NEW"))
    assert path.read_text() == LODGE.replace(old, "NEW")


def test_added_words_go_where_they_are_read(path):
    revise(path, reword(["examine", "lamp"], "", "Moths."), reword(["go", "den"], "", "Warm."))
    expected = LODGE.replace("glares.", "glares. Moths.")
    assert path.read_text() == expected.replace("- den", "- {name: den, message: Warm.}")


def test_a_picture_is_neither_sent_nor_shown_nor_lost(path):
    heard, lodge = [], load_stage(path)
    result = criticised(lodge, edits(reword(POSTER, "asleep", "awake")), heard=heard)
    assert "An otter asleep." in heard[0][1].text
    assert "base64" not in heard[0][1].text + result.diff
    assert json.dumps(result.revised.to_json()).count("base64") == 2


@pytest.mark.parametrize(
    ("hints_at", "spelt", "noted"),
    [
        (GATE, GATE, [("enter", "otter", "gate")]),
        (["enter", "Otter", "Gate"], GATE, [("enter", "otter", "gate")]),
        (
            ["use_item", "stamp", "slot"],
            ["use_item", "coin", "slot"],
            [("use_item", "coin", "slot")],
        ),
        (["go", "den"], ["go", "den"], [("go", "den")]),
        (["reach", "home"], ["reach", "home"], []),
    ],
)
def test_an_edit_is_spelt_as_the_analysis_and_noted_as_check_has_it(path, hints_at, spelt, noted):
    result = revise(path, reword(["examine", "Poster"], "", "Whiskers.", hints_at=hints_at))
    assert (result.edits[0].at, result.edits[0].hints_at) == (act(*POSTER), act(*spelt))
    assert [hint.step for hint in result.revised.notes.hints] == noted


@pytest.mark.parametrize(
    ("step", "source", "quote"),
    [(GATE, POSTER, "An otter"), (["reach", "home"], ["do", "pull", "lever"], "Jammed")],
)
def test_a_judgement_keeps_the_spelling_of_its_puzzle(path, step, source, quote):
    reply = {"judgements": [{"step": step, "source": source, "quote": quote}]}
    [judgement] = criticised(load_stage(path), reply, puzzles=[stalled(step)]).judgements
    assert (judgement.hint.step, judgement.hint.source) == ((*step,), (*source,))


def test_an_answered_wrong_answer_still_costs_a_try(path):
    at = ["enter", "stoat", "gate"]
    result = revise(path, {"kind": "add_reaction", "at": at, "new": "Wetter.", "hints_at": GATE})
    rules = Rules(result.revised)
    state = rules.start
    for _ in range(3):
        state, outcome = rules.apply(state, act(*at))
        assert outcome.text.startswith("Wetter.")
    assert (state.ending, result.edits[0].at) == ("alarm", act(*at))


@pytest.mark.parametrize(
    ("edit", "reason"),
    [
        ({"kind": "add_reaction", "at": ["enter", "otter", "gate"], "new": "x"}, "already has"),
        ({"kind": "add_reaction", "at": ["enter", "otter", "lamp"], "new": "x"}, "has no lock"),
        ({"kind": "add_reaction", "at": ["do", "lick", "lamp"], "new": "x"}, "no verb"),
        ({"kind": "hide", "at": ["examine", "coin"]}, "cannot be made there"),
        ({"kind": "require", "at": GATE, "after": ["talk", "please", "warden"]}, "solvable"),
        (reword(POSTER, "An otter asleep.", ""), "cannot be loaded"),
        (reword(["hint"], "", "x"), "quotes nothing"),
        (reword(["go", "attic"], "", "x"), "no reaction to “go to attic”"),
        (reword(POSTER, "", "x", hints_at=["do", "push", "lever"]), "no reaction"),
    ],
)
def test_a_bad_edit_is_rejected(path, edit, reason):
    result = criticised(load_stage(path), edits(edit), NOTHING)
    assert reason in result.edits[0].rejected
    assert result.revised is None


@pytest.mark.parametrize(
    ("edit", "flagged"),
    [
        (reword(POSTER, "", "The word is OTTER."), True),
        (reword(POSTER, "", "Now pull the lever."), True),
        (reword(POSTER, "", "An otter, by its whiskers."), False),
        (reword(["hint"], "Name the animal", "Enter otter"), False),
    ],
)
def test_what_counts_as_stating_the_answer(path, edit, flagged):
    assert criticised(load_stage(path), edits(edit)).edits[0].gives_answer == flagged
