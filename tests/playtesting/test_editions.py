"""Did my edit help?"""

import io
import json
import shlex
import shutil
import subprocess
import sys
from pathlib import Path

import pytest
import yaml

from planner_exec import Budget, InputError, Stage, load_stage, playtest
from planner_exec.playtesting.results import LEAD_IN, REUSED
from support import ROOT, act, prompts, reaction, scripted, stage, thing
from support.cabinets import WORDS, cabinets, reader

BOX_2 = act("use_item", "key 2", "box 2")
DUSTY = {2: "Dust."}


def tested(world, out="runs", **options):
    options = {"personas": ["careful", "expert"], "model": reader(), "critic": False} | options
    result = playtest(world, out=out, **options)
    result.save(out)
    return result


tested.__test__ = False


def statuses(result):
    return [(f.kind, f.action, f.status) for f in result.findings if f.severity != "low"]


def tokens(result):
    return sum(run.usage.tokens for run in result.runs)


@pytest.mark.parametrize("language", ["en", "ja"])
def test_a_real_fix_is_fixed_and_a_useless_edit_unchanged(language):
    dust = WORDS[language][-1]
    [flaw] = statuses(tested(cabinets({2: dust}, language=language), "before"))
    fixed = tested(cabinets(language=language), baseline="before")
    useless = tested(cabinets({2: f"{dust} {dust}!"}, language=language), baseline="before")
    assert statuses(fixed) == [(*flaw[:2], "fixed")]
    assert statuses(useless) == [(*flaw[:2], "unchanged")]
    assert fixed.summary()["complete"]


def test_a_new_flaw_is_new_and_an_old_one_elsewhere_is_carried_over():
    tested(cabinets({0: "Dust."}), "before")
    result = tested(cabinets({0: "Dust.", 2: "Dust."}), baseline="before")
    assert {(f.action.args[1], f.status, f.carried_over) for f in result.findings} == {
        ("box 2", "new", False),
        ("box 0", "unchanged", True),
    }
    carried = [change.carried_over for change in result.results.changes.puzzles]
    assert carried == [True, True, False, True, True]


@pytest.mark.parametrize("note", [1, 10])
def test_a_retest_reuses_play_up_to_the_edit_and_pays_only_for_its_puzzle(note):
    whole = tested(cabinets(length=12), "before")
    text = f"The key {note} fits the box {note}, it seems."
    retest = tested(cabinets({note: text}, length=12), baseline="before")
    run, earlier = retest.runs[0], whole.runs[0]
    reused = [step.action for step in run.steps if step.specialist == REUSED]
    assert reused == [step.action for step in earlier.steps[: len(reused)]]
    assert reused[-1] == act("examine", f"note {note}")
    assert (run.turns, run.stop_reason) == (1, "done")
    assert tokens(retest) < 0.15 * tokens(whole)


@pytest.mark.parametrize(
    ("old", "new", "played"),
    [("box 3.", "box 3, I think.", [3]), ("Good luck.", "All is lies.", [1, 3])],
)
def test_of_a_text_with_several_clues_only_the_reworded_one_is_retested(old, new, played):
    def edition(letter):
        data = cabinets({1: letter, 3: "Dust."}).to_json()
        steps = {f"key {n} fits": ["use_item", f"key {n}", f"box {n}"] for n in (1, 3)}
        hints = [{"step": s, "source": ["examine", "note 1"], "quote": q} for q, s in steps.items()]
        return Stage.model_validate(data | {"notes": {"hints": hints}})

    letter = "The key 1 fits the box 1. The key 3 fits the box 3. Good luck."
    tested(edition(letter), "before")
    retest = tested(edition(letter.replace(old, new)), baseline="before")
    assert [puzzle.args[1] for puzzle in retest.results.analysis.focus] == [
        f"box {n}" for n in played
    ]


def test_a_wrong_attempt_that_goes_on_is_not_fixed_because_its_reason_changed():
    def trying(reason, **options):
        door = thing("door", reaction("key", "goal"), message=f"Oak. {reason}")
        game = stage(thing("mat", reaction("", ["key", "spoon"])), door)
        plan = f"use(spoon, door) // {reason}\nuse(key, door) // s2 it has a lock"
        model = scripted(lambda sent: plan if "spoon" in sent[-1].text else "examine_new()")
        result = tested(game, model=model, **options)
        return [(f.kind, f.status) for f in result.findings if "spoon" in f.message]

    assert trying("s2 pry it", out="before") == [("misleading-hint", None)]
    assert trying("guess", baseline="before") == [("missing-reaction", "unchanged")]


