"""Dollars from tokens."""

import math
import re
from collections.abc import Callable, Mapping
from contextlib import suppress
from dataclasses import dataclass
from functools import lru_cache
from typing import Any

from planner_exec.core.errors import InputError
from planner_exec.core.usage import Usage

Pricing = Callable[[Usage], float]

LOCAL = "local"
_PLAIN_UP_TO = 100_000
HOW_TO_PRICE = "give one with --price NAME=INPUT,OUTPUT or prices={NAME: Price(...)}"


@dataclass(frozen=True)
class Price:
    """Dollars per million tokens. A cache rate that is left out is the input rate."""

    input: float
    output: float
    cached: float | None = None
    cache_write: float | None = None

    def __post_init__(self) -> None:
        for name, rate in vars(self).items():
            if rate is not None and not 0 <= rate < math.inf:
                raise InputError(f"the {name} price must be 0 or more, not {rate}")

    def __call__(self, usage: Usage) -> float:
        plain = usage.input_tokens - usage.cached_tokens - usage.cache_write_tokens
        read, write = (self.input if r is None else r for r in (self.cached, self.cache_write))
        dollars = plain * self.input + usage.output_tokens * self.output
        return (dollars + usage.cached_tokens * read + usage.cache_write_tokens * write) / 1e6


@dataclass(frozen=True)
class Listing:
    """A model in genai-prices' bundled data, and the terms on which it is used."""

    name: str
    provider: str | None = None
    """None where it is not known, so that the name alone decides."""
    tier: str | None = None
    hour_share: float = 0.0
    """Of cache writes, those that are kept for an hour, at a higher price."""

    @classmethod
    def named(cls, model: str) -> "Listing":
        provider, _, name = model.partition(":")
        if name and re.fullmatch("[a-z_]{3,}", provider):
            return cls(name, {"openai": None, "ollama": LOCAL}.get(provider, provider))
        return cls(model)

    def __call__(self, usage: Usage) -> float:
        pricing = _listed(self)
        assert pricing
        return pricing(usage)

    @property
    def window(self) -> int | None:
        entry = _entry(self)
        return entry.model.context_window if entry else None


def pricing_for(
    model: str, own: Mapping[str, Price], listing: Listing | None = None
) -> Pricing | None:
    """The user's own price, else the listed one."""
    listing = listing or Listing.named(model)
    return own.get(model) or own.get(listing.name) or (listing if _listed(listing) else None)


def required_pricing(
    model: str, own: Mapping[str, Price], listing: Listing | None = None
) -> Pricing:
    pricing = pricing_for(model, own, listing)
    if pricing is None:
        raise InputError(f"{model} has no known price; {HOW_TO_PRICE}")
    return pricing


def provider_at(url: str) -> str | None:
    from genai_prices.data_snapshot import get_snapshot

    return next((p.id for p in get_snapshot().providers if re.match(p.api_pattern, url)), None)


@lru_cache(maxsize=256)
def _entry(listing: Listing) -> Any:
    import genai_prices

    name = listing.name
    # A gateway that is not listed mostly charges what the model's maker, or OpenRouter, does.
    guesses = [(name.removeprefix("openai/"), None), *[(name, "openrouter")] * ("/" in name)]
    for model, provider in [(name, listing.provider)] if listing.provider else guesses:
        with suppress(LookupError):
            return genai_prices.calc_price(genai_prices.Usage(), model, provider_id=provider)
    return None


@lru_cache(maxsize=256)
def _listed(listing: Listing) -> Pricing | None:
    if listing.provider == LOCAL:
        return Price(0, 0)
    if (entry := _entry(listing)) is None:
        return None
    import genai_prices

    def dollars(usage: Usage) -> float:
        tokens = genai_prices.Usage(
            input_tokens=usage.input_tokens,
            cache_read_tokens=usage.cached_tokens,
            cache_write_tokens=usage.cache_write_tokens,
            cache_write_1h_tokens=round(usage.cache_write_tokens * listing.hour_share),
            output_tokens=usage.output_tokens,
        )
        terms = {"service_tier": listing.tier} if listing.tier else None
        return float(
            entry.model.calc_price(tokens, entry.provider, price_context=terms).total_price
        )

    if not dollars(Usage(input_tokens=1000, output_tokens=1000)):
        return None
    varies_with_time = isinstance(entry.model.prices, list)
    return dollars if varies_with_time else _hastened(dollars)


def _hastened(exact: Pricing) -> Pricing:
    """A lookup is slow, so plain rates stand in for it up to a size at which they still agree."""
    n = 1000
    samples = (Usage(n), Usage(output_tokens=n), Usage(n, n), Usage(n, cache_write_tokens=n))
    plain = Price(*(round(exact(usage) / n * 1e6, 9) for usage in samples))
    largest = Usage(_PLAIN_UP_TO, 3 * n, 2 * n, _PLAIN_UP_TO)
    if not math.isclose(plain(largest), exact(largest)):
        return exact

    def dollars(usage: Usage) -> float:
        is_small = max(usage.input_tokens, usage.output_tokens) <= _PLAIN_UP_TO
        return plain(usage) if is_small else exact(usage)

    return dollars
