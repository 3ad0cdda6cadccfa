import pytest

from planner_exec import load_stage, playtest
from support import DATA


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
