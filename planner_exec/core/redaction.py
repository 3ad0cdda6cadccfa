"""Keeping API keys out of everything that is stored or shown."""

import json
import logging
import os
import re
from functools import lru_cache
from urllib.parse import quote

_MASK = "[key]"
_SHORTEST = 12  # a local server's stand-in for a key, such as "none", is an ordinary word too
_keys: set[str] = set()


def keep_secret(key: str) -> None:
    _keys.add(key)


def redacted(text: str) -> str:
    """Without any key in use."""
    for key in _known():
        if len(key) >= _SHORTEST:
            text = text.replace(key, _MASK)
    return text


def redacted_error(text: str) -> str:
    """Servers quote a rejected key back, however short, and sometimes only a part of it."""
    text = redacted(text)
    for key in _known():
        text = re.sub(rf"(?<!\w){re.escape(key)}(?!\w)", _MASK, text)
    return re.sub(r"\bsk-[\w*-]{6,}", _MASK, text)


def redact_log(name: str) -> None:
    """For a library that logs URLs, headers or the errors that quote them."""
    logging.getLogger(name).addFilter(_redact_record)


def _redact_record(record: logging.LogRecord) -> bool:
    message = record.getMessage()
    if (safe := redacted_error(message)) != message:
        record.msg, record.args = safe, ()
    return True


def _known() -> tuple[str, ...]:
    return _spellings(frozenset({*_keys, os.environ.get("OPENAI_API_KEY", "")}))


@lru_cache(maxsize=1)
def _spellings(keys: frozenset[str]) -> tuple[str, ...]:
    """Each key as it is, and as JSON, a URL or Python's repr would quote it. Longest first."""
    found: set[str] = set()
    for key in map(str.strip, keys):
        as_bytes = key.encode(errors="backslashreplace")
        found |= {key, json.dumps(key)[1:-1], repr(key)[1:-1], repr(as_bytes)[2:-1]}
        found.add(quote(as_bytes, safe=""))
        # What lies around a stray character is still the key, however that one is spelled.
        found.update(re.findall(f"[!-~]{{{_SHORTEST},}}", key))
    return tuple(sorted(found - {""}, key=len, reverse=True))
