"""The way to a server in a child process."""

import os
import re
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from tempfile import TemporaryFile
from typing import Any

from mcp import StdioServerParameters, stdio_client

from planner_exec.worlds.mcp.address import Address

_TAIL = 64_000
# Node and npm end a crash with a line that says nothing of its cause.
_FOOTER = re.compile(r"Node\.js v|npm (error|ERR!) A complete log")
_CAUSE = re.compile(r"\w*Error\b|npm (error|ERR!) (?!code)")


class Stdio:
    def __init__(self, address: Address) -> None:
        self._address = address
        self._log = TemporaryFile("a+", encoding="utf-8", errors="replace")  # noqa: SIM115

    @asynccontextmanager
    async def streams(self) -> AsyncIterator[Any]:
        """On leaving, the SDK closes the server's input, and kills its process tree if it stays."""
        address = self._address
        program, *arguments = address.command
        server = StdioServerParameters(
            command=program, args=arguments, env=dict(address.env), cwd=address.cwd
        )
        async with stdio_client(server, self._log) as streams:
            yield streams

    def last_words(self) -> str:
        self._log.seek(max(0, self._log.seek(0, os.SEEK_END) - _TAIL))
        lines = self._address.hide(self._log.read()).strip().split("\n")
        causes = filter(_CAUSE.match, lines) if _FOOTER.match(lines[-1]) else iter(())
        return next(causes, lines[-1])[-200:]

    def close(self) -> None:
        self._log.close()
