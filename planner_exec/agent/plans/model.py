"""What a plan holds."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import Any

from planner_exec.core.environment import Parameter, Tool

RECALL = Tool("recall", "Bring back old text.", (Parameter("words"),))
DESCRIBE = Tool("describe", "Print functions in full, by name or by words.", (Parameter("words"),))
SOLVE = Tool("solve", "Hand it to a specialist.", (Parameter("gimmick", among="visible"),))


@dataclass(frozen=True)
class Reference:
    """Whatever an earlier step of the plan yields."""

    label: int


@dataclass(frozen=True)
class Handle:
    """A long result of an earlier plan, such as `@result1`."""

    name: str


@dataclass(frozen=True)
class Template:
    """Text with references inside it."""

    parts: tuple[str | Reference | Handle, ...]


@dataclass(frozen=True)
class Null:
    """None, given on purpose. An argument that was left out is plain None."""


@dataclass(frozen=True)
class Call:
    tool: Tool
    args: tuple[Any, ...]

    @property
    def references(self) -> list[Reference]:
        return [part for part in _parts(self.args) if isinstance(part, Reference)]

    @property
    def uses_results(self) -> bool:
        return any(isinstance(part, Reference | Handle) for part in _parts(self.args))


def _parts(value: Any) -> Iterator[Any]:
    if isinstance(value, Template):
        yield from value.parts
    elif isinstance(value, list | tuple | dict):
        for item in value.values() if isinstance(value, dict) else value:
            yield from _parts(item)
    else:
        yield value


@dataclass(frozen=True)
class PlanStep:
    label: int
    options: tuple[Call, ...]
    """Tried in order until one works."""
    source: str
    reason: str = ""
    clue: int | None = None
    """The step of the run whose text the reason cites."""


@dataclass(frozen=True)
class Rewrite:
    """A model's own note on a step. With no text, it says that the step's text is spent."""

    step: int | None
    text: str


@dataclass
class Plan:
    steps: list[PlanStep] = field(default_factory=list)
    program: str = ""
    """In place of steps."""
    recalls: list[str] = field(default_factory=list)
    rewrites: list[Rewrite] = field(default_factory=list)
    problems: list[str] = field(default_factory=list)
    """Lines that were meant as steps and could not be read, each with the reason."""
    remarks: list[str] = field(default_factory=list)
    """Prose among the steps."""


class Unreadable(ValueError):
    """Why a line is not a step."""
