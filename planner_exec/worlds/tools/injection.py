"""Arguments that LangChain hides from a model, and leaves to whoever runs the tool."""

from collections.abc import Iterable, Mapping
from inspect import Parameter
from types import UnionType
from typing import Annotated, Any, Literal, NamedTuple, Union, get_args, get_origin

from langchain_core.runnables import RunnableConfig, ensure_config
from langchain_core.tools import InjectedToolArg, InjectedToolCallId
from langgraph.prebuilt import InjectedState, InjectedStore, ToolRuntime

from planner_exec.core.errors import InputError
from planner_exec.core.host import HOST, Host

Kind = Literal["call id", "config", "state", "store", "runtime", "other"]

_KINDS: dict[type, Kind] = {
    InjectedToolCallId: "call id",
    InjectedState: "state",
    InjectedStore: "store",
    ToolRuntime: "runtime",
    InjectedToolArg: "other",
}
_FROM_A_GRAPH = ("state", "store", "runtime")


class Need(NamedTuple):
    kind: Kind
    field: str | None = None
    """Of the state, if not all of it."""


def injected(tool: str, parameters: Iterable[Parameter], in_a_graph: bool) -> dict[str, Need]:
    """What each hidden parameter needs. One that we cannot supply must have a default."""
    needs: dict[str, Need] = {}
    for parameter in parameters:
        if not (need := _need(parameter.annotation)):
            continue
        needs[parameter.name] = need
        is_lacking = need.kind == "other" or (need.kind in _FROM_A_GRAPH and not in_a_graph)
        if is_lacking and parameter.default is parameter.empty:
            raise InputError(
                f"the tool {tool} needs {parameter.name!r} injected, which a task cannot supply; "
                "give it a default, or wrap the tool in a function that passes it"
            )
    return needs


def supplied(needs: Mapping[str, Need], call_id: str) -> dict[str, Any]:
    if not needs:
        return {}
    host, config = HOST.get(), ensure_config()
    at_hand: dict[str, Any] = {"call id": call_id, "config": config}
    if host:
        at_hand |= {"state": host.state, "runtime": _runtime(host, config, call_id)}
        at_hand |= {} if host.runtime.store is None else {"store": host.runtime.store}
    return {
        name: at_hand[need.kind][need.field] if need.field else at_hand[need.kind]
        for name, need in needs.items()
        if need.kind in at_hand and (not need.field or need.field in at_hand[need.kind])
    }


def _runtime(host: Host, config: RunnableConfig, call_id: str) -> ToolRuntime[Any, Any]:
    runtime = host.runtime
    return ToolRuntime(
        state=host.state,
        context=runtime.context,
        config=config,
        stream_writer=runtime.stream_writer,
        tool_call_id=call_id,
        store=runtime.store,
        execution_info=runtime.execution_info,
        server_info=runtime.server_info,
    )


def _need(annotation: Any) -> Need | None:
    origin, parts = get_origin(annotation), get_args(annotation)
    if origin in (Annotated, Union, UnionType):
        return next(filter(None, map(_need, parts)), None)
    if annotation is RunnableConfig:
        return Need("config")
    marker = origin or annotation
    field = marker.field if isinstance(marker, InjectedState) else None
    marker = marker if isinstance(marker, type) else type(marker)
    return next((Need(k, field) for base, k in _KINDS.items() if issubclass(marker, base)), None)
