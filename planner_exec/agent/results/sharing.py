"""Runs of one stage repeat each other, so what they have in common is held once."""

from dataclasses import replace
from functools import lru_cache
from typing import TypeVar, cast

from planner_exec.trace.events import Event, Reply, Request, Step

T = TypeVar("T")


def shared(event: Event) -> Event:
    """An equal event, made of parts that other runs hold already."""
    match event:
        case Request():
            return replace(event, messages=tuple(map(_one, event.messages)))
        case Reply():
            return replace(event, message=_one(event.message))
        # Only text: other values, such as 1 and True, can be equal without being the same.
        case Step() if event.outcome.value is None and set(map(type, event.action.args)) <= {str}:
            return replace(event, action=_one(event.action), outcome=_one(event.outcome))
    return event


def _one(value: T) -> T:
    try:
        return cast(T, _first_seen(value))
    except TypeError:  # a world may give a list for a tuple
        return value


@lru_cache(maxsize=16384)
def _first_seen(value: object) -> object:
    return value
