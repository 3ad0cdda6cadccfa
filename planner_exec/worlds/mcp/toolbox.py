"""The tools of one or more running servers, under names that tell them apart."""

from collections import Counter
from collections.abc import Iterable
from concurrent.futures import as_completed
from contextlib import ExitStack, closing
from dataclasses import replace
from typing import TYPE_CHECKING, Any

from planner_exec.core.errors import needing_extra
from planner_exec.core.text import one_line
from planner_exec.worlds.mcp.address import Address
from planner_exec.worlds.mcp.results import value_schema
from planner_exec.worlds.tools.aliases import aliases
from planner_exec.worlds.tools.functions import Function, Result, tool_of
from planner_exec.worlds.tools.task import renamed

if TYPE_CHECKING:
    from mcp import types

    from planner_exec.worlds.mcp.connection import Connection


class Toolbox:
    def __init__(self, addresses: Iterable[Address], timeout: float) -> None:
        """Starts all the servers, or leaves none running."""
        with needing_extra("mcp"):
            from planner_exec.worlds.mcp.connection import Connection

        with ExitStack() as stack:
            connections = [stack.enter_context(closing(Connection(a, timeout))) for a in addresses]
            for listing in as_completed(connection.tools for connection in connections):
                listing.result()  # the first failure does not wait for a slow server
            self.functions = _functions(connections)
            self._connections = stack.pop_all()

    def close(self) -> None:
        self._connections.close()


def _functions(connections: list["Connection"]) -> list[Function]:
    offers = [(each, tool) for each in connections for tool in each.tools.result()]
    counts = Counter(tool.name for _, tool in offers)
    functions: dict[str, Function] = {}
    for connection, tool in offers:
        name = tool.name
        while counts[name] > (name == tool.name) or name in functions:
            name = f"{connection.address.name}.{name}"
        functions[name] = _function(name, tool, connection)
    safe = aliases(functions, "server_")
    return [renamed(function, safe[name]) for name, function in functions.items()]


def _function(name: str, declared: "types.Tool", connection: "Connection") -> Function:
    async def call(**arguments: Any) -> Result:
        return await connection.call(declared, arguments)

    read_only = bool(declared.annotations and declared.annotations.read_only_hint)
    summary, returns = one_line(declared.description or ""), value_schema(declared.output_schema)
    tool = tool_of(name, summary, declared.input_schema, returns)
    return Function(replace(tool, parallel_safe=read_only), call, timeout=connection.timeout)
