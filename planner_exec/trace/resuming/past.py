"""What a resumed run has still to catch up with.

The graph is played again from its start, and takes its replies and outcomes from here. Another
release may read a reply differently. Then the recorded steps count: the plan is dropped, the rest
of that turn is taken as recorded, and the graph joins in again at the next.
"""

from collections import defaultdict, deque
from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from itertools import takewhile
from operator import attrgetter
from pathlib import Path

from planner_exec.core.environment import Action, Outcome, View
from planner_exec.core.errors import CannotResume
from planner_exec.core.notation import observation
from planner_exec.core.redaction import redacted
from planner_exec.core.usage import Usage
from planner_exec.trace.encoding import action_key, encoded
from planner_exec.trace.events import (
    FORMAT,
    MEMORY,
    Consequence,
    Edit,
    Event,
    HandOff,
    Reply,
    Request,
    Result,
    Spend,
    Start,
    Step,
    is_deciding,
    is_unbilled_fault,
)


class Diverged(Exception):
    """The recorded run did something else at this point. Its message is for the player."""

    def __init__(self, reason: str = "the run was resumed, and had gone another way") -> None:
        super().__init__(reason)


class Past:
    def __init__(
        self, path: Path | None, recorded: Sequence[Event], caught_up: list[Event]
    ) -> None:
        """Events move from `recorded` to `caught_up`, which holds the start already."""
        self.turns = self.spends = 0
        self.charge: Callable[[Usage], None] = lambda usage: None
        """Is told what each recorded request cost, as it is passed."""
        self._path = path
        self._left = deque(recorded)
        self._caught_up = caught_up
        self._results: dict[str, deque[Outcome]] = defaultdict(deque)
        """Of parallel calls that ended, and whose steps were never written."""
        for event in recorded:
            if isinstance(event, Result):
                self._results[action_key(event.action)].append(event.outcome)
            elif isinstance(event, Step):
                self.result_of(event.action)

    def __bool__(self) -> bool:
        """Whether any request or step is left."""
        return self._next_cause() is not None

    @property
    def hand_back(self) -> Diverged | None:
        """Set where the specialist that is playing stopped."""
        consequences = takewhile(lambda event: isinstance(event, Consequence), self._left)
        return next((Diverged(e.report) for e in consequences if isinstance(e, HandOff)), None)

    def is_in_batch(self, batch: int) -> bool:
        """Whether the next step is. After a failure, a handler may have made the same call."""
        cause = self._next_cause()
        return isinstance(cause, Step) and (cause.batch == batch or self._is_older)

    def result_of(self, action: Action) -> Outcome | None:
        """If that call has been made already. Each is given once."""
        waiting = self._results.get(action_key(action)) if self._results else None
        return waiting.popleft() if waiting else None

    def check_task(self, view: View) -> None:
        then, now = encoded(self._start.view.task), encoded(view.task)
        # An earlier release cut a long task at another point.
        is_recut = self._is_older and (now.startswith(then[:-1]) or then.startswith(now[:-1]))
        if then != now and not is_recut:
            raise CannotResume(f"{self._path} cannot be resumed: it was played with another task")

    def holds(self, consequence: Event) -> bool:
        """Whether the trace has this event already, or has gone on without it."""
        if self._left and type(self._left[0]) is type(consequence):
            self._take()
            return True
        if not self:
            self.pass_all()
        return bool(self)

    def pass_all(self) -> None:
        while self._left:
            self._take()

    def turn(self, role: str) -> tuple[Request, Reply] | None:
        """None once there is no more to catch up with."""
        while cause := self._next_cause():
            if not isinstance(cause, Request):
                raise Diverged
            is_wanted = cause.role == role or (is_deciding(cause.role) and is_deciding(role))
            if not (is_wanted or (cause.role == MEMORY and is_deciding(role))):
                raise Diverged
            if (reply := self._take_request(cause)) and is_wanted:
                return cause, reply
            if hand_back := self.hand_back:  # after a fault, it could not go on
                raise hand_back
        return None

    def step(self, action: Action, *, exactly: bool) -> Step | None:
        """None once there is no more to catch up with."""
        cause = self._next_cause()
        if cause is None:
            return None
        aspect = action_key if exactly else attrgetter("tool")
        if not (
            isinstance(cause, Step) and aspect(cause.planned or cause.action) == aspect(action)
        ):
            raise Diverged
        self._take_up_to(cause)
        return replace(cause, action=action) if exactly and not cause.planned else cause

    def edit(self) -> str | None:
        """The plan that a user put in the place of this one."""
        if not isinstance(cause := self._next_cause(), Edit):
            return None
        self._take_up_to(cause)
        return cause.plan

    def rest_of_turn(self) -> Iterator[Step]:
        while cause := self._next_cause():
            if not isinstance(cause, Request):
                self._take_up_to(cause)
                yield from [cause] if isinstance(cause, Step) else []
            elif cause.role == MEMORY or is_deciding(cause.role):
                return
            else:
                self._take_request(cause)

    def confirm(self, step: Step, outcome: Outcome) -> None:
        """A world's wording may change between releases, but not what a step does."""
        before, now = observation(step.outcome), redacted(observation(outcome))
        then_bare, now_bare = (observation(replace(o, text="")) for o in (step.outcome, outcome))
        if now != before and not (self._is_older and then_bare == now_bare):
            raise CannotResume(
                f"{self._path} cannot be resumed: step {step.number} gave {before!r}, "
                f"and now gives {now!r}. Start the run afresh"
            )

    @property
    def _start(self) -> Start:
        assert isinstance(self._caught_up[0], Start)
        return self._caught_up[0]

    @property
    def _is_older(self) -> bool:
        return self._start.format < FORMAT

    def _next_cause(self) -> Event | None:
        return next(
            (e for e in self._left if not isinstance(e, Consequence | Result | Spend)), None
        )

    def _take_request(self, request: Request) -> Reply | None:
        self._take_up_to(request)
        if not self._left:  # the meter finds it unanswered
            return None
        ending = self._take()
        if isinstance(ending, Reply):
            self.turns += 1
            self.charge(ending.charge)
            return ending
        if not is_unbilled_fault(ending):
            self.charge(request.reserved)
        return None

    def _take_up_to(self, cause: Event) -> None:
        while self._take() is not cause:
            pass

    def _take(self) -> Event:
        self._caught_up.append(event := self._left.popleft())
        if isinstance(event, Spend):
            self.spends += 1
            self.charge(event.usage)
        return event
