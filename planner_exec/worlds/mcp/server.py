"""A play, offered to an MCP client over standard input and output."""

import sys
from contextlib import redirect_stdout
from importlib.metadata import version
from typing import Any

import anyio
from mcp import types
from mcp.server import ServerRequestContext
from mcp.server.lowlevel import NotificationOptions, Server
from mcp.server.stdio import stdio_server
from mcp.server.subscriptions import InMemorySubscriptionBus, ListenHandler, ToolsListChanged
from mcp.types.version import MODERN_PROTOCOL_VERSIONS

from planner_exec.core.environment import Tool
from planner_exec.core.messages import tool_schema
from planner_exec.core.pictures import parts
from planner_exec.worlds.mcp.play import Play

Context = ServerRequestContext[Any, Any]


def serve_play(play: Play) -> None:
    """Answer the client until it leaves."""
    anyio.run(_over_stdio, _server(play))


async def _over_stdio(server: Server[Any]) -> None:
    options = server.create_initialization_options(NotificationOptions(tools_changed=True))
    async with stdio_server() as (reading, writing):
        # The SDK diverts the descriptor, but a buffered print would come out once it is restored.
        with redirect_stdout(sys.stderr):
            await server.run(reading, writing, options)


def _server(play: Play) -> Server[Any]:
    listeners = InMemorySubscriptionBus()

    def declared(tool: Tool) -> types.Tool:
        return types.Tool(
            name=tool.name,
            description=tool.description,
            input_schema=tool_schema(tool)["function"]["parameters"],
            annotations=types.ToolAnnotations(read_only_hint=tool is play.look),
        )

    async def list_tools(context: Context, _: object) -> types.ListToolsResult:
        return types.ListToolsResult(tools=[declared(tool) for tool in play.tools().values()])

    async def call_tool(
        context: Context, request: types.CallToolRequestParams
    ) -> types.CallToolResult:
        offered = play.tools()
        # Not in a thread: a world takes one action at a time, however many calls arrive at once.
        ok, text, images = play.call(request.name, request.arguments or {})
        if play.tools() != offered:
            if context.protocol_version in MODERN_PROTOCOL_VERSIONS:
                await listeners.publish(ToolsListChanged())
            else:
                await context.session.send_tool_list_changed()
        files = (parts(image.url) for image in images)
        pictures = (types.ImageContent(mime_type=kind, data=data) for kind, data in files)
        content: list[types.ContentBlock] = [types.TextContent(text=text), *pictures]
        return types.CallToolResult(content=content, is_error=not ok)

    return Server(
        "planner-exec",
        version=version("planner-exec"),
        instructions=f"{play.view.task}\nCall {play.look.name} to see where you are.",
        on_list_tools=list_tools,
        on_call_tool=call_tool,
        on_subscriptions_listen=ListenHandler(listeners),
    )
