"""What a failed request means."""

from dataclasses import dataclass

from planner_exec.models.base import Model
from planner_exec.redaction import redacted_error
from planner_exec.text import one_line

_RETRIES = 5


class ModelFailed(Exception):
    """The model service gave no usable reply."""


@dataclass(frozen=True)
class Diagnosis:
    cause: str
    retries: int
    """How often a turn is worth trying again."""
    may_be_billed: bool
    retry_after: float = 0.0
    """Seconds that the server asked us to wait."""
    overflowed: bool = False
    """The prompt does not fit the context window."""


def diagnose(error: Exception, model: Model) -> Diagnosis:
    # Judged by shape, not by class, so that it serves every provider's SDK.
    kinds = " ".join(kind.__name__ for kind in type(error).__mro__)
    if "Timeout" in kinds:
        return Diagnosis(f"no reply within {model.timeout:g} s", 2, True)
    cause = redacted_error(one_line(f"{type(error).__name__}: {error}"))[:300]
    status = getattr(error, "status_code", None)
    if not isinstance(status, int):
        return Diagnosis(cause, _RETRIES if "Connection" in kinds else 0, True)
    out_of_quota = getattr(error, "code", None) == "insufficient_quota"
    passes = status >= 500 or (status == 429 and not out_of_quota)
    return Diagnosis(cause, _RETRIES if passes else 0, status >= 500)
