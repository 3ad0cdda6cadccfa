"""A LangChain chat model, spoken to in our own messages."""

import json
import re
from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Any

from langchain_core.language_models import BaseChatModel
from langchain_core.messages import AIMessage, BaseMessage, HumanMessage, SystemMessage, ToolMessage
from langchain_core.runnables import Runnable

from planner_exec.core.environment import Tool
from planner_exec.core.errors import InputError
from planner_exec.core.messages import Message, compact_json, tool_schema
from planner_exec.models.base import Answer, Model, Question
from planner_exec.models.replies import from_native, judged, parsed_arguments

# Providers' names for the output cap.
_CAP_FIELDS = ("max_tokens", "max_output_tokens", "num_predict", "max_new_tokens")
# Fields that do not change a reply.
_TRANSPORT = ("request_timeout", "timeout", "max_retries", "metadata", "tags", "verbose")


@dataclass(kw_only=True, eq=False)
class ChatModel(Model):
    chat: BaseChatModel = field(repr=False)
    _native: dict[Message, BaseMessage] = field(default_factory=dict, repr=False)

    async def answer(self, question: Question) -> Answer:
        tools = question.prompt.tools
        history = [self._to_native(message, tools) for message in question.prompt.messages]
        native = await self._with_tools(self._prepared(question), tools).ainvoke(history)
        answer = judged(native, from_native(native, question.turn), question.output_cap)
        if _can_be_resent(native, answer, tools):
            # Calls must go back with the provider's own extras, such as signed reasoning.
            self._native[answer.message] = native
        return answer

    def _prepared(self, question: Question) -> BaseChatModel:
        """With the output capped, and with no retries that the meter would not see."""
        fields, cap = type(self.chat).model_fields, question.output_cap
        changes = {"max_retries": 0} if "max_retries" in fields else {}
        if name := next((name for name in _CAP_FIELDS if name in fields), None):
            own_cap = getattr(self.chat, name) or 0
            changes[name] = own_cap if 0 < own_cap < cap else cap
        return self.chat.model_copy(update=changes) if changes else self.chat

    def _with_tools(self, chat: BaseChatModel, tools: Sequence[Tool]) -> Runnable[Any, AIMessage]:
        if not tools:
            return chat
        try:
            return chat.bind_tools([tool_schema(tool) for tool in tools])
        except NotImplementedError:
            raise InputError(f"{self.name} cannot call tools, which this strategy needs") from None

    def _to_native(self, message: Message, tools: Sequence[Tool]) -> BaseMessage:
        native = self._native.get(message)
        if native is None:
            native = self._native[message] = to_native(message, tools)
        return native


def settings_of(chat: BaseChatModel) -> dict[str, Any]:
    """The class and its plain fields, such as name, URL and temperature. Only ever hashed."""
    fields = {
        name: getattr(chat, name) for name in type(chat).model_fields if name not in _TRANSPORT
    }
    as_json = json.dumps(fields, default=lambda value: type(value).__name__, skipkeys=True)
    return {"class": type(chat).__qualname__, **json.loads(as_json)}


def to_native(message: Message, tools: Sequence[Tool] = ()) -> BaseMessage:
    """Strict servers reject a history with an empty turn, malformed arguments or an odd name."""
    match message.role:
        case "system":
            return SystemMessage(message.text)
        case "user":
            return HumanMessage(message.text)
        case "tool":
            return ToolMessage(message.text, tool_call_id=message.answers)
    calls = [
        {"id": c.id, "name": _lawful(c.name, tools), "args": parsed_arguments(c.arguments) or {}}
        for c in message.calls
    ]
    is_empty = not (message.text.strip() or calls)
    return AIMessage("(empty)" if is_empty else message.text, tool_calls=calls)


def _lawful(name: str, tools: Sequence[Tool]) -> str:
    if any(tool.name == name for tool in tools):
        return name
    return re.sub("[^a-zA-Z0-9_-]", "_", name)[:64] or "unnamed"


def _can_be_resent(native: AIMessage, answer: Answer, tools: Sequence[Tool]) -> bool:
    """Whether it is a whole turn of calls in which nothing had to be mended."""
    message = answer.message
    if answer.cut_off or answer.refused or not message.calls or message.text != native.text:
        return False
    as_read = [(call.id, _lawful(call.name, tools), call.arguments) for call in message.calls]
    return as_read == [(c["id"], c["name"], compact_json(c["args"])) for c in native.tool_calls]
