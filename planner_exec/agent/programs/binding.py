"""A world's tools as the functions of a program."""

from collections.abc import Mapping, Sequence
from typing import Any

from planner_exec.agent.plans.model import DESCRIBE, RECALL
from planner_exec.core.declarations import python_name
from planner_exec.core.environment import Tool, View

DONE_CALLS = "done_calls"
"""A variable that lists every call that has worked, as (function, arguments)."""


def functions_of(view: View) -> dict[str, Tool]:
    return {python_name(tool.name): tool for tool in (RECALL, DESCRIBE, *view.callable_tools)}


def bound(tool: Tool, args: Sequence[Any], kwargs: Mapping[str, Any]) -> dict[str, Any]:
    """The arguments by their parameters' names. Raises `TypeError` as Python would."""
    names, function = [parameter.name for parameter in tool.parameters], python_name(tool.name)
    if len(args) > len(names):
        raise TypeError(f"{function}() takes {len(names)} arguments, not {len(args)}")
    arguments = dict(zip(names, args, strict=False))
    spellings = {python_name(name): name for name in names} | {name: name for name in names}
    for key, value in kwargs.items():
        if key not in spellings:
            raise TypeError(f"{function}() has no parameter {key!r}; it has {', '.join(names)}")
        if spellings[key] in arguments:
            raise TypeError(f"{function}() is given {key} twice")
        arguments[spellings[key]] = value
    for parameter in tool.parameters:
        if parameter.required and parameter.name not in arguments:
            raise TypeError(f"{function}() needs {parameter.name}")
    return arguments
