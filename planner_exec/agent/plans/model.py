"""What a plan holds."""

from dataclasses import dataclass, field
from typing import Any

from planner_exec.core.environment import Parameter, Tool

RECALL = Tool("recall", "Bring back old text.", (Parameter("words"),))
SOLVE = Tool("solve", "Hand it to a specialist.", (Parameter("gimmick", among="visible"),))


@dataclass(frozen=True)
class Reference:
    """Whatever an earlier step of the plan yields."""

    label: int


@dataclass(frozen=True)
class Template:
    """Text with references inside it."""

    parts: tuple[str | Reference, ...]


@dataclass(frozen=True)
class Call:
    tool: Tool
    args: tuple[Any, ...]

    @property
    def references(self) -> list[Reference]:
        parts = (
            p for arg in self.args for p in (arg.parts if isinstance(arg, Template) else [arg])
        )
        return [part for part in parts if isinstance(part, Reference)]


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
    recalls: list[str] = field(default_factory=list)
    rewrites: list[Rewrite] = field(default_factory=list)
    problems: list[str] = field(default_factory=list)
    """Lines that were meant as steps and could not be read, each with the reason."""
    remarks: list[str] = field(default_factory=list)
    """Prose among the steps."""


class Unreadable(ValueError):
    """Why a line is not a step."""
