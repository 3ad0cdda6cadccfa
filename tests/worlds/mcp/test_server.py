import json
import os
import subprocess
import sys
from pathlib import Path

import anyio
import pytest
from mcp import Client, StdioServerParameters, stdio_client

from planner_exec.agent.results.run import Run
from planner_exec.trace.reading import read_trace
from support import DATA, reaction, thing
from support.gallery import ALT, PAINTING, gallery

SERVE = ["-m", "planner_exec", "serve"]


def client(*arguments, **options):
    server = StdioServerParameters(
        command=sys.executable, args=[*SERVE, *arguments], env=dict(os.environ)
    )
    return Client(stdio_client(server, sys.__stderr__), read_timeout_seconds=60, **options)


def saved_run(directory="runs"):
    [path] = Path(directory).iterdir()
    return Run(read_trace(path), path)


def test_the_sdks_client_wins_a_stage_over_stdio(cli):
    recorded = json.loads((DATA / "lab.gpt-4o.actions.json").read_text())

    async def playing():
        async with client("lab", "--seed", "3", "--out", "plays") as player:
            tools = (await player.list_tools()).tools
            names = {tool.name: tool.input_schema["required"] for tool in tools}
            for tool, *values in recorded:
                reply = await player.call_tool(tool, dict(zip(names[tool], values, strict=True)))
            return reply.content[0].text

    assert anyio.run(playing).endswith("The game is over: you won.")
    run = saved_run("plays")
    assert run.won and run.events[0].seed == 3
    assert [step.action.as_list() for step in run.steps] == recorded
    assert "Every outcome is as recorded." in cli("replay", "lab", run.trace).out


def test_a_picture_comes_once_beside_the_text():
    Path("room.json").write_text(gallery().model_dump_json(by_alias=True, exclude_unset=True))

    async def playing():
        async with client("room.json") as player:
            tools = {tool.name: tool for tool in (await player.list_tools()).tools}
            painting = dict.fromkeys(tools["examine"].input_schema["required"], "painting")
            return [(await player.call_tool("examine", painting)).content for _ in range(2)]

    (text, picture), [again] = anyio.run(playing)
    assert f"data:{picture.mime_type};base64,{picture.data}" == PAINTING
    assert ALT in text.text and ALT in again.text


@pytest.mark.parametrize("mode", ["legacy", "auto"])
def test_the_client_is_told_when_a_gimmick_brings_tools(mode):
    lock = {"type": "number-lock", "config": {"code": "4821"}, "item to retrieve": "goal"}
    things = [thing("rug", reaction(show=["safe"])), thing("safe", gimmick=lock, hidden=True)]
    Path("room.json").write_text(json.dumps({"object_definitions": things}))

    async def playing():
        told = anyio.Event()

        async def hear(message):
            if getattr(message, "method", "") == "notifications/tools/list_changed":
                told.set()

        async with client("room.json", mode=mode, message_handler=hear) as player:
            before = await player.list_tools()
            examine = next(tool for tool in before.tools if tool.name == "examine")
            rug = dict.fromkeys(examine.input_schema["required"], "rug")
            with anyio.fail_after(60):
                if mode == "legacy":
                    await player.call_tool("examine", rug)
                    await told.wait()
                else:
                    async with player.listen(tools_list_changed=True) as changes:
                        await player.call_tool("examine", rug)
                        await anext(aiter(changes))
            return before, await player.list_tools()

    before, after = anyio.run(playing)
    assert {tool.name for tool in before.tools} < {tool.name for tool in after.tools}
    assert "4821" not in after.model_dump_json()
    assert saved_run().stop_reason == "interrupted"


def test_a_worlds_prints_stay_off_standard_output():
    script = """
from planner_exec.cli import main
from planner_exec.worlds import EscapeGame

for name in ("reset", "step", "close"):
    def noisy(*arguments, name=name, method=getattr(EscapeGame, name)):
        print("noise from", name)
        return method(*arguments)
    setattr(EscapeGame, name, noisy)
main(["serve", "lab"])
"""
    me = {"name": "test", "version": "1"}
    requests = {
        "initialize": {"protocolVersion": "2025-06-18", "capabilities": {}, "clientInfo": me},
        "tools/call": {"name": "examine_new"},
    }
    pipes = dict.fromkeys(("stdin", "stdout", "stderr"), subprocess.PIPE)
    with subprocess.Popen([sys.executable, "-c", script], text=True, **pipes) as server:
        for method, params in requests.items():
            request = {"jsonrpc": "2.0", "id": method, "method": method, "params": params}
            print(json.dumps(request), file=server.stdin, flush=True)
            assert "result" in json.loads(server.stdout.readline())
        out, err = server.communicate(timeout=60)
    assert (server.returncode, out) == (0, "")
    assert all(f"noise from {name}" in err for name in ("reset", "step", "close"))


def test_a_terminated_server_ends_its_trace():
    pipes = dict.fromkeys(("stdin", "stderr"), subprocess.PIPE)
    with subprocess.Popen([sys.executable, *SERVE, "lab"], **pipes) as server:
        assert server.stderr.readline().startswith(b"Trace: ")
        server.terminate()
        server.wait(timeout=60)
    assert saved_run().stop_detail == "the client left"


def test_a_bad_stage_is_refused_before_serving(cli):
    status, out, err = cli("serve", "absent.json")
    assert (status, out) == (2, "")
    assert "absent.json" in err
