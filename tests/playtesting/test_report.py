import json
import re
from dataclasses import replace
from html import unescape
from importlib.resources import files
from pathlib import Path
from string import Formatter
from typing import get_args

import pytest
import yaml
from markdown_it import MarkdownIt

from planner_exec import load_stage, playtest
from planner_exec.agent.results.run import Run
from planner_exec.core.environment import Image, Outcome, View
from planner_exec.core.messages import Message
from planner_exec.core.usage import Usage
from planner_exec.playtesting.report import (
    frames,
    html_report,
    json_report,
    markdown_report,
    summary_markdown,
)
from planner_exec.playtesting.results import (
    ASSIST,
    LEAD_IN,
    REUSED,
    Analysis,
    Changes,
    Critique,
    Edit,
    Encounter,
    Exhibit,
    Finding,
    Judgement,
    Obstacle,
    PuzzleChange,
    PuzzleRecord,
    Results,
    Share,
    SharedMistake,
    Unjudged,
    Unread,
)
from planner_exec.trace.events import Assist, End, Fact, Reply, Request, Start, Step
from planner_exec.worlds.escape.checking import check
from planner_exec.worlds.escape.stage import Hint
from support import act, reaction, stage, thing
from support.cabinets import cabinets, reader

MARKUP = "<script>alert(1)</script> [/bold] =SUM(A1) *a* | `b` [c](d) &amp; {{ 7 }} {e}"
REPORTS = [html_report, markdown_report, summary_markdown]
UNLOCK = act("use_item", "key", "door")
PICTURE = Image("a map", "data:image/png;base64,")


