"""The offline player as a chat model. It sees only its messages and keeps nothing."""

from collections.abc import Sequence
from typing import Any

from langchain_core.language_models import BaseChatModel
from langchain_core.messages import AIMessage, BaseMessage
from langchain_core.outputs import ChatGeneration, ChatResult
from langchain_core.runnables import Runnable

from planner_exec.models.offline.policy import next_actions
from planner_exec.models.offline.reading import read_situation
from planner_exec.notation import written


class OfflinePlayer(BaseChatModel):
    seed: int = 0

    @property
    def _llm_type(self) -> str:
        return "offline"

    def bind_tools(self, tools: Sequence[Any], **kwargs: Any) -> Runnable[Any, AIMessage]:
        return self.bind(tools=tools)

    def _generate(self, messages: list[BaseMessage], *args: Any, **kwargs: Any) -> ChatResult:
        planning = "tools" not in kwargs
        actions = next_actions(read_situation(messages, planning=planning), self.seed)
        if planning:
            reply = AIMessage("\n".join(map(written, actions)))
        else:
            parameters = {
                tool["function"]["name"]: tool["function"]["parameters"]["properties"]
                for tool in kwargs["tools"]
            }
            calls = [
                {
                    "id": f"call_{len(messages)}_{position}",
                    "name": action.tool,
                    "args": dict(zip(parameters[action.tool], action.args, strict=False)),
                }
                for position, action in enumerate(actions)
                if action.tool in parameters
            ]
            reply = AIMessage("", tool_calls=calls)
        return ChatResult(generations=[ChatGeneration(message=reply)])

    async def _agenerate(self, messages: list[BaseMessage], *_: Any, **kwargs: Any) -> ChatResult:
        return self._generate(messages, **kwargs)
