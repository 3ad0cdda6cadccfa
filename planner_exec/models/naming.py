"""From what the user names to a model that can be called."""

import os
import re
import sys
from collections.abc import Mapping
from dataclasses import dataclass, field
from pathlib import Path
from urllib.parse import parse_qsl, urlsplit

from langchain_core.language_models import BaseChatModel

from planner_exec.core.errors import InputError, nearest
from planner_exec.models.base import Model
from planner_exec.models.chat import ChatModel, settings_of
from planner_exec.models.credentials import keep_secrets_of
from planner_exec.models.offline import OfflinePlayer
from planner_exec.models.prices import Price, listed_window, pricing_for
from planner_exec.models.relay import Relay

ModelChoice = str | BaseChatModel

_REASONING = re.compile(r"(^|[:/])(gpt-[5-9]|o\d)")
_SERVICE_SECONDS = 120.0
_RELAY_SECONDS = 24 * 3600.0


@dataclass(frozen=True, kw_only=True)
class Access:
    """How every role's model is reached."""

    base_url: str | None = field(default=None, repr=False)  # it may hold a password
    timeout: float | None = None
    prices: Mapping[str, Price] = field(default_factory=dict)
    player: str | None = None
    cache_objects: bool = False
    """An object's replies may depend on state that no key sees, so caching them is opt-in."""

    def __post_init__(self) -> None:
        if self.timeout is not None and not self.timeout > 0:
            raise InputError(f"the timeout must be more than 0 seconds, not {self.timeout}")

    def open(self, choice: ModelChoice, seed: int) -> Model:
        timeout = self.timeout or _SERVICE_SECONDS
        if isinstance(choice, BaseChatModel):
            return self._paid(_name_of(choice), choice, timeout, cached=self.cache_objects)
        if not isinstance(choice, str):
            kind = type(choice).__name__
            raise InputError(f"a model is a name or a LangChain chat model, not {kind}")
        match choice.partition(":"):
            case ("offline", "", ""):
                return ChatModel(
                    name=choice, chat=OfflinePlayer(seed=seed), timeout=timeout, free=True
                )
            case ("openai", ":", name) if name:
                return self._paid(choice, _openai(name, self.base_url), timeout, cached=True)
            case ("relay", ":", directory) if directory:
                return Relay(
                    name=f"relay ({self.player})" if self.player else "relay",
                    directory=Path(directory).expanduser(),
                    timeout=self.timeout or _RELAY_SECONDS,
                    free=True,
                    identity={},
                )
        raise InputError(f"unknown model {choice!r}; {_advice(choice)}")

    def _paid(self, name: str, chat: BaseChatModel, timeout: float, *, cached: bool) -> Model:
        pricing = pricing_for(name, self.prices)
        keep_secrets_of(chat)
        return _kind_for(chat)(
            name=name,
            chat=chat,
            timeout=timeout,
            pricing=pricing,
            window=(chat.profile or {}).get("max_input_tokens") or listed_window(name),
            may_bill=pricing is not None or hasattr(chat, "openai_api_base"),
            may_reason=bool(_REASONING.search(name)),
            identity=settings_of(chat) if cached else None,
        )


def _kind_for(chat: BaseChatModel) -> type[ChatModel]:
    library = sys.modules.get("langchain_openai.chat_models.base")  # loaded if `chat` came from it
    if library and isinstance(chat, library.BaseChatOpenAI) and chat.root_async_client:
        from planner_exec.models.openai_chat import OpenAIModel

        return OpenAIModel
    return ChatModel


def _name_of(chat: BaseChatModel) -> str:
    names = (getattr(chat, field, None) for field in ("model_name", "model", "model_id"))
    return next((name for name in names if name and isinstance(name, str)), type(chat).__name__)


def _advice(choice: str) -> str:
    kind, _, name = choice.partition(":")
    guess = nearest(kind, ["offline", "openai", "relay"])
    if guess == "offline":
        return "did you mean 'offline'?"
    if guess and name:
        return f"did you mean '{guess}:{name}'?"
    if not name and pricing_for(choice, {}):
        return f"did you mean 'openai:{choice}'?"
    return "use offline, openai:NAME or relay:DIR"


def _openai(name: str, base_url: str | None) -> BaseChatModel:
    url = base_url or os.environ.get("OPENAI_BASE_URL") or os.environ.get("OPENAI_API_BASE") or ""
    url, key = url.strip(), os.environ.get("OPENAI_API_KEY", "").strip()
    if url and not _is_web_address(url):
        raise InputError("the base URL must look like http://HOST:PORT/v1")
    if not key and not url:
        raise InputError(
            f"openai:{name} needs a key: set OPENAI_API_KEY, or give the base URL of a local server"
        )
    if not (key.isascii() and key.isprintable()):
        raise InputError("OPENAI_API_KEY holds a line break or a character that is not ASCII")

    from langchain_openai import ChatOpenAI  # slow to import, and the offline player needs none
    from pydantic import SecretStr

    address, _, query = url.partition("?")  # the SDK would put its paths after the query
    return ChatOpenAI(
        model=name,
        base_url=address or None,
        default_query=dict(parse_qsl(query)) or None,
        api_key=SecretStr(key or "no-key"),
        use_responses_api=False if url else None,  # few compatible servers offer it
    )


def _is_web_address(url: str) -> bool:
    try:
        parts = urlsplit(url)
        is_web = parts.scheme in ("http", "https") and bool(parts.hostname) and parts.port != 0
    except ValueError:
        return False
    return is_web and url.isprintable()
