"""Reading a tool's JSON Schema: what a parameter takes, and whether a value fits."""

from collections.abc import Iterator, Mapping
from typing import Any

Schema = Mapping[str, Any]

_KINDS = {
    str: "string",
    bool: "boolean",
    int: "integer",
    float: "number",
    list: "array",
    tuple: "array",
    dict: "object",
    type(None): "null",
}
_DEEPEST = 12  # a schema may refer to itself


def resolved(schema: Any, root: Schema) -> Schema:
    """With a reference into `root` followed, and `allOf` merged. `true` is the empty schema."""
    for _ in range(_DEEPEST):
        if not isinstance(schema, Mapping):
            return {}
        rest = {key: value for key, value in schema.items() if key not in ("$ref", "allOf")}
        if isinstance(reference := schema.get("$ref"), str):
            target: Any = root
            for part in reference.split("/")[1:]:
                target = target.get(part, {}) if isinstance(target, Mapping) else {}
            schema = {"title": reference.rpartition("/")[2], **_mapping(target), **rest}
        elif isinstance(parts := schema.get("allOf"), list):
            schema = rest
            for part in map(_mapping, parts):
                part = part if "allOf" in part else resolved(part, {**root, "allOf": None})
                properties = {**part.get("properties", {}), **schema.get("properties", {})}
                required = [*part.get("required", ()), *schema.get("required", ())]
                merged = {"properties": properties, "required": required} if properties else {}
                schema = {**part, **schema, **merged}
        else:
            return schema
    return {}


def variants(schema: Any, root: Schema, depth: int = 0) -> Iterator[Schema]:
    """The alternatives, each with one `type`, or with none if it takes anything."""
    schema = resolved(schema, root)
    choices = schema.get("anyOf") or schema.get("oneOf")
    if isinstance(choices, list) and depth < _DEEPEST:
        shared = {key: schema[key] for key in ("type", "properties", "required") if key in schema}
        for choice in choices:
            yield from variants({**shared, **resolved(choice, root)}, root, depth + 1)
        return
    values = [schema["const"]] if "const" in schema else schema.get("enum") or ()
    implied = [*dict.fromkeys(_KINDS.get(type(value)) for value in values)]
    kind = schema.get("type") or implied or ("object" if "properties" in schema else None)
    for each in kind if isinstance(kind, list) else [kind]:
        yield {**schema, "type": each if each in _KINDS.values() else None}


def kinds(schema: Any, root: Schema) -> set[str]:
    """The JSON types that it takes."""
    found = {variant["type"] for variant in variants(schema, root)}
    if "number" in found:
        found.add("integer")
    return {*_KINDS.values()} if None in found else found


def kind_of(value: object) -> str | None:
    return _KINDS.get(type(value))


def _mapping(value: object) -> Schema:
    return value if isinstance(value, Mapping) else {}
