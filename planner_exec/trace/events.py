"""What a trace records."""

from dataclasses import dataclass, field
from typing import Any

from planner_exec.core.environment import Action, Outcome, Tool, View
from planner_exec.core.messages import Message
from planner_exec.core.usage import Usage

FORMAT = 2

MEMORY = "memory"
"""The role of a turn that distils or summarises."""
MISHAPS = ("error", "model_error", "interrupted", "unfinished")
SPENT = ("max_tokens", "max_cost")


@dataclass(frozen=True)
class Start:
    stage: str
    strategy: str
    model: str
    seed: int
    view: View
    settings: dict[str, Any] = field(default_factory=dict)
    world: dict[str, Any] | None = field(default=None, repr=False)
    format: int = FORMAT


@dataclass(frozen=True)
class Request:
    """Written before it is sent, so a request that is never answered still shows."""

    turn: int
    role: str
    model: str
    messages: tuple[Message, ...] = field(repr=False)
    tools: tuple[Tool, ...] = field(repr=False)
    reserved: Usage
    """The most that the request can cost."""


@dataclass(frozen=True)
class Reply:
    turn: int
    role: str
    message: Message
    usage: Usage
    cut_off: bool = False
    reused: bool = False
    """It came from the response cache, so its usage was not paid for this time."""
    refused: bool = False
    doubt: Usage | None = None
    """Where the provider gave no usage: by how much its bill may pass our own count."""

    @property
    def charge(self) -> Usage:
        """What is held against the budget."""
        return self.usage + (self.doubt or Usage())


@dataclass(frozen=True)
class Fault:
    """A request failed."""

    turn: int
    error: str
    may_be_billed: bool


@dataclass(frozen=True)
class Step:
    number: int
    turn: int
    action: Action
    outcome: Outcome
    specialist: str = ""
    """Who did it, if the planner handed a gimmick over."""
    reason: str = ""
    clue: int | None = None
    """In a playtest, the player says why, and which step's text it relies on."""
    view: View | None = field(default=None, repr=False)
    """The view after it, if that changed in a world that cannot be stepped again."""
    macro: Action | None = None
    """The macro that it is a part of."""
    batch: int | None = field(default=None, compare=False)
    """Among calls that ran side by side, the number of the first."""
    planned: Action | None = None
    """The call as it was planned, if a reviewer edited it."""


@dataclass(frozen=True)
class Result:
    """A parallel call that ended before those ahead of it. Its step follows once they have."""

    action: Action
    outcome: Outcome


@dataclass(frozen=True)
class Spend:
    """A model call that a tool made by itself, such as another agent's. The tool is its role."""

    role: str
    model: str
    usage: Usage


@dataclass(frozen=True)
class Edit:
    """A user changed the plan at an interrupt."""

    plan: str


@dataclass(frozen=True)
class Assist:
    """A stuck player was offered the next step, after the step numbered `after`."""

    after: int
    action: Action


@dataclass(frozen=True)
class Unparsed:
    """A line of a reply could not be read."""

    turn: int
    problem: str


@dataclass(frozen=True)
class HandOff:
    """A specialist has handed back."""

    gimmick: str
    kind: str
    specialist: str
    solved: bool
    report: str


@dataclass(frozen=True)
class Fact:
    text: str
    step: int
    """The step that it came from."""
    about: str
    """The name or the action that it is filed under."""
    inferred: bool = False
    """A model's words, not a quotation."""


@dataclass(frozen=True)
class End:
    reason: str
    detail: str = ""
    score: float | None = None


UNFINISHED = End("unfinished", "the run was killed, or is still going")

Consequence = Assist | Unparsed | HandOff | Fact
"""Events that follow from the replies and the steps."""
Event = Start | Request | Reply | Fault | Step | Result | Spend | Edit | Consequence | End


def is_deciding(role: str) -> bool:
    """Whether a turn in this role begins a round of steps, unlike a specialist's or memory's."""
    return role.removeprefix("strong ") in ("planner", "player", "critic")


def is_unbilled_fault(event: Event) -> bool:
    return isinstance(event, Fault) and not event.may_be_billed
