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
            for key in reference.split("/")[1:]:
                target = target.get(key, {}) if isinstance(target, Mapping) else {}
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


def misfit(value: object, schema: Any, root: Schema, depth: int = 0) -> str:
    """Why the value is sure to be refused, if it is. Limits and formats are left to the tool."""
    reasons = [_misfit(value, variant, root, depth) for variant in variants(schema, root)]
    if "" in reasons or kind_of(value) is None or depth > _DEEPEST:
        return ""
    expected = " or ".join(sorted({str(variant["type"]) for variant in variants(schema, root)}))
    return next(filter(None, reasons), f"must be of type {expected}, not {value!r:.60}")


def _misfit(value: Any, schema: Schema, root: Schema, depth: int) -> str | None:
    """None where it is of another type altogether."""
    kind, wanted = kind_of(value), schema["type"]
    is_a_number = kind == "integer" or (kind == "number" and value.is_integer())
    if (
        wanted
        and kind != wanted
        and not (is_a_number and wanted in ("number", "integer", "string"))
    ):
        return None
    if (choices := schema.get("enum")) and kind not in ("array", "object") and value not in choices:
        return f"must be one of {', '.join(map(repr, choices))}, not {value!r:.60}"
    parts: list[tuple[object, Any, Any]] = []
    if wanted == "array":
        parts = [(position, item, schema.get("items")) for position, item in enumerate(value)]
    elif wanted == "object":
        if missing := [key for key in schema.get("required", ()) if key not in value]:
            return f"lacks {missing[0]!r}"
        fields = schema.get("properties", {})
        parts = [(key, item, fields.get(key)) for key, item in value.items() if item is not None]
    reasons = ((key, misfit(item, part, root, depth + 1)) for key, item, part in parts)
    return next((f"at [{key!r}] {reason}" for key, reason in reasons if reason), "")


def kind_of(value: object) -> str | None:
    return _KINDS.get(type(value))


def _mapping(value: object) -> Schema:
    return value if isinstance(value, Mapping) else {}
