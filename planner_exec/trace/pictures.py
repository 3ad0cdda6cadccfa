"""A trace holds each picture once. Steps and messages give its digest in place of its URL."""

from collections.abc import Iterator

from planner_exec.core.pictures import digest


def held_in(definition: object) -> dict[str, str]:
    """The pictures that a world's definition has put in the start record, by digest."""
    return {digest(url): url for url in _urls(definition)}


def _urls(value: object) -> Iterator[str]:
    if isinstance(value, str) and value.startswith("data:image/"):
        yield value
    elif isinstance(value, dict | list | tuple):
        for part in value.values() if isinstance(value, dict) else value:
            yield from _urls(part)
