"""`PROVIDER:NAME` as a LangChain chat model."""

import os
from collections.abc import Mapping
from typing import Any
from urllib.parse import parse_qsl, urlsplit

from langchain_core.language_models import BaseChatModel
from pydantic import ValidationError

from planner_exec.core.errors import InputError, nearest
from planner_exec.core.redaction import redacted_error
from planner_exec.core.text import one_line
from planner_exec.models.prices import pricing_for
from planner_exec.models.prompt_cache import NEWER_OPENAI

_USUAL = {"gpt": "openai", "claude": "anthropic", "gemini": "google_genai"}


def with_provider(name: str) -> str:
    """LangChain takes a well-known model by its name alone."""
    provider = next((_USUAL[start] for start in _USUAL if name.startswith(start)), None)
    return f"{provider}:{name}" if provider and ":" not in name else name


def open_chat(choice: str, url: str | None, options: Mapping[str, Any]) -> BaseChatModel:
    from langchain.chat_models import init_chat_model  # slow, and the offline player needs none

    provider, _, name = choice.partition(":")
    if not name:
        raise InputError(f"unknown model {choice!r}; {_advice(choice)}")
    if provider == "openai":
        url = url or os.environ.get("OPENAI_BASE_URL") or os.environ.get("OPENAI_API_BASE")
    if (url := (url or "").strip()) and not _is_web_address(url):
        raise InputError("the base URL must look like http://HOST:PORT/v1")
    options = _in_its_own_words(provider, name, url, dict(options))
    try:
        chat: BaseChatModel = init_chat_model(name, model_provider=provider, **options)
    except Exception as error:  # each provider has its own for a missing package, key or setting
        raise InputError(_cause(choice, error)) from None
    fields = type(chat).model_fields
    known = {*fields, *(field.alias for field in fields.values())}
    if "model_kwargs" not in fields and (ignored := options.keys() - known):
        raise InputError(f"{choice} has no option {min(ignored)!r}")
    signs_in = ("anthropic_api_key", "anthropic_auth_token", "credentials")
    if provider == "anthropic" and not any(getattr(chat, field) for field in signs_in):
        raise InputError(f"{choice} needs a key: set ANTHROPIC_API_KEY")
    return chat


def _in_its_own_words(provider: str, name: str, url: str, given: dict[str, Any]) -> dict[str, Any]:
    if provider == "openai":
        return _for_openai(name, url, given) | given
    if provider == "ollama" and (effort := given.pop("reasoning_effort", None)):
        given["reasoning"] = effort != "none" and effort
    if provider == "anthropic" and (tier := given.pop("service_tier", None)):
        given["model_kwargs"] = {**given.get("model_kwargs", {}), "service_tier": tier}
    if "use_responses_api" in given and "openai" not in provider:
        raise InputError(f"{provider} has one API, so there is none to choose")
    return {"base_url": url, **given} if url else given


def _for_openai(name: str, url: str, given: Mapping[str, Any]) -> dict[str, Any]:
    key = os.environ.get("OPENAI_API_KEY", "").strip()
    if not (key or url or "api_key" in given):
        raise InputError(
            f"openai:{name} needs a key: set OPENAI_API_KEY, or give the base URL of a local server"
        )
    if not (key.isascii() and key.isprintable()):
        raise InputError("OPENAI_API_KEY holds a line break or a character that is not ASCII")
    address, _, query = url.partition("?")  # the SDK would put its paths after the query
    options = {
        "base_url": address or None,
        "default_query": dict(parse_qsl(query)) or None,
        "api_key": key or "no-key",
        "use_responses_api": False if url else None,  # few compatible servers offer it
    }
    if NEWER_OPENAI.match(name) and given.get("use_responses_api", True):
        # They take tools nowhere else. Stored reasoning expires, so it travels with the history.
        options |= {"use_responses_api": True, "store": False}
        return options | {"include": ["reasoning.encrypted_content"]}
    return options


def _cause(choice: str, error: Exception) -> str:
    if str(error).startswith("Unsupported provider"):
        return f"unknown model {choice!r}; {_advice(choice)}"
    said = str(error)
    if isinstance(error, ValidationError):  # its own text quotes the input, keys and all
        first = error.errors()[0]
        said = " ".join([*map(str, first["loc"]), first["msg"].removeprefix("Value error, ")])
    return f"{choice} cannot be used: {one_line(redacted_error(said))}"


def _advice(choice: str) -> str:
    kind, _, name = choice.partition(":")
    usual = ["offline", "relay", "ollama", "openrouter", *_USUAL.values()]
    guess = _USUAL.get(kind) or ("google_genai" if kind == "google" else nearest(kind, usual))
    if guess == "offline":
        return "did you mean 'offline'?"
    if guess and name:
        return f"did you mean '{guess}:{name}'?"
    if not name and pricing_for(choice, {}):
        return f"did you mean '{_USUAL.get(choice.partition('-')[0], 'openai')}:{choice}'?"
    return "use offline, relay:DIR, or PROVIDER:NAME, as in openai:NAME or anthropic:NAME"


def _is_web_address(url: str) -> bool:
    try:
        parts = urlsplit(url)
        is_web = parts.scheme in ("http", "https") and bool(parts.hostname) and parts.port != 0
    except ValueError:
        return False
    return is_web and url.isprintable()
