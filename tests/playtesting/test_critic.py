import asyncio
import json

import pytest

from planner_exec import load_stage
from planner_exec.core.messages import Message
from planner_exec.core.usage import Usage
from planner_exec.playtesting.critic import MAX_EDITS, criticise
from planner_exec.playtesting.critic.editing import states_answer
from planner_exec.playtesting.results import Analysis, Encounter, Finding, PuzzleRecord
from planner_exec.trace.events import Reply
from planner_exec.worlds.escape.checking import check
from support import DATA, act, reaction, stage, thing
from support.dial import Dial

DOMINO = ["use_item", "domino", "dress form"]
FORM = ["examine", "dress form"]
CROCK = ["examine", "cream crock"]
THAW = ["use_item", "salt", "cold cupboard"]
SLOT = "At its waist is an oblong slot, marked with two rows of pips."
NOTHING = {"edits": []}

STOREHOUSE = stage(
    thing("机", reaction(gives="銀の鍵", message="引き出しに鍵がある。")),
    thing("扉", reaction("銀の鍵", "goal"), message="重い扉だ。"),
    room_state="蔵から脱出せよ。",
)


def planted(name):
    return load_stage(DATA / "playtests" / name / "stage.json")


def critique(world, *replies, heard=None):
    """The critique of a playtest in which one player stalled at the attic's unhinted step."""
    world = planted(world) if isinstance(world, str) else world
    stalled = PuzzleRecord(act(*DOMINO), (), (Encounter(0, "guessed", 20, 17, "unknown"),), 12, 1)
    analysis = Analysis(check(world), puzzles=(stalled,), judges_hints=True)
    finding = Finding("weak-hint", "high", "Found by trial.", "dress form", ("17 wasted",), "")
    script = list(replies)

    async def ask(messages):
        if heard is not None:
            heard.append(messages)
        if (reply := script.pop(0)) is None:
            return None
        text = reply if isinstance(reply, str) else json.dumps(reply)
        return Reply(1, "critic", Message("assistant", text), Usage(100, output_tokens=10))

    result = asyncio.run(criticise(analysis, [finding], ask, "scripted"))
    assert not script
    return result


def edits(*entries):
    return {"edits": entries}


def reword(at, old, new, **more):
    return {"kind": "reword", "at": at, "old": old, "new": new, "why": "Clearer.", **more}


def test_the_critic_reads_the_stage_and_the_analysis():
    heard = []
    result = critique("attic", NOTHING, heard=heard)
    [(system, account)] = heard
    assert "Write in English" in system.text
    for part in ("smells of camphor", "Found by trial.", '"guessed":1', "clue wanted:"):
        assert part in account.text
    assert (result.revised, result.diff, result.problems) == (None, "", ())


def test_a_new_hint_is_applied_to_a_copy_and_noted():
    attic = planted("attic")
    result = critique(attic, edits(reword(FORM, "", SLOT, hints_at=DOMINO)))
    [edit] = result.edits
    assert edit.new == f"{edit.old} {SLOT}"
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
        (reword(["examine", "cow"], "", "x"), "no object 'cow'"),
        (reword(CROCK, "", "x", hints_at=["examine", "cow"]), "does not exist"),
        ({"kind": "add_reaction", "at": THAW, "new": "x"}, "already has a reaction"),
        ({"kind": "add_reaction", "at": ["use_item", "egg", "churn"], "new": "x"}, "no item"),
        ({"kind": "add_reaction", "at": CROCK, "new": "x"}, "form of add_reaction"),
        ({"kind": "keep_item", "at": ["use_item", "salt", "churn"]}, "no reaction"),
        ({"kind": "hide", "at": ["examine", "yard door"]}, "not proved solvable"),
        ({"kind": "hide", "at": ["examine", "milking stool"]}, "never come into view"),
        ({"kind": "require", "at": THAW, "after": CROCK}, "route in the notes does not win"),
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
    assert "examine(stove) can leave the stage unwinnable" in rejected.rejected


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
        ({"quote": "a domino-shaped slot"}, "not in examine(dress form)"),
        ({"source": ["examine", "globe"]}, "not in examine(globe)"),
        ({"source": ["examine", "cow"]}, "does not exist"),
        ({"quote": " "}, "quotes nothing"),
        ({"step": ["examine", "trunk"]}, "clue wanted"),
    ],
)
def test_a_judgement_must_quote_the_stage(changed, reason):
    entry = {"step": DOMINO, "source": FORM, "quote": "sixty years ago", "comment": "Faint."}
    result = critique("attic", {"judgements": [entry | changed]}, *[NOTHING] * bool(reason))
    if reason:
        assert not result.judgements
        assert reason in result.problems[0]
    else:
        [judgement] = result.judgements
        assert (judgement.hint.quote, judgement.comment) == ("sixty years ago", "Faint.")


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
    assert states_answer(text, planted("attic") if text.isascii() else STOREHOUSE, at) == flagged
