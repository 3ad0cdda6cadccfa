from string import Formatter

import pytest

from planner_exec.core.text import is_japanese
from planner_exec.playtesting.analysis.finding_texts import texts_in
from support import act, reaction, stage, thing
from support.yard import (
    HINT,
    LOOK,
    OIL_GATE,
    OTHER_HINT,
    WRONG,
    analysed,
    because,
    findings,
    guess,
    run_of,
    yard,
)

FLAILING = LOOK, [*map(guess, WRONG)], [guess(OIL_GATE)]


def found(world, *turns, runs=3, **options):
    return findings(analysed(world, *[run_of(world, *turns, **options)] * runs))


def ranks(results):
    return [(finding.kind, finding.severity) for finding in results]


def test_a_missing_hint_comes_top_with_counts():
    top, *rest = found(yard(OTHER_HINT), *FLAILING)
    assert (top.kind, top.severity, top.action) == ("weak-hint", "high", OIL_GATE)
    assert "3 of 3 runs" in top.message
    assert "Found by trial in 3 of 3 runs." in top.evidence
    assert {finding.severity for finding in rest} == {"low"}


def test_a_missing_hint_outranks_the_texts_that_groping_players_cite():
    results = found(yard(OTHER_HINT), LOOK, [*map(because, WRONG)], [guess(OIL_GATE)])
    assert ranks(results)[:2] == [("weak-hint", "high"), ("misleading-hint", "low")]


@pytest.mark.parametrize("hint", [OTHER_HINT, HINT | {"quote": ""}])
def test_a_misleading_hint_outranks_the_stall_that_it_causes(hint):
    world = yard(hint, poster="Oil the stove to leave.")
    results = found(world, LOOK, [because(WRONG[0])], *FLAILING[1:])
    assert ranks(results)[:2] == [("misleading-hint", "high"), ("weak-hint", "high")]
    assert (results[0].place, results[0].action) == ("examine poster", WRONG[0])
    assert "Oil the stove to leave." in results[0].evidence[0]


def test_a_text_that_spells_out_a_wrong_attempt_is_high_even_if_players_recover():
    world = yard(HINT | {"quote": ""}, poster="Oil the stove to leave.")
    results = found(world, LOOK, [because(WRONG[0])], [because(OIL_GATE, 3)])
    assert ranks(results) == [("misleading-hint", "high")]


def test_stray_tries_and_fallbacks_are_not_high():
    world = yard(HINT)
    hedging = run_of(world, LOOK, [because(WRONG[0]), because(OIL_GATE)])
    straying = run_of(world, LOOK, [because(WRONG[0]), guess(WRONG[1])], [because(OIL_GATE)])
    lucky = run_of(world, LOOK, [guess(OIL_GATE)])
    results = findings(analysed(world, hedging, hedging, straying, lucky))
    assert ranks(results) == [("misleading-hint", "medium"), ("weak-hint", "low")]


def test_a_shared_attempt_with_no_common_clue_wants_a_reaction():
    turns = LOOK, [guess(WRONG[0])], [because(OIL_GATE)]
    assert ranks(found(yard(HINT), *turns)) == [("missing-reaction", "medium")]
    answering = yard(HINT, more=[thing("lamp", reaction("oil", keep=True, message="It is full."))])
    assert found(answering, LOOK, [act("use_item", "oil", "lamp")], [because(OIL_GATE)]) == []


@pytest.mark.parametrize(
    ("world", "options", "top"),
    [
        (yard(HINT), {}, ("weak-hint", "high")),
        (yard(HINT), {"runs": 1}, ("weak-hint", "medium")),
        (yard(HINT), {"prompt": ""}, ("forgotten-clue", "medium")),
        (yard(), {}, ("weak-hint", "high")),
    ],
)
def test_only_a_hint_in_view_is_called_weak(world, options, top):
    assert ranks(found(world, *FLAILING, **options))[0] == top


def test_a_softlock_comes_top_and_its_trap_needs_no_hint():
    world = yard(HINT, more=[thing("drain", reaction("oil", "sludge"))])
    results = found(world, *FLAILING)
    assert (results[0].kind, results[0].action) == ("softlock", act("use_item", "oil", "drain"))
    assert [f.action for f in results if f.kind == "weak-hint"] == [OIL_GATE]


def test_a_shortcut_and_an_unsolvable_stage_need_no_runs():
    chain = [thing(f"box {n}", reaction(f"key {n}", f"key {n + 1}")) for n in range(3)]
    start, door = thing("mat", reaction("", "key 0")), thing("door", reaction("key 3", "goal"))
    leaky = stage(start, *chain, door, thing("window", reaction("key 0", "goal")))
    assert ranks(findings(analysed(leaky)))[0] == ("shortcut", "high")
    assert ranks(findings(analysed(stage(start, door))))[0] == ("unsolvable", "high")


def test_a_shortcut_is_placed_at_the_object_that_should_have_been_hidden():
    boxes = [thing(f"box {n}", reaction(f"key {n}", f"key {n + 1}")) for n in range(2)]
    route = [["examine", "mat"], *(["use_item", f"key {n}", f"box {n}"] for n in range(3))]
    world = stage(
        thing("mat", reaction("", "key 0")),
        *boxes,
        thing("box 2", reaction("key 2", show="hatch")),
        thing("hatch", reaction("", "goal")),
        notes={"route": [*route, ["examine", "hatch"]]},
    )
    top = findings(analysed(world))[0]
    assert (top.kind, top.place) == ("shortcut", "examine hatch")


def test_no_text_is_said_to_be_missing_only_because_the_notes_list_none():
    assert found(yard(OTHER_HINT), *FLAILING)[0].message.startswith("No player named a clue")


def test_a_text_that_belongs_to_a_softlock_is_not_one_to_point_to():
    drain = thing("drain", reaction("oil", message="Glug.", show="rat"))
    world = yard(HINT, more=[drain, thing("rat", message="It is oily.", hidden=True)])
    assert ranks(found(world, LOOK, [because(OIL_GATE)])) == [("softlock", "high")]


def test_the_cap_on_shared_mistakes_is_stated():
    bins = [f"bin {n}" for n in range(10)]
    world = yard(HINT, more=map(thing, bins))
    results = found(world, LOOK, [guess(act("use_item", "oil", name)) for name in bins])
    [rest] = [finding for finding in results if finding.kind == "more-mistakes"]
    assert sum(finding.kind == "missing-reaction" for finding in results) == 5
    assert "There are 5 more" in rest.message
    assert len(rest.evidence) == 5


def test_the_offline_player_judges_no_hints():
    results = found(yard(OTHER_HINT), *FLAILING, model="offline")
    assert ranks(results) == [("hints-not-judged", "low")]


def test_findings_are_in_the_language_of_the_stage():
    top = found(yard(HINT, language="ja"), *FLAILING)[0]
    assert all(map(is_japanese, (top.message, top.fix, top.evidence[0])))


def test_both_languages_say_the_same_things():
    def fields(texts):
        phrases = {**texts.evidence, **{k: " ".join(v) for k, v in texts.findings.items()}}
        return {k: {f for _, f, _, _ in Formatter().parse(v) if f} for k, v in phrases.items()}

    assert fields(texts_in("en")) == fields(texts_in("ja"))
