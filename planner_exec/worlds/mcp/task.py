"""A task and the tools of MCP servers, as a world."""

from collections.abc import Callable, Mapping
from contextlib import closing
from dataclasses import replace
from typing import Any

from planner_exec.worlds.mcp.sources import Source, addresses_of
from planner_exec.worlds.mcp.toolbox import Toolbox
from planner_exec.worlds.tools.task import Task


class McpTask(Task):
    """A question, and MCP servers whose tools answer it. Each run starts and stops the servers.

    Args:
        command: Starts a server on stdio. A string is split into words, and no shell runs it.
            Or a URL, the path of an `mcpServers` file, or what such a file holds as a dict.
        env: Variables for the servers, which otherwise inherit only a few, such as PATH and HOME.
        timeout: Seconds that one call may take.
        accept: Judges the answer. Without it, a run is won by giving any answer.
    """

    def __init__(
        self,
        task: str,
        command: Source,
        *,
        env: Mapping[str, str] | None = None,
        timeout: float = 60.0,
        accept: Callable[[str], bool] | None = None,
        name: str = "mcp",
    ) -> None:
        super().__init__(task, (), timeout=timeout, accept=accept, name=name)
        shared = {key: str(value) for key, value in (env or {}).items()}
        self._addresses = [replace(a, env={**shared, **a.env}) for a in addresses_of(command)]
        self._toolbox: Toolbox | None = None
        self._changing: frozenset[str] | None = None

    @property
    def changing_tools(self) -> frozenset[str]:
        """Those not declared read-only. Before any run, the servers are started to find out."""
        if self._changing is None:
            with closing(self):
                self.reset()
        return self._changing or frozenset()

    def reset(self, seed: int = 0) -> None:
        self.close()
        self._toolbox = Toolbox(self._addresses, self._timeout)
        functions = self._toolbox.functions
        self._changing = frozenset(f.tool.name for f in functions if not f.tool.parallel_safe)
        self.offer(functions)

    def definition(self) -> dict[str, Any]:
        # The tools are not known before a server starts, and its address may hold a secret.
        if len(self._addresses) == 1:
            return {"task": self._task, "server": self._addresses[0].digest}
        return {"task": self._task, "servers": {a.name: a.digest for a in self._addresses}}

    def close(self) -> None:
        toolbox, self._toolbox = self._toolbox, None
        if toolbox:
            toolbox.close()