def run_of(steps, *events, cost=0.25, strategy="planner", persona="careful", end=None):
    start = Start("vault", strategy, "scripted", 0, View("Escape.", ()), {"persona": persona})
    usage = Usage(input_tokens=1000, cost=cost)
    turn = [
        Request(1, "planner", "scripted", (), (), usage),
        Reply(1, "planner", Message("assistant", ""), usage),
    ]
    return Run([start, *turn, *steps, *events, end or End("won")], Path("trace.jsonl"))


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
        run_of(
            steps,
            Fact(text, 1, "desk"),
            Fact("?!", 1, "desk"),
            Fact("a guess", 1, "desk", inferred=True),
        ),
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
        name=text,
        language=language,
    )
    exhibits = tuple(
        Exhibit(run, 2, "careful", unlock, text, text, look, text) for run in (1, None)
    )
    findings = [
        Finding("weak-hint", severity, f"{text} {rank}", f"{text}!", (text,), text, action)
        for rank, (severity, action) in enumerate(
            [("high", unlock), ("high", None), ("medium", None), ("low", None)], 1
        )
    ]
    findings[0] = replace(findings[0], share=Share(1, 2), exhibits=exhibits)
    edits = (
        Edit(text, text, f"{text}?", text, gives_answer=True, at=look, hints_at=unlock),
        Edit("room_state", "a", "b", "c", False, text),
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
    after = Results(
        replace(analysis, runs=runs[:1], puzzles=(easier,)),
        [
            replace(findings[3], status="unchanged"),
            replace(findings[0], status="fixed", is_earlier=True, exhibits=exhibits[1:]),
        ],
        changes=Changes(text, (PuzzleChange(unlock, unlock, Share(2, 2), Share(0, 2), "fixed"),)),
    )
    return Results(analysis, findings, critique, after)


def having(results, **fields):
    return replace(results, analysis=replace(results.analysis, **fields))


def stopped(results, reason="model_error", detail="HTTP 503", steps=()):
    return replace(having(results, runs=[run_of(steps, end=End(reason, detail))] * 2), findings=[])


def since_baseline(language="en", text="door", **changes):
    """A finding of each status, and a puzzle of each."""
    results = replace(everything(text, language), critique=None, after=None)
    first = replace(results.findings[0], exhibits=())
    findings = [
        replace(first, message="1.old", status="unchanged", carried_over=True),
        replace(first, message="2.fresh", status="new"),
        replace(first, message="3.meant", status="new", accepted=True),
        replace(first, message="4.mended", status="fixed", is_earlier=True),
        replace(
            first, message="5.maybe", status="unknown", obstacle="too few runs", is_earlier=True
        ),
    ]
    a, b, c, d = (act("solve", name) for name in "abcd")
    puzzles = (
        PuzzleChange(a, a, Share(0, 2), Share(0, 2), "unchanged", carried_over=True),
        PuzzleChange(b, act("solve", "x"), Share(2, 2), Share(0, 2), "fixed"),
        PuzzleChange(c, c, Share(1, 1), Share(0, 1), "unknown", "too few runs"),
        PuzzleChange(d, None, Share(0, 0), Share(2, 2), "new"),
    )
    changed = Changes("1", puzzles, (act("solve", "y"),), **changes)
    return replace(results, findings=findings, changes=changed)


def shown(report, results):
    """What a reader sees."""
    text = report(results)
    return reading(text.partition("<body>")[2] or MarkdownIt().enable("table").render(text))


def section(page, key):
    return re.search(f'<section id="{key}">(.*?)</section>', page, re.DOTALL)[1]


def reading(markup):
    return " ".join(unescape(re.sub("<[^>]+>", " ", markup)).split())


def test_the_top_three_findings_come_first_and_open():
    page = html_report(everything())
    assert re.search('<section id="(.*?)"', page)[1] == "findings"
    cards = re.findall('<details (id="finding.*?)>', section(page, "findings"))
    assert [card.endswith(" open") for card in cards] == [True, True, True, False]


@pytest.mark.parametrize("report", REPORTS)
def test_the_first_line_says_that_nothing_was_played_and_why(report):
    lead_in = [Step(1, 0, UNLOCK, Outcome(True, ""), LEAD_IN)]
    text = shown(report, stopped(replace(everything(), after=None), steps=lead_in))
    assert text.removeprefix("⚠ ").startswith("Nothing was played")
    assert "2 of 2 runs stopped early: the model service failed. The error read: “HTTP 503”" in text
    for claim in ("No findings", "Won without help", "very hard", "nobody read"):
        assert claim not in text


@pytest.mark.parametrize("report", REPORTS)
def test_a_playtest_that_was_cut_short_says_so_first(report):
    results = everything()
    text = shown(report, stopped(results, "max_cost", steps=results.analysis.runs[0].steps))
    assert text.removeprefix("⚠ ").startswith("This playtest was cut short")
    assert "the money budget ran out" in text and "No findings" not in text
    assert "cut short" not in shown(report, results)


def test_json_says_first_whether_it_is_complete():
    results = everything()
    assert [*json_report(results).items()][:2] == [("complete", True), ("shortfalls", [])]
    cut = {"reason": "model_error", "detail": "HTTP 503", "runs": 2, "retest": True}
    report = json_report(replace(results, after=stopped(results.after)))
    assert [*report.items()][:2] == [("complete", False), ("shortfalls", [cut])]


@pytest.mark.parametrize("report", [html_report, markdown_report])
@pytest.mark.parametrize("cause", ["the model service failed", "different players", "earlier"])
def test_a_retest_that_cannot_be_compared_gives_the_cause_and_no_verdict(report, cause):
    results = everything()
    after = results.after
    if cause == "earlier":
        results = replace(stopped(results), findings=results.findings)
    elif cause == "different players":
        after = replace(after, changes=replace(after.changes, obstacle="other players"))
    else:
        after = replace(stopped(after), findings=after.findings)
    text = shown(report, replace(results, after=after))
    assert re.search(f"Result: not judged\\W+No comparison can be made. [^.]*{cause}", text)
    assert "fixed" not in text.lower() and "0 of 2 after" not in text


def test_what_the_check_proves_stands_when_play_cannot_be_compared():
    results = everything()
    proved = Finding("softlock", "high", "A trap.", "", (), "", status="fixed", is_earlier=True)
    after = replace(stopped(results.after), findings=[proved])
    assert "fixed A trap." in reading(section(html_report(replace(results, after=after)), "after"))


def test_each_puzzle_is_compared_with_the_baseline():
    text = reading(section(html_report(since_baseline()), "changes"))
    for row in (
        "solve d a new puzzle new – 2 of 2 likely 55–100%",
        "solve b was “solve x” fixed 2 of 2 likely 55–100% 0 of 2 likely 0–45%",
        "solve c unknown: too few runs to tell 1 of 1 38–100%: too few runs to tell",
        "solve a carried over unchanged",
        "No longer in the game: “solve y”.",
    ):
        assert row in text
    unlike = reading(section(html_report(since_baseline(obstacle="other players")), "changes"))
    assert "only like players are compared" in unlike and "of 2" not in unlike


def test_earlier_and_accepted_findings_are_listed_apart():
    page = html_report(since_baseline())
    titles = re.findall("(?s)<(?:h3|summary)>(.*?)</(?:h3|summary)>", section(page, "findings"))
    assert [*map(reading, titles)] == [
        "1 High Weak hint unchanged carried over 1.old",
        "2 High Weak hint new 2.fresh",
        "Fixed (1)",
        "High Weak hint fixed 4.mended",
        "Found before, and not known to be fixed (1)",
        "High Weak hint unknown: too few runs to tell 5.maybe",
        "Accepted as they are (1)",
        "High Weak hint new accepted 3.meant",
    ]
    assert "Findings: 2 high." in page


def test_a_finding_holds_its_attempts_its_edit_and_the_result():
    page = html_report(everything())
    first, second = section(page, "findings").split('<details id="finding-')[1:3]
    for part in (
        "Runs that show it: 1 of 2 (16–84%: too few runs to tell).",
        "The critic's edit to “examine desk” Now: door Proposed: door ? Why: door Result: fixed",
        "Stuck at “use key on door”: 2 of 2 before, 0 of 2 after.",
        "use key on door door Reason: door Relied on the reply to “examine desk”: “door”",
        "A player in the earlier playtest",
    ):
        assert part in reading(first)
    assert "critic" not in second
    assert re.findall('href="#(runs.*?)"', first) == re.findall('<li [^>]*id="(.*?)"', page)
    assert 'value="2" id="runs-2-2"' in page


@pytest.mark.parametrize(
    ("changes", "result"),
    [({"status": "unchanged", "is_earlier": False}, "unchanged"), ({"kind": "stall"}, "unknown")],
)
def test_an_edit_is_credited_only_with_its_own_findings_result(changes, result):
    results = everything()
    after = replace(results.after, findings=[replace(results.after.findings[1], **changes)])
    page = html_report(replace(results, after=after))
    assert f"Result: {result}" in reading(section(page, "findings"))


def test_many_attempts_are_shared_among_the_players_and_the_cap_is_stated():
    results = everything()
    many = [Exhibit(None, step, "a", UNLOCK, "No.") for step in range(99)]
    exhibits = (*many, Exhibit(None, 99, "a", UNLOCK, "", "It fits"), *results.findings[0].exhibits)
    finding = replace(results.findings[0], exhibits=exhibits)
    text = shown(markdown_report, replace(results, findings=[finding]))
    assert "and why (30 of 102)" in text and "It fits" in text and "Run 2 · door" in text


def test_a_puzzle_is_counted_in_runs_beside_the_blind_player():
    assert (
        "use key on door No. 1 · very hard 1 of 2 16–84%: too few runs to tell "
        "saw the clue, and did not use it: 1 worked out: 1, with help: 1 "
        "4 at random: 6.5 all actions: 5 examine desk: “door”"
    ) in reading(section(html_report(everything()), "puzzles"))


def test_equally_hard_puzzles_are_ranked_by_stalls_then_help_then_waste():
    def record(name, difficulty, how, wasted=0, stall="unknown"):
        met = (Encounter(0, how, None, wasted, stall),)
        return PuzzleRecord(act("solve", name), (), met, None, difficulty)

    puzzles = (
        record("far", None, "not reached", stall=None),
        record("last", None, "unsolved", stall=None),
        record("e", 0.5, "assisted", 99),
        record("d", 1, "guessed", 99, None),
        record("c", 1, "guessed", 50),
        record("b", 1, "assisted", 1),
        record("a", 1, "unsolved", 2),
    )
    table = reading(section(html_report(having(everything(), puzzles=puzzles)), "puzzles"))
    assert re.findall(r"solve (\w+) (.*?) (?:\d of|–)", table) == [
        ("a", "No. 1 · reached, and unsolved"),
        ("b", "No. 2 · very hard"),
        ("c", "No. 3 · very hard"),
        ("d", "No. 4 · very hard"),
        ("e", "No. 5 · hard"),
        ("last", "reached, and unsolved"),
        ("far", "not reached"),
    ]


def test_a_clue_says_how_it_is_known():
    results = everything()
    [puzzle] = results.analysis.puzzles
    cited = Hint(step=UNLOCK.as_list(), source=["examine", "door"])
    met = (replace(puzzle.encounters[1], tiers=2),)
    puzzle = replace(
        puzzle, hints=(*puzzle.hints, cited), cited=(cited,), settings=("lamp",), encounters=met
    )
    table = reading(section(html_report(having(results, puzzles=(puzzle,))), "puzzles"))
    assert "“door” (in the critic's judgement) examine door (known only from what players" in table
    assert "must be set: lamp" in table and "runs given your hints: 1, up to hint 2" in table


def test_a_playtest_of_some_puzzles_counts_no_wins_and_folds_what_was_done_for_the_player():
    results = replace(everything(), after=None)
    doers = [LEAD_IN, LEAD_IN, REUSED, "", ASSIST]
    steps = [Step(n, 1, UNLOCK, Outcome(True, ""), doer) for n, doer in enumerate(doers, 1)]
    carried = replace(results.analysis.puzzles[0], carried_over=True)
    runs = [run_of(steps, end=End("done"))]
    results = replace(having(results, runs=runs, focus=(UNLOCK,), puzzles=(carried,)), findings=[])
    page = html_report(results)
    assert "wins are not counted: “use key on door”" in page and "carried over: 1." in page
    assert "Won" not in page and "cut short" not in page
    assert re.findall('<details class="given"><summary>(.*?)<', unescape(page)) == [
        "Done for the player, to reach the puzzle under test (2)",
        "Copied from this player's run in the earlier playtest (1)",
        "Done for the player, who was stuck (1)",
    ]
    assert json_report(results)["standing"]["won"] is None
    assert frames(results)["puzzles"].run.isna().all()
    assert "No. 1 · very hard" in html_report(having(results, runs=(), focus=()))


@pytest.mark.parametrize("report", REPORTS)
def test_another_worlds_report_says_what_was_not_judged(report):
    results = having(everything(), verdict=None, unjudged=get_args(Unjudged))
    text = shown(report, replace(results, critique=None, after=None))
    assert "Whether it can be won, or ruined, was not checked." in text and "no blind" in text
    assert "The stage can be won" not in text and "What leads to what" not in text
    assert json_report(results)["check"] is None


@pytest.mark.parametrize(
    ("sent", "said"),
    [
        ([True], "The pictures themselves were tested"),
        ([False], "The pictures were not tested"),
        ([True, False], "saw the pictures: 1. Runs that only read their alternative text: 1."),
    ],
)
def test_it_says_whether_pictures_or_their_text_were_tested(sent, said):
    def run(is_sent):
        step = Step(1, 0, UNLOCK, Outcome(True, "", images=(PICTURE,)))
        told = Message("user", "", images=(PICTURE,) * is_sent)
        return run_of([step], Request(1, "planner", "m", (told,), (), Usage()), strategy="other")

    assert said in summary_markdown(having(everything(), runs=[*map(run, sent)]))
    assert "pictures" not in summary_markdown(everything())


def test_the_summary_lists_what_is_new_then_what_is_fixed_and_counts_the_rest():
    assert shown(summary_markdown, since_baseline()).startswith(
        "Playtest: door New (1) High 2.fresh Fixed (1) High 4.mended "
        "Other findings: 1 unchanged, 1 accepted, 1 unknown."
    )
    assert shown(summary_markdown, since_baseline()).endswith("Cost: $0.7500, for 2,000 tokens.")
    assert "Cost: unknown, for 3,070 tokens." in summary_markdown(everything())
    assert "No comparison" in summary_markdown(since_baseline(obstacle="other players"))


def test_the_summary_stays_short_and_mentions_nobody():
    results = everything("@someone #12 GH-3 " + "x" * 999)
    text = shown(summary_markdown, replace(results, findings=[*results.findings] * 50))
    assert "and 190 more" in text and len(text) < 8000
    assert "someone" in text and not re.search(r"@\w|#\d|GH-\d", text)


def test_the_chart_has_the_colours_of_its_legend():
    chart = section(html_report(everything()), "chart")
    legend = {name: colour for colour, name in re.findall(r'background: (#\w+)">([\w ]+)<', chart)}
    fills = re.findall(r'<rect[^>]* fill="(#\w+)"', chart)
    assert fills == ["#fff", legend["very hard"]]
    labels = re.findall("<text[^>]*>(.*?)<", chart)
    assert labels == ["examine desk", "use key on door", "No. 1 · very hard"]


def test_a_timeline_has_reasons_facts_and_assists_in_order():
    runs = reading(section(html_report(everything()), "runs"))
    assert "[got: key] Remembered: ?! Inferred: a guess" in runs
    assert (
        "[got: key] Help: the player was stuck, and was told “use key on door” "
        "use key on door Open. [got: goal] Reason: door Relies on step 1"
    ) in runs


def test_an_assisted_run_is_in_no_win_count_and_no_comparison():
    results = everything()
    report = markdown_report(results)
    shadow = results.analysis.runs[0].shadow
    assert "Won without help: 1 of 2 (16–84%: too few runs to tell)." in report
    assert f"| scripted | 1 of 1 | 2 | 1,000 | {shadow.tokens:,} | \\$0.2500 | unknown |" in report
    assert "| scripted, with help | 1,000 | \\$0.5000 |" in report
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
    assert "Won without help: 0 of 1 (0–62%: too few runs to tell)." in report
    assert "Cost is not set beside full history" in report
    assert "Wrong attempts that players share" not in report


def test_the_critique_is_marked_as_a_judgement_and_the_revision_compared():
    report = markdown_report(everything())
    assert "a judgement by critic, and not a measurement" in report
    assert "This edit just states the answer." in report
    assert "“the opening text”\n  - Now: a\n  - Proposed: b\n  - Why: c" in report
    assert "Result: not applied · door" in report
    assert "| use key on door | fixed | 2 of 2 · likely 55–100% | 0 of 2 · likely 0–45% |" in report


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
    whole = having(everything("扉", "ja"), unjudged=get_args(Unjudged))
    assert '<html lang="ja">' in html_report(whole)
    limits = "max_turns max_actions max_tokens max_cost interrupted unfinished no_progress done"
    failures = "model_error error refused context_overflow"
    variants = [
        whole,
        *(since_baseline("ja", "扉", obstacle=o) for o in (None, *get_args(Obstacle))),
    ]
    variants += (stopped(whole, reason, "ours, in English") for reason in limits.split())
    variants += (stopped(whole, reason, "theirs") for reason in failures.split())
    text = " ".join(
        shown(report, v) for v in variants for report in (html_report, summary_markdown)
    )
    names = "scripted critic desk key goal guess Open trace jsonl old fresh meant mended maybe"
    assert set(re.findall("[A-Za-z_-]{3,}", text.replace("「theirs」", ""))) == set(names.split())


def test_a_real_comparison_speaks_the_games_words_and_every_link_leads_somewhere():
    options = {"personas": ["careful", "expert"], "model": reader(), "critic": False}
    flawed = playtest(cabinets({0: "埃。", 2: "埃。"}, language="ja"), out="1", **options)
    flawed.save("1")
    edited = playtest(cabinets({0: "埃。", 3: "埃。"}, language="ja"), baseline="1", **options)
    page = html_report(edited.results)
    links = {*re.findall('href="#(.*?)"', page)}
    assert any(link.startswith("runs-") for link in links)
    assert links <= {*re.findall(' id="(.*?)"', page)}
    changes = reading(section(page, "changes"))
    assert "鍵3を箱3に使う 新規" in changes and "鍵2を箱2に使う 解消" in changes
    assert not re.search(r"\w_\w|\w\(", reading(section(page, "findings") + section(page, "runs")))


def test_a_guess_is_called_one_in_the_stages_language():
    run = run_of([Step(1, 1, UNLOCK, Outcome(False, ""), reason="guess")])
    assert "理由：当て推量" in html_report(Results(Analysis(None, [run], language="ja"), []))


def test_the_designers_own_hint_is_told_from_the_answer():
    run = run_of([], Assist(0, act("hint")))
    assert "was given your next hint" in html_report(having(everything(), runs=[run] * 2))


def test_players_have_plain_names():
    start, *rest = run_of([], persona="novice").events
    relayed = Run([replace(start, model="relay (model-played)"), *rest], None)
    page = html_report(Results(Analysis(None, [relayed]), []))
    assert "novice (played by a language model)" in page and "relay" not in page


def test_both_languages_have_the_same_phrases():
    def shape(phrases):
        heads = {table: len(head) for table, head in phrases.pop("heads").items()}
        del phrases["terms"], phrases["models"]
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
    finding = replace(everything().findings[0], exhibits=(Exhibit(0, 999, "", UNLOCK, ""),))
    page = html_report(Results(Analysis(check(load_stage("museum")), [run] * 100), [finding]))
    assert len(page.encode()) < 5_000_000
    assert 'id="runs-1-999"' in page

    first = section(page, "runs").partition("</details>")[0]
    left_out = sum(map(int, re.findall(r'"gap">(\d+) left out', first)))
    assert first.count('<li class="progress"') == 50
    assert first.count(" value=") + left_out == 1000
    assert f"{left_out} of 1,000 steps are left out" in first


def test_json_holds_the_whole_playtest():
    results = everything(MARKUP)
    report = json_report(results)
    assert json.loads(json.dumps(report)) == report
    unlock = ["use_item", "key", MARKUP]
    first = report["findings"][0]
    assert (
        first.items()
        >= {
            "kind": "weak-hint",
            "severity": "high",
            "message": f"{MARKUP} 1",
            "place": f"{MARKUP}!",
            "evidence": [MARKUP],
            "fix": MARKUP,
            "action": unlock,
            "id": results.findings[0].id,
            "share": {"runs": 1, "of": 2, "interval": [*Share(1, 2).interval]},
        }.items()
    )
    assert [(e["run"], e["action"]) for e in first["exhibits"]] == [(1, unlock), (None, unlock)]
    assert "status" not in first
    assert [finding["status"] for finding in report["after"]["findings"]] == ["unchanged", "fixed"]
    assert report["after"]["changes"]["puzzles"][0]["status"] == "fixed"
    assert report["critique"]["edits"][0]["hints_at"] == unlock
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
