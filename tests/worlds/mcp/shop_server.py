"""A small MCP server that can be told to misbehave. It leaves its process id in `pid`.

With `http` it serves on loopback and prints its port. It then wants the bearer of SHOP_TOKEN, and
answers with the status in the file `status` while there is one.
"""

import os
import socket
import sys
import time
from pathlib import Path
from typing import Annotated, Literal

Path("pid").write_text(str(os.getpid()))
if "mute" in sys.argv:
    time.sleep(600)
if "broken" in sys.argv:
    print("this is not protocol", flush=True)
    sys.exit("no database")
if "indiscreet" in sys.argv:
    sys.exit(f"bad login {os.environ['LOGIN']} with {sys.argv[2:]}")

import anyio  # noqa: E402
import uvicorn  # noqa: E402
from mcp.server import MCPServer  # noqa: E402
from mcp.server.lowlevel import Server  # noqa: E402
from mcp.server.mcpserver.exceptions import ToolError  # noqa: E402
from mcp.server.stdio import stdio_server  # noqa: E402
from mcp.types import CallToolResult, TextContent, ToolAnnotations  # noqa: E402
from pydantic import BaseModel, Field  # noqa: E402
from starlette.responses import Response  # noqa: E402

shop = MCPServer("shop")


@shop.tool(annotations=ToolAnnotations(read_only_hint=True))
def prices(kind: Literal["fruit", "tea"], most: int | None = None) -> list[int]:
    """List prices."""
    if kind == "tea":
        raise ToolError("sold out")
    return [3, 4, 5][:most]


@shop.tool()
def total(numbers: list[int]) -> int:
    return sum(numbers)


class Line(BaseModel):
    cents: int = Field(description="In cents")


class File(BaseModel):
    content: str


@shop.tool()
def order(lines: list[Line], note: str | None = "none given") -> list[Line]:
    return lines if note is None else []


@shop.tool()
def read(path: str) -> Annotated[CallToolResult, File]:
    """As the reference filesystem server answers."""
    text = Path(path).read_text()
    return CallToolResult(content=[TextContent(text=text)], structured_content={"content": text})


@shop.tool()
def write(path: str, content: str) -> None:
    Path(path).write_text(content)


@shop.tool(name="在庫")
def stock() -> Annotated[CallToolResult, Line]:
    blocks = [TextContent(text="Prices are stale."), TextContent(text='{\n"cents": 5}')]
    return CallToolResult(content=blocks, structured_content={"cents": 5})


@shop.tool(name="answer", structured_output=False)
def variable(name: str) -> str:
    return os.environ.get(name, "unset")


@shop.tool(name="shop.dawdle")
async def dawdle() -> None:
    Path("dawdling").touch()
    try:
        await anyio.sleep(600)
    finally:
        Path("dawdling").unlink(missing_ok=True)


@shop.tool()
def complain(variable: str) -> None:
    raise ToolError(f"{os.environ[variable]} has expired")


@shop.tool()
def repeat(config: str, run_manager: int) -> str:
    """Its parameters have names that LangChain uses too."""
    return config * run_manager


@shop.tool()
async def freeze() -> None:
    time.sleep(600)


@shop.tool()
def die() -> None:
    print("out of memory", file=sys.stderr, flush=True)
    os._exit(1)


def serve_http():
    app = shop.streamable_http_app()

    async def guarded(scope, receive, send):
        answer = app
        if scope["type"] == "http":
            given = dict(scope["headers"]).get(b"authorization", b"").decode()
            token = os.environ["SHOP_TOKEN"]
            if given != f"Bearer {token}" and token not in scope["query_string"].decode():
                answer = Response(f"{given} is wrong", 401)
            elif Path("status").exists():
                answer = Response(status_code=int(Path("status").read_text()))
            elif "legacy" in sys.argv and (b"mcp-method", b"server/discover") in scope["headers"]:
                answer = Response(status_code=400)
            elif scope["path"] == "/page":
                answer = Response("<p>Welcome</p>", media_type="text/html")
            elif scope["path"] == "/api":
                answer = Response('{"hello": 1}', media_type="application/json")
            elif scope["path"] == "/sse":
                answer = Response(status_code=405)
        await answer(scope, receive, send)

    listener = socket.create_server(("127.0.0.1", 0))
    print(listener.getsockname()[1], flush=True)
    uvicorn.Server(uvicorn.Config(guarded, log_level="critical")).run([listener])


async def serve_no_tools():
    bare = Server("bare")
    async with stdio_server() as streams:
        await bare.run(*streams, bare.create_initialization_options())


if "http" in sys.argv:
    serve_http()
elif "toolless" in sys.argv:
    anyio.run(serve_no_tools)
else:
    shop.run()
