"""The caller's graph run, for the tools of an agent that `create_agent` made."""

from asyncio import AbstractEventLoop
from collections.abc import Mapping
from contextvars import ContextVar
from dataclasses import dataclass, field
from typing import Any


@dataclass(frozen=True)
class Host:
    state: Mapping[str, Any]
    runtime: Any
    """LangGraph's `Runtime`."""
    loop: AbstractEventLoop | None
    """The caller's, if the run is async."""
    updates: list[dict[str, Any]] = field(default_factory=list)
    """To the state, from tools that return a `Command`."""
    conversations: list[list[Any]] = field(default_factory=list)
    """The messages of the agents that this call ran as specialists."""


HOST: ContextVar[Host | None] = ContextVar("host", default=None)


class Suspended(Exception):
    """Carries LangGraph's interrupt out to the caller's graph, past any graph of our own."""

    def __init__(self, signal: BaseException) -> None:
        super().__init__()
        self.signal = signal
