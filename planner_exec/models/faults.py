"""What a failed request means.

Errors are judged by their shape, not by their class, so that this serves every provider's SDK.
"""

import re
import time
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from email.utils import mktime_tz, parsedate_tz

from planner_exec.core.redaction import redacted_error
from planner_exec.core.text import one_line, printable
from planner_exec.models.base import Model

_RETRIES = 5
_RETRIES_AFTER_SILENCE = 2  # each of these takes a whole timeout
_LONGEST_WAIT = 120

_OVERFLOW = re.compile(
    "context_length_exceeded|exceeds the context window"  # OpenAI
    "|exceed_context_size|exceeds the available context size"  # llama.cpp
    "|maximum context length|maximum model length|model's context length is only"  # vLLM
    "|prompt is too long|exceed context limit"  # Anthropic
    "|exceeds the maximum number of tokens"  # Google
    "|ContextOverflowError",  # LangChain
    re.IGNORECASE,
)
_FILTERED = re.compile("content_filter|content_policy_violation")
_RETRY_DELAY = re.compile(r"retryDelay\W+(\d{1,9}(?:\.\d+)?)s")  # Google
_COUNTS_THE_REPLY = re.compile(r"max_(completion_)?tokens|in the completion|\d+ output tokens")
# Cause and remedy, the statuses that mean it, and the words that mean it under any status.
_LASTING = (
    (
        "the quota is used up; add credit or raise the account's limit",
        (402,),
        "insufficient_quota|billing_hard_limit_reached|credit balance is too low",
    ),
    (
        "the API key was rejected; check it in the provider's variable, such as OPENAI_API_KEY",
        (401,),
        "invalid_api_key|API_KEY_INVALID|AuthenticationError",
    ),
    (
        "permission was denied; check that the key may use this model",
        (403,),
        "PermissionDeniedError",
    ),
    (
        "no such model at this address; check the name, and the base URL (most end in /v1)",
        (404, 405),
        "model_not_found|ModelNotFoundError",
    ),
)
_NEVER_CONNECTED = re.compile(
    r"\b(ConnectError|ConnectTimeout|PoolTimeout|ConnectionRefusedError|ClientConnectorError)"
)
_NEVER_SENT = re.compile(r"\b(LocalProtocolError|UnicodeEncodeError)")
_BROKEN_OFF = re.compile("Connection|NetworkError|ProtocolError|IncompleteRead|JSONDecodeError")


class ModelFailed(Exception):
    """The model service gave no usable reply."""


class NotAReply(Exception):
    """What came with a status of success is a web page, an error, or something else."""

    def __init__(self, body: object, response: object) -> None:
        super().__init__("the server sent no completion")
        self.body = body
        self.response = response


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
    refused: bool = False
    """A content filter stopped the prompt."""
    kind: type[Exception] = Exception


def diagnose(error: Exception, model: Model) -> Diagnosis:
    # Some libraries wrap the SDK's error, which has the status and the headers.
    answered = next((link for link in _causes(error) if _status(link)), error)
    response, status = getattr(answered, "response", None), _status(answered)
    said = f"HTTP {status}: {_words(error)}" if status else _named(error)
    signs = f"{_kinds(error)} {error} {getattr(error, 'body', '')}"
    may_be_billed = status is None or status == 408 or not 300 <= status < 500

    if status == 400 and _FILTERED.search(signs):
        return Diagnosis(said, 0, True, refused=True)
    if status != 429 and _OVERFLOW.search(signs):
        cause = "the prompt does not fit the context window"
        if _COUNTS_THE_REPLY.search(signs):
            cause += " beside the longest reply; a lower --max-output-tokens leaves it more room"
        return Diagnosis(f"{cause} ({said})", 0, may_be_billed, overflowed=True)
    for cause, statuses, words in _LASTING:
        if status in statuses or re.search(words, signs):
            return Diagnosis(f"{cause} ({said})", 0, may_be_billed)
    if status is None:
        return _without_an_answer(error, model)
    if not (may_be_billed or status in (409, 429)):
        return Diagnosis(f"the request was rejected ({said})", 0, False)
    delay = _RETRY_DELAY.search(signs)
    wait = _retry_after(getattr(response, "headers", None) or {}) or float(delay[1] if delay else 0)
    if wait > _LONGEST_WAIT:
        cause = f"the server asks for a wait of {wait:,.0f} s, over the {_LONGEST_WAIT} s allowed"
        return Diagnosis(f"{cause}; resume later ({said})", 0, may_be_billed)
    cause = "the server could not answer"
    if status < 300:
        cause = "the server sent no completion; if that lasts, check the base URL"
    elif status == 429:
        cause = "the rate limit was reached; use fewer workers or fewer requests a minute"
    return Diagnosis(f"{cause} ({said})", _RETRIES, may_be_billed, wait)


