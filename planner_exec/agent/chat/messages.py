"""LangChain's messages, on their way in and out."""

import json
import zlib
from collections.abc import Iterable, Iterator, Sequence
from itertools import groupby
from typing import Any
from uuid import uuid4

from langchain_core.messages import AIMessage, BaseMessage, ToolMessage
from pydantic_core import to_jsonable_python

from planner_exec.core.environment import Action, Environment
from planner_exec.core.errors import InputError
from planner_exec.core.messages import Message
from planner_exec.core.text import safe_repr
from planner_exec.core.usage import Usage
from planner_exec.models.replies import from_native, safe
from planner_exec.trace.events import Step


def role_of(message: BaseMessage) -> str:
    role = getattr(message, "role", message.type)
    return {"human": "user", "ai": "assistant", "developer": "system"}.get(role, role)


def as_ours(message: BaseMessage, *, is_latest: bool = False) -> Message:
    """An earlier message that was refused stays in the thread, and must not block it."""
    if isinstance(message, AIMessage):
        return from_native(message)
    if isinstance(message, ToolMessage):
        return Message("tool", safe(str(message.text)), answers=message.tool_call_id)
    blocks = [] if isinstance(message.content, str) else message.content
    unread = [b.get("type") for b in blocks if isinstance(b, dict) and b.get("type") != "text"]
    if unread and is_latest:
        raise InputError(f"the message holds a block of type {unread[0]}; only text can be read")
    text = " ".join([message.text, *(f"[{kind}, not shown]" for kind in unread)])
    role: Any = role_of(message)
    return Message(role if role in ("system", "assistant") else "user", safe(text))


def digest(messages: Iterable[BaseMessage], earlier: int = 0) -> int:
    """Changes when a message is edited or removed. It can be carried on from `earlier`."""
    text = "".join([f"{message.id}{message.content}" for message in messages])
    return zlib.crc32(text.encode(errors="replace"), earlier)


def plain_call(world: Environment, action: Action) -> dict[str, Any]:
    """With arguments that any checkpointer or client can hold."""
    call = to_jsonable_python(world.call_of(action), fallback=safe_repr, bytes_mode="base64")
    return dict(json.loads(json.dumps(call), parse_int=_within_64_bits))


def _within_64_bits(digits: str) -> int | str:
    return int(digits) if abs(int(digits)) < 2**63 else digits


def call_id(seed: int, step: int) -> str:
    return f"call_{seed:x}_{step}"


def for_steps(steps: Sequence[Step], world: Any, seed: int) -> Iterator[BaseMessage]:
    """Each turn's calls and their results, as a tool-calling loop would have left them."""
    for _, turn in groupby(steps, key=lambda step: step.turn):
        calls = {call_id(seed, step.number): step for step in turn}
        made = [{"id": key, **plain_call(world, step.action)} for key, step in calls.items()]
        yield AIMessage("", tool_calls=made, id=str(uuid4()))
        for call, step in zip(made, calls.values(), strict=True):
            yield ToolMessage(
                safe(step.outcome.text),
                artifact=step.outcome.value if world.gives_artifact(step.action) else None,
                name=call["name"],
                tool_call_id=call["id"],
                status="success" if step.outcome.ok else "error",
                id=str(uuid4()),
            )


def for_answer(text: str, usage: Usage, model: str, name: str | None) -> AIMessage:
    counts: Any = {
        "input_tokens": usage.input_tokens,
        "output_tokens": usage.output_tokens,
        "total_tokens": usage.tokens,
        "input_token_details": {
            "cache_read": usage.cached_tokens,
            "cache_creation": usage.cache_write_tokens,
        },
        "output_token_details": {"reasoning": usage.reasoning_tokens},
    }
    labels = {"model_name": model}
    return AIMessage(
        safe(text), id=str(uuid4()), name=name, usage_metadata=counts, response_metadata=labels
    )
