"""Starts a game, and offers its verbs over MCP. See docs/reference/engines.md.

usage: python server.py COMMAND THAT STARTS THE GAME
"""

import json
import os
import socket
import subprocess
import sys
from typing import Annotated, Any

from mcp.server import MCPServer
from pydantic import Field

SECONDS_TO_WAIT = 20

Seen = Annotated[str, Field(json_schema_extra={"among": "visible"})]
Held = Annotated[str, Field(json_schema_extra={"among": "inventory"})]

server = MCPServer("ferry")


@server.tool()
def start_game(seed: int) -> dict[str, Any]:
    return ask("start_game", seed)


@server.tool()
def examine(thing: Seen) -> dict[str, Any]:
    """Look closely at a thing."""
    return ask("examine", thing)


@server.tool()
def go(to: Seen) -> dict[str, Any]:
    """Go to, or get into, something in view."""
    return ask("go", to)


@server.tool()
def use(item: Held, thing: Seen) -> dict[str, Any]:
    """Use an item that you hold on a thing."""
    return ask("use", item, thing)


@server.tool()
def enter_code(code: str, thing: Seen) -> dict[str, Any]:
    """Set a lock to a code."""
    return ask("enter_code", code, thing)


def ask(verb: str, *args: Any) -> dict[str, Any]:
    try:
        print(json.dumps({"verb": verb, "args": args}, ensure_ascii=False), file=game, flush=True)
        return dict(json.loads(game.readline()))
    except (OSError, ValueError, TypeError):
        # An exception would fail only this step, and the player would go on paying for more.
        print(f"the game gave no reply to {verb}", file=sys.stderr, flush=True)
        engine.kill()
        os._exit(1)


if len(sys.argv) < 2:
    sys.exit(__doc__)
with socket.create_server(("127.0.0.1", 0)) as listener:
    listener.settimeout(SECONDS_TO_WAIT)
    env = {**os.environ, "PLAYTEST_PORT": str(listener.getsockname()[1])}
    # Standard input and output carry MCP, so the engine must have neither.
    engine = subprocess.Popen(sys.argv[1:], env=env, stdin=subprocess.DEVNULL, stdout=sys.stderr)
    try:
        connection, _ = listener.accept()
        connection.settimeout(SECONDS_TO_WAIT)
        game = connection.makefile("rw", encoding="utf-8", newline="\n")
        server.run()
    except TimeoutError:
        sys.exit(f"the game did not connect within {SECONDS_TO_WAIT} s")
    finally:
        engine.kill()
