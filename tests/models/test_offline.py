from collections import Counter

import pytest

from planner_exec import Agent, Task
from planner_exec.models.chat import to_native
from planner_exec.models.offline import OfflinePlayer
from planner_exec.models.offline.policy import BATCH
from planner_exec.models.replies import from_native
from planner_exec.trace.events import Reply
from support import actions, reaction, requests, stage, thing

both_strategies = pytest.mark.parametrize("strategy", ["planner", "full-history"])


@both_strategies
@pytest.mark.parametrize("name", ["lab", "lab-ja", "lighthouse", "night-train"])
def test_it_wins_within_the_default_budget_with_one_batch_size(name, strategy):
    run = Agent(strategy=strategy).run(name)
    assert run.won
    assert max(Counter(step.turn for step in run.steps).values()) == BATCH


def test_the_seed_decides_the_play():
    first, again, other = (actions(Agent().run("lab", seed=seed)) for seed in (1, 1, 2))
    assert first == again != other


def test_a_fresh_player_gives_the_same_reply_to_any_request():
    run = Agent().run("lab")
    replies = [event.message for event in run.events if isinstance(event, Reply)]
    for request, reply in zip(requests(run), replies, strict=True):
        assert from_native(OfflinePlayer().invoke(list(map(to_native, request.messages)))) == reply


@both_strategies
@pytest.mark.parametrize("seed", range(3))
def test_it_tries_what_the_text_hints_at_first(strategy, seed):
    world = stage(
        *(thing(f"crate {n}", reaction("", junk)) for n, junk in enumerate(["cog", "pin", "rag"])),
        thing("hook", reaction("", "brass key")),
        thing("gate", reaction("brass key", "goal"), message="It wants a key of brass."),
    )
    assert Agent(strategy=strategy).run(world, seed=seed).actions == 6


@both_strategies
def test_it_reads_names_that_hold_punctuation(strategy):
    item, door = 'key, "big" (1)', "door: a|b [x]"
    boxes = [thing(f"box, {n}", reaction("", f"junk; {n}")) for n in range(4)]
    world = stage(*boxes, thing("* #1", reaction("", item)), thing(door, reaction(item, "goal")))
    assert Agent(strategy=strategy).run(world).won


@both_strategies
def test_what_was_too_early_is_tried_again_once_nothing_else_is_left(strategy):
    opens = reaction("key", "goal") | {"requires": "open", "not yet message": "It is barred."}
    safe = {
        "type": "number-lock",
        "config": {"code": "11"},
        "item to retrieve": "oil",
        "id": "open",
    }
    world = stage(
        thing("hook", reaction("", "key"), message="The code is 11."),
        thing("safe") | {"gimmick": safe | {"clues": ["hook"]}},
        thing("door", opens),
    )
    run = Agent(strategy=strategy).run(world)
    uses = [step.action.args for step in run.steps if step.action.tool == "use_item"]
    assert run.won
    assert uses.count(("key", "door")) == 2
    assert ("oil", "door") in uses


def test_a_parameter_of_several_types_does_not_break_it():
    def look(words: str, options: dict | None = None):
        return words

    run = Agent(strategy="full-history").run(Task("Look.", [look]))
    assert run.stop_reason == "no_progress"
