"""What a run is played under."""

from dataclasses import dataclass, field
from typing import Any

from planner_exec.core.budget import Budget
from planner_exec.core.errors import InputError, unknown

SMALLEST_MEMORY = 100
DISTILLERS = ("extractive", "inline", "model")
OBJECTIVES = ("cost", "tokens")
PLAN_FORMATS = ("text", "json", "python")


@dataclass(frozen=True, kw_only=True)
class Settings:
    """Where a setting is None, the model's prices or the world decide."""

    budget: Budget = field(default_factory=Budget)
    max_output_tokens: int = 8192
    plan_format: str | None = None
    objective: str | None = None
    memory: str | None = None
    memory_tokens: int | None = None
    specialists: dict[str, str] = field(default_factory=dict)
    """By kind of gimmick. The empty kind stands for every gimmick that has such a specialist."""
    persona: str = ""
    instructions: str = ""
    plan_depth: int | None = None
    """How many steps of a plan are run."""
    reasons: bool = False
    """Each step cites the text that it relies on, so no note may stand in for that text."""

    def __post_init__(self) -> None:
        if self.max_output_tokens < 1:
            raise InputError(f"the output cap must be 1 or more, not {self.max_output_tokens}")
        if self.plan_format is not None and self.plan_format not in PLAN_FORMATS:
            raise InputError(unknown("plan format", self.plan_format, PLAN_FORMATS))
        if self.objective is not None and self.objective not in OBJECTIVES:
            raise InputError(unknown("objective", self.objective, OBJECTIVES))
        if self.memory is not None and self.memory not in DISTILLERS:
            raise InputError(unknown("kind of memory", self.memory, DISTILLERS))
        if self.memory_tokens is not None and self.memory_tokens < SMALLEST_MEMORY:
            raise InputError(
                f"memory needs at least {SMALLEST_MEMORY} tokens, not {self.memory_tokens}"
            )

    @property
    def chosen(self) -> dict[str, Any]:
        """Those that are not at their defaults, without the budget."""
        defaults = vars(Settings(budget=self.budget))
        return {name: value for name, value in vars(self).items() if value != defaults[name]}
