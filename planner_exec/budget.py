"""The limits of a run."""

from dataclasses import dataclass

from planner_exec.errors import InputError

DEFAULT_DOLLARS = 1.0


@dataclass(frozen=True, kw_only=True)
class Budget:
    """A run that reaches a limit ends with a result and a reason, not an exception."""

    turns: int = 300
    """Model calls, of any role."""
    actions: int = 2000
    tokens: int | None = None
    """Input plus output."""
    cost: float | None = None
    """Dollars. Left out, it is one dollar where the model has a price."""
    idle_turns: int = 8
    """Turns in a row that try nothing new."""

    @property
    def dollars(self) -> float:
        return DEFAULT_DOLLARS if self.cost is None else self.cost

    def __post_init__(self) -> None:
        for name, limit in vars(self).items():
            if limit is None and name in ("tokens", "cost"):
                continue
            kinds, whole = ((int, float), "") if name == "cost" else ((int,), ", and whole")
            if not isinstance(limit, kinds) or not limit >= 0:
                raise InputError(f"the budget for {name} must be 0 or more{whole}, not {limit!r}")


class LimitReached(Exception):
    def __init__(self, reason: str, detail: str) -> None:
        super().__init__(detail)
        self.reason = reason
