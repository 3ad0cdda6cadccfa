"""A chat model that speaks the OpenAI protocol. Importing this imports langchain_openai."""

import json
import re
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any
from uuid import uuid4

import openai
from langchain_core.messages import AIMessage, BaseMessage
from langchain_openai.chat_models.base import BaseChatOpenAI

from planner_exec.core.redaction import keep_secret, redact_log
from planner_exec.models.base import Prompt, Question
from planner_exec.models.chat import ChatModel
from planner_exec.models.credentials import keep_secrets_in
from planner_exec.models.faults import NotAReply
from planner_exec.models.mending import Json, mended_completion, mended_response, signatures_in
from planner_exec.models.prompt_cache import NEWER_OPENAI
from planner_exec.models.streams import joined

_CAP_NAMES = ("max_tokens", "max_completion_tokens", "max_output_tokens")
# A stream may end without its usage, and several choices would multiply the cap.
_UNMETERED = ("stream", "stream_options", "n")
_OPENAI_NAME = re.compile(r"(^|/)(ft:)?(gpt-\d|chatgpt|codex|o\d)")
_OPENAI_HOST = re.compile(r"\.(openai|azure)\.com$")
_RESPONSES_ONLY = ("text", "previous_response_id")
_SECONDS_TO_CONNECT = 10
_LOGS = ("openai._base_client", "httpx", "httpx2", "httpcore.http11", "httpcore2.http11")


@dataclass(kw_only=True, eq=False, repr=False)
class OpenAIModel(ChatModel):
    chat: BaseChatOpenAI
    _cache_key: str = field(default_factory=lambda: uuid4().hex)
    _to_return: list[Json] = field(default_factory=list)
    """For each message of the request under way, its signatures."""
    _received: Json = field(default_factory=dict)

    def __post_init__(self) -> None:
        keep_secrets_in(str(self.chat.root_async_client.base_url))
        for name in _LOGS:
            redact_log(name)

    async def _reply(self, question: Question, history: list[BaseMessage]) -> AIMessage:
        self._to_return = [message.additional_kwargs.get("signatures", {}) for message in history]
        reply = await super()._reply(question, history)
        if self._received:
            reply.additional_kwargs["signatures"] = self._received
        return reply

    def _prepared(self, question: Question) -> BaseChatOpenAI:
        """A copy for one request. What `extra_body` holds reaches the server as it is."""
        chat, prompt = self.chat, question.prompt
        options, body = dict(chat.model_kwargs), dict(chat.extra_body or {})
        caps = [question.output_cap, chat.max_tokens]
        for given in (options, body):
            caps += [given.pop(name, None) for name in _CAP_NAMES]
            for name in _UNMETERED:
                given.pop(name, None)
        cap = min(cap for cap in caps if isinstance(cap, int) and cap > 0)
        if NEWER_OPENAI.match(chat.model_name or "") and "prompt_cache_key" not in options:
            body.setdefault("prompt_cache_key", self._cache_key)  # without one, hits are by luck
        held_to = None if prompt.schema is None else _format(prompt.schema)
        uses_responses = _uses_responses(chat, prompt)
        if uses_responses:
            body["max_output_tokens"] = cap
            if held_to:
                text = {"verbosity": chat.verbosity} if chat.verbosity else {}
                text |= options.get("text", {}) | body.get("text", {})
                body["text"] = text | {"format": {"type": "json_schema", **held_to}}
        else:
            body[self._cap_name] = cap
            # Given a format as an argument, the SDK parses the reply, and raises if it is cut off.
            if isinstance(options.get("response_format"), dict):
                body.setdefault("response_format", options.pop("response_format"))
            if held_to:
                body["response_format"] = {"type": "json_schema", "json_schema": held_to}
        changes = {
            "root_async_client": self._client,
            "async_client": self._client.chat.completions,
            "use_responses_api": uses_responses,  # each API heeds only its own name for the cap
            "model_kwargs": options,
            "extra_body": body,
            "max_tokens": None,
            "n": None,
            "streaming": False,
            "disable_streaming": True,
        }
        return chat.model_copy(update=changes)

    @property
    def _cap_name(self) -> str:
        """OpenAI's reasoning models reject the old name, and Ollama ignores the new one."""
        host, name = self._client.base_url.host, self.chat.model_name or ""
        is_openai = _OPENAI_HOST.search(host) or _OPENAI_NAME.search(name)
        return "max_completion_tokens" if is_openai else "max_tokens"

    @cached_property
    def _client(self) -> Any:
        """A copy of the SDK's client that never retries, and mends each reply as it comes."""
        own = self.chat.root_async_client
        # The meter times the whole request. Apart from that, a failure to connect bills nothing.
        timeout = own.timeout or openai.Timeout(None, connect=_SECONDS_TO_CONNECT)
        client = own.with_options(max_retries=0, timeout=timeout)
        post = client.post

        async def post_and_mend(path: str, **options: Any) -> Any:
            messages = options.get("body", {}).get("messages", ())
            for message, signatures in zip(messages, self._to_return, strict=False):
                _sign(message, signatures)
            try:
                raw = await post(path, **options)
            finally:
                keep_secret(client.api_key)  # a key that a function gives is known only now
            body = _mended(raw.http_response, path)
            self._received = signatures_in(body) if "choices" in body else {}
            raw.http_response = _with_body(raw.http_response, body)
            return raw

        # No hook will do: the SDK's callbacks see no body, and `http_client=` would replace the
        # one in use, which the SDK does not expose, along with its proxy and certificates.
        client.post = post_and_mend
        return client


