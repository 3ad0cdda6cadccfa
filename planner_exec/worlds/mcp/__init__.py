"""The Model Context Protocol, both ways. The SDK is imported only on use."""

from planner_exec.core.errors import InputError
from planner_exec.worlds.mcp.task import McpTask

__all__ = ["McpTask", "open_server"]


def open_server(argument: str) -> McpTask:
    """From `SOURCE -- TASK TEXT`. The last ` -- ` divides, so a command may have its own."""
    source, divider, task = argument.rpartition(" -- ")
    if not (divider and task.strip()):
        raise InputError(
            'an MCP server needs a task: write "mcp:COMMAND ARGS -- TASK TEXT", '
            "or a URL or FILE.json in place of the command"
        )
    return McpTask(task.strip(), source)
