"""Finding the credentials that a chat model was given, so that they can be redacted."""

import re
from base64 import b64encode
from collections.abc import Iterator, Mapping
from contextlib import suppress
from urllib.parse import parse_qsl, unquote, urlsplit

from langchain_core.language_models import BaseChatModel
from pydantic import SecretStr

from planner_exec.core.redaction import keep_secret

_NAMES_A_SECRET = re.compile(r"(key|token|secret|password|auth|authorization|sig)$", re.IGNORECASE)
_NAMES_NO_SECRET = re.compile(r"(cache_key|[be]os_token|pad_token)$")


def keep_secrets_of(chat: BaseChatModel) -> None:
    for name in type(chat).model_fields:
        for secret in _secrets(name, getattr(chat, name)):
            keep_secret(secret)


def keep_secrets_in(url: str) -> None:
    for secret in _in_url(url):
        keep_secret(secret)


def _secrets(name: str, value: object) -> Iterator[str]:
    if isinstance(value, SecretStr):
        yield value.get_secret_value()
    elif isinstance(value, Mapping):  # headers, a query, or a client's options
        for inner, entry in value.items():
            yield from _secrets(str(inner), entry)
    elif isinstance(value, str):
        yield from _in_url(value)
        if _NAMES_A_SECRET.search(name) and not _NAMES_NO_SECRET.search(name):
            yield re.sub(r"(?i)^(bearer|basic) ", "", value)


def _in_url(url: str) -> Iterator[str]:
    with suppress(ValueError):
        parts = urlsplit(url)
        if written := parts.password or parts.username:  # a user alone is a token
            yield from (written, unquote(written))
            # As the Authorization header carries them.
            yield b64encode(unquote(f"{parts.username}:{parts.password or ''}").encode()).decode()
        if parts.netloc:
            yield from (v for name, v in parse_qsl(parts.query) if _NAMES_A_SECRET.search(name))
