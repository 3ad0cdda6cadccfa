"""Dollars from tokens."""

import math
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from functools import cache

from planner_exec.core.errors import InputError
from planner_exec.core.usage import Usage

Pricing = Callable[[Usage], float]

SHORTEST_CACHED = 1024
"""Providers cache no shorter prompt."""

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


def pricing_for(model: str, own: Mapping[str, Price]) -> Pricing | None:
    """The user's own price, else the one in genai-prices' bundled data."""
    name = model.removeprefix("openai:")
    return own.get(model) or own.get(name) or _listed(name.removeprefix("openai/"))


def required_pricing(model: str, own: Mapping[str, Price]) -> Pricing:
    pricing = pricing_for(model, own)
    if pricing is None:
        raise InputError(f"{model} has no known price; {HOW_TO_PRICE}")
    return pricing


@cache
def listed_window(model: str) -> int | None:
    import genai_prices

    name = model.removeprefix("openai:").removeprefix("openai/")
    try:
        return genai_prices.calc_price(genai_prices.Usage(), name).model.context_window
    except LookupError:
        return None


@cache
def _listed(name: str) -> Pricing | None:
    import genai_prices

    def calculation(usage: Usage) -> genai_prices.types.PriceCalculation:
        tokens = genai_prices.Usage(
            input_tokens=usage.input_tokens,
            cache_read_tokens=usage.cached_tokens,
            cache_write_tokens=usage.cache_write_tokens,
            output_tokens=usage.output_tokens,
        )
        return genai_prices.calc_price(tokens, name)

    def dollars(usage: Usage) -> float:
        return float(calculation(usage).total_price)

    try:
        sample = calculation(Usage(input_tokens=1000, output_tokens=1000))
    except LookupError:
        return None
    if not sample.total_price:
        return None
    varies_with_time = isinstance(sample.model.prices, list)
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
