import json
import random

import pytest

from planner_exec.core.errors import InputError
from planner_exec.worlds.escape.checking import check
from planner_exec.worlds.escape.checking.dependencies import dependency_graph
from planner_exec.worlds.escape.checking.puzzle import Puzzle
from planner_exec.worlds.escape.checking.reduction import Reducer, Relevance
from planner_exec.worlds.escape.generating import generate_stage
from planner_exec.worlds.escape.loading import load_stage
from support import act, reaction, stage, thing

DRAWER = thing("drawer", reaction("", "key"))
DOOR = thing("door", reaction("key", "goal"))
WELL = thing("well", reaction("key", message="Splash."))


def messages(game, kind):
    return " ".join(p.message for p in check(game).problems if p.kind == kind)


def chain(length, last="goal"):
    items = ["", *(f"key {n}" for n in range(1, length)), last]
    return [thing(f"box {n}", reaction(items[n], items[n + 1])) for n in range(length)]


def pick_ups(count):
    return [thing(f"shelf {n}", reaction("", f"gem {n}", id=f"took {n}")) for n in range(count)]


@pytest.mark.parametrize(
    ("name", "length"), [("lab", 10), ("lab-ja", 10), ("lighthouse", 21), ("night-train", 62)]
)
def test_bundled_stages_are_sound(name, length):
    verdict = check(name, max_states=500)
    assert (verdict.solvable, verdict.shortest, verdict.exhaustive) == (True, length, True)
    assert verdict.problems == verdict.softlocks == []


@pytest.mark.parametrize("needed", [0, 20, 40])
def test_independent_pick_ups_do_not_multiply_the_states(needed):
    door = thing("door", reaction("", "goal", requires=[f"took {n}" for n in range(needed)]))
    verdict = check(stage(*pick_ups(40), door), max_states=100)
    assert (verdict.shortest, verdict.exhaustive, verdict.problems) == (needed + 1, True, [])


def test_alternatives_do_not_multiply_the_states():
    spares = [thing(f"crate {n}", reaction("", f"gem {n}")) for n in range(30)]
    slots = [thing(f"slot {n}", reaction(f"gem {n}", id=f"set {n}")) for n in range(30)]
    door = thing("door", reaction("", "goal", requires=[f"set {n}" for n in range(30)]))
    verdict = check(stage(*pick_ups(30), *spares, *slots, door), max_states=500)
    assert (verdict.shortest, verdict.exhaustive, verdict.problems) == (61, True, [])


def test_copies_of_one_item_do_not_multiply_the_states():
    purses = [thing(f"shared_account {n}", reaction("", "coin")) for n in range(40)]
    slots = [thing(f"slot {n}", reaction("coin", id=f"paid {n}")) for n in range(40)]
    door = thing("door", reaction("", "goal", requires=[f"paid {n}" for n in range(40)]))
    verdict = check(stage(*purses, *slots, door), max_states=500)
    assert (verdict.shortest, verdict.exhaustive, verdict.problems) == (81, True, [])


def test_the_moves_looked_at_grow_in_step_with_the_length(monkeypatch):
    looked_at, each = [], Puzzle.each

    def counting(puzzle, moves):
        looked_at[-1] += moves.bit_count()
        return each(puzzle, moves)

    monkeypatch.setattr(Puzzle, "each", counting)
    for length in (200, 1000):
        looked_at.append(0)
        assert check(generate_stage(length)).shortest == length
    assert 0 < looked_at[1] < 6 * looked_at[0]


@pytest.mark.parametrize("with_harm", [False, True])
@pytest.mark.parametrize("name", ["lighthouse", "night-train", "museum"])
def test_a_position_worked_out_from_the_last_equals_one_worked_out_afresh(name, with_harm):
    puzzle, rng = Puzzle(load_stage(name)), random.Random(0)
    reducer, relevance = Reducer(puzzle), Relevance(puzzle, puzzle.winning, with_harm=with_harm)
    node = relevance.first(puzzle.start)
    while moves := puzzle.each(node.allowed & ~puzzle.winning):
        move = rng.choice(moves)
        node = relevance.next(node, move, puzzle.after(node.at, move))
        afresh = relevance.first(node.at)
        assert (node.future, node.allowed) == (afresh.future, afresh.allowed)
        assert reducer.towards(node, puzzle.winning) == reducer.towards(afresh, puzzle.winning)
    assert node.allowed & puzzle.winning


def test_a_softlock_ends_in_the_fatal_action_and_has_no_detours():
    door = thing("door", reaction("key", "goal", requires=["took 0", "took 1"]))
    verdict = check(stage(*pick_ups(2), DRAWER, WELL, door))
    assert [softlock.path for softlock in verdict.softlocks] == [
        [act("examine", "drawer"), act("use_item", "key", "well")]
    ]
    assert "takes away the item 'key'" in repr(verdict)


def test_a_one_way_door_is_fatal_among_many_needed_pick_ups():
    hatch = thing("hatch", reaction(hide=[f"shelf {n}" for n in range(40)], show="door"))
    win = reaction("", "goal", requires=[f"took {n}" for n in range(40)])
    verdict = check(stage(*pick_ups(40), hatch, thing("door", win, hidden=True)))
    assert (verdict.shortest, verdict.exhaustive) == (42, True)
    assert [softlock.path for softlock in verdict.softlocks] == [[act("examine", "hatch")]]