def _uses_responses(chat: BaseChatOpenAI, prompt: Prompt) -> bool:
    """LangChain fills in `use_responses_api`, except where its choice depends on the request."""
    if chat.use_responses_api is not None:
        return chat.use_responses_api
    if prompt.tools and NEWER_OPENAI.match(chat.model_name or ""):
        return True
    return any(name in chat.model_kwargs for name in _RESPONSES_ONLY)


def _sign(message: Json, signatures: Json) -> None:
    message.update({key: value for key, value in signatures.items() if key != "calls"})
    for call, fields in zip(
        message.get("tool_calls", ()), signatures.get("calls", ()), strict=False
    ):
        call.update(fields)


def _mended(response: Any, path: str) -> Json:
    read = joined if "event-stream" in response.headers.get("content-type", "") else json.loads
    try:
        body = read(response.text.removeprefix("\ufeff"))
    except (ValueError, RecursionError, LookupError, AttributeError, TypeError):
        body = response.text
    mend = mended_response if path.endswith("/responses") else mended_completion
    mended = mend(body) if isinstance(body, dict) else None
    if mended is None:
        raise NotAReply(body, response)
    return mended


def _with_body(response: Any, body: Json) -> Any:
    headers = [pair for pair in response.headers.raw if not pair[0].lower().startswith(b"content-")]
    return type(response)(
        response.status_code,
        headers=[*headers, (b"Content-Type", b"application/json")],
        content=json.dumps(body),
        request=response.request,
    )


def _format(schema: Json) -> Json:
    is_strict = schema.get("type") == "object" and _is_closed(schema)
    return {"name": "reply", "schema": schema, "strict": is_strict}


def _is_closed(schema: object) -> bool:
    """Whether OpenAI will enforce it. It rejects, if asked to, any object with room to vary."""
    if isinstance(schema, list):
        return all(map(_is_closed, schema))
    if not isinstance(schema, dict):
        return True
    properties = schema.get("properties", {})
    if schema.get("type") == "object" and (
        schema.get("additionalProperties") is not False
        or set(properties) != set(schema.get("required", ()))
    ):
        return False
    if not schema or schema.keys() & {"oneOf", "allOf", "prefixItems"}:
        return False
    inner = [value for key, value in schema.items() if key != "properties"]
    return _is_closed([*properties.values(), *inner])
