"""The JSON Schema for editors. Run this module to print it."""

import json
from collections.abc import Iterator
from typing import Any
from urllib.parse import quote

from pydantic.json_schema import GenerateJsonSchema

from planner_exec.worlds.escape.spellings import ENDING_KINDS, KEYS
from planner_exec.worlds.escape.stage import Stage

_TEXT = ["string", "number", "boolean"]  # what an editor takes `7` and `off` for


def stage_schema() -> dict[str, Any]:
    schema = Stage.model_json_schema()
    parts = schema["$defs"]
    for inner in [*_within(schema)]:
        if inner.get("type") == "string" and "enum" not in inner:
            inner["type"] = _TEXT
    for name in ("Room", "Exit", "Limit"):
        parts[name]["type"] = ["object", *_TEXT]
    for name in ("Thing", "StageObject"):
        parts[name]["properties"]["states"]["type"] = ["object", "array"]
    parts["TieredHint"]["properties"]["tiers"]["type"] = ["array", "string"]
    kind = parts["Ending"]["properties"]["kind"]
    kind |= {"type": _TEXT, "enum": [*dict.fromkeys([*kind["enum"], *ENDING_KINDS]), True]}
    for path, part in {"#": schema, **{f"#/$defs/{n}": part for n, part in parts.items()}}.items():
        _add_spellings(part, path)
    schema["properties"]["$schema"] = {"type": "string", "description": "Where this schema is."}
    return {"$schema": GenerateJsonSchema.schema_dialect, **schema}


def _within(schema: object) -> Iterator[dict[str, Any]]:
    if isinstance(schema, dict):
        yield schema
        schema = [*schema.values()]
    for inner in schema if isinstance(schema, list) else ():
        yield from _within(inner)


def _add_spellings(part: dict[str, Any], path: str) -> None:
    properties = part["properties"]
    others = {spelling: key for spelling, key in KEYS.items() if key in properties}
    for spelling, key in others.items():
        properties.setdefault(spelling, {"$ref": f"{path}/properties/{quote(key)}"})
    for key in part.pop("required", ()):
        spellings = [key, *(spelling for spelling in others if others[spelling] == key)]
        part.setdefault("allOf", []).append({"anyOf": [{"required": [s]} for s in spellings]})


if __name__ == "__main__":
    print(json.dumps(stage_schema(), indent=2))
