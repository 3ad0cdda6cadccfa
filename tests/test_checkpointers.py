import asyncio
import sqlite3

import pytest
from langgraph.checkpoint.memory import InMemorySaver
from langgraph.checkpoint.serde.jsonplus import JsonPlusSerializer
from langgraph.checkpoint.sqlite import SqliteSaver
from langgraph.checkpoint.sqlite.aio import AsyncSqliteSaver
from langgraph.graph import StateGraph

from planner_exec import Agent, Budget, InputError
from support import LAB_PLANS, scripted

THREAD = {"configurable": {"thread_id": "one"}}


@pytest.mark.parametrize("strategy", ["planner", "full-history"])
def test_checkpoints_do_not_grow_with_the_run(strategy):
    async def play():
        async with AsyncSqliteSaver.from_conn_string("saved.db") as saver:
            agent = Agent(strategy=strategy, checkpointer=saver, budget=Budget(turns=150))
            return await agent.arun("museum")

    run = asyncio.run(play())
    query = "select length(checkpoint) from checkpoints where thread_id = ? order by checkpoint_id"
    sizes = [size for (size,) in sqlite3.connect("saved.db").execute(query, [run.trace.stem])]
    assert len(sizes) > 2 * run.turns > 200
    third = len(sizes) // 3
    assert max(sizes[-third:]) < 1.5 * max(sizes[third : 2 * third]) < 40_000


@pytest.mark.parametrize("stage", ["lab", "mountain-inn"])
@pytest.mark.parametrize(("strategy", "node"), [("planner", "executor"), ("full-history", "tools")])
def test_a_graph_paused_before_every_action_plays_the_same(stage, strategy, node):
    saver = InMemorySaver(serde=JsonPlusSerializer(allowed_msgpack_modules=[]))
    options = {"strategy": strategy, "budget": Budget(turns=12)}
    agent = Agent(checkpointer=saver, **options)

    async def play(episode):
        start, pauses = {}, 0
        while start == {} or (await agent.graph.aget_state(THREAD)).next:
            await agent.graph.ainvoke(start, THREAD, context=episode, interrupt_before=[node])
            start, pauses = None, pauses + 1
        return pauses

    with agent.episode(stage) as episode:
        assert asyncio.run(play(episode)) > 5
    assert episode.trace.events[1:] == Agent(**options).run(stage).events[1:]


def test_another_process_goes_on_from_the_trace_and_not_the_checkpoint():
    agent = Agent(scripted(*LAB_PLANS), checkpointer=InMemorySaver())
    with agent.episode("lab") as first:
        pause = {"interrupt_before": ["executor"]}
        state = asyncio.run(agent.graph.ainvoke({}, THREAD, context=first, **pause))
    assert state["plan"] == "examine_new()"
    with pytest.raises(InputError, match="resume=True"), agent.episode("lab", resume=True) as later:
        asyncio.run(agent.graph.ainvoke(None, THREAD, context=later))
    with agent.episode("lab", resume=True) as later:
        asyncio.run(agent.graph.ainvoke({}, THREAD, context=later))
    assert (later.end.reason, later.meter.turns, later.trace.path) == ("won", 3, first.trace.path)


def test_a_run_inside_a_node_keeps_out_of_that_graphs_checkpoints():
    graph = StateGraph(dict).add_node("play", lambda _: {"won": Agent().run("lab").won})
    with SqliteSaver.from_conn_string("saved.db") as saver:
        assert graph.set_entry_point("play").compile(saver).invoke({}, THREAD) == {"won": True}
