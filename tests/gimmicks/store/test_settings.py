import re
import subprocess
import sys

import pytest

from planner_exec import Agent
from planner_exec.gimmicks.store import Store, generating
from planner_exec.gimmicks.store.layout import Layout
from planner_exec.gimmicks.store.routes import shortest


def test_the_default_store():
    layouts = [Store().layout(seed) for seed in range(20)]
    for layout in layouts:
        assert (layout.height, layout.width, layout.reach) == (9, 9, 1)
        assert (layout.player, layout.exit) == ((0, 0), (8, 8))
        assert (len(layout.shelves), list(layout.products)) == (10, ["A", "B", "C"])
    assert len({layout.shelves for layout in layouts}) == 20
    assert layouts[7] == Store().layout(7)
    assert Store().trip(0).steps_left == 200


@pytest.mark.parametrize(
    "settings",
    [
        {"max_steps": 19},
        {"shelves": 64},
        {"shelves": 40, "products": 8, "max_steps": 30},
        {"shelves": 30, "products": 26, "reach": 3},
        {"width": 2, "height": 2, "shelves": 1, "products": 1, "max_steps": 3},
        {"width": 12, "height": 3, "start": (2, 11), "exit": (0, 4)},
        {"start": (4, 4), "exit": (4, 4), "products": 6},
    ],
    ids=str,
)
def test_every_layout_is_as_configured_and_can_be_finished_in_time(settings):
    store = Store(**settings)
    for seed in range(1 if store.product_count > 8 else 25):
        trip = store.trip(seed)
        assert len(trip.first.shelves) == store.shelves
        assert len(set(trip.first.products.values()) & trip.first.shelves) == store.products
        assert trip.first.player == store.start
        assert not {trip.first.player, trip.first.exit} & trip.first.shelves
        for move in shortest(trip.first):
            trip.make(move)
        assert trip.now.finished


def test_a_seed_whose_draws_all_fail_gets_the_spare(monkeypatch):
    store, find = Store(), generating.Generator._find
    spare = store._generator().spare()
    failures = [None]
    monkeypatch.setattr(
        generating.Generator, "_find", lambda *args: failures.pop() if failures else find(*args)
    )
    assert store.layout(5) == spare != store.layout(5)


@pytest.mark.parametrize(
    ("settings", "cause"),
    [
        ({"products": 11}, "11 products need more than 10 shelves"),
        ({"shelves": 65}, "a way out and 64 shelves, not 65"),
        ({"max_steps": 18}, "any route takes 19 or more"),
        ({"shelves": 30, "products": 26, "max_steps": 42}, "found no layout"),
        ({"start": (9, 0)}, "the start (9, 0) is outside"),
        ({"exit": (0, -1)}, "the exit (0, -1) is outside"),
        ({"width": 41}, "less than or equal to 40"),
        ({"reach": 0}, "greater than or equal to 1"),
        ({"pick_reward": float("nan")}, "finite"),
        ({"products": 0}, "from 1 to 26"),
        ({"products": True}, "from 1 to 26"),
        ({"products": []}, "from 1 to 26"),
        ({"products": "milk"}, "a list of as many names"),
        ({"products": ["tea", "tea"]}, "'tea' is listed twice"),
        ({"products": ["two\nlines"]}, "one line of text"),
        ({"products": [3]}, "one line of text"),
        ({"map": []}, "needs a start"),
        ({"map": "@A/.."}, "and an exit"),
        ({"map": "@A./.>"}, "3 wide, but row 1 is 2"),
        ({"map": "@A/x>"}, "has 'x'"),
        ({"map": "@A/A>"}, "A 2 times"),
        ({"map": "@./.>"}, "it has none"),
        ({"map": "@B/.>"}, "it has B"),
        ({"map": "@#A/.>#"}, "product A cannot be reached"),
        ({"map": "@A/#>"}, "the exit cannot be reached"),
        ({"map": "@A/.>", "max_steps": 2}, "the best route takes 3"),
        ({"map": "@A/.>", "width": 9}, "width is 9, but on the map it is 2"),
        ({"map": "@A/.>", "products": ["a", "b"]}, "products is 2, but on the map it is 1"),
    ],
    ids=str,
)
def test_impossible_settings_name_their_cause(settings, cause):
    with pytest.raises(ValueError, match=re.escape(cause)):
        Store(**settings)


def test_a_drawn_map_is_the_same_for_every_seed():
    rows = ["B.#>", "#...", "A.@."]
    store = Store(map=rows, products=["egg", "jam"])
    assert store.layout(0).rows() == store.layout(1).rows() == rows
    assert (store.height, store.width, store.shelves, store.exit) == (3, 4, 4, (0, 3))
    assert Store(map="\n".join(rows)) == Store.from_argument("map=" + "/".join(rows))
    assert Agent().run(store).won


def test_a_map_reads_back_as_its_layout():
    layout = Store(width=6, reach=2).layout(3)
    assert Layout.read(layout.rows(), reach=2) == layout


def test_the_command_line_says_what_is_wrong_in_one_line(cli):
    result = cli("run", "store:products=11")
    assert result.status == 2
    assert "11 products need more than 10 shelves" in " ".join(result.err.split())


def test_importing_the_store_loads_nothing_heavy():
    code = "import sys, planner_exec.gimmicks.store; print(*sys.modules)"
    loaded = subprocess.run([sys.executable, "-c", code], capture_output=True, check=True).stdout
    assert not {b"torch", b"gymnasium", b"matplotlib", b"langgraph"} & set(loaded.split())
