import json
import re

import pytest

from planner_exec import load_stage
from planner_exec.core.usage import Usage
from planner_exec.playtesting.critic import MAX_EDITS
from planner_exec.playtesting.critic.spoilers import states_answer
from planner_exec.playtesting.results import Exhibit, Finding
from planner_exec.worlds.escape.checking import check
from planner_exec.worlds.escape.script import Script
from planner_exec.worlds.escape.stage import Hint
from support import DATA, act, reaction, stage, thing
from support.critic import NOTHING, criticised, edits, reword, stalled
from support.dial import Dial

DOMINO = ["use_item", "domino", "dress form"]
FORM = ["examine", "dress form"]
CROCK = ["examine", "cream crock"]
THAW = ["use_item", "salt", "cold cupboard"]
SLOT = "At its waist is an oblong slot, marked with two rows of pips."
CLUELESS = {"step": DOMINO, "source": "none"}

STOREHOUSE = stage(
    thing("机", reaction(gives="銀の鍵", message="引き出しに鍵がある。")),
    thing("扉", reaction("銀の鍵", "goal"), message="重い扉だ。"),
    room_state="蔵から脱出せよ。",
)


def planted(name):
    return load_stage(DATA / "playtests" / name / "stage.json")


def critique(world, *replies, **more):
    return criticised(planted(world) if isinstance(world, str) else world, *replies, **more)


def test_the_critic_reads_the_stage_and_the_analysis():
    heard = []
    finding = Finding("weak-hint", "high", "Found by trial.", "dress form", ("17 wasted",), "")
    told = {"puzzles": [stalled(DOMINO)], "findings": [finding], "heard": heard}
    result = critique("attic", {"judgements": [CLUELESS]}, **told)
    [(system, account)] = heard
    assert "Write in English" in system.text
    for part in ("smells of camphor", "Found by trial.", '"guessed":1', "clue wanted:"):
        assert part in account.text
    assert (result.revised, result.diff, result.problems) == (None, "", ())
    assert result.clueless == (act(*DOMINO),)


def test_the_critic_hears_every_player_and_only_what_is_open():
    def tried(player, reason):
        return Exhibit(0, 1, player, act(*DOMINO), "No.", reason, act(*FORM))

    exhibits = (
        *(tried("hasty", f"Guess {n}.") for n in range(20)),
        tried("novice", "It has pips."),
    )
    findings = [
        Finding("weak-hint", "high", "", "", (), "", exhibits=exhibits),
        Finding("softlock", "high", "Meant to be so.", "", (), "", accepted=True),
    ]
    heard = []
    critique("attic", NOTHING, findings=findings, heard=heard)
    account = heard[0][1].text
    assert '"reason":"It has pips.","relied on":["examine","dress form"]' in account
    assert "Guess 9." not in account
    assert "Meant to be so." not in account


def test_a_new_hint_is_applied_to_a_copy_and_noted():
    attic = planted("attic")
    result = critique(attic, edits(reword(FORM, "", SLOT, hints_at=DOMINO)))
    [edit] = result.edits
    assert edit.new == f"{edit.old} {SLOT}"
    assert (edit.place, edit.at, edit.hints_at) == ("examine dress form", act(*FORM), act(*DOMINO))
    assert not edit.gives_answer
    assert f'+      "message": "{edit.new}",\n' in result.diff
    assert result.revised.notes.hints[-1].quote == SLOT
    assert check(result.revised).problems == []
    assert attic == planted("attic")


@pytest.mark.parametrize(
    ("old", "new", "quote"),
    [
        ("small brass", "tiny golden", ["a tiny golden keyhole"]),
        ("has a small", "shows one", ["shows one"]),
        ("A tall", "A looming", ["a small brass keyhole"]),
        ("Its door has a small brass keyhole.", "", []),
    ],
)
def test_the_notes_follow_a_rewording(old, new, quote):
    revised = critique("attic", edits(reword(["examine", "wardrobe"], old, new))).revised
    assert [h.quote for h in revised.notes.hints if h.source[1] == "wardrobe"] == quote
    assert check(revised).problems == []


@pytest.mark.parametrize(
    ("at", "old"),
    [
        ("premise", "Get ashore."),
        (["examine", "bunk"], "stowed"),
        (["use_item", "vinegar", "deck locker"], "with a groan"),
        (["combine_item", "Rope", "grappling hook"], "test the knot"),
    ],
)
def test_any_text_can_be_reworded(at, old):
    revised = json.dumps(critique("barge", edits(reword(at, old, "FRESH"))).revised.to_json())
    assert revised.count("FRESH") == 1
    assert old not in revised


def test_an_added_reaction_keeps_its_item():
    at = ["use_item", "Lamp Oil", "deck locker"]
    result = critique("barge", edits({"kind": "add_reaction", "at": at, "new": "It runs off."}))
    added = result.revised.object_definitions[2].reactions[-1]
    assert (added.required_item, added.keep_item, added.is_only_text) == ("lamp oil", True, True)


