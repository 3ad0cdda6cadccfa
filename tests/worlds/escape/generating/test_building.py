from collections import deque
from itertools import combinations

import pytest

from planner_exec.core.errors import InputError
from planner_exec.core.text import name_key
from planner_exec.worlds.escape.checking import check
from planner_exec.worlds.escape.generating import MAX_LENGTH, generate_stage
from planner_exec.worlds.escape.generating.dice import Dice
from planner_exec.worlds.escape.generating.wording import Names, load_wording
from planner_exec.worlds.escape.rules import Rules
from support import act

in_both_languages = pytest.mark.parametrize("language", ["en", "ja"])


def walk(stage):
    """The state before each step of the route, and after the last."""
    rules = Rules(stage)
    states = [rules.start]
    for step in stage.notes.route:
        state, outcome = rules.apply(states[-1], act(*step))
        assert outcome.ok, (stage.name, step)
        states.append(state)
    return states


def search(stage):
    """The length of the shortest win, and the states that cannot win, by trying everything."""
    rules = Rules(stage)

    def key(state):
        return state.fired, frozenset(state.inventory)

    depth, parents, wins = {key(rules.start): 0}, {key(rules.start): []}, []
    queue = deque([rules.start])
    while queue:
        state = queue.popleft()
        if state.won:
            wins.append(key(state))
        moves = [act("examine", target) for target in state.visible]
        moves += [act("use_item", i, target) for i in state.inventory for target in state.visible]
        moves += [act("combine_item", *pair) for pair in combinations(state.inventory, 2)]
        for after, _ in (rules.apply(state, move) for move in moves):
            if key(after) not in depth:
                depth[key(after)] = depth[key(state)] + 1
                queue.append(after)
            parents.setdefault(key(after), []).append(key(state))
    shortest = min(depth[win] for win in wins)
    while wins:
        wins += parents.pop(wins.pop(), [])
    return shortest, list(parents)


@in_both_languages
def test_the_route_wins_in_the_length_asked_with_little_in_view_or_in_hand(language):
    for seed, length in enumerate([*range(1, 60), 500]):
        states = walk(generate_stage(length, seed, language))
        assert len(states) == length + 1
        assert states[-1].inventory == ("goal",)
        assert all(6 <= len(state.visible) <= 15 for state in states)
        assert all(len(state.inventory) <= 5 for state in states)


@in_both_languages
@pytest.mark.parametrize("length", [1, 2, 3, 5, 9, 10, 18, 27, 45])
def test_a_plain_search_finds_no_shortcut_and_no_softlock(length, language):
    for seed in range(3):
        assert search(generate_stage(length, seed, language)) == (length, [])


@in_both_languages
@pytest.mark.parametrize("length", [1, 7, 60, 500])
def test_the_checker_proves_it_sound(length, language):
    verdict = check(generate_stage(length, seed=length, language=language))
    assert verdict.exhaustive
    assert verdict.shortest == length
    assert not verdict.softlocks
    assert not verdict.problems


@in_both_languages
def test_no_name_is_used_twice(language):
    stage = generate_stage(3000, language=language)
    names = [area.name for area in stage.areas]
    names += [recipe.result_item for recipe in stage.item_combinations]
    for thing in stage.object_definitions:
        names += [thing.name, *(item for r in thing.reactions for item in r.items_to_retrieve)]
    assert len(set(map(name_key, names))) == len(names)


def test_names_never_run_out():
    names = Names(load_wording("en"), Dice(0), ("old",), ("red",))
    given = {names.fresh("key") for _ in range(6)}
    assert given == {"key", "old key", "red key", "old red key", "key no. 2", "key no. 3"}


@in_both_languages
def test_clues_pile_up_and_can_be_read_only_before_the_area_of_their_use(language):
    stage = generate_stage(500, language=language)
    states, objects = walk(stage), Rules(stage).objects
    spans = []
    for hint in stage.notes.hints:
        paper, target = objects[hint.source[1]], objects[hint.step[2]]
        assert hint.quote in paper.message
        assert target.area in paper.message
        last_seen = max(i for i, state in enumerate(states) if paper.name in state.visible)
        spans.append(range(last_seen, stage.notes.route.index(hint.step)))
    assert len(spans) == len(stage.areas) - 1
    assert all(spans)
    assert max(map(len, spans)) >= 200
    assert max(sum(step in span for span in spans) for step in range(500)) >= 24


def test_a_long_stage_has_every_kind_of_puzzle():
    stage = generate_stage(200)
    reactions = [r for thing in stage.object_definitions for r in thing.reactions]
    assert stage.item_combinations
    assert any(r.requires for r in reactions)
    assert any(r.keep_item for r in reactions)
    assert any(r.objects_to_show for r in reactions)
    assert stage.notes.red_herrings
    assert {step[-1] for step in stage.notes.route}.isdisjoint(stage.notes.red_herrings)


def test_seeds_give_different_puzzles():
    assert len({generate_stage(20, seed).notes.route for seed in range(-5, 5)}) == 10


@pytest.mark.parametrize("length", [0, -1, 2.5, MAX_LENGTH + 1])
def test_a_bad_length_is_refused(length):
    with pytest.raises(InputError, match="length must be"):
        generate_stage(length)


def test_an_unknown_language_is_refused():
    with pytest.raises(InputError, match="unknown language 'fr'"):
        generate_stage(5, language="fr")
