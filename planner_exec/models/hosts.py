"""Who serves a LangChain chat model, and so whose prices apply."""

import re
from contextlib import suppress
from ipaddress import ip_address
from typing import Any
from urllib.parse import urlsplit

from langchain_core.language_models import BaseChatModel

from planner_exec.models.prices import LOCAL, Listing, provider_at

# These names exist only at paid services, so a local address can only be a proxy to one.
_HOSTED_ONLY = re.compile(
    r"(^|[/.:])(gpt-\d|chatgpt|codex|o\d|claude|gemini|grok|deepseek-(chat|reasoner)$)|[:-]cloud$"
)
_LOCAL_NAME = re.compile(r"[^.]+|.*\.(local|localhost|internal|lan)")


def library_of(chat: BaseChatModel) -> str | None:
    """As in `langchain_anthropic`. None for a class of the user's own."""
    packages = (kind.__module__.partition(".")[0] for kind in type(chat).__mro__)
    named = (p for p in packages if p.startswith("langchain_") and p != "langchain_core")
    return next((package.removeprefix("langchain_") for package in named), None)


def name_of(chat: BaseChatModel) -> str:
    names = (getattr(chat, field, None) for field in ("model_name", "model", "model_id"))
    return next((name for name in names if name and isinstance(name, str)), type(chat).__name__)


def setting(chat: BaseChatModel, name: str) -> Any:
    """It may be a field, or among those that are passed on to the provider."""
    passed_on = (getattr(chat, field, None) or {} for field in ("extra_body", "model_kwargs"))
    return next((given[name] for given in passed_on if name in given), getattr(chat, name, None))


def listing_of(chat: BaseChatModel) -> Listing:
    name, provider = name_of(chat).removeprefix("models/"), library_of(chat)
    url = getattr(getattr(chat, "root_async_client", None), "base_url", None)
    if provider == "ollama":
        is_hosted = "ollama.com" in str(setting(chat, "base_url")) or name.endswith("cloud")
        provider = provider if is_hosted else LOCAL
    elif provider == "openai" and url:  # only the protocol is OpenAI's
        is_local = _is_local(urlsplit(str(url)).hostname or "") and not _HOSTED_ONLY.search(name)
        provider = LOCAL if is_local else provider_at(str(url))
    elif provider in ("litellm", "community"):  # they reach many
        provider = None
    tier = setting(chat, "service_tier")
    keeps_an_hour = _inside(chat, "cache_control", "ttl") == "1h"
    return Listing(name, provider, getattr(tier, "value", tier), float(keeps_an_hour))


def thinking_budget_of(chat: BaseChatModel) -> int:
    budget = _inside(chat, "thinking", "budget_tokens") or setting(chat, "thinking_budget")
    return max(0, budget) if isinstance(budget, int) else 0


def _inside(chat: BaseChatModel, name: str, key: str) -> Any:
    value = setting(chat, name)
    return value.get(key) if isinstance(value, dict) else None


def _is_local(host: str) -> bool:
    with suppress(ValueError):
        return not ip_address(host).is_global
    return bool(_LOCAL_NAME.fullmatch(host))
