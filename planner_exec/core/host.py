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
    call_id: str = ""
    updates: list[Any] = field(default_factory=list)
    """From tools that return a `Command`: dicts for the state, and any command for its parent."""
    conversations: list[list[Any]] = field(default_factory=list)
    """The messages of the agents that this call ran as specialists."""

    @property
    def is_handed_over(self) -> bool:
        return any(not isinstance(update, dict) for update in self.updates)


HOST: ContextVar[Host | None] = ContextVar("host", default=None)


class Suspended(Exception):
    """Carries LangGraph's interrupt out to the caller's graph, past any graph of our own."""

    def __init__(self, signal: BaseException) -> None:
        super().__init__()
        self.signal = signal
