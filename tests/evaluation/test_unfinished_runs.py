from pathlib import Path

import pytest

from planner_exec import Action, Budget, Comparison, Run, View, compare, playtest
from planner_exec.core.messages import Message
from planner_exec.core.usage import Usage
from planner_exec.playtesting.results import LEAD_IN, REUSED
from planner_exec.trace.events import Assist, End, Reply, Request, Start
from support import play, reaction, scripted, stage, thing


def run(strategy, tokens, *ending, name="lab"):
    usage, said = Usage(tokens, cost=tokens / 1e4), Message("assistant", "")
    turn = [Request(1, "planner", "m", (), (), usage), Reply(1, "planner", said, usage)]
    return Run([Start(name, strategy, "m", 0, View("", ())), *turn, *ending], Path())


WON = End("won")


@pytest.mark.parametrize("ending", [[End("error")], [End("model_error")], [End("interrupted")], []])
def test_an_unfinished_run_is_no_loss_and_no_saving(ending):
    cut_short = [run("planner", 10, *ending) for _ in range(2)]
    comparison = Comparison([run("planner", 500, WON), *cut_short, run("full-history", 1000, WON)])
    ours, _ = comparison.table()
    assert [ours[key] for key in ("Won", "Unfinished", "Tokens")] == ["1/1", "2", "500"]
    assert ours["Fewer"] == ours["Cheaper"] == "2.0x"
    assert "Unfinished: 2 of 4, with 20 tokens, cost $0.0020." in "\n".join(comparison.notes())
    assert len(comparison.chart().axes[0].lines) == 2


def test_a_row_of_unfinished_runs_has_no_figures():
    comparison = Comparison([run("planner", 500, WON), run("full-history", 900, End("error"))])
    ours, baseline = comparison.table()
    assert (ours["Fewer"], baseline["Won"], baseline["Tokens"]) == ("", "0/0", "")


def test_runs_that_a_spent_budget_kept_from_starting_are_not_losses():
    [first] = compare("lab", "planner").runs
    budget = Budget(tokens=first.usage.tokens + 100)
    comparison = compare("lab", "planner", runs=5, budget=budget)
    [row] = comparison.table()
    assert (row["Won"], row["Unfinished"]) == ("1/1", "4")


def test_an_assisted_run_is_no_win():
    helped = run("planner", 500, Assist(0, Action("examine", ("tank",))), WON)
    ours, _ = Comparison([helped, run("planner", 500, WON), run("full-history", 900, WON)]).table()
    assert (ours["Won"], ours["Fewer"]) == ("1/2", "")


def test_a_playtests_table_is_of_its_players_and_the_critics_spend_is_noted(cli):
    well, door = thing("well", reaction("key")), thing("door", reaction("key", "goal"))
    softlocked = stage(thing("mat", reaction("", "key")), well, door)
    results = playtest(softlocked, critic=scripted('{"edits": []}')).results
    comparison = Comparison.load("runs").reprice()
    assert [row["Strategy"] for row in comparison.table()] == ["planner"]
    assert {run.strategy for run in comparison.runs} == {"planner"}
    report = " ".join(cli("report", "runs").out.split())
    assert f"critic used {results.critique.usage.tokens:,} tokens, cost unknown" in report
    assert "blind" not in report and "critic, played by" not in report
    assert [row["Strategy"] for row in Comparison.load("runs/blind").table()] == ["blind"]


def test_editions_of_one_stage_have_rows_of_their_own():
    for text in ("A door.", "A door.", "A heavy door."):
        world = stage(thing("door", reaction("", "goal"), message=text), name="hall")
        play(world, "examine(door)", out=f"runs/{len(list(Path().rglob('*.jsonl')))}")
    rows = [(row["Stage"], row["Won"]) for row in Comparison.load("runs").table()]
    assert rows == [("hall (edition 1)", "2/2"), ("hall (edition 2)", "1/1")]
    assert Comparison.load("runs/2").table()[0]["Stage"] == "hall"


@pytest.mark.parametrize(
    ("old", "new"),
    [
        ('"reason": "won"', '"reason": "done"'),
        *(('"specialist": ""', f'"specialist": "{doer}"') for doer in (LEAD_IN, REUSED)),
    ],
)
def test_a_run_of_part_of_a_stage_is_left_out(old, new):
    world = stage(thing("door", reaction("", "goal")))
    _, partial = playtest(world, personas=["novice", "hasty"]).runs
    partial.trace.write_text(partial.trace.read_text().replace(old, new))
    comparison = Comparison.load("runs")
    assert [run.persona for run in comparison.runs] == ["novice"]
    assert f"left out: 1, with {partial.usage.tokens:,} tokens" in " ".join(comparison.notes())


def test_a_chart_of_many_runs_draws_their_deciles():
    [axes] = Comparison([run("planner", 1000 - n, WON) for n in range(1001)]).chart().axes
    assert [line.get_ydata()[-1] for line in axes.lines] == list(range(0, 1001, 100))
    assert "11 of 1,001 runs" in axes.get_title()


def test_a_chart_of_many_stages_has_one_panel():
    [axes] = Comparison([run("planner", n, WON, name=str(n)) for n in range(100)]).chart().axes
    assert axes.get_title().startswith("100 stages")
