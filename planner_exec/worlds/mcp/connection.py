"""A session with one MCP server, on a thread of its own, so that any thread or loop may call."""

import asyncio
import atexit
import logging
import threading
from concurrent.futures import Future
from contextlib import ExitStack, closing, suppress
from typing import Any

import anyio
from anyio.from_thread import start_blocking_portal
from mcp import Client, types
from mcp.shared.exceptions import ConnectionClosedError, MCPError, RequestTimeoutError
from pydantic import ValidationError

from planner_exec.core.errors import WorldFailed
from planner_exec.core.text import one_line, printable
from planner_exec.worlds.mcp.address import Address
from planner_exec.worlds.mcp.http import Http, Refused
from planner_exec.worlds.mcp.results import result_of
from planner_exec.worlds.mcp.stdio import Stdio
from planner_exec.worlds.tools.functions import Result, ToolError

SECONDS_TO_START = 30.0
SECONDS_TO_SHOW_LIFE = 5.0

# With no handler, each line that a server sends by mistake would show as a traceback.
logging.getLogger("mcp").addHandler(logging.NullHandler())


class Connection:
    """Errors are raised without their causes, which may quote a URL or a header."""

    def __init__(self, address: Address, timeout: float) -> None:
        """It starts in the background, so that several servers can start side by side."""
        self.address = address
        self.timeout = timeout
        self.tools: Future[list[types.Tool]] = Future()
        self._patience = max(timeout, SECONDS_TO_START)
        self._closing = threading.Lock()
        self._transport: Http | Stdio = Http(address) if address.url else Stdio(address)
        with ExitStack() as stack:
            stack.enter_context(closing(self._transport))
            self._portal = stack.enter_context(start_blocking_portal())
            self._session = self._portal.start_task_soon(self._keep_session)
            self._resources = stack.pop_all()
        atexit.register(self.close)

    async def call(self, tool: types.Tool, arguments: dict[str, Any]) -> Result:
        """From any loop. Cancelling it cancels the call on the server."""
        with self._closing:
            if self._session.done():
                raise WorldFailed(f"{self.address.label} is closed")
            running: Future[Result] = self._portal.start_task_soon(self._call, tool, arguments)
        return await asyncio.wrap_future(running)

    def close(self) -> None:
        with self._closing:
            self._session.cancel()
            resources = self._resources.pop_all()
        resources.close()
        atexit.unregister(self.close)

    async def _keep_session(self) -> None:
        try:
            with anyio.fail_after(self._patience) as starting:
                async with Client(self._transport.streams(), cache=None) as self._client:
                    tools = await self._list_tools()
                    starting.deadline = float("inf")
                    self.tools.set_result(tools)
                    await anyio.sleep_forever()
        except Exception as error:
            if not self.tools.done():
                failed = "could not be used" if self.address.url else "could not start"
                self.tools.set_exception(self._failure(f"{failed}: {self._cause(error)}"))

    async def _list_tools(self) -> list[types.Tool]:
        try:
            pages = [await self._client.list_tools()]
        except MCPError as error:
            if error.code == types.METHOD_NOT_FOUND:
                return []  # a client's file may list a server that has only resources or prompts
            raise
        while cursor := pages[-1].next_cursor:
            pages.append(await self._client.list_tools(cursor=cursor))
        return [*{tool.name: tool for page in pages for tool in page.tools}.values()]  # may overlap

    async def _call(self, tool: types.Tool, arguments: dict[str, Any]) -> Result:
        failure: Exception
        try:
            return result_of(await self._answer(tool.name, arguments), tool.output_schema)
        except (TimeoutError, WorldFailed) as error:
            failure = error
        except ConnectionClosedError as error:
            failure = self._loss(tool.name, error.__cause__)
        except Exception as error:
            failure = ToolError(self.address.hide(str(error)))
        raise failure from None

    async def _answer(self, tool: str, arguments: dict[str, Any]) -> types.CallToolResult:
        late = f"{tool} did not finish within {self.timeout:g} s"
        with anyio.move_on_after(self.timeout + SECONDS_TO_SHOW_LIFE):
            with suppress(RequestTimeoutError):
                return await self._client.call_tool(tool, arguments, self.timeout)
            # A slow tool costs one step. A server that answers nothing would cost every later one.
            await self._client.list_tools()
            raise TimeoutError(late)
        raise self._failure(f"hangs: {late}, and it answers nothing else")

    def _loss(self, tool: str, cause: BaseException | None) -> Exception:
        if self._session.cancelled():
            return WorldFailed(f"{self.address.label} was closed before it answered {tool}")
        if isinstance(cause, Refused):
            refusal = self._failure(f"refused {tool}: {cause}")
            return refusal if cause.is_lasting else ToolError(str(refusal))
        why = f": {self._cause(cause)}" if cause else ""
        return self._failure(f"died before it answered {tool}{why}")

    def _cause(self, error: BaseException) -> str:
        while isinstance(error, BaseExceptionGroup):
            error = error.exceptions[0]
        if isinstance(error, TimeoutError):
            return f"it did not answer within {self._patience:g} s"
        if isinstance(error, ConnectionClosedError):
            if error.__cause__:
                return self._cause(error.__cause__)
            return "it closed the connection" if self.address.url else "it exited"
        is_garbled = isinstance(error, MCPError) and error.code == types.PARSE_ERROR
        if is_garbled or isinstance(error, ValidationError):  # these quote a part of the reply
            return "it is not an MCP server: its answer is not in the protocol"
        text = getattr(error, "strerror", None) or str(error) or type(error).__name__
        if isinstance(error, OSError) and error.filename and self.address.name:
            text += f": {error.filename}"
        told = "it refused the greeting: " if isinstance(error, MCPError) else ""
        return told + self.address.hide(text)[:200]

    def _failure(self, what: str) -> WorldFailed:
        last = self._transport.last_words()
        line = f"{self.address.label} {what}" + (f"; its last words: {last}" if last else "")
        return WorldFailed(printable(one_line(line)))
