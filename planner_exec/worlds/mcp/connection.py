"""An MCP server in a child process, behind blocking calls that any thread may make."""

import atexit
import logging
import os
import shlex
from collections.abc import AsyncIterator, Mapping, Sequence
from contextlib import ExitStack, asynccontextmanager
from tempfile import TemporaryFile
from typing import Any

import anyio
from anyio.from_thread import BlockingPortal, start_blocking_portal
from mcp import Client, StdioServerParameters, stdio_client, types
from mcp.shared.exceptions import ConnectionClosedError, RequestTimeoutError

from planner_exec.core.errors import WorldFailed
from planner_exec.core.text import one_line

SECONDS_TO_START = 30.0
SECONDS_TO_SHOW_LIFE = 5.0

# With no handler, each line that a server prints by mistake would show as a traceback.
logging.getLogger("mcp.client.stdio").addHandler(logging.NullHandler())


class Connection:
    def __init__(self, command: Sequence[str], env: Mapping[str, str], timeout: float) -> None:
        self._name = f"the MCP server `{shlex.join(command)}`"
        self._timeout = timeout
        self._patience = max(timeout, SECONDS_TO_START)
        self.tools: list[types.Tool] = []
        server = StdioServerParameters(command=command[0], args=list(command[1:]), env=dict(env))
        with ExitStack() as stack:
            self._log = stack.enter_context(TemporaryFile("a+", encoding="utf-8", errors="replace"))
            self._portal: BlockingPortal = stack.enter_context(start_blocking_portal())
            session = self._portal.wrap_async_context_manager(self._session(server))
            try:
                self._client = stack.enter_context(session)
            except Exception as error:
                raise self._failure(f"could not start: {self._cause(error)}") from error
            self._resources = stack.pop_all()
        atexit.register(self.close)  # Ctrl-C during a call can leave before the world is closed

    def call(self, tool: str, arguments: dict[str, Any]) -> types.CallToolResult:
        try:
            result: types.CallToolResult = self._portal.call(self._call, tool, arguments)
        except ConnectionClosedError as error:
            raise self._failure(f"died before it answered {tool}") from error
        return result

    def close(self) -> None:
        """The SDK closes the server's input, and kills its process tree if it stays."""
        atexit.unregister(self.close)
        self._resources.close()

    @asynccontextmanager
    async def _session(self, server: StdioServerParameters) -> AsyncIterator[Client]:
        with anyio.fail_after(self._patience) as starting:
            async with Client(stdio_client(server, self._log), cache=None) as client:
                page = await client.list_tools()
                self.tools += page.tools
                while page.next_cursor:
                    page = await client.list_tools(cursor=page.next_cursor)
                    self.tools += page.tools
                starting.deadline = float("inf")
                yield client

    async def _call(self, tool: str, arguments: dict[str, Any]) -> types.CallToolResult:
        try:
            return await self._client.call_tool(tool, arguments, self._timeout)
        except RequestTimeoutError:
            late = f"{tool} did not finish within {self._timeout:g} s"
        # A slow tool costs one step. A server that answers nothing would cost every later one.
        with anyio.move_on_after(SECONDS_TO_SHOW_LIFE):
            await self._client.list_tools()
            raise TimeoutError(late)
        raise self._failure(f"hangs: {late}, and it answers nothing else")

    def _cause(self, error: BaseException) -> str:
        while isinstance(error, BaseExceptionGroup):
            error = error.exceptions[0]
        if isinstance(error, TimeoutError):
            return f"it did not answer within {self._patience:g} s"
        if isinstance(error, ConnectionClosedError):
            return "it exited"
        return getattr(error, "strerror", None) or one_line(str(error))[:200]

    def _failure(self, what: str) -> WorldFailed:
        self._log.seek(max(0, self._log.seek(0, os.SEEK_END) - 1000))
        last = self._log.read().strip().rpartition("\n")[2][-200:]
        return WorldFailed(f"{self._name} {what}" + (f"; its last words: {last}" if last else ""))
