"""Dollars from tokens."""

from collections.abc import Callable
from functools import cache

import genai_prices

from planner_exec.usage import Usage

Pricing = Callable[[Usage], float]


@cache
def listed_price(model: str) -> Pricing | None:
    """The model's price in genai-prices' bundled data, if it is there."""
    name = model.removeprefix("openai:").removeprefix("openai/")

    def dollars(usage: Usage) -> float:
        tokens = genai_prices.Usage(
            input_tokens=usage.input_tokens,
            cache_read_tokens=usage.cached_tokens,
            cache_write_tokens=usage.cache_write_tokens,
            output_tokens=usage.output_tokens,
        )
        return float(genai_prices.calc_price(tokens, name).total_price)

    try:
        return dollars if dollars(Usage(input_tokens=1000, output_tokens=1000)) else None
    except LookupError:
        return None
