"""One message of a conversation, as a world. A specialist's request is one too."""

from copy import copy
from dataclasses import replace
from typing import Self

from planner_exec.core.environment import Action
from planner_exec.worlds.tools.task import Task


class Chat(Task):
    is_chat = True
    _answering = "Reply to the user, which ends your turn."

    def gives_artifact(self, action: Action) -> bool:
        return action.tool in self._functions and self._functions[action.tool].has_artifact

    def asked(self, message: str) -> Self:
        """Another world with the same tools, which are slow to convert."""
        other = copy(self)
        other._task, other._view = message, replace(self._view, task=message)
        return other
