import asyncio
import os
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from copy import deepcopy
from pathlib import Path

import pytest
from langchain.agents import create_agent

from planner_exec import InputError, McpTask, Task, mcp_tools
from planner_exec.core.errors import WorldFailed
from planner_exec.worlds.mcp import connection
from support import ROOT, act, calling, play, scripted
from support.shop import SHOP, assert_the_server_is_gone, eventually


def by_name(tools):
    return {tool.name: tool for tool in tools}


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    return tmp_path_factory.mktemp("shop")


@pytest.fixture(scope="module")
def tools(folder):
    with mcp_tools({"command": SHOP[0], "args": SHOP[1:], "cwd": folder}) as tools:
        yield tools


def double(number: int) -> int:
    return 2 * number


def test_tasks_mix_them_with_local_tools_and_leave_them_open(tools):
    task = Task("Shop.", [*tools, double])
    plan = 'answer(double(total(prices("fruit"))))'
    with ThreadPoolExecutor(3) as pool:
        runs = pool.map(lambda n: play(deepcopy(task), plan, out=f"runs{n}"), range(3))
    assert [run.answer for run in runs] == ["24"] * 3
    assert play(task, plan).answer == "24"


def test_a_task_sees_what_an_mcp_task_sees(tools):
    task, world = Task("Shop.", tools), McpTask("Shop.", SHOP)
    changing = {tool.name for tool in tools if tool.metadata == {"read_only": False}}
    assert world.changing_tools == changing
    assert task.view() == world.view() and task.view().tool("prices").parallel_safe
    outcome = task.step(act("tool"))
    assert (outcome.value, outcome.text) == ({"cents": 5}, 'Prices are stale.\n{"cents": 5}')
    assert not task.step(act("prices", "tea")).ok


def test_a_task_takes_the_name_that_a_user_gives(tools):
    task = Task("Shop.", [by_name(tools)["total"].model_copy(update={"name": "add"})])
    assert task.step(act("add", [1, 2])).value == 3


@pytest.mark.parametrize("is_async", [False, True])
def test_langchains_agent_calls_them(tools, is_async):
    calls = calling(("prices", {"kind": "fruit"}), ("prices", {"kind": "tea"}))
    agent, question = create_agent(scripted(calls, "Done."), tools), {"messages": ["Shop."]}
    state = asyncio.run(agent.ainvoke(question)) if is_async else agent.invoke(question)
    fruit, tea = state["messages"][2:4]
    assert (fruit.status, fruit.content, fruit.artifact) == ("success", "[3, 4, 5]", [3, 4, 5])
    assert tea.status == "error" and "sold out" in tea.content


def test_many_threads_and_loops_each_get_their_own_answer(tools):
    repeat = by_name(tools)["repeat"]
    inputs = [{"config": "a", "run_manager": count} for count in range(1, 30)]

    async def inside_a_loop():
        return [repeat.invoke(inputs[0]), *await repeat.abatch(inputs[1:])]

    assert repeat.batch(inputs) == asyncio.run(inside_a_loop()) == ["a" * n for n in range(1, 30)]


def test_a_tasks_shorter_timeout_cancels_the_call_on_the_server(tools, folder):
    with ThreadPoolExecutor(1) as pool:
        step = pool.submit(Task("Shop.", tools, timeout=2).step, act("shop_dawdle"))
        assert eventually((folder / "dawdling").exists)
    assert "took more than 2 s" in step.result().text
    assert eventually(lambda: not (folder / "dawdling").exists())


def test_their_own_timeout_tells_a_slow_tool_from_a_hung_server(monkeypatch):
    with mcp_tools(SHOP, timeout=1) as tools:
        assert "did not finish within 1 s" in by_name(tools)["shop_dawdle"].invoke({})
        monkeypatch.setattr(connection, "SECONDS_TO_SHOW_LIFE", 0.2)
        with pytest.raises(WorldFailed, match="hangs"):
            Task("Shop.", tools, timeout=1).step(act("freeze"))
    assert_the_server_is_gone()


def test_closing_ends_calls_under_way_and_refuses_later_ones():
    with ThreadPoolExecutor(1) as pool, mcp_tools(SHOP) as tools:
        call = pool.submit(by_name(tools)["shop_dawdle"].invoke, {})
        assert eventually(Path("dawdling").exists)
    assert_the_server_is_gone()
    with pytest.raises(WorldFailed, match="was closed before it answered"):
        call.result()
    tools.close()
    with pytest.raises(WorldFailed, match="is closed"):
        by_name(tools)["total"].invoke({"numbers": []})


def test_servers_left_open_are_closed_at_exit():
    # The frozen server would outlive its input.
    code = f"""import planner_exec as p
task = p.Task("", p.mcp_tools({SHOP}), timeout=1)
print(task.step(p.Action("freeze")).text)"""
    env = {**os.environ, "PYTHONPATH": str(ROOT)}
    done = subprocess.run([sys.executable, "-c", code], capture_output=True, text=True, env=env)
    assert (done.stdout, done.stderr) == ("freeze took more than 1 s.\n", "")
    assert_the_server_is_gone()


def test_a_timeout_must_be_positive():
    with pytest.raises(InputError, match="more than 0"):
        mcp_tools(SHOP, timeout=0)
