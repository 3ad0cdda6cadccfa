import runpy
from pathlib import Path

import pytest

from planner_exec import InputError, check
from planner_exec.worlds import open_world
from planner_exec.worlds.checking import search
from support import ROOT
from support.ink import story

EXAMPLES = ROOT / "examples" / "ink"
ENDLESS = """
    VAR n = 1
    -> hub
    == hub
    + [Double]
      ~ n = n * 2 % 1000003
    + [Add]
      ~ n = n + 1
    + {n == -1} [Win] # ending: never
      -> END
    + [Leave] # ending: left
      -> END
    - -> hub
    == attic
    Dust. # ending: unlinked
    -> END
"""


def found(verdict):
    return [(problem.kind, problem.severity, problem.line) for problem in verdict.problems]


@pytest.mark.parametrize(
    ("name", "lines", "length"), [("night-ferry", (30, 13, 16), 9), ("kura", (46, 16, 20), 10)]
)
def test_a_rare_loose_end_a_trap_and_an_ending_out_of_reach(name, lines, length):
    world = open_world(f"ink:{EXAMPLES / name}.ink")
    verdict = check(world)
    assert verdict.exhaustive and found(verdict) == [
        ("loose-end", "error", lines[0]),
        ("softlock", "error", lines[1]),
        ("ending", "error", lines[2]),
        ("unseen-text", "warning", lines[2]),
    ]
    world.reset()
    outcomes = [*map(world.step, verdict.problems[0].path)]
    assert len(outcomes) == length and "ran out of content" in outcomes[-1].text


def test_a_sound_story_with_loops_and_counters_that_are_only_printed_is_proved(cli):
    name = story("""
        VAR steps = 0
        -> road
        == road
        ~ steps++
        Step {steps}, visit {road}. {~Rain.|Sun.|Wind.}
        + [Walk] -> bend
        + {road > 2} [Arrive] -> END
        + [Give up] # ending: tired # bad
          -> END
        == bend
        -> road
    """)
    verdict = check(name)
    assert (verdict.exhaustive, verdict.shortest, verdict.problems) == (True, 3, [])
    assert [(e.name, e.kind, e.shortest) for e in verdict.endings] == [
        ("tired", "bad", 1),
        ("road", "good", 3),
    ]
    assert cli("check", name).status == 0


def test_a_search_that_is_cut_short_claims_only_what_it_proved():
    verdict = check(story(ENDLESS), max_states=50)
    assert not verdict.exhaustive and not verdict.softlocks
    endings = {ending.name: ending.reachable for ending in verdict.endings}
    assert endings == {"left": True, "never": None, "unlinked": False}
    assert {("unseen-text", "note", 8), ("unseen-text", "warning", 14)} <= {*found(verdict)}
    assert "not exhaustive: it stopped at 50 states" in repr(verdict)


@pytest.mark.parametrize(
    ("limit", "value", "said"),
    [("MOST_BYTES", 100_000, "memory limit"), ("IDLE_SECONDS", 0, "with nothing new")],
)
def test_a_search_stops_by_itself(limit, value, said, monkeypatch):
    monkeypatch.setattr(search, limit, value)
    assert said in repr(check(story(ENDLESS)))


def test_a_trap_with_endless_states_is_proved_if_nothing_leads_out():
    source = "VAR n = 0\n* [Leave] -> END\n* [Dig] -> pit\n== pit\n+ [Dig {n}]\n~ n++\n-> pit"
    assert ("softlock", "error", 3) in found(check(story(source), max_states=20))


def test_it_steers_to_text_that_is_too_deep_for_breadth_first_search():
    doors = "".join(
        f"== d{n}\nDoor {n}.\n+ [Left]\n~ x = (x * 99 + {n}) % 999983\n-> d0\n"
        f"+ [Right]\n~ x = (x * 97 + {n}) % 999983\n-> d0\n+ [On] -> d{n + 1}\n"
        for n in range(12)
    )
    verdict = check(story(f"VAR x = 1\n-> d0\n{doors}== d12\n-> END"), max_states=100)
    assert verdict.solvable and not verdict.exhaustive


