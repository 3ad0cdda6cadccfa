"""What a resumed run has still to catch up with.

The graph is played again from its start. Requests, replies and steps are taken from here instead
of being paid for or done again; all other events follow from those.
"""

from collections import deque
from collections.abc import Iterable
from operator import attrgetter
from pathlib import Path

from planner_exec.core.environment import Action, Outcome
from planner_exec.core.errors import CannotResume
from planner_exec.core.notation import observation, written
from planner_exec.core.redaction import redacted
from planner_exec.trace.encoding import encoded
from planner_exec.trace.events import Consequence, Event, Fault, Reply, Request, Step


class Past:
    def __init__(self, path: Path, recorded: Iterable[Event], caught_up: list[Event]) -> None:
        self._path = path
        self._left = deque(recorded)
        self._caught_up = caught_up

    def __bool__(self) -> bool:
        return bool(self._left)

    @property
    def upcoming(self) -> Event | None:
        return self._left[0] if self._left else None

    def pass_consequence(self) -> None:
        if isinstance(self.upcoming, Consequence):
            self._take()

    def pass_all(self) -> None:
        while self._left:
            self._take()

    def request(self, role: str) -> Request | None:
        event = self._next_cause()
        if event is None or (isinstance(event, Request) and event.role == role):
            return event
        raise self._astray(f"the {role} is now asked where it was not")

    def ending(self) -> Reply | Fault | None:
        """Of the request just taken."""
        ending = self.upcoming
        if not isinstance(ending, Reply | Fault):
            return None
        self._take()
        return ending

    def step(self, action: Action, *, exactly: bool) -> Step | None:
        """Where outcomes are reused, an argument made from one may be spelt another way."""
        event = self._next_cause()
        if event is None:
            return None
        aspect = encoded if exactly else attrgetter("tool")
        if isinstance(event, Step) and aspect(event.action) == aspect(action):
            return event
        raise self._astray(f"{written(action)} is now done where it was not")

    def confirm(self, step: Step, outcome: Outcome) -> None:
        before, now = observation(step.outcome), redacted(observation(outcome))
        if now != before:
            raise self._astray(f"step {step.number} gave {before!r}, and now gives {now!r}")

    def _next_cause(self) -> Event | None:
        while isinstance(self.upcoming, Consequence):
            self._take()
        return self._take() if self._left else None

    def _take(self) -> Event:
        self._caught_up.append(self._left.popleft())
        return self._caught_up[-1]

    def _astray(self, how: str) -> CannotResume:
        return CannotResume(f"{self._path} cannot be resumed: {how}. Start the run afresh")
