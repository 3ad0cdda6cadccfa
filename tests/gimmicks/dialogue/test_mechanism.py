import json
import subprocess
import sys

import pytest

from planner_exec import Agent, Stage, check, check_gimmick
from planner_exec.gimmicks.dialogue import Dialogue


@pytest.mark.parametrize(
    "settings",
    [{}, {"speech": True}, {"slot_noise": 0.2, "intent_noise": 0.1, "noise_mode": "mixed"}],
)
def test_it_keeps_the_contract(settings):
    check_gimmick(Dialogue(**settings))


def test_importing_it_and_playing_a_policy_need_no_learning_library():
    code = (
        "import sys; from planner_exec.gimmicks.dialogue import Dialogue;"
        "from planner_exec.worlds.specialists import specialist; specialist(Dialogue(), 'dqn');"
        "assert not {'torch', 'gymnasium'} & set(sys.modules)"
    )
    subprocess.run([sys.executable, "-c", code], check=True)


def test_the_goal_is_the_seed_modulo_their_number_unless_it_is_fixed(talk, post):
    def kinds(**settings):
        return [talk(n, domain=post, **settings).view().data["wishes"]["kind"] for n in range(8)]

    assert kinds() == ["box", "box", "tube", "tube"] * 2
    assert kinds(goal=2) == ["tube"] * 8
    assert len({talk(seed, domain=post).view().task for seed in range(0, 80, 4)}) == 3


def test_rewards_and_the_turn_limit(talk, post):
    won = talk(domain=post)
    for call in (["request", "colour"], ["request", "count"], ["book"]):
        assert not won.do(*call).done
    assert won.do("thank").won
    assert won.view().score == 80 - 3

    slow = talk(domain=post)
    ends = [slow.do("remark", "greeting") for _ in range(20)]
    assert [end.done for end in ends] == [False] * 19 + [True]
    assert "patience" in ends[-1].text
    assert slow.view().score == -40 - 19
    assert not slow.do("thank").won
    assert slow.view().score == -40 - 19


def test_leaving_never_wins(talk, post):
    mechanism = talk(domain=post)
    for action in Dialogue(domain=post).solution(0)[:-1]:
        mechanism.step(action)
    end = mechanism.do("leave")
    assert (end.done, end.won) == (True, False)


def test_the_tracker_fills_in_the_commonest_value_that_fits(talk, post):
    post["goals"][0] = {"wants": {"kind": "box"}, "asks": ["fee"]}
    assert "You: The fee is 5." in talk(domain=post).do("inform", "fee").text
    assert "there is 5 / 3." in talk(domain=post).do("offer", "fee").text
    assert "I can find no fee" in talk(domain=post, goal=3).do("inform", "fee").text


def test_a_hasty_answer_is_pointed_out_and_can_be_put_right(talk, post):
    mechanism = next(
        one
        for seed in range(20)
        if "colour" not in (one := talk(seed, domain=post, goal=1)).view().data["wishes"]
    )
    assert "The fee is 5." in mechanism.do("inform", "fee").text
    assert "No entry fits; in doubt: fee." in mechanism.do("request", "colour").text
    assert "The fee is 3." in mechanism.do("inform", "fee").text
    mechanism.do("request", "count")
    mechanism.do("book")
    assert mechanism.do("thank").won


def test_the_view_tells_nothing_that_has_not_been_said(talk, post):
    post["goals"] = [{"wants": {"kind": "box", "count": count}} for count in ("17", "23")]
    pairs = [[talk(seed, domain=post, goal=n).view() for n in (0, 1)] for seed in range(20)]
    unsaid = [pair for pair in pairs if "count" not in pair[0].data["wishes"]]
    assert unsaid
    assert all(first == second for first, second in unsaid)
    assert json.loads(json.dumps(unsaid[0][0].data)) == unsaid[0][0].data


def test_the_notes_hold_what_noise_let_through(talk):
    mechanism, heard = talk(goal=0, slot_noise=1), set()
    for _ in range(15):
        text = mechanism.do("request", "portions").text
        heard.add(portions := mechanism.view().data["wishes"]["portions"])
        assert f"Enough for {portions}" in text
    assert heard == {"one", "two", "three"}


def test_looking_at_the_notes_is_free(talk):
    mechanism = talk(goal=0)
    before = mechanism.view()
    assert "Open questions: price." in mechanism.do("notes").text
    assert mechanism.view() == before


def test_japanese_speech_has_no_english(talk):
    mechanism = talk(language="ja", speech=True, goal=7)
    said = [mechanism.step(a).text for a in Dialogue(speech=True, goal=7).solution(0)]
    assert not any("a" <= letter <= "z" for letter in "".join(said))


@pytest.mark.parametrize(
    ("settings", "reason"),
    [
        ({"goal": 2}, "goal 2 cannot be served: no entry has kind=tube, colour=blue"),
        ({"goal": 3}, "goal 3 cannot be served: no entry with kind=tube gives fee"),
        ({"goal": 1, "max_turns": 4}, "within 4 turns"),
    ],
)
def test_the_solution_says_why_a_goal_cannot_be_served(post, settings, reason):
    with pytest.raises(ValueError, match=reason):
        Dialogue(domain=post, **settings).solution(0)


def test_the_solution_finds_the_order_of_answers_that_works(talk, post):
    post["knowledge_base"] += [{"kind": "tube", "shelf": "low"}]
    post["knowledge_base"] += [{"kind": "tube", "shelf": "top", "fee": "9"}]
    post["goals"] = [{"wants": {"kind": "tube"}, "asks": ["shelf", "fee"]}]
    mechanism = talk(domain=post)
    assert [mechanism.step(action) for action in Dialogue(domain=post).solution(0)][-1].won


@pytest.mark.parametrize("noise", [0, 0.2])
def test_every_bundled_goal_can_be_served(talk, noise):
    for seed in range(48):
        mechanism = talk(seed, slot_noise=noise)
        assert [mechanism.step(a) for a in Dialogue(slot_noise=noise).solution(seed)][-1].won


def test_a_stage_can_hold_its_domain_inline(post):
    def stage(goal):
        clerk = {"type": "dialogue", "config": {"domain": post, "goal": goal}}
        objects = [{"name": "clerk", "gimmick": {**clerk, "item to retrieve": "goal"}}]
        return Stage.model_validate({"object_definitions": objects})

    assert check(stage(1)).solvable
    assert Agent().run(stage(1)).won
    assert "no entry has kind=tube" in " ".join(p.message for p in check(stage(2)).problems)