def test_quick_plays_reach_what_lies_beyond_the_states_that_may_be_kept():
    stairs = """
        VAR floor = 0
        VAR noise = 1
        -> stairs
        == stairs
        ~ floor++
        {floor % 100 == 0: {Mice.|Bats.|Owls.|Stars.}}
        {noise == -1: Silence.}
        + {floor < 410} [Tiptoe]
          ~ noise = (noise * 7 + 1) % 999983
        + {floor < 410} [Stamp]
          ~ noise = (noise * 11 + 2) % 999983
        - -> stairs
    """
    few, more = (check(story(stairs), max_states=most) for most in (200, 1000))
    assert few.searched["states"] < 300 and few.searched["shown"] == few.searched["passages"] - 1
    [fault] = [problem for problem in more.problems if problem.kind == "loose-end"]
    (world := open_world(story(stairs))).reset()
    assert [world.step(action).done for action in fault.path] == [False] * 408 + [True]


def test_a_story_with_chance_is_never_called_exhaustive():
    verdict = check(story("* [Roll]\n{RANDOM(1, 99999) == 7: Seven.}\n-> END"))
    assert found(verdict) == [("cut-short", "warning", None), ("unseen-text", "note", 2)]


def test_a_missing_tunnel_return_is_a_run_time_error():
    verdict = check(story("* [In] -> side -> END\n* [Out] -> END\n== side\nDark.\n"))
    assert found(verdict) == [("run-time-error", "error", 4)]


def test_text_before_a_crash_is_not_said_to_be_never_shown():
    verdict = check(story("VAR n = 0\n* [Go]\nHello.\n{1 / n}\n-> END\n* [Stay] -> END"))
    assert [problem for problem in found(verdict) if problem[1] != "note"] == [
        ("run-time-error", "error", 4)
    ]


def test_a_stubbed_function_is_named():
    [note] = check(story("EXTERNAL ring()\n* [Go]\n~ ring()\n-> END")).problems
    assert (note.kind, note.line) == ("external", 3) and "ring()" in note.message


@pytest.mark.parametrize(
    ("source", "ending"),
    [
        ('VAR who = "Ann"\n* [Go] Wed. # ending: {who}\n-> END', "Ann"),
        ("* [Go # ending: a label] Gone.\n-> END", "story"),
        ("* [行く] 終わり。 # Ending：旅立ち\n-> last\n== last\n幕。\n-> END", "旅立ち"),
        ("-> a\n== a\n* [Go] -> DONE", "a"),
    ],
)
def test_how_an_ending_is_named(source, ending):
    verdict = check(story(source))
    assert ([e.name for e in verdict.endings], verdict.problems) == ([ending], [])


def test_bad_endings_alone_are_no_win():
    verdict = check(story("* [Go] # ending: lost # bad\n-> END"))
    assert verdict.solvable is False and "No good ending" in repr(verdict)


@pytest.mark.parametrize("seconds", [0, -1, float("nan")])
def test_a_time_limit_must_be_positive(seconds):
    with pytest.raises(InputError, match="seconds must be more than 0"):
        check(story("Hello."), seconds=seconds)


def test_the_benchmark_replays_errors_and_its_random_play_gets_out_of_a_loop():
    benchmark = runpy.run_path(str(ROOT / "benchmarks" / "ink.py"))
    story("* [Spin] -> a\n* [Stop] Done.\n-> END\n* {false} [No] -> END\n== a\nHi.\n-> a")
    row = benchmark["measure"](Path("story.ink"), seconds=5, repeats=1, plays=10)
    assert row["Errors"].endswith("1 choices, seed 0, replays")
    assert (row["Passages"], row["check"]) == (5, 3) and 0 < row["Of 10 plays, failed"] < 10


def test_a_good_and_a_bad_ending_in_one_knot_are_both_listed():
    verdict = check(
        story("-> a\n== a\n* [Jump] You die. # bad\n  -> END\n* [Walk] Home.\n  -> END")
    )
    assert {(ending.name, ending.kind) for ending in verdict.endings} == {
        ("a", "bad"),
        ("a", "good"),
    }
