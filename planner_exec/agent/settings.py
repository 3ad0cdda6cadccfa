"""What a run is played under."""

from dataclasses import dataclass, field

from planner_exec.core.budget import Budget
from planner_exec.core.errors import InputError, unknown

SMALLEST_MEMORY = 100
DISTILLERS = ("extractive", "inline", "model")
PLAN_FORMATS = ("text", "json")


@dataclass(frozen=True)
class Playtesting:
    """A playtester gives a reason for each attempt, and its memory only quotes."""

    instructions: str
    plan_depth: int


@dataclass(frozen=True, kw_only=True)
class Settings:
    budget: Budget = field(default_factory=Budget)
    max_output_tokens: int = 8192
    plan_format: str = "text"
    memory: str = "extractive"
    memory_tokens: int = 1000
    specialists: dict[str, str] = field(default_factory=dict)
    """By kind of gimmick. The empty kind stands for every gimmick that has such a specialist."""
    persona: str = ""
    playtesting: Playtesting | None = None

    def __post_init__(self) -> None:
        if self.max_output_tokens < 1:
            raise InputError(f"the output cap must be 1 or more, not {self.max_output_tokens}")
        if self.plan_format not in PLAN_FORMATS:
            raise InputError(unknown("plan format", self.plan_format, PLAN_FORMATS))
        if self.memory not in DISTILLERS:
            raise InputError(unknown("kind of memory", self.memory, DISTILLERS))
        if self.memory_tokens < SMALLEST_MEMORY:
            raise InputError(
                f"memory needs at least {SMALLEST_MEMORY} tokens, not {self.memory_tokens}"
            )
