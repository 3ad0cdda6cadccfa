"""What in a server's settings may be a secret, so that no error repeats it."""

import re
from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from urllib.parse import quote, unquote, urlsplit

_SECRET_NAME = re.compile("key|token|secret|pass|auth|credential|cookie|header", re.IGNORECASE)
_URL = re.compile(r"\w+://\S+")
# Hiding every `1`, `debug` or `mcp` would garble messages, so a short value needs a telling name.
_SHORTEST_VALUE = 8
_SHORTEST_PATH_PART = 12


def in_settings(settings: Iterable[tuple[str, str]]) -> Iterator[str]:
    """Of variables, headers or a query."""
    for name, value in settings:
        if _SECRET_NAME.search(name):
            yield from (value, *value.split()[-1:])  # the token of `Bearer TOKEN` too
        elif len(value) >= _SHORTEST_VALUE:
            yield value
        yield from in_urls(value)


def in_command(words: Sequence[str]) -> Iterator[str]:
    """Values of options such as `--token X` and `API_KEY=X`, and whatever its URLs hold."""
    for word, following in zip(words, [*words[1:], ""], strict=False):
        name, equals, value = word.partition("=")
        if _SECRET_NAME.search(name) and (equals or name.startswith("-")):
            yield from in_settings([(name, value if equals else following)])
        yield from in_urls(word)


def in_urls(text: str) -> Iterator[str]:
    for url in _URL.findall(text):
        with suppress(ValueError):
            parts = urlsplit(url)
            yield parts.password or parts.username or ""
            yield from (part for part in parts.path.split("/") if len(part) >= _SHORTEST_PATH_PART)
            yield from in_settings(re.findall("([^&=]*)=([^&]*)", parts.query))


def hidden(text: str, secrets: Iterable[str]) -> str:
    spellings = {
        spelling
        for secret in secrets
        for spelling in (secret, quote(secret, "", errors="replace"), unquote(secret))
        if spelling.strip()
    }
    patterns = [
        re.escape(each) if len(each) >= _SHORTEST_VALUE else rf"(?<!\w){re.escape(each)}(?!\w)"
        for each in sorted(spellings, key=len, reverse=True)
    ]
    return re.sub("|".join(patterns), "***", text) if patterns else text
