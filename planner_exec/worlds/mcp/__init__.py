"""The Model Context Protocol, both ways. The SDK is imported only on use."""

from planner_exec.worlds.mcp.game import McpGame
from planner_exec.worlds.mcp.task import McpTask

__all__ = ["McpTask", "open_server"]


def open_server(argument: str) -> McpTask:
    """From `SOURCE -- TASK TEXT`, or a game's `SOURCE`. The last ` -- ` divides, so a command may
    have its own."""
    source, divider, task = argument.rpartition(" -- ")
    if not divider:
        return McpGame(argument)
    return McpTask(task.strip(), source) if task.strip() else McpGame(source)
