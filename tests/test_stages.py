"""The notes of each bundled stage are true of that stage."""

import pytest

from planner_exec import Stage, check, load_stage
from planner_exec.worlds.escape.rules import Rules
from tests.support import ROOT, act

FILES = sorted((ROOT / "stages").glob("*.json"))


@pytest.fixture(params=FILES, ids=lambda path: path.stem)
def stage(request):
    return Stage.model_validate_json(request.param.read_bytes())


@pytest.fixture(params=sorted((ROOT / "stages").glob("*.yaml")), ids=lambda path: path.stem)
def house(request):
    return load_stage(request.param)


def play_through(stage, actions):
    """Each action with its outcome."""
    rules = Rules(stage)
    state, played = rules.start, []
    for action in actions:
        state, outcome = rules.apply(state, act(*action))
        played.append((action, outcome))
    return played


def wins(stage, actions):
    """By fair play: no gimmick is solved before its clues are read."""
    rules = Rules(stage)
    state, examined = rules.start, set()
    for tool, *names in actions:
        clues = rules.objects[names[0]].gimmick.clues if tool == "solve" else ()
        if (examined | state.happened).issuperset(clues):
            state, outcome = rules.apply(state, act(tool, *names))
            if outcome.ok and tool == "examine":
                examined.update(names)
    return state.won


def test_the_route_wins_without_a_failed_step(stage):
    played = play_through(stage, stage.notes.route)
    assert [action for action, outcome in played if not outcome.ok] == []
    assert played[-1][1].won
    assert wins(stage, stage.notes.route)


def test_the_route_has_no_step_to_spare(stage):
    route = stage.notes.route
    for position, step in enumerate(route):
        assert not wins(stage, route[:position] + route[position + 1 :]), step


def test_each_hint_can_be_read_before_its_step(stage):
    sources = dict.fromkeys(hint.source for hint in stage.notes.hints)
    reading_first = [action for step in stage.notes.route for action in (*sources, step)]
    replies = [(action, o.text) for action, o in play_through(stage, reading_first) if o.ok]
    assert sources
    for hint in stage.notes.hints:
        step_taken = [action for action, _ in replies].index(hint.step)
        read = [text for action, text in replies[:step_taken] if action == hint.source]
        assert any(hint.quote in text for text in read), hint


def test_red_herrings_exist_and_the_route_avoids_them(stage):
    things = stage.object_definitions
    names = {thing.name for thing in things}
    names.update(item for t in things for r in t.reactions for item in r.items_to_retrieve)
    names.update(recipe.result_item for recipe in stage.item_combinations)
    on_route = {name for _, *arguments in stage.notes.route for name in arguments}
    assert set(stage.notes.red_herrings) <= names - on_route


def test_a_house_is_proved_with_three_endings_and_nothing_amiss(house):
    verdict = check(house)
    assert (verdict.exhaustive, verdict.problems) == (True, [])
    assert [(e.kind, e.reachable) for e in verdict.endings] == [
        ("true", True),
        ("normal", True),
        ("bad", True),
    ]


def test_a_houses_route_reaches_its_true_ending(house):
    outcomes = [outcome for _, outcome in play_through(house, house.notes.route)]
    assert all(outcome.ok for outcome in outcomes)
    assert house.endings[0].message in outcomes[-1].text


def test_each_hint_in_a_house_can_be_read_before_its_step(house):
    route = house.notes.route
    assert house.notes.hints
    for hint in house.notes.hints:
        detours = ((*route[:n], hint.source) for n in range(route.index(hint.step), -1, -1))
        replies = (play_through(house, detour)[-1][1] for detour in detours)
        assert any(reply.ok and hint.quote in reply.text for reply in replies), hint