def test_wrong_attempts_that_only_change_places_in_the_list_are_unchanged():
    spoons = [f"spoon {n}" for n in range(7)]

    def trying(order, **options):
        door = thing("door", reaction("key", "goal"), message=f"Oak, {order[0][-1]} inches thick.")
        plan = f"use({'|'.join([*order, 'key'])}, door) // guess"
        model = scripted(lambda sent: plan if "spoon" in sent[-1].text else "examine_new()")
        game = stage(thing("mat", reaction("", ["key", *spoons])), door)
        result = tested(game, model=model, **options)
        return {f.action.args[0]: f.status for f in result.findings if f.kind == "missing-reaction"}

    assert [*trying(spoons, out="before")] == spoons[:5]
    assert trying(spoons[::-1], baseline="before") == dict.fromkeys(spoons[2:], "unchanged")


def test_two_edits_are_each_played_and_a_retest_is_a_baseline_itself():
    tested(cabinets({1: "Dust.", 3: "Dust."}), "first")
    second = tested(cabinets({3: "More dust."}), "second", baseline="first")
    assert sorted(status for *_, status in statuses(second)) == ["fixed", "unchanged"]
    assert LEAD_IN in {step.specialist for step in second.runs[0].steps}
    shutil.rmtree("first")
    shutil.move("second", "moved")
    third = tested(cabinets(), baseline="moved")
    assert statuses(third) == [("weak-hint", act("use_item", "key 3", "box 3"), "fixed")]
    assert [run.turns for run in third.runs] == [1, 1]


def test_no_edit_costs_nothing():
    before = tested(cabinets(DUSTY))
    again = tested(cabinets(DUSTY), baseline=before)
    assert (again.runs, statuses(again)) == ([], [("weak-hint", BOX_2, "unchanged")])
    assert tokens(tested(cabinets(DUSTY), baseline=before, whole=True)) == tokens(before)


def test_a_puzzle_is_followed_through_renaming():
    tested(cabinets(DUSTY), "before")
    result = tested(cabinets(DUSTY, boxes={2: "oak chest"}), baseline="before")
    chest = act("use_item", "key 2", "oak chest")
    assert statuses(result) == [("weak-hint", chest, "unchanged")]
    assert {change.action: change.was for change in result.results.changes.puzzles}[chest] == BOX_2


@pytest.mark.parametrize(
    ("options", "obstacle"),
    [
        ({"budget": Budget(tokens=10)}, "cut short"),
        ({"model": "offline"}, "other players"),
        ({"personas": ["careful"]}, "too few runs"),
    ],
)
def test_no_verdict_is_given_that_is_not_earned(options, obstacle):
    tested(cabinets(DUSTY), "before")
    result = tested(cabinets(), baseline="before", **options)
    [flaw] = [finding for finding in result.findings if finding.kind == "weak-hint"]
    assert (flaw.status, flaw.obstacle) == ("unknown", obstacle)
    assert result.complete == (obstacle != "cut short")


def test_a_retest_resumes():
    tested(cabinets(DUSTY), "before")
    edited = cabinets({2: "More dust."})
    assert not tested(edited, baseline="before", budget=Budget(turns=2)).complete
    resumed = tested(edited, baseline="before", resume=True)
    assert statuses(resumed) == [("weak-hint", BOX_2, "unchanged")]
    assert len([*Path("runs").glob("*.jsonl")]) == 2


def test_one_puzzle_is_tested_alone_after_a_fair_reading():
    result = tested(cabinets({3: "Dust."}), puzzles=["box 2"])
    assert [(run.turns, run.stop_reason) for run in result.runs] == [(1, "done")] * 2
    assert result.results.analysis.focus == (BOX_2,)
    assert statuses(result) == []
    with pytest.raises(InputError, match="did you mean 'use key 2 on box 2'"):
        tested(cabinets(), puzzles=["use key 2 on bax 2"])


@pytest.mark.parametrize(
    ("puzzle", "read", "undone"),
    [("workshop door", "two an H", "enter"), ("bell rope", "lighthouse to the west", "turn")],
)
def test_a_lead_in_reads_the_clue_and_leaves_the_puzzle_and_its_dial_alone(puzzle, read, undone):
    house = load_stage("clock-house")
    for world in (house, house.model_copy(update={"notes": type(house.notes)()})):
        options = {"model": scripted("examine_new()"), "budget": Budget(turns=1)}
        [run] = tested(world, personas=["expert"], puzzles=[puzzle], **options).runs
        assert read in prompts(run)[0]
        assert not [step for step in run.steps if undone in step.action.as_list()]


def test_a_persons_play_of_an_earlier_edition_counts_as_far_as_it_replays(cli, monkeypatch):
    Path("old.json").write_text(json.dumps(cabinets().to_json()))
    uses = "".join(f"use key {n} on box {n}\nexamine note {n + 1}\n" for n in range(4))
    monkeypatch.setattr("sys.stdin", io.StringIO(f"examine mat\n{uses}"))
    trace = cli("play", "old.json", "--json").json["trace"]
    edited = cabinets({1: "Dust."}, boxes={0: "tin"}).to_json()
    edited["object_definitions"][-3]["reactions"][0]["item to retrieve"] = ["key 4", "coin"]
    result = playtest(stage(*edited["object_definitions"]), personas=[], traces=[trace])
    hows = [puzzle.encounters[0].how for puzzle in result.results.analysis.puzzles]
    assert hows == ["not reached", "not reached", "reasoned", "not reached", "not reached"]
    assert result.runs[0].actions == 7


