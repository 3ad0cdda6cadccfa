"""From what the user names to a model that can be called."""

import re
import sys
from collections.abc import Mapping
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from langchain_core.language_models import BaseChatModel
from langchain_core.runnables import Runnable

from planner_exec.core.errors import InputError
from planner_exec.models.base import Model
from planner_exec.models.chat import ChatModel, settings_of
from planner_exec.models.credentials import keep_secrets_of
from planner_exec.models.hosts import library_of, listing_of, name_of, setting, thinking_budget_of
from planner_exec.models.offline import OfflinePlayer
from planner_exec.models.prices import Price, pricing_for
from planner_exec.models.providers import open_chat
from planner_exec.models.relay import Relay
from planner_exec.models.wrappers import Bound, unwrapped

ModelChoice = str | Runnable[Any, Any]

_REASONING = re.compile(r"(^|[:/])(gpt-[5-9]|o\d|gemini)")
_SERVICE_SECONDS = 120.0
_RELAY_SECONDS = 24 * 3600.0


@dataclass(frozen=True, kw_only=True)
class Access:
    """How every role's model is reached."""

    base_url: str | None = field(default=None, repr=False)  # it may hold a password
    options: Mapping[str, Any] = field(default_factory=dict, repr=False)
    provider: str | None = None
    """The one that the URL and the options are for. None is any."""
    timeout: float | None = None
    prices: Mapping[str, Price] = field(default_factory=dict)
    player: str | None = None
    images: bool | None = None
    """Whether models accept images. None asks each one's profile."""
    cache_objects: bool = False
    """An object's replies may depend on state that no key sees, so caching them is opt-in."""

    def __post_init__(self) -> None:
        if self.timeout is not None and not self.timeout > 0:
            raise InputError(f"the timeout must be more than 0 seconds, not {self.timeout}")

    def open(self, choice: ModelChoice, seed: int) -> Model:
        timeout = self.timeout or _SERVICE_SECONDS
        if not isinstance(choice, str):
            first, *others = (
                self._paid(name_of(bound.chat), bound, timeout, cached=self.cache_objects)
                for bound in unwrapped(Bound(choice))
            )
            first.fallbacks = (*others,)
            return first
        match choice.partition(":"):
            case ("offline", "", ""):
                return ChatModel(
                    name=choice, chat=OfflinePlayer(seed=seed), timeout=timeout, free=True
                )
            case ("relay", ":", directory) if directory:
                return Relay(
                    name=f"relay ({self.player})" if self.player else "relay",
                    directory=Path(directory).expanduser(),
                    timeout=self.timeout or _RELAY_SECONDS,
                    free=True,
                    accepts_images=bool(self.images),
                    identity={},
                )
        is_meant = self.provider in (None, provider_of(choice))
        url, options = (self.base_url, self.options) if is_meant else (None, {})
        return self._paid(choice, Bound(open_chat(choice, url, options)), timeout, cached=True)

    def _paid(self, name: str, bound: Bound, timeout: float, *, cached: bool) -> Model:
        chat, listing = bound.chat, listing_of(bound.chat)
        pricing = pricing_for(name, self.prices, listing)
        keep_secrets_of(chat)
        profile = chat.profile or {}
        window = setting(chat, "num_ctx") or profile.get("max_input_tokens")
        return _kind_for(chat)(
            name=name,
            chat=chat,
            arguments=bound.arguments,
            config=bound.config,
            timeout=timeout,
            pricing=pricing,
            listing=listing,
            window=window or listing.window,
            accepts_images=bool(
                profile.get("image_inputs") if self.images is None else self.images
            ),
            thinking_budget=thinking_budget_of(chat),
            gives_way_on=bound.gives_way_on,
            may_bill=pricing is not None or library_of(chat) is not None,
            may_reason=bool(setting(chat, "thinking") or _REASONING.search(name)),
            identity=settings_of(chat, bound.arguments) if cached else None,
        )


def provider_of(choice: object) -> str | None:
    provider, _, name = choice.partition(":") if isinstance(choice, str) else ("", "", "")
    return provider if name and provider != "relay" else None


def _kind_for(chat: BaseChatModel) -> type[ChatModel]:
    library = sys.modules.get("langchain_openai.chat_models.base")  # loaded if `chat` came from it
    if library and isinstance(chat, library.BaseChatOpenAI) and chat.root_async_client:
        from planner_exec.models.openai_chat import OpenAIModel

        return OpenAIModel
    return ChatModel
