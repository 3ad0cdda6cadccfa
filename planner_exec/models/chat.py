"""A LangChain chat model, spoken to in our own messages."""

import json
import re
from collections.abc import Callable, Container, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property, lru_cache, partial
from typing import Any

from langchain_core.language_models import BaseChatModel
from langchain_core.messages import AIMessage, BaseMessage, HumanMessage, SystemMessage, ToolMessage
from langchain_core.runnables import Runnable, RunnableConfig

from planner_exec.core.environment import Tool
from planner_exec.core.errors import InputError
from planner_exec.core.messages import Message, compact_json, tool_schema
from planner_exec.models.base import Answer, Model, Prompt, Question
from planner_exec.models.hosts import library_of, name_of, setting
from planner_exec.models.prompt_cache import breakpoints, cache_rule
from planner_exec.models.replies import from_native, judged, parsed_arguments, safe

# Providers' names for the output cap.
_CAP_FIELDS = ("max_tokens", "max_output_tokens", "num_predict", "max_new_tokens")
_METERED = {"max_retries": 0, "stream_usage": True, "n": 1}
# By these, LangChain knows a reply as one that it can send back whole.
_LABELS = ("model_provider", "model_name", "output_version", "id")
# Fields that do not change a reply.
_TRANSPORT = ("request_timeout", "timeout", "max_retries", "metadata", "tags", "verbose")


@dataclass(kw_only=True, eq=False)
class ChatModel(Model):
    chat: BaseChatModel = field(repr=False)
    arguments: Mapping[str, Any] = field(default_factory=dict, repr=False)
    config: RunnableConfig = field(default_factory=RunnableConfig, repr=False)

    async def answer(self, question: Question) -> Answer:
        tools = question.prompt.tools
        native = await self._reply(question, self._history(question.prompt))
        answer = judged(native, from_native(native, question.turn), question.output_cap)
        has_extras = any(native.additional_kwargs.values()) or not isinstance(native.content, str)
        if not (has_extras and _can_be_resent(native, answer, tools)):
            return answer
        # Calls must go back with the provider's signed reasoning, after a resume too.
        kept = native.model_dump(include={"content", "additional_kwargs", "id"})
        labels = {k: v for k, v in native.response_metadata.items() if k in _LABELS}
        signed = compact_json([self.name, {**kept, "response_metadata": labels}])
        return replace(answer, message=replace(answer.message, signed=safe(signed)))

    async def _reply(self, question: Question, history: list[BaseMessage]) -> AIMessage:
        arguments = {**self.arguments, **self._holding_to(question.prompt.schema)}
        chat = self._prepared(question)
        if "options" in arguments and (cap := getattr(chat, "num_predict", None)):
            arguments["options"] = {
                **arguments["options"],
                "num_predict": cap,
            }  # they hide the field
        bound = self._with_tools(chat, question.prompt.tools)
        return await bound.ainvoke(history, self.config, **arguments)

    def _history(self, prompt: Prompt) -> list[BaseMessage]:
        names = frozenset(tool.name for tool in prompt.tools)
        history = [self._native(message, names) for message in prompt.messages]
        for at in breakpoints(prompt.messages) if self._cache_marker else ():
            if prompt.messages[at].text:
                blocks = _blocks(prompt.messages[at], self._cache_marker)
                history[at] = history[at].model_copy(update={"content": blocks})
        return history

    @cached_property
    def _cache_marker(self) -> Mapping[str, Any]:
        marker = cache_rule(name_of(self.chat)).marker
        if not (marker and _passes_markers(self.chat)):
            return {}
        own = setting(self.chat, "cache_control")  # one request cannot mix lifetimes freely
        return {"cache_control": own} if isinstance(own, dict) else marker

    def _holding_to(self, schema: dict[str, Any] | None) -> dict[str, Any]:
        if schema is None:
            return {}
        forms: dict[str | None, dict[str, Any]] = {
            "anthropic": {"response_format": schema},
            "google_genai": {"response_mime_type": "application/json", "response_schema": schema},
            "ollama": {"format": schema},
        }
        return forms.get(library_of(self.chat), {})

    def _prepared(self, question: Question) -> BaseChatModel:
        """With the output capped, wherever the user has put a cap of their own."""
        chat, fields = self._metered, type(self.chat).model_fields
        name = next((name for name in _CAP_FIELDS if name in fields), None)
        if name is None:
            return chat
        caps = [question.output_cap, getattr(chat, name)]

        def without_caps(given: Mapping[str, Any]) -> dict[str, Any]:
            caps.extend(given.get(key) for key in _CAP_FIELDS)
            inner = {k: without_caps(given[k]) for k in ("extra_body",) if given.get(k)}
            return {key: value for key, value in given.items() if key not in _CAP_FIELDS} | inner

        changes: dict[str, Any] = {}
        if passed_on := getattr(chat, "model_kwargs", None):
            changes["model_kwargs"] = without_caps(passed_on)
        changes[name] = min(cap for cap in caps if isinstance(cap, int) and cap > 0)
        return chat.model_copy(update=changes)

    @cached_property
    def _metered(self) -> BaseChatModel:
        """With no retries or extra choices that the meter would not see, and usage in a stream."""
        kind = type(self.chat)
        changes = {k: v for k, v in _METERED.items() if k in kind.model_fields}
        if not changes:
            return self.chat
        copy = self.chat.model_copy(update=changes)
        for name in [*vars(copy)]:
            if isinstance(getattr(kind, name, None), cached_property):  # a client that retries
                del vars(copy)[name]
        return copy

    def _with_tools(self, chat: BaseChatModel, tools: Sequence[Tool]) -> Runnable[Any, AIMessage]:
        if not tools:
            return chat
        try:
            return chat.bind_tools([tool_schema(tool) for tool in tools])
        except NotImplementedError:
            raise InputError(f"{self.name} cannot call tools, which this strategy needs") from None

    @cached_property
    def _native(self) -> Callable[[Message, frozenset[str]], BaseMessage]:
        """Bounded, since one model may serve conversations for as long as a server runs."""
        return lru_cache(maxsize=8192)(partial(_as_signed_by, self.name))