@pytest.mark.parametrize(
    ("name", "edit"),
    [
        ("cellar", {"kind": "keep item", "at": "use_item(match, candle stub)"}),
        ("dairy", {"kind": "hide", "at": CROCK}),
        ("dairy", {"kind": "require", "at": CROCK, "after": THAW, "new": "It is behind ice."}),
    ],
)
def test_a_structural_edit_mends_the_flaw(name, edit):
    assert check(planted(name)).problems
    assert check(critique(name, edits(edit)).revised).problems == []


@pytest.mark.parametrize(
    ("edit", "reason"),
    [
        (reword(CROCK, "a silver crock", "x"), "is not in that text"),
        (reword(CROCK, "a", "x"), "more than once"),
        (reword(CROCK, "muslin", "muslin"), "changes nothing"),
        (reword(["examine", "cow"], "", "x"), "no object “cow”"),
        (reword(CROCK, "", "x", hints_at=["examine", "cow"]), "no object “cow”"),
        ({"kind": "add_reaction", "at": THAW, "new": "x"}, "already has a reaction"),
        ({"kind": "add_reaction", "at": ["use_item", "egg", "churn"], "new": "x"}, "no item"),
        ({"kind": "add_reaction", "at": CROCK, "new": "x"}, "cannot be made there"),
        ({"kind": "keep_item", "at": ["use_item", "salt", "churn"]}, "no reaction"),
        ({"kind": "hide", "at": ["examine", "yard door"]}, "not proved solvable"),
        ({"kind": "hide", "at": ["examine", "milking stool"]}, "out of reach"),
        ({"kind": "require", "at": THAW, "after": CROCK}, "notes no longer match"),
    ],
)
def test_a_bad_edit_is_rejected_and_sent_back_once(edit, reason):
    heard = []
    result = critique("dairy", edits(edit), edits(edit), heard=heard)
    [rejected] = result.edits
    assert reason in rejected.rejected
    assert reason in heard[1][-1].text
    assert (result.revised, result.diff) == (None, "")


def test_an_edit_that_makes_a_softlock_is_rejected():
    world = stage(
        thing("box", reaction(gives="key")),
        thing("note", reaction(message="Hello.")),
        thing("stove", reaction(hide=["note"])),
        thing("door", reaction("key", "goal")),
    )
    edit = {"kind": "require", "at": ["use_item", "key", "door"], "after": ["examine", "note"]}
    [rejected] = critique(world, edits(edit), NOTHING).edits
    assert "“examine stove” can leave the stage unwinnable" in rejected.rejected


def test_a_flaw_of_the_original_does_not_block_other_edits():
    assert critique("cellar", edits(reword("premise", "", "Hurry."))).revised


def test_a_correction_is_used_and_a_repeat_is_applied_once():
    good = reword(FORM, "", SLOT)
    first = edits(good, reword("premise", "The stairs", "The steps"))
    result = critique("attic", first, edits(good, reword("premise", "loft ladder", "stair")))
    assert [bool(edit.rejected) for edit in result.edits] == [False, True, False]
    assert result.diff.count(SLOT) == 1
    assert result.usage == Usage(200, output_tokens=20)


@pytest.mark.parametrize(
    ("changed", "reason"),
    [
        ({}, None),
        ({"quote": "a domino-shaped slot"}, "not in that text"),
        ({"source": ["examine", "globe"]}, "not in that text"),
        ({"source": ["examine", "cow"]}, "no object"),
        ({"quote": " "}, "quotes nothing"),
        ({"step": ["examine", "trunk"]}, "No clue was wanted"),
        ({"source": "none"}, "not in the form"),
    ],
)
def test_a_judgement_must_quote_the_stage(changed, reason):
    entry = {"step": DOMINO, "source": FORM, "quote": "sixty years ago", "comment": "Faint."}
    replies = {"judgements": [entry | changed]}, *[NOTHING] * bool(reason)
    result = critique("attic", *replies, puzzles=[stalled(DOMINO)])
    assert not result.clueless
    if reason:
        assert not result.judgements
        assert reason in result.problems[0]
    else:
        [judgement] = result.judgements
        assert (judgement.hint.quote, judgement.comment) == ("sixty years ago", "Faint.")


def test_silence_about_a_puzzle_is_asked_about_and_is_no_judgement():
    heard = []
    result = critique("attic", NOTHING, NOTHING, puzzles=[stalled(DOMINO)], heard=heard)
    assert '["use_item","domino","dress form"] needs a judgement' in heard[1][-1].text
    assert not result.clueless
    assert "whether any text hints at “use domino on dress form”" in result.problems[0]


def test_a_clue_in_the_premise_is_not_called_none():
    entry = {"step": DOMINO, "source": "premise", "quote": "loft ladder"}
    result = critique("attic", {"judgements": [entry, CLUELESS]}, puzzles=[stalled(DOMINO)])
    assert not result.clueless
    assert result.judgements[0].hint.source == ("opening", "text")


