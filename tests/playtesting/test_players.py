from pathlib import Path

import pytest

from planner_exec import Budget, InputError, Run, load_stage, playtest
from planner_exec.playtesting.players.blind import play_blind
from planner_exec.playtesting.players.personas import PERSONAS, Persona, find_persona
from planner_exec.trace.events import Unparsed
from support import LAB_PLANS, act, actions, prompts, reaction, requests, scripted, stage, thing

LAB = load_stage("lab")
PATIENT = Persona("patient", "You are patient.", patience=2)


def run(persona, *replies, world=LAB, **options):
    model = {"model": scripted(*replies)} if replies else {}
    return playtest(world, personas=[persona], critic=False, **model, **options).runs[0]


def test_each_attempt_carries_its_reason_and_the_clue_it_cites():
    plan = "use(clogged pipe, tank) // s5 s6: acid eats rust\nuse(manual, tank) # guess"
    played = run(PATIENT, "examine_new()", plan, budget=Budget(turns=2))
    assert "tank: [s5] A tank of yellow liquid." in prompts(played)[1]
    assert [(step.clue, step.reason) for step in played.steps[-2:]] == [
        (5, "acid eats rust"),
        (None, "guess"),
    ]
    assert Run.load(played.trace).persona == "patient"


def test_plan_depth_and_memory_are_real_limits():
    shallow = run(Persona("p", "", plan_depth=2), *LAB_PLANS, budget=Budget(turns=2))
    assert shallow.actions == 7 + 2
    forgetful, expert = (
        run(PERSONAS[name], "examine_new()", world=load_stage("lighthouse"), budget=Budget(turns=3))
        for name in ("forgetful", "expert")
    )
    assert forgetful.tokens_by_turn[-1] < expert.tokens_by_turn[-1] - 150
    assert PERSONAS["expert"].instructions in requests(expert)[0].messages[0].text


def test_memory_only_quotes_whatever_is_asked_for():
    mended = "note s1: read the manual on the wide lab bench\nexamine(tank)"
    played = run(PATIENT, "examine_new()", mended, *LAB_PLANS[1:], memory_model=scripted(mended))
    assert not any(fact.inferred for fact in played.facts)
    assert list(played.usage_by_role) == ["planner"]


def test_a_stuck_player_is_offered_the_next_step_and_not_made_to_take_it():
    played = run(PATIENT, "examine_new()", "use(manual, tank)", "exmine(x)", budget=Budget(turns=5))
    assert ["designer suggests" in request.messages[1].text for request in requests(played)] == [
        *[False] * 4,
        True,
    ]
    [assist] = played.assists
    assert assist.action.as_list() in (
        ["use_item", "clogged pipe", "tank"],
        ["combine_item", "old wiring", "nippers"],
    )
    assert assist.action.as_list() not in actions(played)
    assert sum(isinstance(event, Unparsed) for event in played.events) == 3


def test_a_player_that_has_ruined_the_stage_stops_spending():
    world = stage(
        thing("box", reaction("", "key")),
        thing("well", reaction("key")),
        thing("door", reaction("key", "goal")),
    )
    played = run(PATIENT, "examine_new()\nuse(key, well)", world=world)
    assert (played.stop_reason, played.assists, played.turns) == ("softlocked", [], 3)


@pytest.mark.parametrize("name", ["museum", "observatory"])
def test_assists_carry_even_a_forgetful_heuristic_to_the_end(name):
    played = run(PERSONAS["forgetful"], world=load_stage(name), budget=Budget(turns=400))
    assert played.won
    assert played.assists


@pytest.mark.parametrize("name", ["lab", "joya-ja", "observatory"])
def test_the_blind_player_wins_by_trying_everything(name, tmp_path):
    world = load_stage(name)
    first, again, other = (play_blind(world, seed, tmp_path) for seed in (0, 0, 1))
    assert first.won
    assert first.steps == again.steps != other.steps
    assert first.actions > len(world.notes.route)
    assert act("examine", world.object_definitions[0].name) in [s.action for s in first.steps]


def test_users_can_write_a_persona():
    Path("child.yaml").write_text("instructions: You are eight.\nplan_depth: 2\n")
    assert find_persona("child.yaml") == Persona("child", "You are eight.", plan_depth=2)
    Path("child.yaml").write_text("instructions: x\ndepth: 2\n")
    with pytest.raises(InputError, match="at depth"):
        find_persona("child.yaml")
    with pytest.raises(InputError, match="did you mean 'novice'"):
        find_persona("novise")
