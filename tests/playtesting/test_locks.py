"""Locks, sequences and dials are puzzles that the persona plays."""

from pathlib import Path

import pytest

from planner_exec import Persona, load_stage, playtest
from planner_exec.worlds import open_world
from planner_exec.worlds.replay import read_recording, replay
from support import DATA, act, calling, prompts, reaction, requests, scripted, stage, thing

TWO = [Persona("one", "You are the first.", patience=2), Persona("two", "You are the second.")]


def played(world, *replies, personas=TWO):
    """Every persona gives the same replies."""
    turn = {}

    def reply(messages):
        who = next(p.name for p in personas if p.instructions in messages[0].text)
        turn[who] = turn.get(who, -1) + 1
        said = replies[min(turn[who], len(replies) - 1)]
        suggested = messages[-1].text.partition("# The designer suggests\n")[2]
        return suggested or (said if isinstance(said, str) else said.model_copy())

    return playtest(world, personas=personas, model=scripted(reply), critic=False)


def hows(result, puzzle):
    [record] = [p for p in result.results.analysis.puzzles if p.action == puzzle]
    return [encounter.how for encounter in record.encounters]


def bells(sequence=("green", "red", "blue"), **config):
    config |= {"switches": ["red", "blue", "green"], "sequence": [*sequence]}
    gimmick = {
        "type": "timed-switch",
        "clues": "note",
        "item to retrieve": "goal",
        "config": config,
    }
    return stage(thing("note", message="Nothing useful."), thing("bells", gimmick=gimmick))


def safe(**fields):
    lock = {"answer": "0314", "item to retrieve": "goal"}
    return stage(thing("note", message="Pi day."), thing("safe", lock=lock), **fields)


def test_no_algorithm_plays_a_gimmick_under_test_and_a_guess_is_a_guess():
    presses = calling(*(("press", {"switch": name}) for name in ("green", "red", "blue")))
    result = played(bells(), "examine_new()", "solve(bells) // guess", presses)
    assert hows(result, act("solve", "bells")) == ["guessed", "guessed"]
    assert {step.specialist for run in result.runs for step in run.steps} == {"", "model"}
    assert "You are the second." in requests(result.runs[1])[-1].messages[0].text


def test_one_assist_takes_a_stuck_player_past_a_gimmick():
    world = bells(["red", "blue", "green", "blue", "red", "red", "green"], feedback=False)
    [run] = playtest(world, personas=["hasty"]).runs
    assert (run.won, len(run.assists)) == (True, 1)
    assert replay(open_world(world), read_recording(run.trace)).first_difference is None


@pytest.mark.parametrize("is_a_gimmick", [False, True])
def test_a_shared_wrong_code_is_a_finding_with_the_reading_behind_it(is_a_gimmick):
    gimmick = {"type": "number-lock", "item to retrieve": "goal"}
    gimmick["config"] = {"code": "0314", "feedback": False}
    world = stage(thing("note", message="Pi day."), thing("safe", gimmick=gimmick))
    call = 'enter_code(safe, "{}")' if is_a_gimmick else 'enter("{}", safe)'
    wrong, right = (
        f"{call.format('1403')} // s1 day, month",
        f"{call.format('0314')} // s1 other way",
    )
    top = played(world if is_a_gimmick else safe(), "examine_new()", wrong, right).findings[0]
    assert (top.kind, top.severity) == ("ambiguous-code", "high")
    assert "enter 1403 at safe" in top.message
    assert {(e.player, e.reason, e.reading) for e in top.exhibits} == {
        (name, "day, month", "Pi day.") for name in ("one", "two")
    }


def test_a_stuck_player_gets_the_designers_tiers_before_the_answer():
    world = safe(hints=[{"tiers": ["Think of circles.", "March comes first."]}])
    result = played(world, "examine_new()", "enter(1, safe) // guess", personas=TWO[:1])
    [run] = result.runs
    assert "hint" not in requests(run)[0].messages[0].text
    told = ["circles" in p for p in prompts(run)], ["March" in p for p in prompts(run)]
    assert told[0].index(True) < told[1].index(True) < len(prompts(run)) - 1
    assert [assist.action.tool for assist in run.assists] == ["hint", "hint", "enter"]
    [met] = result.results.analysis.puzzles[0].encounters
    assert (run.won, met.how, met.tiers) == (True, "assisted", 2)


def test_a_dial_is_judged_at_the_step_that_waits_for_it():
    world = stage(
        thing("map", message="Face the sunrise."),
        thing("dial", verb="turn", states=dict.fromkeys(["north", "east", "south", "west"], "")),
        thing("door", reaction("", "goal", verb="push", when="dial is west")),
    )
    east, west = "do(turn, dial) // s1 sunrise\ndo(push, door)", "do(turn, dial) // guess\n" * 2
    result = played(world, "examine_new()", east, f"{west}do(push, door)")
    [door] = result.results.analysis.puzzles
    assert (door.action, door.settings) == (act("do", "push", "door"), ("dial",))
    assert hows(result, door.action) == ["guessed", "guessed"]
    assert "dial: east" in result.findings[0].message


@pytest.mark.parametrize("name", ["clock-house", "tsukimi-yu-ja"])
def test_a_player_who_only_follows_assists_reaches_the_true_ending(name):
    world = load_stage(name)
    result = played(world, "examine_new()", personas=[Persona("idle", "Wait.", patience=1)])
    [true] = [ending.name for ending in world.endings if ending.kind == "true"]
    assert result.runs[0].steps[-1].outcome.ending == true
    analysis = result.results.analysis
    assert {"solve", "use_item", "do"} <= {puzzle.action.tool for puzzle in analysis.puzzles}
    assert any(puzzle.settings for puzzle in analysis.puzzles)
    assert all(run.won for run in analysis.blind_runs)


def test_several_wrong_readings_of_one_clue_are_one_finding():
    tries = "\n".join(f'enter("{code}", safe) // s1 a date' for code in ("1403", "3141", "0314"))
    result = played(safe(), "examine_new()", tries)
    [code] = [finding for finding in result.findings if finding.kind == "ambiguous-code"]
    assert (code.id, len(code.exhibits)) == ("ambiguous-code: solve(safe)", 4)


def test_the_chart_gives_a_lock_its_difficulty():
    folder = DATA / "blind-trial" / "s06"
    playtest(folder / "s06.yaml", personas=[], traces=folder.glob("*.jsonl")).save("runs")
    chart = Path("runs/report.md").read_text().partition("```mermaid")[2]
    [node] = [line for line in chart.splitlines() if "9472" in line][:1]
    assert "No. 1" in node
