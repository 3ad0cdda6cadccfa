import json
import re
from dataclasses import replace
from html import unescape
from importlib.resources import files
from pathlib import Path
from string import Formatter

import pytest
import yaml
from markdown_it import MarkdownIt

from planner_exec import load_stage
from planner_exec.agent.results.run import Run
from planner_exec.core.environment import Outcome, View
from planner_exec.core.messages import Message
from planner_exec.core.usage import Usage
from planner_exec.playtesting.report import frames, html_report, json_report, markdown_report
from planner_exec.playtesting.results import (
    Analysis,
    Critique,
    Edit,
    Encounter,
    Finding,
    Judgement,
    PuzzleRecord,
    Results,
    SharedMistake,
    Unread,
)
from planner_exec.trace.events import Assist, End, Fact, Reply, Request, Start, Step
from planner_exec.worlds.escape.checking import check
from planner_exec.worlds.escape.stage import Hint
from support import act, reaction, stage, thing

MARKUP = "<script>alert(1)</script> [/bold] =SUM(A1) *a* | `b` [c](d) &amp; {{ 7 }} {e}"


def run_of(steps, *events, cost=0.25, strategy="planner", persona="careful"):
    start = Start("vault", strategy, "scripted", 0, View("Escape.", ()), {"persona": persona})
    usage = Usage(input_tokens=1000, cost=cost)
    turn = [
        Request(1, "planner", "scripted", (), (), usage),
        Reply(1, "planner", Message("assistant", ""), usage),
    ]
    return Run([start, *turn, *steps, *events, End("won")], Path("trace.jsonl"))


def everything(text="door", language="en"):
    """Results with every part filled in, and `text` wherever a stage or a model can write."""
    world = stage(
        thing("desk", reaction("", "key")),
        thing(text, reaction("key", "goal")),
        name=text,
        language=language,
    )
    look, unlock = act("examine", "desk"), act("use_item", "key", text)
    steps = [
        Step(1, 1, look, Outcome(True, text, gained=("key",))),
        Step(2, 1, unlock, Outcome(True, "Open.", gained=("goal",)), reason=text, clue=1),
    ]
    runs = [
        run_of(steps, Fact(text, 1, "desk"), Fact("a guess", 1, "desk", inferred=True)),
        run_of(steps, Assist(1, unlock), cost=0.5, persona=text),
    ]
    hint = Hint(step=unlock.as_list(), source=look.as_list(), quote=text)
    met = (Encounter(0, "reasoned", 1, 0, None), Encounter(1, "assisted", 9, 8, "not acted on"))
    analysis = Analysis(
        check(world),
        runs,
        puzzles=(PuzzleRecord(unlock, (hint,), met, 6.5, 0.9),),
        shared_mistakes=(SharedMistake(unlock, (0, 1), (text,), look),),
        unread=(Unread(look, text, True),),
        skipped_clues={look: (1,)},
        agent_faults={"parse failures": 3},
        judges_hints=True,
    )
    findings = [
        Finding("weak-hint", severity, f"{text} {rank}", text, (text,), text, unlock)
        for rank, severity in enumerate(["high", "high", "medium", "low"], 1)
    ]
    edits = (
        Edit(text, text, text, text, gives_answer=True),
        Edit("desk", "a", "b", "c", False, text),
    )
    critique = Critique(
        "critic",
        Usage(70, cost=None),
        (Judgement(hint, text),),
        edits,
        world,
        f"-```\n+{text}",
        (text,),
    )
    easier = PuzzleRecord(unlock, (hint,), met[:1], 6.5, 0.0)
    after = Results(replace(analysis, runs=runs[:1], puzzles=(easier,)), findings[3:])
    return Results(analysis, findings, critique, after)


def section(page, key):
    return re.search(f'<section id="{key}">(.*?)</section>', page, re.DOTALL)[1]


def reading(markup):
    return " ".join(unescape(re.sub("<[^>]+>", " ", markup)).split())


def test_the_top_three_findings_come_first_and_open():
    page = html_report(everything())
    assert re.search('<section id="(.*?)"', page)[1] == "findings"
    cards = re.findall("<details(.*?)>", section(page, "findings"))
    assert [card.endswith(" open") for card in cards] == [True, True, True, False]


def test_a_puzzle_is_counted_in_runs_beside_the_blind_player():
    assert (
        "use_item(key, door) very hard 1 of 2 0 of 2 1 of 2 0 of 2 5 4 6.5 "
        "clue in view, not acted on: 1"
    ) in reading(section(html_report(everything()), "puzzles"))


def test_the_chart_has_the_colours_of_its_legend():
    chart = section(html_report(everything()), "chart")
    legend = {name: colour for colour, name in re.findall(r'background: (#\w+)">([\w ]+)<', chart)}
    fills = re.findall(r'<rect[^>]* fill="(#\w+)"', chart)
    assert fills == [legend["not measured"], legend["very hard"]]


def test_a_timeline_has_reasons_facts_and_assists_in_order():
    runs = reading(section(html_report(everything()), "runs"))
    assert "[got: key] Remembered: door Inferred: a guess" in runs
    assert (
        "[got: key] Assist: the player was offered use_item(key, door) "
        "use_item(key, door) Open. [got: goal] Reason: door Relies on step 1"
    ) in runs


def test_an_assisted_run_is_in_no_win_count_and_no_comparison():
    results = everything()
    report = markdown_report(results)
    shadow = results.analysis.runs[0].shadow
    assert "Won without help: 1 of 1. Assisted, and counted apart: 1." in report
    assert f"| scripted | 1 of 1 | 2 | 1,000 | {shadow.tokens:,} | \\$0.2500 | unknown |" in report
    assert "| scripted, assisted | 1,000 | \\$0.5000 |" in report
    assert "| critic, as critic | 70 | unknown |" in report


