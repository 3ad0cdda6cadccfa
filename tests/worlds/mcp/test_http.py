import json
import socket
import traceback
from contextlib import closing
from pathlib import Path

import pytest

from planner_exec import McpTask, mcp_tools
from planner_exec.core.errors import WorldFailed
from planner_exec.worlds import open_world
from support import act, play
from support.shop import TOKEN, shop_in, shop_over_http

PLAN = 'answer(total(prices("fruit")))'


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    return tmp_path_factory.mktemp("shop")


@pytest.fixture(scope="module")
def origin(folder):
    with shop_over_http(folder) as origin:
        yield origin


def test_a_url_is_a_world_and_its_key_stays_out_of_the_trace(origin):
    run = play(open_world(f"mcp:{origin}/mcp?key={TOKEN} -- What does the fruit cost?"), PLAN)
    assert run.answer == "12"
    assert TOKEN not in f"{run.trace}{Path(run.trace).read_text()}"


def test_a_file_mixes_http_with_stdio_and_sends_its_headers(origin, monkeypatch):
    monkeypatch.setenv("SHOP_TOKEN", TOKEN)
    far = {"url": f"{origin}/mcp", "headers": {"Authorization": "Bearer ${SHOP_TOKEN}"}}
    Path("mcp.json").write_text(json.dumps({"servers": {"far": far, "near": shop_in("near")}}))
    plans = 'far_complain("SHOP_TOKEN")', 'answer(near_total(far_prices("fruit")))'
    run = play(open_world("mcp:mcp.json -- Shop."), *plans)
    assert run.answer == "12" and "*** has expired" in run.steps[0].outcome.text
    assert TOKEN not in Path(run.trace).read_text()


def test_a_large_result_arrives_and_a_slow_call_fails_alone(origin):
    with closing(McpTask("Shop.", f"{origin}/mcp?key={TOKEN}", timeout=2)) as world:
        world.reset()
        assert "did not finish within 2 s" in world.step(act("shop_dawdle")).text
        assert len(world.step(act("repeat", "ab", 600_000)).value) == 1_200_000


@pytest.mark.parametrize(
    ("path", "cause"),
    [
        ("/mcp?key=wrong-sesame", "it answered 401 Unauthorized; check the credentials"),
        (f"/sesame?key={TOKEN}", "it answered 404 Not Found; check the URL's path"),
        (f"/page?key={TOKEN}", "it is not an MCP server: it answered with text/html"),
        (f"/api?key={TOKEN}", "it is not an MCP server: its answer is not in the protocol"),
        (f"/sse?key={TOKEN}", "only the old SSE transport"),
    ],
    ids=["401", "404", "page", "other JSON", "SSE"],
)
def test_a_url_that_cannot_be_used_is_one_line_without_its_secrets(cli, origin, path, cause):
    url = origin.replace("//", "//ann:sesame@") + path
    status, out, err = cli("run", f"mcp:{url} -- Shop.")
    assert status == 2 and err.count("\n") == 1
    assert f"the MCP server at {origin} " in err and cause in err
    assert "sesame" not in out + err


def test_a_port_that_nothing_listens_on_shows_no_secret_in_a_traceback():
    with socket.socket() as reserved:
        reserved.bind(("127.0.0.1", 0))
        url = f"http://127.0.0.1:{reserved.getsockname()[1]}/mcp?key={TOKEN}"
        with pytest.raises(WorldFailed, match=r"could not be used: .*onnect") as failure:
            mcp_tools(url)
    assert TOKEN not in "".join(traceback.format_exception(failure.value))


def test_a_busy_server_fails_a_step_and_a_lapsed_token_ends_the_run(origin, folder):
    status = folder / "status"
    with closing(McpTask("Shop.", f"{origin}/mcp?key={TOKEN}")) as world:
        world.reset()
        try:
            status.write_text("429")
            busy = world.step(act("total", [1]))
            status.write_text("401")
            with pytest.raises(WorldFailed, match="refused total: it answered 401"):
                world.step(act("total", [1]))
        finally:
            status.unlink()
        assert not busy.ok and "429 Too Many Requests" in busy.text
        assert world.step(act("total", [1])).value == 1


@pytest.mark.parametrize("era", ["modern", "legacy"])
def test_a_server_that_dies_midway_ends_the_run(era):
    with shop_over_http(".", era) as origin:
        world = McpTask("Shop.", {"shop": {"url": f"{origin}/mcp?key={TOKEN}"}})
        assert play(world, PLAN).answer == "12"
        with pytest.raises(WorldFailed, match="`shop` died before it answered die"):
            play(world, "die()")
