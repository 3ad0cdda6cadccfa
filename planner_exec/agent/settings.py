"""What a run is played under."""

from dataclasses import dataclass, field

from planner_exec.budget import Budget
from planner_exec.errors import InputError

SMALLEST_MEMORY = 100


@dataclass(frozen=True, kw_only=True)
class Settings:
    budget: Budget = field(default_factory=Budget)
    timeout: float = 120.0
    max_output_tokens: int = 8192
    memory_tokens: int = 1000

    def __post_init__(self) -> None:
        if not self.timeout > 0:
            raise InputError(f"the timeout must be more than 0 seconds, not {self.timeout}")
        if self.max_output_tokens < 1:
            raise InputError(f"the output cap must be 1 or more, not {self.max_output_tokens}")
        if self.memory_tokens < SMALLEST_MEMORY:
            raise InputError(
                f"memory needs at least {SMALLEST_MEMORY} tokens, not {self.memory_tokens}"
            )