def _as_signed_by(name: str, message: Message, tools: frozenset[str]) -> BaseMessage:
    native = to_native(message, tools)
    author, fields = json.loads(message.signed) if message.signed else (None, {})
    # A signature means nothing to another model.
    return native.model_copy(update=fields) if author == name else native


def _passes_markers(chat: BaseChatModel) -> bool:
    packages = {kind.__module__.partition(".")[0] for kind in type(chat).__mro__}
    return bool(packages & {"langchain_anthropic", "langchain_openai", "langchain_openrouter"})


def settings_of(chat: BaseChatModel, arguments: Mapping[str, Any]) -> dict[str, Any]:
    """The class and its plain fields, such as name, URL and temperature. Only ever hashed."""
    fields = {
        name: getattr(chat, name) for name in type(chat).model_fields if name not in _TRANSPORT
    }
    as_json = json.dumps(
        {**fields, **arguments}, default=lambda value: type(value).__name__, skipkeys=True
    )
    return {"class": type(chat).__qualname__, **json.loads(as_json)}


def to_native(message: Message, tools: Container[str] = ()) -> BaseMessage:
    """Strict servers reject a history with an empty turn, malformed arguments or an odd name."""
    match message.role:
        case "system":
            return SystemMessage(message.text)
        case "user":
            return HumanMessage(_blocks(message, {}) if message.images else message.text)
        case "tool":
            return ToolMessage(message.text, tool_call_id=message.answers)
    calls = [
        {"id": c.id, "name": _lawful(c.name, tools), "args": parsed_arguments(c.arguments) or {}}
        for c in message.calls
    ]
    is_empty = not (message.text.strip() or calls)
    return AIMessage("(empty)" if is_empty else message.text, tool_calls=calls)


def _blocks(message: Message, marker: Mapping[str, Any]) -> list[str | dict[str, Any]]:
    """The text comes last, so that its cache marker covers the pictures."""
    images = ({"type": "image_url", "image_url": {"url": image.url}} for image in message.images)
    return [*images, {"type": "text", "text": message.text, **marker}]


def _lawful(name: str, tools: Container[str]) -> str:
    if name in tools:
        return name
    return re.sub("[^a-zA-Z0-9_-]", "_", name)[:64] or "unnamed"


def _can_be_resent(native: AIMessage, answer: Answer, tools: Sequence[Tool]) -> bool:
    """Whether it is a whole turn of calls in which nothing had to be mended."""
    message = answer.message
    if answer.cut_off or answer.refused or not message.calls or message.text != native.text:
        return False
    names = {tool.name for tool in tools}
    as_read = [(call.id, _lawful(call.name, names), call.arguments) for call in message.calls]
    return as_read == [(c["id"], c["name"], compact_json(c["args"])) for c in native.tool_calls]
