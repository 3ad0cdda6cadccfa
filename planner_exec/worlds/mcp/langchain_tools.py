"""MCP servers' tools as LangChain tools."""

import asyncio
from dataclasses import replace
from typing import Any, Literal, Self

from langchain_core.tools import BaseTool, ToolException
from pydantic import PrivateAttr

from planner_exec.core.errors import InputError
from planner_exec.core.threads import Detached
from planner_exec.worlds.mcp.sources import Source, addresses_of
from planner_exec.worlds.mcp.toolbox import Toolbox
from planner_exec.worlds.tools.functions import Function, ToolError


class McpTool(BaseTool):
    """A message's content is the result's text, and its artifact is the value."""

    response_format: Literal["content", "content_and_artifact"] = "content_and_artifact"
    _function: Function = PrivateAttr()

    @classmethod
    def of(cls, function: Function) -> Self:
        tool = cls(
            name=function.tool.name,
            description=function.tool.description,
            args_schema=function.tool.whole_schema,
            metadata={"read_only": function.tool.parallel_safe},
            handle_tool_error=True,
        )
        tool._function = function
        return tool

    def as_function(self) -> Function:
        """For a task, with any name or description that the user has given it since."""
        tool = replace(self._function.tool, name=self.name, description=self.description)
        return replace(self._function, tool=tool)

    def _run(self, /, **arguments: Any) -> tuple[str, Any]:
        # On a loop of its own, since the caller may be blocking any other, as in an async tool.
        running = Detached(lambda: asyncio.run(self._arun(**arguments)))
        return running.result()

    async def _arun(self, /, **arguments: Any) -> tuple[str, Any]:
        try:
            result = await self._function.call(**arguments)
        except (ToolError, TimeoutError) as error:
            raise ToolException(str(error) or "The tool failed.") from None
        return result.text, result.value


class McpTools(list[BaseTool]):
    """A list of tools, whose servers run until it is closed or Python exits."""

    def __init__(self, toolbox: Toolbox) -> None:
        super().__init__(map(McpTool.of, toolbox.functions))
        self._toolbox = toolbox

    def close(self) -> None:
        self._toolbox.close()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()


def mcp_tools(source: Source, *, timeout: float = 60.0) -> McpTools:
    """Start or reach MCP servers, and give their tools as a list of LangChain tools.

    Leaving `with mcp_tools(...) as tools:` closes the servers. Otherwise they run until exit.

    Args:
        source: A command, a URL, the path of an `mcpServers` file, or what it holds as a dict.
        timeout: Seconds that one call may take.
    """
    if not timeout > 0:
        raise InputError(f"the timeout must be more than 0 seconds, not {timeout}")
    return McpTools(Toolbox(addresses_of(source), timeout))