def test_an_earlier_report_is_kept_and_can_be_the_baseline():
    tested(cabinets(DUSTY))
    first = Path("runs/report.html").read_text()
    tested(cabinets(), baseline="runs")
    assert Path("runs/report-1.html").read_text() == first
    assert statuses(tested(cabinets(), "again", baseline="runs/baseline-1.json"))[0][-1] == "fixed"


def test_a_report_with_only_its_traces_is_a_baseline_and_nothing_else_is():
    tested(cabinets(DUSTY), "before")
    Path("before/baseline.json").unlink()
    assert statuses(tested(cabinets(), baseline="before"))[0][-1] == "fixed"
    with pytest.raises(InputError, match="holds no saved playtest"):
        tested(cabinets(), baseline="nowhere")
    Path("before/baseline.json").write_text('{"format": 9}')
    with pytest.raises(InputError, match="is damaged"):
        tested(cabinets(), baseline="before")


def test_ci_fails_only_on_what_is_new_and_not_accepted(cli):
    def run(*traps, options=()):
        things = [thing(name, reaction("key")) for name in traps]
        world = stage(
            thing("box", reaction("", "key")), thing("door", reaction("key", "goal")), *things
        )
        Path("game.json").write_text(json.dumps(world.to_json()))
        return cli("playtest", "game.json", "--personas", "hasty", "--fail-on", "high", *options)

    assert run("well", options=["--out", "main"]).status == 1
    assert run("well", options=["--baseline", "main"]).status == 0
    assert run("well", "drain", options=["--baseline", "main"]).status == 1
    assert "use key on drain" in Path("runs/summary.md").read_text()
    Path("ok.txt").write_text("# meant\r\n- 'softlock: use_item(key, drain)'\r\n", "utf-8-sig")
    assert run("well", "drain", options=["--baseline", "main", "--accepted", "ok.txt"]).status == 0


def test_a_playtest_that_a_limit_cut_short_has_its_own_exit_status(cli):
    result = cli("playtest", "lab", "--personas", "hasty", "--max-turns", 1, "--json")
    assert (result.status, result.json["complete"]) == (4, False)


def test_the_recipe_for_ci_runs_with_and_without_a_baseline():
    page = (ROOT / "docs/reference/playtest-ci.md").read_text()
    workflow = yaml.safe_load(page.split("```yaml")[1].split("```")[0])
    [step] = [s for s in workflow["jobs"]["playtest"]["steps"] if s.get("name") == "Playtest"]
    script = step["run"].replace("openai:gpt-6-luna", "offline --personas hasty")
    script = script.replace("planner-exec", f"{shlex.quote(sys.executable)} -m planner_exec")
    Path("game.yaml").write_text(yaml.safe_dump(cabinets(length=1).to_json()))
    subprocess.run(["bash", "-ec", f"{script}mv playtest main-playtest\n{script}"], check=True)
    assert json.loads(Path("playtest/report.json").read_text())["runs"] == []


def test_a_baseline_of_another_game_or_with_a_damaged_stage_is_refused():
    tested(cabinets(DUSTY), "before")
    with pytest.raises(InputError, match="another game"):
        tested("lighthouse", baseline="before")
    saved = json.loads((file := Path("before/baseline.json")).read_text())
    file.write_text(json.dumps(saved | {"stage": {"object_definitions": 3}}))
    with pytest.raises(InputError, match="damaged"):
        tested(cabinets(DUSTY), baseline="before")


def test_what_cannot_be_compared_still_counts():
    tested(cabinets(DUSTY), "before", budget=Budget(turns=1))
    result = tested(cabinets(DUSTY), baseline="before")
    assert (result.findings[0].status, result.findings[0].is_uncompared) == ("unknown", True)
    assert result.findings[0].message in Path("runs/summary.md").read_text()
    again = tested(cabinets(DUSTY), baseline=result)
    assert not again.findings[0].is_uncompared


def test_a_puzzle_is_tested_alone_by_another_cast_too():
    tested(cabinets(), "before")
    result = tested(cabinets(), baseline="before", puzzles=["box 2"], runs=2)
    assert result.results.analysis.focus == (BOX_2,)
    with pytest.raises(InputError, match="--whole"):
        tested(cabinets(), baseline="before", puzzles=["box 2"], whole=True)


def test_a_critic_that_the_budget_stops_is_said_first():
    spent = tokens(tested(cabinets(DUSTY), "before"))
    critic, budget = scripted('{"edits": []}'), Budget(tokens=spent + 4000)
    result = tested(cabinets(DUSTY), critic=critic, retest=True, budget=budget, workers=1)
    assert not (result.results.shortfalls or result.complete)
    assert "The critic was cut short" in Path("runs/summary.md").read_text().splitlines()[0]
