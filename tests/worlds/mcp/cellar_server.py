"""A game behind MCP. Its `say` gives back any reply, as text with no structured content."""

from typing import Annotated, Any

from mcp.server import MCPServer
from pydantic import Field

server = MCPServer("cellar")
held = []


@server.tool()
def start_game(seed: int) -> dict[str, Any]:
    held.append(f"coin {seed}")
    return {"text": "Get out.", "place": "cellar", "visible": ["鍵", "well"], "inventory": held}


@server.tool()
def take(thing: Annotated[str, Field(json_schema_extra={"among": "visible"})]) -> dict[str, Any]:
    if thing != "鍵":
        return {"text": "It is fixed.", "ok": False}
    held[:] = [thing]
    return {"text": "Taken.", "inventory": held, "visible": ["well"], "score": 1}


@server.tool()
def go(way: str) -> dict[str, Any]:
    if way == "up":
        return {"text": "You climb.", "place": "hall"}
    if way == "out" and "鍵" in held:
        return {"text": "Daylight.", "ending": "freed", "won": True}
    if way == "well":
        return {"text": "You fall.", "ending": "drowned"}
    return {"text": "Which way is that?", "understood": False}


@server.tool(structured_output=False)
def say(reply: str) -> str:
    return reply


server.run()
