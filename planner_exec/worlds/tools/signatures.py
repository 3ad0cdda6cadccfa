"""Python signatures as JSON Schema, through LangChain's conversion."""

import inspect
import re
import warnings
from collections.abc import Callable, Iterable
from contextlib import suppress
from typing import Any, get_type_hints

from langchain_core.tools import create_schema_from_function
from langchain_core.utils.function_calling import convert_to_openai_function
from pydantic import ConfigDict, PydanticUserError, TypeAdapter
from pydantic.json_schema import GenerateJsonSchema, PydanticJsonSchemaWarning

LENIENT = ConfigDict(
    arbitrary_types_allowed=True, coerce_numbers_to_str=True, validate_by_name=True
)
_PREFIX = "p_"


class _AnyIfUnknown(GenerateJsonSchema):
    def handle_invalid_for_json_schema(self, schema: Any, error_info: str) -> dict[str, Any]:
        return {}  # such a value can only be passed on from another tool


def signature_of(function: Callable[..., Any]) -> inspect.Signature:
    """The parameters that have names, with their annotations evaluated where they can be."""
    signature, hints = inspect.Signature(), {}
    with suppress(ValueError, NameError):  # a built-in may have no signature
        signature = inspect.signature(function)
        signature = inspect.signature(function, eval_str=True)
    with suppress(NameError, TypeError):
        hints = get_type_hints(function, include_extras=True)
    named = [
        p.replace(annotation=hints.get(p.name, Any if p.annotation is p.empty else p.annotation))
        for p in signature.parameters.values()
        if p.kind not in (p.VAR_POSITIONAL, p.VAR_KEYWORD)
    ]
    returns = hints.get("return", signature.return_annotation)
    return inspect.Signature(named, return_annotation=returns)


def checkable(parameter: inspect.Parameter) -> inspect.Parameter:
    """Taking anything, if pydantic can make nothing of its type."""
    annotation: Any = parameter.annotation
    with suppress(Exception), warnings.catch_warnings(action="ignore"):
        if TypeAdapter(list[annotation], config=LENIENT).pydantic_complete:
            return parameter
    return parameter.replace(annotation=Any)


def stand_in(name: str, parameters: Iterable[inspect.Parameter]) -> Callable[..., dict[str, Any]]:
    """A function with those parameters, which gives its arguments back."""

    def function(**arguments: Any) -> dict[str, Any]:
        return arguments

    by_name = [p.replace(kind=p.KEYWORD_ONLY) for p in parameters]
    function.__name__ = function.__qualname__ = name
    function.__annotations__ = {p.name: p.annotation for p in by_name}
    vars(function)["__signature__"] = inspect.Signature(by_name)
    return function


def parameters_schema(parameters: list[inspect.Parameter], docstring: str) -> dict[str, Any]:
    # Unprefixed, names such as `args`, `callbacks` and `_id` would be dropped or refused.
    function = stand_in("tool", (p.replace(name=_PREFIX + p.name) for p in parameters))
    for p in parameters:
        docstring = re.sub(rf"(?m)^([ \t]+)(?={p.name}( \(.*\))?:)", rf"\1{_PREFIX}", docstring)
    function.__doc__ = f"Summary.\n\n{docstring}"
    # LangChain refuses a docstring that describes anything but an annotated parameter.
    for label in re.findall(r"(?m)^[ \t]*(.*?)[ \t]*:", docstring):
        for name in (label, label.partition(" ")[0]):
            function.__annotations__.setdefault(name, Any)
    model = create_schema_from_function("tool", function, parse_docstring=True)
    schema = converted(model, model)
    fields = schema["properties"]
    schema["properties"] = {p.name: fields[_PREFIX + p.name] for p in parameters}
    if "required" in schema:
        schema["required"] = [name.removeprefix(_PREFIX) for name in schema["required"]]
    return schema


def converted(source: Any, model: Any) -> dict[str, Any]:
    """What LangChain would send for a tool or model, or else what `model` can say of itself."""
    with warnings.catch_warnings(action="ignore", category=PydanticJsonSchemaWarning):
        with suppress(PydanticUserError, KeyError):  # a type with no schema, or a broken reference
            return dict(convert_to_openai_function(source)["parameters"])
        if isinstance(model, dict):
            return dict(model)
        schema = model.model_json_schema(schema_generator=_AnyIfUnknown)
    fields = {name: _without(field, "title") for name, field in schema["properties"].items()}
    return _without(schema, "title", "description") | {"properties": fields}


def returns_schema(annotation: Any) -> dict[str, Any] | None:
    if annotation is inspect.Signature.empty:
        return None
    with suppress(Exception), warnings.catch_warnings(action="ignore"):
        # A model refuses a config, and only a config lets in a type that has no schema.
        adapter = TypeAdapter(list[annotation], config=LENIENT)
        schema = adapter.json_schema(
            mode="serialization", by_alias=False, schema_generator=_AnyIfUnknown
        )
        item, definitions = schema["items"], schema.get("$defs", {})
        if [*item] == ["$ref"] and str(definitions).count(repr(item["$ref"])) == 0:
            item = definitions.pop(item["$ref"].rpartition("/")[2])
        return {**item, **({"$defs": definitions} if definitions else {})} or None
    return None


def _without(schema: dict[str, Any], *keys: str) -> dict[str, Any]:
    return {key: value for key, value in schema.items() if key not in keys}