def _status(error: BaseException) -> int | None:
    holders = (error, getattr(error, "response", None))
    statuses = (getattr(h, name, None) for h in holders for name in ("status_code", "status"))
    return next((status for status in statuses if isinstance(status, int) and status > 0), None)


def _without_an_answer(error: Exception, model: Model) -> Diagnosis:
    if type(error) is TimeoutError:  # the meter's own, which says nothing of how far things got
        return Diagnosis(f"no reply within {model.timeout:g} s", _RETRIES_AFTER_SILENCE, True)
    chain = list(_causes(error))
    kinds = " ".join(map(_kinds, chain))
    said = _named(next((link for link in reversed(chain) if str(link)), error))
    if _NEVER_CONNECTED.search(kinds):
        cause = f"no connection could be made; check the base URL and the server ({said})"
        return Diagnosis(cause, 0 if "SSLCertVerificationError" in kinds else _RETRIES, False)
    if _NEVER_SENT.search(kinds):
        cause = "the request could not be sent; look for a stray character in the key or a header"
        return Diagnosis(f"{cause} ({said})", 0, False)
    if isinstance(error, TypeError) and "unexpected keyword argument" in said:
        return Diagnosis(
            f"the request could not be sent; check the model's options ({said})", 0, False
        )
    if "Timeout" in kinds:
        return Diagnosis("no reply within the client's own timeout", _RETRIES_AFTER_SILENCE, True)
    if _BROKEN_OFF.search(kinds):
        return Diagnosis(f"the connection broke off ({said})", _RETRIES, True)
    return Diagnosis(_named(error), _RETRIES if getattr(error, "is_retryable", False) else 0, True)


def _retry_after(headers: Mapping[str, str]) -> float:
    for name, seconds in (("retry-after-ms", 0.001), ("retry-after", 1)):
        if re.fullmatch(r"[0-9]{1,15}(\.[0-9]+)?", value := headers.get(name, "").strip()):
            return float(value) * seconds
    try:
        date = parsedate_tz(value)
        return max(0, mktime_tz(date) - time.time()) if date else 0
    except (ValueError, OverflowError):
        return 0


def _causes(error: BaseException) -> Iterator[BaseException]:
    """The error, and those that it was raised from."""
    seen: list[BaseException] = []
    link: BaseException | None = error
    while link is not None and link not in seen:
        yield link
        seen.append(link)
        link = link.__cause__ or link.__context__


def _kinds(error: BaseException) -> str:
    return " ".join(kind.__name__ for kind in type(error).__mro__)


def _named(error: BaseException) -> str:
    return f"{type(error).__name__}: {_words(error)}"


def _words(error: BaseException) -> str:
    """The server's own message where there is one, safe to store and to show."""
    said = getattr(error, "body", None) or error
    for name in ("error", "message"):
        if isinstance(said, dict):
            said = said.get(name) or said
    return printable(one_line(redacted_error(str(said))))[:300]
