import pytest

from planner_exec import Agent, Brief, InputError
from planner_exec.gimmicks.dialogue import Dialogue
from planner_exec.worlds.escape.machine import Machine
from planner_exec.worlds.specialists import specialist


@pytest.fixture
def success(episode):
    def rate(name, **settings):
        gimmick = Dialogue(**settings)
        return sum(episode(gimmick, name, seed)[1].won for seed in range(120)) / 120

    return rate


def test_slot_filling_is_the_default():
    assert list(Dialogue.specialists) == ["slot-filling", "rule", "dqn"]
    assert Agent().run(Dialogue()).won


def test_the_rule_follows_its_list_and_fails_a_goal_with_a_question(episode):
    asked = [["request", slot] for slot in ("dish", "filling", "spice", "portions")]
    for goal, wins in ((0, False), (1, True)):
        actions, end, _ = episode(Dialogue(goal=goal), "rule", 0)
        assert [action.as_list() for action in actions] == [*asked, ["book"], ["thank"]]
        assert end.won == wins


@pytest.mark.parametrize("name", ["slot-filling", "dqn"])
def test_every_bundled_goal_is_served(success, name):
    assert success(name) == 1


@pytest.mark.parametrize(
    "noise",
    [
        {"slot_noise": 0.2},
        {"slot_noise": 0.2, "noise_mode": "delete"},
        {"slot_noise": 0.2, "noise_mode": "mixed"},
        {"intent_noise": 0.2},
    ],
)
def test_slot_filling_recovers_from_noise(success, noise):
    assert success("slot-filling", **noise) >= 0.93


@pytest.mark.parametrize("goal", [2, 3])
def test_slot_filling_soon_leaves_a_goal_that_cannot_be_served(episode, post, goal):
    actions, _, _ = episode(Dialogue(domain=post, goal=goal), "slot-filling", 0)
    assert actions[-1].tool == "leave"
    assert len(actions) <= 6


def test_where_dialogues_restart_it_gives_up_after_three(post):
    machine = Machine(Dialogue(domain=post, goal=2), "en")
    brief = Brief(machine.view)
    moves, outcome = Dialogue.specialists["slot-filling"](brief), None
    with pytest.raises(StopIteration, match="3 dialogues in a row failed"):
        for _ in range(100):
            outcome = machine.step(moves.send(outcome))
            brief.view = machine.view
    assert machine.seed == 3


@pytest.mark.parametrize("name", Dialogue.specialists)
def test_through_sentences_a_specialist_plays_the_very_same_dialogue(episode, name, language):
    noise = {"slot_noise": 0.2, "intent_noise": 0.2, "noise_mode": "mixed"}
    for seed in range(24):
        _, end, view = episode(Dialogue(**noise), name, seed, language)
        said, spoken_end, spoken_view = episode(
            Dialogue(speech=True, **noise), name, seed, language
        )
        assert {action.tool for action in said} == {"say"}
        assert (spoken_end, spoken_view.data) == (end, view.data)


def test_the_bundled_policy_refuses_another_domain(post):
    with pytest.raises(InputError, match="trained for 'dialogue 1 on the slots dish, "):
        specialist(Dialogue(domain=post), "dqn")
