"""A LangChain chat model, spoken to in our own messages."""

import json
from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Any

from langchain_core.language_models import BaseChatModel
from langchain_core.messages import AIMessage, BaseMessage, HumanMessage, SystemMessage, ToolMessage
from langchain_core.runnables import Runnable

from planner_exec.environment import Tool
from planner_exec.errors import InputError
from planner_exec.messages import Message, ToolCall, compact_json, tool_schema
from planner_exec.models.base import Answer, Model, Question
from planner_exec.usage import Usage

# Providers' names for the output cap, and for a reply that reached it.
_CAP_FIELDS = ("max_tokens", "max_output_tokens", "num_predict", "max_new_tokens")
_FINISH_FIELDS = ("finish_reason", "stop_reason", "done_reason")
# Fields that do not change a reply.
_TRANSPORT = ("request_timeout", "timeout", "max_retries", "metadata", "tags", "verbose")
_CUT_OFF = ("length", "max_tokens")


@dataclass(kw_only=True, eq=False)
class ChatModel(Model):
    chat: BaseChatModel
    _native: dict[Message, BaseMessage] = field(default_factory=dict, repr=False)

    async def answer(self, question: Question) -> Answer:
        chat = self._with_tools(self._prepared(question), question.prompt.tools)
        native = await chat.ainvoke(list(map(self._to_native, question.prompt.messages)))
        message = from_native(native)
        if not native.invalid_tool_calls and all(call["id"] for call in native.tool_calls):
            # A history must resend the provider's own extras, such as signed reasoning.
            self._native[message] = native
        finishes = (str(native.response_metadata.get(key)).lower() for key in _FINISH_FIELDS)
        return Answer(message, _usage(native), any(finish in _CUT_OFF for finish in finishes))

    def _prepared(self, question: Question) -> BaseChatModel:
        chat, cap = self.chat, question.output_cap
        if name := next((name for name in _CAP_FIELDS if name in type(chat).model_fields), None):
            own_cap = getattr(chat, name) or 0
            chat = chat.model_copy(update={name: own_cap if 0 < own_cap < cap else cap})
        return chat

    def _with_tools(self, chat: BaseChatModel, tools: Sequence[Tool]) -> Runnable[Any, AIMessage]:
        if not tools:
            return chat
        try:
            return chat.bind_tools([tool_schema(tool) for tool in tools])
        except NotImplementedError:
            raise InputError(f"{self.name} cannot call tools, which this strategy needs") from None

    def _to_native(self, message: Message) -> BaseMessage:
        native = self._native.get(message)
        if native is None:
            native = self._native[message] = to_native(message)
        return native


def settings_of(chat: BaseChatModel) -> dict[str, Any]:
    """The class and its plain fields, such as name, URL and temperature. Keys are not plain."""
    fields = {
        name: getattr(chat, name) for name in type(chat).model_fields if name not in _TRANSPORT
    }
    as_json = json.dumps(fields, default=lambda value: type(value).__name__, skipkeys=True)
    return {"class": type(chat).__qualname__, **json.loads(as_json)}


def to_native(message: Message) -> BaseMessage:
    match message.role:
        case "system":
            return SystemMessage(message.text)
        case "user":
            return HumanMessage(message.text)
        case "tool":
            return ToolMessage(message.text, tool_call_id=message.answers)
    calls = [{"id": c.id, "name": c.name, "args": _arguments(c)} for c in message.calls]
    return AIMessage(message.text, tool_calls=calls)


def _arguments(call: ToolCall) -> dict[str, Any]:
    """Malformed arguments are resent as none, since servers reject a history that holds them."""
    try:
        arguments = json.loads(call.arguments)
    except ValueError:
        return {}
    return arguments if isinstance(arguments, dict) else {}


def from_native(reply: AIMessage) -> Message:
    calls = [(c["id"], c["name"], compact_json(c["args"])) for c in reply.tool_calls]
    calls += [(c["id"], c["name"] or "", c["args"] or "") for c in reply.invalid_tool_calls]
    return Message(
        "assistant",
        str(reply.text),
        tuple(
            ToolCall(call_id or f"call_{position}", name, arguments)
            for position, (call_id, name, arguments) in enumerate(calls)
        ),
    )


def _usage(reply: AIMessage) -> Usage | None:
    reported = reply.usage_metadata
    if not reported or not reported["input_tokens"]:  # null counts arrive as zeros
        return None
    details: dict[str, Any] = {
        **reported.get("input_token_details", {}),
        **reported.get("output_token_details", {}),
    }

    def detail(name: str) -> int:
        # Service tiers prefix the names, as in flex_cache_read.
        return sum(value or 0 for key, value in details.items() if key.endswith(name))

    cached = min(detail("cache_read"), reported["input_tokens"])
    return Usage(
        input_tokens=reported["input_tokens"],
        cached_tokens=cached,
        cache_write_tokens=min(detail("cache_creation"), reported["input_tokens"] - cached),
        output_tokens=reported["output_tokens"],
        reasoning_tokens=detail("reasoning"),
    )
