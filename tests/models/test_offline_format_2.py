from random import Random

import pytest

from planner_exec import Agent, generate_stage
from planner_exec.models.chat import to_native
from planner_exec.models.offline import OfflinePlayer
from planner_exec.models.offline.answers import answers
from planner_exec.models.replies import from_native
from planner_exec.trace.events import Reply
from support import actions, requests, stage, thing
from support.manor import manor


@pytest.mark.parametrize("strategy", ["planner", "full-history"])
@pytest.mark.parametrize("language", ["en", "ja"])
def test_it_works_controls_talks_walks_and_answers(language, strategy):
    run = Agent(strategy=strategy, out=None).run(manor(language))
    assert run.won
    assert "hint" not in {step.action.tool for step in run.steps}


def test_it_wins_a_generated_stage_of_two_rooms():
    assert Agent(out=None).run(generate_stage(16, format_version=2)).won


def test_a_fresh_player_gives_the_same_reply_to_any_request():
    run = Agent(out=None).run(manor())
    replies = [event.message for event in run.events if isinstance(event, Reply)]
    for request, reply in zip(requests(run), replies, strict=True):
        assert from_native(OfflinePlayer().invoke(list(map(to_native, request.messages)))) == reply


def test_an_answer_that_no_text_gives_changes_nothing_that_it_does():
    def played(answer):
        lock = {"answer": answer, "item to retrieve": "goal"}
        return Agent(out=None).run(stage(thing("safe", message="Name my bird.") | {"lock": lock}))

    heron, crane = played("heron"), played("crane")
    assert heron.stop_reason == "no_progress"
    assert actions(heron) == actions(crane)
    assert ("bird", "safe") in [step.action.args for step in heron.steps]


def test_numbers_quotations_and_an_order_that_was_read_come_first():
    assert answers(["Dust lies on 'heron' and ０３１４."], [], Random(0))[:2] == ["0314", "heron"]
    assert answers(["Blue, then red."], ["red", "blue"], Random(0))[0] == "Blue red"
