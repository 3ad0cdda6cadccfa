"""A small MCP server that can be told to misbehave. It leaves its process id in `pid`."""

import os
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

import anyio  # noqa: E402
from mcp.server import MCPServer  # noqa: E402
from mcp.server.mcpserver.exceptions import ToolError  # noqa: E402
from mcp.types import CallToolResult, TextContent, ToolAnnotations  # noqa: E402
from pydantic import BaseModel, Field  # noqa: E402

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
    await anyio.sleep(600)


@shop.tool()
async def freeze() -> None:
    time.sleep(600)


@shop.tool()
def die() -> None:
    print("out of memory", file=sys.stderr, flush=True)
    os._exit(1)


shop.run()
