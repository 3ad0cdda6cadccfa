from dataclasses import replace
from itertools import pairwise

import pytest
from langchain_core.messages import AIMessage

from planner_exec import Agent, Budget, Task
from support import calling, play, requests


def test_each_request_extends_the_one_before_so_that_it_can_be_cached():
    sent = requests(Agent(strategy="full-history").run("lab"))
    assert len(sent) > 3
    for earlier, later in pairwise(sent):
        assert later.messages[: len(earlier.messages)] == earlier.messages
        assert later.tools == earlier.tools


def test_every_call_of_a_batch_is_answered_with_what_changed():
    batch = calling(
        ("examine", {"target": "toolbox"}),
        ("use_item", {"target": "tank", "item": "nippers"}),
        ("examin", {}),
        ("examine", {"object": "tank"}),
    )
    batch = AIMessage(
        "",
        tool_calls=batch.tool_calls,
        invalid_tool_calls=[{"id": "x", "name": "examine", "args": '{"target', "error": None}],
    )
    run = play("lab", batch, strategy="full-history", budget=Budget(turns=2))
    malformed = "Failed this time: the arguments must be a JSON object for examine(target)"
    assert [(message.answers, message.text) for message in requests(run)[1].messages[3:]] == [
        ("c0", "It looks heavy. The nippers inside are still good. [got: nippers]"),
        ("c1", "Failed: It has no effect."),
        ("c2", "Failed this time: unknown tool 'examin'; did you mean 'examine'?"),
        ("c3", malformed),
        ("x", malformed),
    ]


def test_a_worlds_notes_are_sent_once_a_turn_and_never_twice():
    class Noted(Task):
        steps = 0

        def step(self, action):
            self.steps += 1
            return super().step(action)

        def view(self):
            return replace(super().view(), notes=("A bare room.", f"Waited {self.steps} times."))

    def wait() -> str:
        return "Time passes."

    twice = calling(("wait", {}), ("wait", {}))
    run = play(Noted("", [wait]), twice, strategy="full-history", budget=Budget(turns=2))
    results = [message.text for message in requests(run)[1].messages[3:]]
    assert results == ["Time passes.", "Time passes.\nWaited 2 times."]


@pytest.mark.parametrize("strategy", ["full-history", "swarm", "window", "masking", "summary"])
def test_a_baseline_has_the_worlds_macros(strategy):
    run = play("lab", calling(("examine_new", {})), strategy=strategy, budget=Budget(turns=2))
    first, second = requests(run)
    assert "examine_new" in [tool.name for tool in first.tools]
    assert (run.actions, len(second.messages[-1].text.splitlines())) == (7, 7)
    assert "toolbox: It looks heavy." in second.messages[-1].text


def test_a_batch_stops_where_a_plan_would():
    class Trapdoor(Task):
        def step(self, action):
            return replace(super().step(action), interrupts=True)

    def walk() -> str:
        return "You fall."

    twice = calling(("walk", {}), ("walk", {}))
    run = play(Trapdoor("", [walk]), twice, "", strategy="full-history", budget=Budget(turns=2))
    assert (run.actions, requests(run)[1].messages[-1].text[:7]) == (1, "Not run")
