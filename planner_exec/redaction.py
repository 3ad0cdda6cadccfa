"""Keeping API keys out of everything that is stored or shown."""

import os
import re

_MASK = "[key]"
_SHORTEST = 12  # a local server's stand-in for a key, such as "none", is an ordinary word too
_keys: set[str] = set()


def keep_secret(key: str) -> None:
    if key:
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


def _known() -> list[str]:
    keys = {*_keys, os.environ.get("OPENAI_API_KEY", "").strip()} - {""}
    return sorted(keys, key=len, reverse=True)