@pytest.mark.parametrize("report", [html_report, markdown_report])
def test_it_says_when_hints_were_not_judged(report):
    results = everything()
    unjudged = replace(results, analysis=replace(results.analysis, judges_hints=False))
    assert "Hint quality was not judged" in report(unjudged)
    assert "Hint quality was not judged" not in report(results)


def test_nothing_is_claimed_that_the_runs_cannot_show():
    analysis = everything().analysis
    report = markdown_report(Results(Analysis(analysis.verdict, analysis.runs[1:]), []))
    assert "Every one was assisted, so none counts as a win." in report
    assert "Cost is not set beside full history" in report
    assert "Wrong attempts that players share" not in report


def test_the_critique_is_marked_as_a_judgement_and_the_revision_compared():
    report = markdown_report(everything())
    assert "the judgement of a model, critic," in report
    assert "The edit to door just states the answer." in report
    assert "| desk | a | b | c | Not applied: door |" in report
    assert "| High findings | 2 | 0 |" in report
    assert (
        "assisted: 1, reasoned: 1; wasted attempts: 4 | reasoned: 1; wasted attempts: 0" in report
    )


@pytest.mark.parametrize("text", [MARKUP, "1. one", "- dash", "# hash", "_a_ ~~b~~ \\"])
def test_text_stays_text_in_markdown(text):
    def rendered(name):
        reader = MarkdownIt().enable(["table", "strikethrough"])
        return reader.render(markdown_report(everything(name)))

    assert re.findall("<[^>]+>", rendered(text)) == re.findall("<[^>]+>", rendered("door"))
    assert f"<li>{text}</li>" in unescape(rendered(text))


def test_text_stays_text_in_the_page():
    hostile, plain = (html_report(everything(name)) for name in (MARKUP + "\x1b", "door"))
    assert re.findall(r"<(\w+)", hostile) == re.findall(r"<(\w+)", plain)
    assert MARKUP + "\\x1b" in reading(section(hostile, "chart"))


def test_a_japanese_stage_has_a_japanese_report():
    page = html_report(everything("扉", "ja"))
    assert '<html lang="ja">' in page
    words = set(re.findall("[A-Za-z_-]{3,}", reading(page.partition("<body>")[2])))
    names = "scripted critic desk key goal guess Open examine use_item weak-hint trace jsonl"
    assert words == set(names.split())


def test_both_languages_have_the_same_phrases():
    def shape(phrases):
        heads = {table: len(head) for table, head in phrases.pop("heads").items()}
        del phrases["terms"]
        fields = {k: {f for _, f, _, _ in Formatter().parse(v) if f} for k, v in phrases.items()}
        return heads, fields

    source = files("planner_exec.playtesting.report") / "templates" / "report.yaml"
    wording = yaml.safe_load(source.read_text(encoding="utf-8"))
    assert shape(wording["en"]) == shape(wording["ja"])


def test_a_stage_that_nobody_played_has_a_report():
    results = Results(Analysis(check(stage(thing("wall")))), [])
    for report in (html_report(results), markdown_report(results)):
        assert "The stage cannot be won." in report
        assert "Players and cost" not in report
    assert json_report(results)["runs"] == []
    assert all(frame.empty and len(frame.columns) for frame in frames(results).values())


def test_a_hundred_long_runs_stay_under_5_mb_and_say_what_is_left_out():
    def step(number):
        gained = ("鍵",) if number % 20 == 0 else ()
        outcome = Outcome(bool(gained), "<何も起こらない>" * 3, gained=gained)
        return Step(number, 1, act("use_item", "鍵", "扉"), outcome, reason="たぶん合う")

    run = run_of([step(number) for number in range(1, 1001)], strategy="human")
    page = html_report(Results(Analysis(check(load_stage("museum")), [run] * 100), []))
    assert len(page.encode()) < 5_000_000

    first = section(page, "runs").partition("</details>")[0]
    left_out = sum(map(int, re.findall(r'"gap">(\d+) left out', first)))
    assert first.count('<li class="progress"') == 50
    assert first.count(" value=") + left_out == 1000
    assert f"{left_out} of 1,000 steps are left out" in first


def test_json_holds_the_whole_playtest():
    results = everything(MARKUP)
    report = json_report(results)
    assert json.loads(json.dumps(report)) == report
    assert report["findings"][3] == {
        "kind": "weak-hint",
        "severity": "low",
        "message": f"{MARKUP} 4",
        "place": MARKUP,
        "evidence": [MARKUP],
        "fix": MARKUP,
        "action": ["use_item", "key", MARKUP],
    }
    assert report["runs"][1].items() >= results.analysis.runs[1].summary().items()
    assert report["standing"] == {"runs": 2, "unassisted": 1, "won": 1, "assisted": 1}
    assert report["critique"]["edits"][0]["gives_answer"]
    assert [r["puzzles"][0]["difficulty"] for r in (report, report["after"])] == [0.9, 0.0]


def test_frames_join_on_the_run():
    tables = frames(everything())
    joined = tables["puzzles"].merge(tables["runs"], on="run")
    assert joined[["persona", "how", "assists"]].to_numpy().tolist() == [
        ["careful", "reasoned", 0],
        ["door", "assisted", 1],
    ]
    assert tables["steps"].reason.tolist() == ["", "door", "", "door"]
    assert tables["findings"].severity.tolist() == ["high", "high", "medium", "low"]
