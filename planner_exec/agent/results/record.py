"""A run's events, which a sweep keeps packed and opens a few at a time."""

from collections.abc import Sequence
from contextlib import suppress
from functools import lru_cache
from typing import TypeVar

from planner_exec.agent.results.packing import Packed
from planner_exec.trace.events import Event, Fact, Start, Step

E = TypeVar("E")


class Contents:
    def __init__(self, events: Sequence[Event]) -> None:
        self.events = events
        self.start = self.all(Start)[0]
        self.steps = self.all(Step)
        self.facts = self.all(Fact)

    def all(self, kind: type[E]) -> list[E]:
        return [event for event in self.events if isinstance(event, kind)]


class Record:
    def __init__(self, events: Sequence[Event]) -> None:
        self._held: Contents | Packed[Sequence[Event]] = Contents(events)

    @property
    def contents(self) -> Contents:
        held = self._held
        return held if isinstance(held, Contents) else _opened(held)

    def pack(self) -> None:
        if isinstance(self._held, Contents):
            with suppress(RecursionError):  # a tool's value may be nested without end
                self._held = Packed(self._held.events)


@lru_cache(maxsize=4)
def _opened(packed: Packed[Sequence[Event]]) -> Contents:
    return Contents(packed.unpacked())
