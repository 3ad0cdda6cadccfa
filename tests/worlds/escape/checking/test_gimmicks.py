import pytest

from planner_exec import check
from planner_exec.worlds import open_world
from planner_exec.worlds.replay import Recording, replay
from support import act, reaction, stage, thing

DRAWER = thing("drawer", reaction("", "handle", id="opened"))
POSTER = thing("poster", message="Pull, never push.")


def hatch(gives="goal", *, name="hatch", hidden=False, **more):
    return thing(name, hidden=hidden, gimmick={"type": "lever", "item to retrieve": gives, **more})


@pytest.fixture
def checked(lever):
    return lambda *things, **fields: check(stage(*things, **fields).using(lever))


def messages(verdict, kind):
    return " ".join(p.message for p in verdict.problems if p.kind == kind)


def test_a_gimmick_is_one_step_after_its_needs_and_clues_and_the_solution_replays(checked):
    verdict = checked(DRAWER, POSTER, hatch(needs="handle", clues=["poster", "drawer", "opened"]))
    assert (verdict.shortest, verdict.problems) == (3, [])
    assert set(verdict.solution[:2]) == {act("examine", "drawer"), act("examine", "poster")}
    assert verdict.solution[2] == act("solve", "hatch")
    assert replay(open_world(verdict.stage), Recording(verdict.solution)).won


def test_a_needed_gimmick_that_can_be_ruined_is_a_softlock_even_before_its_clue(checked):
    verdict = checked(POSTER, hatch(config={"fragile": True}, clues="poster"))
    assert [softlock.path for softlock in verdict.softlocks] == [[act("fail", "hatch")]]
    assert "takes away the gimmick of 'hatch'" in messages(verdict, "softlock")


def test_ruining_a_gimmick_is_harmless_if_there_is_another_way(checked):
    verdict = checked(hatch(config={"fragile": True}), hatch(name="window"))
    assert (verdict.exhaustive, verdict.problems) == (True, [])


def test_hiding_a_clue_before_it_is_read_is_a_softlock(checked):
    verdict = checked(POSTER, thing("fan", reaction(hide="poster")), hatch(clues="poster"))
    assert [softlock.path for softlock in verdict.softlocks] == [[act("examine", "fan")]]


@pytest.mark.parametrize(
    ("fields", "cause"),
    [
        ({"config": {"flaw": "rusted"}}, "impossible: it has rusted solid"),
        ({"config": {"flaw": "wrong"}}, "does not win with seed 1: step 1, push()"),
        ({"config": {"flaw": "crash"}}, "raised RuntimeError: no spring"),
        ({"config": {"fragile": "very"}}, "config.fragile"),
        ({"type": "levre"}, "did you mean 'lever'?"),
    ],
)
def test_a_gimmick_that_does_not_work_is_an_error_and_is_never_solved(checked, fields, cause):
    verdict = checked(hatch(**fields))
    assert verdict.solvable is False
    assert verdict.has_errors
    assert "'hatch'" in messages(verdict, "gimmick") and cause in messages(verdict, "gimmick")
    assert "the gimmick of 'hatch', which cannot be solved" in messages(verdict, "unsolvable")
    assert checked(hatch(**fields), hatch(name="window")).solution == [act("solve", "window")]


@pytest.mark.parametrize(
    ("fields", "guess"),
    [
        ({"needs": "handel"}, "handle"),
        ({"clues": "postre"}, "poster"),
        ({"clues": "opend"}, "opened"),
        ({"requires": "opend"}, "opened"),
        ({"objects to show": "drawr"}, "drawer"),
    ],
)
def test_dangling_names(checked, fields, guess):
    message = messages(checked(DRAWER, POSTER, hatch(**fields)), "dangling")
    assert message.startswith("solve(hatch) names") and f"did you mean {guess!r}?" in message


def test_a_clue_that_is_shown_only_by_its_own_gimmick_is_a_cycle(checked):
    verdict = checked(
        thing("poster", hidden=True),
        hatch("key", clues="poster", **{"objects to show": "poster"}),
        thing("door", reaction("key", "goal")),
    )
    assert "cycle" in messages(verdict, "unsolvable")
    assert "the clue 'poster'" in messages(verdict, "unsolvable")


def test_an_unreachable_gimmick_is_named_once(checked):
    verdict = checked(hatch(), hatch("gem", name="safe", hidden=True, config={"fragile": True}))
    assert "Gimmicks that can never be solved: 'safe'." in messages(verdict, "unreachable")
    assert "fail" not in messages(verdict, "unreachable")


def test_a_way_round_a_gimmick_is_a_shortcut(checked):
    verdict = checked(DRAWER, hatch(needs="handle"), thing("gap", reaction("", "goal")))
    assert messages(verdict, "shortcut") == ""
    verdict = checked(
        DRAWER, POSTER, hatch(needs="handle", clues="poster"), thing("gap", reaction("", "goal"))
    )
    assert "solve(hatch)" in messages(verdict, "shortcut")


def test_a_clue_that_says_more_later_is_no_shortcut(checked):
    lamp = thing("lamp", reaction("handle", id="lit"))
    poster = thing("poster", reaction(message="A watermark.", requires="lit"))
    verdict = checked(DRAWER, lamp, poster, hatch(clues="poster"))
    assert (verdict.shortest, verdict.problems) == (2, [])


def test_notes_may_name_gimmicks(checked):
    def faults(name, quote):
        solve = ["solve", name]
        notes = {"route": [solve], "hints": [{"step": solve, "source": solve, "quote": quote}]}
        return messages(checked(POSTER, hatch(message="It lifts."), notes=notes), "notes")

    assert faults("hatch", "lifts") == ""
    assert "quotes 'sinks'" in faults("hatch", "sinks")
    assert "does not win" in faults("poster", "")
    assert "the gimmick 'poster', which does not exist" in faults("poster", "")


def test_the_chart_leads_from_the_clue_to_the_gimmick(checked):
    verdict = checked(POSTER, hatch(clues="poster", config={"fragile": True}))
    assert verdict.mermaid().split("\n    ")[1:] == [
        'm0["poster"]',
        'm1(["solve hatch<br>= goal"])',
        "m0 --> m1\n",
    ]
    assert "solve hatch" in verdict.svg()
