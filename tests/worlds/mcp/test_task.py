import hashlib
import json
import re
import shlex
import sys
from contextlib import closing
from pathlib import Path
from threading import Thread

import pytest

from planner_exec import Action, Parameter
from planner_exec.core.errors import WorldFailed
from planner_exec.trace.events import End, Step
from planner_exec.trace.reading import read_trace
from planner_exec.worlds.mcp import McpTask, connection, open_server
from support import act, play
from support.shop import SHOP, assert_the_server_is_gone, eventually, shop_in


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
        (shlex.join(SHOP), "needs a task"),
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


def test_one_command_keeps_the_definition_that_its_traces_are_found_by():
    digest = hashlib.sha256(b"server --config 'my shop.json'").hexdigest()
    sources = [
        'server --config "my shop.json"',
        {"mcpServers": {"shop": {"command": "server", "args": ["--config", "my shop.json"]}}},
    ]
    for source in sources:
        world = McpTask("Shop.", source, env={"A": "b"})
        assert (world.name, world.definition()) == ("mcp", {"task": "Shop.", "server": digest})


def test_changing_tools_are_known_before_a_run_by_the_names_that_the_agent_sees():
    world = McpTask("Shop.", SHOP)
    assert {"write", "server_answer", "shop_dawdle"} <= world.changing_tools
    assert {tool.name for tool in world.view().tools} - world.changing_tools == {"prices", "answer"}
    assert_the_server_is_gone()


def test_a_files_servers_work_together_and_a_shared_name_takes_the_servers():
    servers = {name: shop_in(name, env={"WHERE": name}) for name in ("north", "south")}
    Path("my shops.json").write_text(json.dumps({"mcpServers": servers}))
    world = open_server("my shops.json -- Where?")
    run = play(world, 'answer(north_answer("WHERE") + south_answer("WHERE"))')
    assert run.answer == "northsouth"
    assert "south_write" in world.changing_tools and "south_prices" not in world.changing_tools
    assert [*world.definition()["servers"]] == ["north", "south"]
    assert_the_server_is_gone("north")
    assert_the_server_is_gone("south")


def test_when_one_server_cannot_start_the_others_are_closed():
    servers = {"silent": shop_in("silent", "mute"), "bad": shop_in("bad")}
    # The bad one waits for the other, so that there is a process to close.
    wait = 'until [ -s ../silent/pid ]; do sleep 0.05; done; exec "$0" "$@"'
    servers["bad"] |= {"command": "sh", "args": ["-c", wait, *SHOP, "broken"]}
    with pytest.raises(WorldFailed, match=r"`bad` could not start: it exited.*no database"):
        McpTask("Shop.", servers).reset()
    assert_the_server_is_gone("silent")


def test_a_failure_to_start_repeats_no_secret():
    options = ["--api-key", "k3y", "TOKEN=t0k", "postgres://ann:pa55@db/shop", "--port", "80"]
    with pytest.raises(WorldFailed) as failure:
        McpTask("Shop.", [*SHOP, "indiscreet", *options], env={"LOGIN": "open-sesame"}).reset()
    assert "bad login *** with" in str(failure.value) and "--port 80" in str(failure.value)
    assert not re.search("k3y|t0k|pa55|sesame", str(failure.value))


def test_a_tools_error_brings_no_secret_into_the_trace():
    run = play(McpTask("Shop.", SHOP, env={"KEY": "sesame"}), 'complain("KEY")', 'answer("no")')
    assert "*** has expired" in run.steps[0].outcome.text
    assert "sesame" not in Path(run.trace).read_text()


def test_a_program_that_is_no_server_is_one_line():
    with pytest.raises(WorldFailed, match="`cat` could not start: it refused the greeting"):
        McpTask("Shop.", "cat").reset()


def test_a_named_server_whose_program_is_absent_names_both():
    with pytest.raises(WorldFailed, match=r"`shop` could not start: No such file.*: \./absent"):
        McpTask("Shop.", {"shop": {"command": "./absent"}}).reset()


def test_a_server_without_tools_does_not_stop_the_others():
    servers = {"bare": shop_in("bare", "toolless"), "shop": shop_in("shop")}
    assert play(McpTask("Shop.", servers), "answer(total([1, 2]))").answer == "3"


def test_ctrl_c_while_a_server_starts_leaves_no_process(ctrl_c):
    pid = Path("pid")
    Thread(target=lambda: eventually(lambda: pid.exists() and pid.read_text()) and ctrl_c()).start()
    with pytest.raises(KeyboardInterrupt):
        McpTask("Shop.", [*SHOP, "mute"]).reset()
    assert_the_server_is_gone()
