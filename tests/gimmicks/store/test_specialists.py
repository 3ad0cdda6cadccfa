from itertools import pairwise, permutations, product

import networkx
import pytest

from planner_exec import Agent, Brief, InputError, Policy
from planner_exec.gimmicks.store import Store, routes
from planner_exec.gimmicks.store.layout import Layout
from support import actions


def steps_to_win(store, algorithm, seed):
    """None if it does not win."""
    shop = store.mechanism("en")
    shop.reset(seed)
    brief = Brief(shop.view())
    moves, outcome = algorithm(brief), None
    while not (outcome and outcome.done):
        outcome = shop.step(moves.send(outcome))
        brief.view = shop.view()
    return store.max_steps - brief.view.data["steps_left"] if outcome.won else None


def brute_force(rows, reach):
    """Every order of the products, and every place to pick each from. It shares no code."""
    marks = {(r, c): mark for r, row in enumerate(rows) for c, mark in enumerate(row)}
    floor = networkx.grid_2d_graph(len(rows), len(rows[0]))
    floor.remove_nodes_from(cell for cell, mark in marks.items() if mark not in ".@>")
    walk = dict(networkx.all_pairs_shortest_path_length(floor))
    places = {mark: cell for cell, mark in marks.items()}
    stands = [
        [(y, x) for y, x in walk[places["@"]] if abs(y - r) + abs(x - c) <= reach]
        for (r, c), mark in marks.items()
        if mark.isalpha()
    ]
    return len(stands) + min(
        sum(walk[a][b] for a, b in pairwise([places["@"], *stops, places[">"]]))
        for order in permutations(stands)
        for stops in product(*order)
    )


@pytest.mark.parametrize(
    "settings",
    [
        {},
        {"width": 5, "height": 5, "shelves": 8, "products": 4},
        {"width": 7, "height": 4, "shelves": 7, "reach": 2},
        {"width": 6, "height": 6, "start": (3, 3), "exit": (0, 2)},
    ],
    ids=str,
)
def test_exact_equals_brute_force(settings):
    store = Store(**settings)
    for seed in range(25):
        fewest = brute_force(store.layout(seed).rows(), store.reach)
        assert steps_to_win(store, Store.specialists["exact"], seed) == fewest


def test_greedy_takes_the_nearest_product_even_where_that_is_longer():
    store = Store(map=["A#####B###", "....@....>"])
    assert steps_to_win(store, Store.specialists["exact"], 0) == 4 + 9 + 2
    assert steps_to_win(store, Store.specialists["greedy"], 0) == 2 + 6 + 9 + 2


@pytest.mark.parametrize(("side", "searched"), [(9, 12), (20, 9), (40, 7)])
def test_exact_searches_only_as_many_products_as_fit(side, searched, monkeypatch):
    sizes = []

    def note_size(layout):
        sizes.append(len(layout.products))
        return []

    layout = Store(width=side, height=side, shelves=26, products=26, max_steps=900).layout(0)
    monkeypatch.setattr(routes, "_shortest_walk", note_size)
    routes.shortest(layout)
    assert sizes == [searched]


def test_with_too_many_products_exact_still_wins_and_is_no_worse_than_greedy(monkeypatch):
    monkeypatch.setattr(routes, "MOST_STATES", 81 * 2**4)
    store = Store(products=8)
    exact, greedy = (
        [steps_to_win(store, Store.specialists[name], seed) for seed in range(10)]
        for name in ("exact", "greedy")
    )
    assert all(e <= g for e, g in zip(exact, greedy, strict=True))
    assert exact != greedy


def test_a_walled_off_product_has_no_route():
    with pytest.raises(routes.NoRoute):
        routes.shortest(Layout.read(["@#A", ".>#"], reach=1))


def test_exact_finishes_every_held_out_layout():
    assert all(steps_to_win(Store(), Store.specialists["exact"], seed) for seed in range(200))


def test_the_bundled_policy_finishes_nine_in_ten_held_out_layouts():
    store = Store()
    ppo = store.guided_by(Policy.load(Store.specialists["ppo"]))
    assert sum(steps_to_win(store, ppo, seed) is not None for seed in range(200)) >= 180


def test_a_policy_for_other_features_is_refused(tmp_path):
    other = Policy.load(Store.specialists["ppo"]).model_copy(update={"signature": "other"})
    (tmp_path / "policy.json").write_text(other.model_dump_json())
    with pytest.raises(InputError, match="trained for 'other'"):
        Agent(specialist=tmp_path / "policy.json").run(Store())


@pytest.mark.parametrize("name", Store.specialists)
def test_each_specialist_repeats_itself_and_costs_no_tokens(name):
    first, again, other = (
        Agent(specialist=name).run(Store(max_steps=40), seed=seed) for seed in (1, 1, 2)
    )
    assert actions(first) == actions(again) != actions(other)
    assert first.usage.tokens == 0
    assert first.won == (name != "random")


def test_an_algorithm_gives_up_when_its_episode_is_lost(table):
    shop = table(Store(max_steps=19))
    moves = Store.specialists["random"](Brief(shop.machine.view))
    for _ in range(19):
        shop.do(next(moves).tool)
    with pytest.raises(StopIteration, match="No steps are left"):
        next(moves)
