"""Arguments that LangChain hides from a model, and leaves to whoever runs the tool."""

from collections.abc import Iterable
from inspect import Parameter
from types import UnionType
from typing import Annotated, Any, Literal, Union, get_args, get_origin

from langchain_core.runnables import RunnableConfig
from langchain_core.tools import InjectedToolArg, InjectedToolCallId
from langgraph.prebuilt import ToolRuntime

from planner_exec.core.errors import InputError

Need = Literal["call id", "config", "other"]


def injected(tool: str, parameters: Iterable[Parameter]) -> dict[str, Need]:
    """What each hidden parameter needs. One that we cannot supply must have a default."""
    needs: dict[str, Need] = {}
    for parameter in parameters:
        if need := _need(parameter.annotation):
            needs[parameter.name] = need
        if need == "other" and parameter.default is parameter.empty:
            raise InputError(
                f"the tool {tool} needs {parameter.name!r} injected, which a task cannot supply; "
                "give it a default, or wrap the tool in a function that passes it"
            )
    return needs


def _need(annotation: Any) -> Need | None:
    origin, parts = get_origin(annotation), get_args(annotation)
    if origin in (Annotated, Union, UnionType):
        return next(filter(None, map(_need, parts)), None)
    if annotation is RunnableConfig:
        return "config"
    kind = origin or annotation
    kind = kind if isinstance(kind, type) else type(kind)
    if issubclass(kind, InjectedToolCallId):
        return "call id"
    return "other" if issubclass(kind, InjectedToolArg | ToolRuntime) else None
