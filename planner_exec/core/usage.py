"""Tokens and dollars."""

from dataclasses import dataclass
from typing import Literal, get_args

Counter = Literal["provider", "tiktoken", "estimate"]  # from most to least certain


@dataclass(frozen=True)
class Usage:
    input_tokens: int = 0
    """Includes the tokens read from and written to the provider's cache."""
    cached_tokens: int = 0
    cache_write_tokens: int = 0
    output_tokens: int = 0
    """Includes reasoning tokens."""
    reasoning_tokens: int = 0
    cost: float | None = 0.0
    """Dollars, or None where the price is unknown."""
    counted_by: Counter = "provider"
    """For a sum, the least certain of its parts."""

    @property
    def tokens(self) -> int:
        return self.input_tokens + self.output_tokens

    def __add__(self, other: "Usage") -> "Usage":
        return Usage(
            self.input_tokens + other.input_tokens,
            self.cached_tokens + other.cached_tokens,
            self.cache_write_tokens + other.cache_write_tokens,
            self.output_tokens + other.output_tokens,
            self.reasoning_tokens + other.reasoning_tokens,
            None if self.cost is None or other.cost is None else self.cost + other.cost,
            max(self.counted_by, other.counted_by, key=get_args(Counter).index),
        )