@pytest.mark.parametrize("is_only_cited", [True, False])
def test_a_clue_is_wanted_unless_the_designer_named_one(is_only_cited):
    hints, heard = (Hint(step=DOMINO, source=FORM),), []
    puzzle = stalled(DOMINO, hints, cited=hints * is_only_cited)
    critique("attic", NOTHING, *[NOTHING] * is_only_cited, puzzles=[puzzle], heard=heard)
    assert ("clue wanted:" in heard[0][1].text) == is_only_cited


def test_prose_fences_and_loose_json_are_forgiven():
    reply = """I first thought {"edits": []}, but:
```json
{"Judgments": null, "Edits": {"Kind": "Reword", "at": "premise", "new": "Go, ]", "mood": 1,},}
```"""
    assert critique("attic", reply).revised.room_state.endswith("roof. Go, ]")


@pytest.mark.parametrize(
    "reply",
    [
        "",
        "Looks fine to me.",
        '{"edits": [{"kind": "reword", "at": "premise", "new": "Cut o',
        '{"edits": ' + "[" * 100_000,
        edits("reword it"),
        edits({"kind": "delete", "at": FORM}),
        edits({"kind": "reword", "new": "Where?"}),
        edits(reword(["examine"], "", "x")),
        edits(reword(FORM, 3, {})),
        {"judgements": [{"step": 1}]},
    ],
    ids=range(10),
)
def test_an_unusable_reply_is_reported(reply):
    result = critique("attic", reply, reply)
    assert len(result.problems) == 1
    assert result.revised is None


def test_a_limit_keeps_what_was_accepted():
    result = critique("attic", edits(reword(FORM, "", SLOT), "?"), None)
    assert SLOT in result.diff
    assert "unanswered" in result.problems[-1]
    assert critique("attic", None).usage == Usage()


def test_edits_are_capped():
    result = critique("attic", edits(*(reword(FORM, "", f"Mark {n}.") for n in range(30))))
    assert len(result.edits) == MAX_EDITS
    assert "of 30 edits" in result.problems[0]


def test_control_characters_do_not_reach_the_stage():
    result = critique("attic", edits(reword(FORM, "", "\x1b[2J\ud800")))
    assert result.edits[0].new.endswith(r"\x1b[2J\ud800")


def test_plugins_are_kept():
    safe = thing("safe", gimmick={"type": Dial.kind, "item to retrieve": "goal"})
    result = critique(stage(safe).using(Dial), edits(reword("premise", "", "Open it.")))
    assert result.revised.plugins == (Dial,)


def test_a_rewording_that_completes_the_answer_is_flagged():
    [edit] = critique("barge", edits(reword(["examine", "logbook"], "lamp oil", "vinegar"))).edits
    assert edit.gives_answer
    assert not edit.rejected


def test_a_japanese_stage_is_edited_in_japanese():
    heard = []
    entry = reword(["examine", "扉"], "", "銀の鍵を使え。")
    result = critique(STOREHOUSE, edits(entry), heard=heard)
    assert "Write in Japanese" in heard[0][0].text
    assert "重い扉だ。銀の鍵を使え。" in result.diff
    assert result.edits[0].gives_answer


def test_all_that_the_report_shows_of_a_japanese_stage_is_japanese():
    door = ["use_item", "銀の鍵", "扉"]
    first = edits(
        reword("premise", "", "急げ。"),
        {"kind": "keep_item", "at": door},
        {"kind": "require", "at": door, "after": ["examine", "机"]},
        {"kind": "hide", "at": ["examine", "扉"]},
        reword(door, "金の鍵", "鍵"),
        reword(["examine", "窓"], "", "鍵"),
        {"kind": "delete"},
    )
    result = critique(STOREHOUSE, first, "Sorry.", puzzles=[stalled(door)])
    assert [bool(edit.rejected) for edit in result.edits] == [False] * 3 + [True] * 3
    assert [edit.place for edit in result.edits[:2]] == ["冒頭の文章", "銀の鍵を扉に使う"]
    assert len(result.problems) == 6
    shown = [*result.problems, *(e.place + e.old + e.new + e.rejected for e in result.edits)]
    assert not re.search("[A-Za-z]", "".join(shown))
    assert result.diff.startswith("--- 修正前\n+++ 修正後\n")
    assert '"導入": "蔵から脱出せよ。急げ。"' in result.diff


@pytest.mark.parametrize(
    ("text", "at", "flagged"),
    [
        ("Use the domino on the dress form.", None, True),
        ("You should put a domino in here.", FORM, True),
        ("The brass key opens the wardrobe.", None, True),
        ("It has a slot the size of a domino.", FORM, False),
        ("Use the thimble on the dress form.", None, False),
        ("Put the domino somewhere safe.", ["examine", "globe"], False),
        ("扉に銀の鍵を使ってください。", None, True),
        ("ここに鍵を差し込もう。", ["examine", "扉"], True),
        ("鍵穴は銀色に光っている。", ["examine", "扉"], False),
    ],
)
def test_what_counts_as_stating_the_answer(text, at, flagged):
    script = Script(planted("attic") if text.isascii() else STOREHOUSE)
    assert states_answer(text, script, at and act(*at)) == flagged
