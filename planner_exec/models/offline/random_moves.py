"""Working a gimmick with no understanding of it: random moves, and numbers that were read."""

import re
from collections.abc import Mapping, Sequence
from random import Random
from typing import Any

from planner_exec.core.environment import Action
from planner_exec.models.offline.reading import Situation

Parameters = Mapping[str, Mapping[str, Any]]


def random_move(
    tools: Mapping[str, Parameters], situation: Situation, rng: Random
) -> Action | None:
    """None if no tool's arguments can be filled from what has been read."""
    numbers = sorted({n for text in situation.texts.values() for n in re.findall("[0-9]+", text)})
    options = {
        tool: [
            _values(name, schema, situation, tool, numbers) for name, schema in parameters.items()
        ]
        for tool, parameters in tools.items()
    }
    usable = [tool for tool, values in options.items() if all(values)]
    if not usable:
        return None
    tool = rng.choice(usable)
    return Action(tool, tuple(rng.choice(values) for values in options[tool]))


def _values(
    name: str, schema: Mapping[str, Any], situation: Situation, tool: str, numbers: list[str]
) -> Sequence[Any]:
    if name == "gimmick":
        return [gimmick for gimmick, tools in situation.gimmicks.items() if tool in tools]
    match schema.get("type"):
        case "string":
            return schema.get("enum") or numbers
        case "integer" | "number":
            return range(1, 13)
        case "boolean":
            return [True, False]
    return []
