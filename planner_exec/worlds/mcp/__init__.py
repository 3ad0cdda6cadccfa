"""The Model Context Protocol, both ways. The SDK is imported only on use."""

from planner_exec.core.errors import InputError
from planner_exec.worlds.mcp.task import McpTask

__all__ = ["McpTask", "open_server"]


def open_server(argument: str) -> McpTask:
    """From `COMMAND ARGS -- TASK TEXT`. The last ` -- ` divides, so a command may have its own."""
    command, divider, task = argument.rpartition(" -- ")
    if not (divider and task.strip()):
        raise InputError('an MCP server needs a task: write "mcp:COMMAND ARGS -- TASK TEXT"')
    return McpTask(task.strip(), command)
