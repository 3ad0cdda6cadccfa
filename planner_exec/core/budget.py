"""The limits of a run, or of a sweep of runs."""

from dataclasses import dataclass
from math import inf

from planner_exec.core.errors import InputError

DEFAULT_DOLLARS = 1.0
DEFAULT_TOKENS = 500_000
"""For each run of a hosted model with no known price."""
_WHOLE = ("turns", "actions", "idle_turns", "tokens", "tokens_per_run")


@dataclass(frozen=True, kw_only=True)
class Budget:
    """A run that reaches a limit ends with a result and a reason, not an exception.

    `tokens`, `cost` and `requests_per_minute` cover the whole call: one run, or every run of a
    comparison or a playtest together. The others are for each run.
    """

    turns: int = 300
    """Model calls, of any role."""
    actions: int = 2000
    idle_turns: int = 8
    """Turns in a row that try nothing new."""
    tokens: int | None = None
    """Input plus output."""
    cost: float | None = None
    """Dollars."""
    tokens_per_run: int | None = None
    cost_per_run: float | None = None
    """With no limit on cost at all, it is one dollar where the model has a price."""
    requests_per_minute: float | None = None

    def __post_init__(self) -> None:
        for name, limit in vars(self).items():
            if limit is None and getattr(Budget, name) is None:
                continue
            kinds, whole = ((int,), ", and whole") if name in _WHOLE else ((int, float), "")
            if not isinstance(limit, kinds) or not limit >= 0:
                raise InputError(f"the budget for {name} must be 0 or more{whole}, not {limit!r}")
        if self.requests_per_minute == 0:
            raise InputError("the rate must be more than 0 requests a minute")

    @property
    def needs_prices(self) -> bool:
        return lowest(self.cost, self.cost_per_run) < inf

    @property
    def run_tokens(self) -> float:
        return lowest(self.tokens, self.tokens_per_run)

    @property
    def run_dollars(self) -> float:
        is_given = (self.cost, self.cost_per_run) != (None, None)
        return lowest(self.cost, self.cost_per_run) if is_given else DEFAULT_DOLLARS


def lowest(*limits: float | None) -> float:
    return min((limit for limit in limits if limit is not None), default=inf)


class LimitReached(Exception):
    def __init__(self, reason: str, detail: str) -> None:
        super().__init__(detail)
        self.reason = reason
