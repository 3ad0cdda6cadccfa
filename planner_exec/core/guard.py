"""Calls into plugins, which may raise or never return."""

from collections.abc import Callable
from typing import TypeVar

from planner_exec.core.text import one_line
from planner_exec.core.threads import Detached

SECONDS = 10.0

T = TypeVar("T")


class PluginFault(Exception):
    """Its message names the plugin and what it did."""


def guarded(who: str, call: Callable[[], T]) -> T:
    result = Detached(call)
    if not result.ends_within(SECONDS):
        result.interrupt()
        raise PluginFault(f"{who} did not finish within {SECONDS:g} s")
    if error := result.exception():
        cause = one_line(f"{type(error).__name__}: {error}")[:200]
        raise PluginFault(f"{who} raised {cause}") from error
    return result.result()
