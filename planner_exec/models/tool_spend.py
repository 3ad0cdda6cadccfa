"""The model calls that a tool makes by itself, seen through LangChain's callbacks."""

from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from contextvars import ContextVar
from dataclasses import replace
from typing import Any
from uuid import UUID

from langchain_core.callbacks import BaseCallbackHandler
from langchain_core.messages import AIMessage, BaseMessage
from langchain_core.outputs import LLMResult
from langchain_core.tracers.context import register_configure_hook

from planner_exec.core.messages import Message
from planner_exec.core.usage import Usage
from planner_exec.models import tokens
from planner_exec.models.meter import Meter
from planner_exec.models.prices import Price, pricing_for
from planner_exec.models.replies import from_native, judged
from planner_exec.trace.events import Spend

WATCHER: ContextVar["ToolSpend | None"] = ContextVar("tool_spend", default=None)
register_configure_hook(WATCHER, inheritable=True)


class ToolSpend(BaseCallbackHandler):
    raise_error = run_inline = True  # so that a spent budget stops the request

    def __init__(self, role: str, meter: Meter, prices: Mapping[str, Price]) -> None:
        self.spends: list[Spend] = []
        self._role, self._meter, self._prices = role, meter, prices
        self._asked: dict[UUID, tuple[str, Usage]] = {}

    @contextmanager
    def watching(self) -> Iterator[None]:
        token = WATCHER.set(self)
        try:
            yield
        finally:
            WATCHER.reset(token)

    def on_chat_model_start(
        self, serialized: Any, messages: list[list[BaseMessage]], *, run_id: UUID, **more: Any
    ) -> None:
        labels = more.get("metadata") or {}
        name = str(labels.get("ls_model_name") or "unknown")
        model = f"ollama:{name}" if labels.get("ls_provider") == "ollama" else name
        sent = [Message("user", message.text) for batch in messages for message in batch]
        prompt = Usage(tokens.count_request(sent), counted_by=tokens.counter())
        self._meter.admit(self._priced(model, prompt))
        self._asked[run_id] = model, prompt

    def on_llm_end(self, response: LLMResult, *, run_id: UUID, **more: Any) -> None:
        reply = getattr(response.generations[0][0], "message", None)
        if isinstance(reply, AIMessage) and run_id in self._asked:
            model, prompt = self._asked.pop(run_id)
            counted = replace(prompt, output_tokens=tokens.count_output(from_native(reply)))
            self._add(model, _reported(reply) or counted)

    def complete(self, messages: list[BaseMessage]) -> None:
        """An agent that goes on from an interrupt does not make its earlier requests again."""
        replies = [(m, _reported(m)) for m in messages if isinstance(m, AIMessage)]
        unseen = sum(usage.tokens for _, usage in replies if usage)
        unseen -= sum(spend.usage.tokens for spend in self.spends)
        for reply, usage in replies:
            if usage and usage.tokens <= unseen:
                unseen -= usage.tokens
                self._add(str(reply.response_metadata.get("model_name", "unknown")), usage)

    def _add(self, model: str, usage: Usage) -> None:
        self.spends.append(Spend(self._role, model, self._priced(model, usage)))
        self._meter.spend(self.spends[-1].usage)

    def _priced(self, model: str, usage: Usage) -> Usage:
        pricing = pricing_for(model, self._prices)
        return replace(usage, cost=pricing(usage) if pricing else None)


def _reported(reply: AIMessage) -> Usage | None:
    return judged(reply, from_native(reply), cap=10**6).usage
