"""Plain functions and LangChain tools, as functions of a task."""

import inspect
import re
from collections.abc import Callable
from functools import partial, wraps
from keyword import iskeyword
from typing import Any, get_args
from uuid import uuid4

from langchain_core.messages import ToolMessage
from langchain_core.tools import BaseTool, StructuredTool
from langgraph.types import Command
from pydantic import validate_call

from planner_exec.core.errors import InputError
from planner_exec.core.host import HOST
from planner_exec.core.text import as_text, one_line
from planner_exec.worlds.tools import signatures
from planner_exec.worlds.tools.functions import Function, Result, ToolError, tool_of
from planner_exec.worlds.tools.injection import injected, supplied

_WITH_ARTIFACT = "content_and_artifact"
_ARGUMENTS = re.compile(r"^Args:\n(?:[ \t].*\n?)+", re.MULTILINE)  # the schema has them


def as_function(source: Any, *, in_a_graph: bool = False) -> Function:
    if isinstance(source, BaseTool):
        # An MCP tool knows more than LangChain can say, such as its output schema.
        return (
            source.as_function()
            if hasattr(source, "as_function")
            else _from_langchain(source, in_a_graph)
        )
    if not (callable(source) and getattr(source, "__name__", "<lambda>") != "<lambda>"):
        raise InputError(f"a tool is a named function or a LangChain tool, not {source!r}")
    return _from_python(source, in_a_graph)


def _from_python(source: Callable[..., Any], in_a_graph: bool) -> Function:
    name, docstring = source.__name__, inspect.getdoc(source) or ""
    signature = signatures.signature_of(source)
    declared = signature.parameters.values()
    if any(p.kind is p.POSITIONAL_ONLY for p in declared):
        raise InputError(f"the tool {name} must take its arguments by name")
    hidden = injected(name, declared, in_a_graph)
    shown = [signatures.checkable(p) for p in declared if p.name not in hidden]
    checked = validate_call(config=signatures.LENIENT)(signatures.stand_in(name, shown))

    is_async = inspect.iscoroutinefunction(source)

    def start(arguments: dict[str, Any]) -> Any:
        def run() -> Any:
            return source(**checked(**arguments), **supplied(hidden, _call_id()))

        return _seen_by_callbacks(name, run, arguments, is_async) if HOST.get() else run()

    # LangChain shows a model the whole docstring, which may hold rules that it must keep.
    summary = one_line(_ARGUMENTS.sub("", docstring) if in_a_graph else docstring.split("\n\n")[0])
    schema = signatures.parameters_schema(shown, docstring)
    tool = tool_of(name, summary, schema, _returns(signature.return_annotation))
    return Function(tool, _call(start, is_async), validates=True)


def _seen_by_callbacks(
    name: str, run: Callable[[], Any], arguments: dict[str, Any], is_async: bool
) -> Any:
    async def arun(**_: Any) -> Any:
        return await run()

    tool = StructuredTool(name=name, args_schema={}, func=lambda **_: run(), coroutine=arun)
    return tool.ainvoke(arguments) if is_async else tool.invoke(arguments)


def _from_langchain(source: BaseTool, in_a_graph: bool) -> Function:
    function, coroutine = getattr(source, "func", None), getattr(source, "coroutine", None)
    is_async = not function and type(source)._arun is not BaseTool._arun
    signature = signatures.signature_of(function or coroutine or source._run)
    declared = [*signature.parameters.values(), *_fields(source.args_schema)]
    hidden = injected(source.name, declared, in_a_graph)
    ours = {key: need for key, need in hidden.items() if need.kind != "config"}
    runner = source if source.response_format == _WITH_ARTIFACT else _keeping_values(source)

    def start(arguments: dict[str, Any], is_async: bool = is_async) -> Any:
        # Only a whole tool call is answered with a status and an artifact.
        call_id = _call_id()
        arguments |= supplied(ours, call_id)
        call = {"type": "tool_call", "id": call_id, "name": source.name, "args": arguments}
        return runner.ainvoke(call) if is_async else runner.invoke(call)

    schema = signatures.converted(source, source.tool_call_schema)
    fields = schema.get("properties") or {}
    schema["properties"] = {key: field for key, field in fields.items() if key not in hidden}
    if "required" in schema:
        schema["required"] = [key for key in schema["required"] if key not in hidden]
    returned = signature.return_annotation
    if source.response_format == _WITH_ARTIFACT:
        returned = (get_args(returned) or [Any])[-1]
    tool = tool_of(source.name, one_line(source.description), schema, _returns(returned))
    acall = _call(partial(start, is_async=True), True) if coroutine else None
    validates = isinstance(source.args_schema, type)
    return Function(
        tool,
        _call(start, is_async),
        validates,
        acall=acall,
        has_artifact=runner is source,
        returns_directly=source.return_direct,
    )


def _fields(model: Any) -> list[inspect.Parameter]:
    return [
        inspect.Parameter(
            name,
            inspect.Parameter.KEYWORD_ONLY,
            default=inspect.Parameter.empty if field.is_required() else None,
            annotation=field.rebuild_annotation(),
        )
        for name, field in getattr(model, "model_fields", {}).items()
        if name.isidentifier() and not iskeyword(name)
    ]


def _keeping_values(source: BaseTool) -> BaseTool:
    """A copy that gives the value as its artifact, since a message's content is only text."""

    @wraps(source._run)
    def run(*args: Any, **kwargs: Any) -> tuple[Any, Result]:
        value = source._run(*args, **kwargs)
        return value, Result(value, as_text(value))

    @wraps(source._arun)
    async def arun(*args: Any, **kwargs: Any) -> tuple[Any, Result]:
        value = await source._arun(*args, **kwargs)
        return value, Result(value, as_text(value))

    copy = source.model_copy(update={"response_format": _WITH_ARTIFACT})
    vars(copy).update(_run=run, _arun=arun)
    return copy


def _call(start: Callable[[dict[str, Any]], Any], is_async: bool) -> Callable[..., Any]:
    async def call_async(**arguments: Any) -> Any:
        return _opened(await start(arguments))

    return call_async if is_async else lambda **arguments: _opened(start(arguments))


def _opened(output: Any) -> Any:
    if isinstance(output, Command) and (host := HOST.get()):
        if output.graph == Command.PARENT:
            host.updates.append(output)
            return "Handed over."
        if output.goto or not isinstance(output.update, dict):
            raise ToolError(
                "a tool's Command can update the state with a dict, or go to the parent"
            )
        update = dict(output.update)
        said = [m for m in update.pop("messages", ()) if isinstance(m, ToolMessage)]
        host.updates.append(update)
        return _opened(said[-1]) if said else None
    if not isinstance(output, ToolMessage):
        return output
    if isinstance(output.artifact, Result):
        return output.artifact
    blocks = [output.content] if isinstance(output.content, str) else output.content
    text = "\n".join(b if isinstance(b, str) else as_text(b.get("text", b)) for b in blocks)
    if output.status == "error":
        raise ToolError(text)
    return Result(text if output.artifact is None else output.artifact, text)


def _returns(annotation: Any) -> dict[str, Any] | None:
    """A message is opened, so its type says nothing of the value."""
    is_message = ToolMessage in (annotation, *get_args(annotation))
    return None if is_message else signatures.returns_schema(annotation)


def _call_id() -> str:
    host = HOST.get()
    return host.call_id if host else f"call_{uuid4().hex}"
