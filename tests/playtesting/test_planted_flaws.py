import json

import pytest

from planner_exec import load_stage, playtest
from support import DATA

TRIAL = DATA / "blind-trial"
KEY = json.loads((TRIAL / "key.json").read_text("utf-8"))
SEEN_THROUGH = {"s05.yaml", "s07.yaml"}  # both players solved these weak hints at the first try


def findings(name):
    folder = DATA / "playtests" / name
    traces = sorted(folder.glob("*.jsonl"))
    assert len(traces) == 3
    return playtest(load_stage(folder / "stage.json"), personas=[], traces=traces).findings


@pytest.mark.parametrize(
    ("name", "kind", "words"),
    [
        ("attic", "weak-hint", "use domino on dress form"),
        ("barge", "misleading-hint", "examine logbook"),
        ("cellar", "softlock", "use match on candle stub"),
        ("dairy", "shortcut", "shortest win"),
    ],
)
def test_model_played_the_planted_flaw_is_the_top_finding(name, kind, words):
    top, *others = findings(name)
    assert (top.kind, top.severity) == (kind, "high")
    assert words in top.message
    assert [finding for finding in others if finding.severity != "low"] == []


def test_model_played_the_sound_stage_has_no_high_finding():
    assert [finding for finding in findings("forge") if finding.severity == "high"] == []


@pytest.mark.parametrize("file", KEY)
def test_the_blind_trial_leads_with_the_flawed_puzzle_and_passes_the_sound_stages(file):
    folder = TRIAL / file.removesuffix(".yaml")
    found = playtest(folder / file, personas=[], traces=folder.glob("*.jsonl")).findings
    if KEY[file]["kind"] == "sound" or file in SEEN_THROUGH:
        assert {finding.severity for finding in found} == {"low"}
    else:
        assert found[0].severity != "low"
        assert [puzzle.args[-1] in KEY[file]["puzzle"] for puzzle in found[0].puzzles] == [True]
