"""A baseline's conversation. In the graph's state, it would be stored again on every turn."""

from dataclasses import dataclass, field

from planner_exec.core.environment import Tool
from planner_exec.core.messages import Message
from planner_exec.core.scene.news import Narrator


@dataclass
class Conversation:
    narrator: Narrator
    history: list[Message] = field(default_factory=list)
    tools: tuple[Tool, ...] = ()
