import asyncio
import shutil
from typing import TypedDict

import nbformat
import pytest
from langgraph.graph import START, StateGraph
from nbclient import NotebookClient

import planner_exec
from planner_exec import Agent, Run, Step
from planner_exec.worlds import open_world
from support import LAB_PLANS, ROOT, scripted


def test_every_public_name_loads():
    assert all(getattr(planner_exec, name) for name in planner_exec.__all__)


def test_run_works_inside_a_running_loop():
    async def cell():
        return Agent().run("lab"), await Agent().arun("lab")

    blocking, awaited = asyncio.run(cell())
    assert blocking.won
    assert blocking.steps == awaited.steps


def test_a_stream_gives_each_event_and_then_the_run():
    *events, run = Agent().stream("lab")
    assert events == run.events


def test_leaving_a_stream_stops_the_spending_and_ends_the_trace(tmp_path):
    for event in Agent().stream("lighthouse"):
        if isinstance(event, Step):
            break
    run = Run.load(next(tmp_path.glob("runs/*.jsonl")))
    assert (run.stop_reason, run.turns) == ("interrupted", 1)


def test_a_world_that_raises_is_closed_and_leaves_its_trace(tmp_path):
    world, closed = open_world("lab"), []
    world.step, world.close = lambda action: 1 / 0, lambda: closed.append(True)
    with pytest.raises(ZeroDivisionError):
        Agent().run(world)
    run = Run.load(next(tmp_path.glob("runs/*.jsonl")))
    assert (run.stop_reason, run.turns, closed) == ("error", 1, [True])


def test_the_graph_can_be_drawn():
    edges = {(edge.source, edge.target) for edge in Agent().graph.get_graph().edges}
    assert {("planner", "executor"), ("executor", "memory"), ("memory", "planner")} <= edges


def test_the_graph_can_be_a_node_of_another():
    class Outer(TypedDict, total=False):
        context: object

    agent = Agent(scripted(*LAB_PLANS))
    outer = StateGraph(Outer).add_node("play", agent.graph).add_edge(START, "play").compile()
    with agent.episode("lab") as episode:
        state = asyncio.run(outer.ainvoke({}, context=episode))
    assert "goal" in state["context"].partition("# Holding")[2]
    assert Run.load(episode.trace.path).won


def test_the_example_notebook_runs(tmp_path):
    notebook = nbformat.read(ROOT / "examples" / "tour.ipynb", as_version=4)
    shutil.copy(ROOT / "examples" / "lab-distilled.jsonl", tmp_path)
    NotebookClient(notebook, timeout=180, resources={"metadata": {"path": tmp_path}}).execute()
    shown = [
        output.get("data", {}) for cell in notebook.cells for output in cell.get("outputs", [])
    ]
    assert "played by offline: won" in shown[0]["text/html"]
    assert any("manual needs a wide desk" in data.get("text/plain", "") for data in shown)
    assert any("image/png" in data for data in shown)
