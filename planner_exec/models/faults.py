"""What a failed request means."""

import os
import re
from dataclasses import dataclass

from planner_exec.text import one_line


class ModelFailed(Exception):
    """The model service gave no usable reply."""


@dataclass(frozen=True)
class Diagnosis:
    cause: str
    worth_retrying: bool
    may_be_billed: bool


def diagnose(error: Exception, timeout: float) -> Diagnosis:
    # Judged by shape, not by class, so that it serves every provider's SDK.
    kinds = " ".join(kind.__name__ for kind in type(error).__mro__)
    if "Timeout" in kinds:
        return Diagnosis(f"no reply within {timeout:g} s", True, True)
    cause = _without_secrets(one_line(f"{type(error).__name__}: {error}"))[:300]
    status = getattr(error, "status_code", None)
    if not isinstance(status, int):
        return Diagnosis(cause, "Connection" in kinds, True)
    out_of_quota = getattr(error, "code", None) == "insufficient_quota"
    return Diagnosis(cause, status >= 500 or (status == 429 and not out_of_quota), status >= 500)


def _without_secrets(text: str) -> str:
    """Servers quote a rejected key back."""
    if key := os.environ.get("OPENAI_API_KEY"):
        text = re.sub(rf"(?<!\w){re.escape(key)}(?!\w)", "[key]", text)
    return re.sub(r"\bsk-[\w*-]{6,}", "[key]", text)