@pytest.mark.parametrize(
    ("things", "cause"),
    [
        ([DRAWER, thing("door", reaction("kay", "goal"))], "'kay', which nothing gives; did you"),
        ([thing("door", reaction("", "gaol"))], "did you mean 'gaol'?"),
        (
            [
                thing("safe", reaction("key", "code")),
                thing("box", reaction("code", "key")),
                DOOR,
            ],
            "cycle, the item 'key' needs the item 'code', which needs the item 'key'",
        ),
        (
            [thing("rug", reaction("", "key", show="dor")), DOOR | {"hidden": True}],
            "'door', which is hidden and never shown; is it misspelt as 'dor'?",
        ),
        (
            [DRAWER, thing("gate", reaction("key", show="door")), DOOR | {"hidden": True}],
            "use_item(key, gate) takes away the item 'key' that use_item(key, door) needs",
        ),
    ],
)
def test_an_unsolvable_stage_is_told_why(things, cause):
    assert cause in messages(stage(*things), "unsolvable")


def test_unreachable_parts_are_named():
    safe = thing("safe", reaction("", "ruby"), hidden=True)
    found = messages(stage(DRAWER, DOOR, safe), "unreachable")
    assert all(name in found for name in ("'safe'", "'ruby'", "examine(safe)"))


def test_duplicates_are_named():
    twice = thing("vase", reaction("", "a"), reaction("", "b"))
    game = stage(DRAWER, DOOR, DOOR, twice, thing("Vase"), recipes=["abc", "bad"])
    found = messages(game, "duplicate")
    for words in ("'door' is defined 2", "Reaction 2 of 'vase'", "'a' and 'b'", "'vase', 'Vase'"):
        assert words in found


def test_dangling_names_are_given_with_the_nearest():
    lever = thing("lever", reaction(hide="drawr", requires="lit", **{"areas to show": "atic"}))
    game = stage(DRAWER, DOOR, lever, thing("bed", area="celar"), areas=[{"name": "attic"}])
    found = messages(game, "dangling")
    assert all(words in found for words in ("mean 'drawer'", "mean 'attic'", "'lit'", "'celar'"))


def test_a_shortcut_names_what_it_bypasses():
    found = messages(stage(*chain(8), thing("mat", reaction("", "key 7"))), "shortcut")
    assert "through examine(mat)" in found
    assert "use_item(key 6, box 6)" in found


def test_a_door_left_in_view_is_a_shortcut():
    lever = thing("lever", reaction("handle", show="exit"))
    game = stage(*chain(4, "handle"), lever, thing("exit", reaction("", "goal")))
    assert "use_item(handle, lever)" in messages(game, "shortcut")


def test_red_herrings_and_an_equal_second_route_are_not_faults():
    assert check(stage(DRAWER, DOOR, *chain(6, "rubber duck"))).problems == []
    window = [thing("shed", reaction("", "brick")), thing("window", reaction("brick", "goal"))]
    assert check(stage(DRAWER, DOOR, *window)).problems == []


@pytest.mark.parametrize(
    ("notes", "fault"),
    [
        ({"red herrings": ["drawr"]}, "did you mean 'drawer'"),
        ({"route": [["use_item", "key", "door"]]}, "step 1, use_item(key, door), fails"),
        ({"route": [["examine", "drawer"]]}, "ends before the goal"),
        ({"hints": [{"step": ["examine", "dor"], "source": ["examine", "door"]}]}, "'dor'"),
        ({"hints": [{"step": ["kick", "door"], "source": ["examine", "door"]}]}, "kick(door)"),
        (
            {"hints": [{"step": ["examine", "door"], "source": ["examine", "door"], "quote": "x"}]},
            "quotes 'x'",
        ),
    ],
)
def test_stale_notes_are_reported(notes, fault):
    assert fault in messages(stage(DRAWER, DOOR, notes=notes), "notes")


def test_the_dependency_graph_says_what_each_move_supplies():
    graph = dependency_graph(stage(DRAWER, DOOR, thing("sign", reaction(message="Exit."))))
    assert list(graph.edges(data="via")) == [(0, 1, "key")]
    assert dict(graph.nodes(data="wins")) == {0: False, 1: True}


def test_a_limit_below_one_is_refused():
    with pytest.raises(InputError, match="max_states"):
        check("lab", max_states=0)


def test_the_command_exits_with_1_for_errors(cli, tmp_path):
    assert cli("check", "lab", "--json").json["shortest"] == 10
    assert cli("check", "lab").status == 0
    path = tmp_path / "well.json"
    path.write_text(json.dumps(stage(DRAWER, DOOR, WELL).to_json()))
    result = cli("check", path, "--json")
    assert result.status == 1
    assert result.json["softlocks"][0]["path"][-1] == ["use_item", "key", "well"]


def test_the_command_says_when_it_was_cut_short(cli):
    found = cli("check", "night-train", "--max-states", 5, "--json").json
    assert (found["solvable"], found["shortest"], found["exhaustive"]) == (None, None, False)


def test_the_command_writes_charts(cli, tmp_path):
    cli("check", "lab", "--chart", "lab.svg")
    cli("check", "lab", "--chart", "lab.mmd")
    assert "<svg" in (tmp_path / "lab.svg").read_text()
    assert "-->" in (tmp_path / "lab.mmd").read_text()
    assert cli("check", "lab", "--chart", "missing/lab.svg").status == 2
