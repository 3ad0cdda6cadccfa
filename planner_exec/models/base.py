"""What the meter needs of a model."""

from abc import ABC, abstractmethod
from dataclasses import dataclass, field, replace
from typing import Any

from planner_exec.core.environment import Tool
from planner_exec.core.messages import Message
from planner_exec.core.usage import Usage
from planner_exec.models.prices import Listing, Pricing


@dataclass(frozen=True)
class Prompt:
    messages: tuple[Message, ...]
    tools: tuple[Tool, ...] = ()
    schema: dict[str, Any] | None = None
    """The JSON Schema that the reply is held to."""


@dataclass(frozen=True)
class Question:
    turn: int
    prompt: Prompt
    output_cap: int
    key: str
    """The same for the same request of the same sample in any run. Empty if no one stores it."""


@dataclass(frozen=True)
class Answer:
    message: Message
    usage: Usage | None = None
    """The provider's counts, where it gave any."""
    cut_off: bool = False
    refused: bool = False
    tier: str | None = None
    """The service tier that answered, where the provider says."""
    hour_share: float | None = None
    """Of its cache writes, those that are kept for an hour."""

    @property
    def is_blank_or_refused(self) -> bool:
        return self.refused or not (self.message.text or self.message.calls)


@dataclass(kw_only=True, eq=False)
class Model(ABC):
    name: str
    timeout: float
    pricing: Pricing | None = None
    listing: Listing | None = None
    window: int | None = None
    """The most tokens that it takes in, if that is known."""
    free: bool = False
    """It bills nothing, so it needs no price, no cache and no second try."""
    may_bill: bool = False
    """It is a service that keeps a count of its own, even when a reply does not give it."""
    may_reason: bool = False
    """It is known to spend output tokens that a reply does not show."""
    accepts_images: bool = False
    thinking_budget: int = 0
    """The output cap must be above it."""
    fallbacks: tuple["Model", ...] = ()
    gives_way_on: tuple[type[BaseException], ...] = ()
    identity: dict[str, Any] | None = field(default=None, repr=False)
    """All that decides its replies, besides the request. None if they are not to be stored."""

    @property
    def is_sent_pictures(self) -> bool:
        """A fallback is sent the same prompt, so it must accept them too."""
        return all(model.accepts_images for model in (self, *self.fallbacks))

    def cost_of(self, usage: Usage, answer: Answer) -> float | None:
        """On the terms that the reply reports, which need not be those that were asked for."""
        pricing = self.pricing
        if isinstance(pricing, Listing):
            terms: dict[str, Any] = {"tier": answer.tier, "hour_share": answer.hour_share}
            pricing = replace(pricing, **{k: v for k, v in terms.items() if v is not None})
        return pricing(usage) if pricing else None

    @abstractmethod
    async def answer(self, question: Question) -> Answer: ...
