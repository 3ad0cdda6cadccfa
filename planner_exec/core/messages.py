"""Chat messages as plain values, so that traces can be read without a model library."""

import json
from dataclasses import dataclass, field
from typing import Any, Literal

from planner_exec.core.environment import Image, Tool

MASKED = "(omitted)"
"""In place of an old result."""


@dataclass(frozen=True)
class ToolCall:
    id: str
    name: str
    arguments: str
    """JSON as the model wrote it, which may be malformed."""


@dataclass(frozen=True)
class Message:
    role: Literal["system", "user", "assistant", "tool"]
    text: str
    calls: tuple[ToolCall, ...] = ()
    answers: str | None = None
    """In a tool message, the id of the call that it answers."""
    signed: str = field(default="", repr=False)
    """As JSON, the model's name and its reasoning, which it must be sent back with its calls."""
    images: tuple[Image, ...] = ()
    """In a user message, the pictures that are sent ahead of its text."""

    def __hash__(self) -> int:
        # A history is looked up message by message on every turn, and strings keep their hashes.
        return hash((self.text, self.answers, self.calls[:1]))


def compact_json(arguments: object) -> str:
    return json.dumps(arguments, ensure_ascii=False, separators=(",", ":"), default=repr)


def tool_schema(tool: Tool) -> dict[str, Any]:
    """The tool as the OpenAI protocol declares it."""
    return {
        "type": "function",
        "function": {
            "name": tool.name,
            "description": tool.description,
            "parameters": tool.whole_schema,
        },
    }
