"""The JSON Schema for editors. Run this module to print it."""

import json
from typing import Any

from pydantic.json_schema import GenerateJsonSchema

from planner_exec.worlds.escape.stage import Stage


def stage_schema() -> dict[str, Any]:
    schema = Stage.model_json_schema()
    schema["properties"]["$schema"] = {"type": "string", "description": "Where this schema is."}
    return {"$schema": GenerateJsonSchema.schema_dialect, **schema}


if __name__ == "__main__":
    print(json.dumps(stage_schema(), indent=2))
