"""A task and an MCP server's tools, as a world."""

import hashlib
import shlex
from collections.abc import Callable, Mapping, Sequence
from dataclasses import replace
from typing import TYPE_CHECKING, Any

from planner_exec.core.errors import InputError, needing_extra
from planner_exec.core.text import one_line
from planner_exec.worlds.mcp.results import result_of, value_schema
from planner_exec.worlds.tools.functions import Function, Result, tool_of
from planner_exec.worlds.tools.task import Task

if TYPE_CHECKING:
    from mcp import types

    from planner_exec.worlds.mcp.connection import Connection

_SECONDS_FOR_A_VERDICT = 10
"""The connection keeps the time limit, and needs longer to tell a slow tool from a hung server."""


class McpTask(Task):
    """A question, and an MCP server whose tools answer it. Each run starts and stops the server.

    Args:
        command: Starts the server on stdio. A string is split into words, and no shell runs it.
        env: Variables for the server, which otherwise inherits only a few, such as PATH and HOME.
        timeout: Seconds that one call may take.
        accept: Judges the answer. Without it, a run is won by giving any answer.
    """

    _alias_prefix = "server_"

    def __init__(
        self,
        task: str,
        command: str | Sequence[str],
        *,
        env: Mapping[str, str] | None = None,
        timeout: float = 60.0,
        accept: Callable[[str], bool] | None = None,
        name: str = "mcp",
    ) -> None:
        super().__init__(task, (), timeout=timeout, accept=accept, name=name)
        self._timeout += _SECONDS_FOR_A_VERDICT
        self._call_timeout = timeout
        self._command = _words(command)
        self._env = env or {}
        self._connection: Connection | None = None

    def reset(self, seed: int = 0) -> None:
        with needing_extra("mcp"):
            from planner_exec.worlds.mcp.connection import Connection

        self.close()
        self._connection = connection = Connection(self._command, self._env, self._call_timeout)
        declared = {tool.name: tool for tool in connection.tools}  # pages may overlap
        self.offer(_function(tool, connection) for tool in declared.values())

    def definition(self) -> dict[str, Any]:
        # The tools are not known before the server starts, and its command may hold a secret.
        command = shlex.join(self._command).encode(errors="backslashreplace")
        return {"task": self._task, "server": hashlib.sha256(command).hexdigest()}

    def close(self) -> None:
        connection, self._connection = self._connection, None
        if connection:
            connection.close()


def _words(command: str | Sequence[str]) -> list[str]:
    try:
        words = shlex.split(command) if isinstance(command, str) else list(map(str, command))
    except ValueError as error:
        raise InputError(f"cannot read the MCP server's command: {str(error).lower()}") from error
    if not words:
        raise InputError("the MCP server's command is empty")
    return words


def _function(declared: "types.Tool", connection: "Connection") -> Function:
    def call(**arguments: Any) -> Result:
        return result_of(connection.call(declared.name, arguments), declared.output_schema)

    read_only = bool(declared.annotations and declared.annotations.read_only_hint)
    summary, returns = one_line(declared.description or ""), value_schema(declared.output_schema)
    tool = tool_of(declared.name, summary, declared.input_schema, returns)
    return Function(replace(tool, parallel_safe=read_only), call)
