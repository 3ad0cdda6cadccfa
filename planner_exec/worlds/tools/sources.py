"""Plain functions and LangChain tools, as functions of a task."""

import inspect
from collections.abc import Callable
from functools import wraps
from keyword import iskeyword
from typing import Any, get_args
from uuid import uuid4

from langchain_core.messages import ToolMessage
from langchain_core.runnables import ensure_config
from langchain_core.tools import BaseTool
from pydantic import validate_call

from planner_exec.core.errors import InputError
from planner_exec.core.text import as_text, one_line
from planner_exec.worlds.tools import signatures
from planner_exec.worlds.tools.functions import Function, Result, ToolError, tool_of
from planner_exec.worlds.tools.injection import injected

_WITH_ARTIFACT = "content_and_artifact"


def as_function(source: Any) -> Function:
    if isinstance(source, BaseTool):
        # An MCP tool knows more than LangChain can say, such as its output schema.
        return source.as_function() if hasattr(source, "as_function") else _from_langchain(source)
    if not (callable(source) and getattr(source, "__name__", "<lambda>") != "<lambda>"):
        raise InputError(f"a tool is a named function or a LangChain tool, not {source!r}")
    return _from_python(source)


def _from_python(source: Callable[..., Any]) -> Function:
    name, docstring = source.__name__, inspect.getdoc(source) or ""
    signature = signatures.signature_of(source)
    declared = signature.parameters.values()
    if any(p.kind is p.POSITIONAL_ONLY for p in declared):
        raise InputError(f"the tool {name} must take its arguments by name")
    hidden = injected(name, declared)
    shown = [signatures.checkable(p) for p in declared if p.name not in hidden]
    checked = validate_call(config=signatures.LENIENT)(signatures.stand_in(name, shown))

    def start(arguments: dict[str, Any]) -> Any:
        ours = {"call id": _call_id(), "config": ensure_config()} if hidden else {}
        supplied = {key: ours[need] for key, need in hidden.items() if need in ours}
        return source(**checked(**arguments), **supplied)

    summary = one_line(docstring.partition("\n\n")[0])
    schema = signatures.parameters_schema(shown, docstring)
    tool = tool_of(name, summary, schema, _returns(signature.return_annotation))
    return Function(tool, _call(start, inspect.iscoroutinefunction(source)), validates=True)


def _from_langchain(source: BaseTool) -> Function:
    function, coroutine = getattr(source, "func", None), getattr(source, "coroutine", None)
    is_async = not function and type(source)._arun is not BaseTool._arun
    signature = signatures.signature_of(function or coroutine or source._run)
    hidden = injected(source.name, [*signature.parameters.values(), *_fields(source.args_schema)])
    runner = source if source.response_format == _WITH_ARTIFACT else _keeping_values(source)

    def start(arguments: dict[str, Any]) -> Any:
        # Only a whole tool call is answered with a status and an artifact.
        call_id = _call_id()
        arguments |= {key: call_id for key, need in hidden.items() if need == "call id"}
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
    return Function(tool, _call(start, is_async), validates=isinstance(source.args_schema, type))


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
    return f"call_{uuid4().hex}"
