import asyncio
import json
import logging

import pytest
from langgraph.checkpoint.memory import InMemorySaver

from planner_exec import Agent, InputError, Run, Task
from support import LAB_PLANS, actions, prompts, scripted
from support.dial import vault

THREAD = {"configurable": {"thread_id": "one"}}


def paused(world, replies, edit, *, before="executor", finish=True, **options):
    """Play to the first interrupt, apply `edit` to the state there, and go on."""
    agent = Agent(scripted(*replies), checkpointer=InMemorySaver(), **options)

    async def play(episode):
        state = await agent.graph.ainvoke({}, THREAD, context=episode, interrupt_before=[before])
        await agent.graph.aupdate_state(THREAD, edit(state))
        pause = {} if finish else {"interrupt_after": ["executor"]}
        await agent.graph.ainvoke(None, THREAD, context=episode, **pause)

    with agent.episode(world) as episode:
        asyncio.run(play(episode))
    return Run.load(episode.trace.path)


def mail(sent):
    def send(to: str, note: str = "", copies: int = 1) -> str:
        sent.append((to, note, copies))
        return "sent"

    return Task("Write.", [send])


@pytest.mark.parametrize("objective", ["cost", "tokens"])
def test_an_edited_plan_is_the_plan_that_runs_and_the_planner_is_told(objective):
    sent, replies = [], ["send(Ann)\nsend(Bo)", "answer(done)"]
    run = paused(mail(sent), replies, lambda _: {"plan": "send(Cy)"}, objective=objective)
    assert (sent, run.won) == ([("Cy", "", 1)], True)
    assert "The user changed the plan to:\nsend(Cy)" in prompts(run)[1]


def test_an_emptied_plan_runs_nothing():
    sent = []
    assert paused(mail(sent), ["send(Ann)", "answer(no)"], lambda _: {"plan": ""}).won
    assert sent == []


@pytest.mark.parametrize("plan", ["send(Cy)\nsned(Di)", "send(Cy)\nbut not if it rains", ["x"]])
def test_an_edit_that_cannot_be_read_whole_is_refused_and_nothing_runs(plan):
    sent = []
    with pytest.raises(InputError, match="edited plan"):
        paused(mail(sent), ["send(Ann)"], lambda _: {"plan": plan})
    assert sent == []


LONG = "a note, with commas; " * 12 + "end"


@pytest.mark.parametrize(
    "reply",
    [
        f'#E5 = send(Ann, "{LONG}")\nsend("#E5 to Bo", copies=2)',
        json.dumps(
            [
                {"tool": "send", "args": {"note": LONG, "to": "Ann"}},
                {"tool": "send", "args": {"to": "#E1 to Bo", "copies": 2}},
            ]
        ),
    ],
)
def test_the_plan_in_the_state_means_what_the_reply_did(reply):
    sent = []
    assert paused(mail(sent), [reply], lambda state: {"plan": f"{state['plan']}\nanswer(ok)"}).won
    assert sent == [("Ann", LONG, 1), ("sent to Bo", "", 2)]


def test_a_resumed_run_goes_on_with_the_edited_plan_and_not_the_models():
    sent, replies = [], ["send(Ann)\nsend(Bo)", "answer(done)"]
    edit = {"plan": "send(Ann)\nsend(Cy)"}
    trace = paused(mail(sent), replies, lambda _: edit, finish=False).trace
    lines = trace.read_text().splitlines(keepends=True)
    first_step = next(n for n, line in enumerate(lines) if json.loads(line)["type"] == "step")
    trace.write_text("".join(lines[: first_step + 1]))
    sent.clear()
    assert Agent(scripted(replies[1])).run(mail(sent), resume=True).won
    assert sent == [("Cy", "", 1)]


def test_an_edit_at_a_hand_off_repeats_nothing():
    def finish(state):
        assert state["hand_off"] == "safe"
        return {"plan": f"{state['plan']}\nuse(#2, door)"}

    run = paused(vault(), ["examine(memo)\nsolve(safe)"], finish, before="specialist")
    assert (run.won, run.turns, actions(run).count(["examine", "memo"])) == (True, 1, 1)


def test_edited_variables_are_what_the_planner_reads():
    fact = {"about": "tank", "text": "Mind it.", "step": 0, "inferred": False, "earlier": False}
    run = paused(
        "lab",
        LAB_PLANS,
        lambda state: {"variables": state["variables"] | {"facts": [fact]}},
        before="planner",
    )
    assert "tank: Mind it." in prompts(run)[0]


def test_the_state_is_plain_data_that_a_checkpointer_takes_without_complaint(caplog):
    def check(state):
        assert json.loads(json.dumps(state)) == state
        assert [(o["step"], o["call"], o["ok"]) for o in state["outcomes"]][:1] == [
            (1, "examine(memo)", True)
        ]
        assert "# Task" in state["context"]
        return {}

    with caplog.at_level(logging.WARNING):
        paused(vault(), ["examine(memo)\nsolve(safe)\nuse(#2, door)"], check, before="specialist")
    assert not caplog.text


@pytest.mark.parametrize("strategy", ["planner", "full-history", "rewoo"])
def test_the_graph_says_what_it_needs_when_it_has_no_episode(strategy):
    with pytest.raises(InputError, match="use create_agent"):
        asyncio.run(Agent(strategy=strategy).graph.ainvoke({}))
