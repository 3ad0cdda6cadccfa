import os
import shlex
import sys
from contextlib import closing
from pathlib import Path

import pytest

from planner_exec import Action, Parameter
from planner_exec.core.errors import WorldFailed
from planner_exec.trace.events import End, Step
from planner_exec.trace.reading import read_trace
from planner_exec.worlds.mcp import McpTask, connection, open_server
from support import act, play

SHOP = [sys.executable, str(Path(__file__).with_name("shop_server.py"))]


def assert_the_server_is_gone():
    with pytest.raises(ProcessLookupError):
        os.kill(int(Path("pid").read_text()), 0)


def test_a_plan_passes_structured_results_between_a_servers_tools():
    world = open_server(f"{shlex.join(SHOP)} -- --quiet -- What does the fruit cost?")
    run = play(world, "1 prices(fruit, 2)\n2 total(#1)\n3 answer(#2)")
    assert run.won
    assert [step.outcome.value for step in run.steps] == [[3, 4], 7, "7"]
    assert world.view().task == "What does the fruit cost?"
    assert_the_server_is_gone()


def test_a_servers_tools_keep_their_schemas_and_fail_as_steps(monkeypatch):
    monkeypatch.setenv("PRIVATE", "kept back")
    with closing(McpTask("Shop.", SHOP, env={"GIVEN": "handed on"}, timeout=2)) as world:
        world.reset()
        prices, total = map(world.view().tool, ("prices", "total"))
        assert prices.parameters == (
            Parameter("kind", choices=("fruit", "tea")),
            Parameter("most", "integer", required=False),
        )
        assert (prices.parallel_safe, total.parallel_safe) == (True, False)
        assert world.step(act("server_answer", "GIVEN")).value == "handed on"
        assert world.step(act("server_answer", "PRIVATE")).value == "unset"
        refused, slow = world.step(act("prices", "tea")), world.step(act("shop_dawdle"))
        assert not refused.ok and "sold out" in refused.text
        assert not slow.ok and "did not finish within 2 s" in slow.text
        assert world.step(act("prices", "fruit")).value == [3, 4, 5]


@pytest.fixture
def shop():
    with closing(McpTask("Shop.", SHOP)) as world:
        world.reset()
        yield world


def test_whole_schemas_go_both_ways(shop):
    order, read = map(shop.view().tool, ("order", "read"))
    assert "In cents" in str(order.schema)
    assert (order.returns["type"], [*order.returns["$defs"]]) == ("array", ["Line"])
    assert read.returns["type"] == "string"
    assert shop.view().tool("server_answer").returns is None
    lines = [{"cents": 1}, {"cents": 2}]
    outcome = shop.step(Action.by_name(order, {"lines": lines, "note": None}))
    assert (outcome.value, outcome.text) == (lines, '[{"cents": 1}, {"cents": 2}]')
    assert shop.step(act("order", lines)).value == []


def test_text_beside_structured_content_is_kept_once(shop):
    Path("a").write_text(text := '{\n  "a": 1\n}\n')
    outcome = shop.step(act("read", "a"))
    assert outcome.value == outcome.text == text
    assert shop.step(act("write", "b", outcome.value)).ok and Path("b").read_text() == text
    assert shop.step(act("write", "c", {"a": 1})).ok and Path("c").read_text() == '{"a": 1}'
    assert shop.view().tool("tool").description == "(在庫)"
    outcome = shop.step(act("tool"))
    assert (outcome.value, outcome.text) == ({"cents": 5}, 'Prices are stale.\n{"cents": 5}')


@pytest.mark.parametrize(
    ("tool", "cause"),
    [
        ("die", "died before it answered die; its last words: out of memory"),
        ("freeze", "hangs: freeze did not finish within 2 s"),
    ],
)
def test_a_server_that_dies_or_hangs_ends_the_run_and_keeps_the_trace(tool, cause, monkeypatch):
    monkeypatch.setattr(connection, "SECONDS_TO_SHOW_LIFE", 0.2)
    with pytest.raises(WorldFailed, match=cause):
        play(McpTask("Shop.", SHOP, timeout=2), "total([1, 2])", f"{tool}()")
    [path] = Path("runs").iterdir()
    *events, end = read_trace(path)
    assert [event.outcome.value for event in events if isinstance(event, Step)] == [3]
    assert isinstance(end, End) and cause in end.detail
    assert_the_server_is_gone()


def test_a_server_that_never_greets_is_stopped(monkeypatch):
    monkeypatch.setattr(connection, "SECONDS_TO_START", 1)
    with pytest.raises(WorldFailed, match="could not start: it did not answer within 1 s"):
        McpTask("Shop.", [*SHOP, "mute"], timeout=1).reset()
    assert_the_server_is_gone()


@pytest.mark.parametrize(
    ("argument", "cause"),
    [
        (f"{shlex.join(SHOP)} broken -- Shop.", "it exited; its last words: no database"),
        ("./absent -- Shop.", "`./absent` could not start: No such file"),
        ("server 'open -- Shop.", "no closing quotation"),
        (" -- Shop.", "command is empty"),
        ("server", "needs a task"),
    ],
    ids=["exits", "absent", "unbalanced", "empty", "no task"],
)
def test_a_server_that_cannot_start_is_one_line(cli, argument, cause):
    status, _, err = cli("run", f"mcp:{argument}")
    assert status == 2
    assert cause in err and err.count("\n") == 1


@pytest.mark.parametrize("arguments", [("run", "mcp:server -- Shop."), ("serve", "lab")])
def test_a_missing_extra_gives_the_install_command(cli, monkeypatch, arguments):
    monkeypatch.setitem(sys.modules, "mcp", None)
    for module in ("connection", "server"):
        monkeypatch.delitem(sys.modules, f"planner_exec.worlds.mcp.{module}", raising=False)
    status, _, err = cli(*arguments)
    assert status == 2
    assert 'pip install -e ".[mcp]"' in err
