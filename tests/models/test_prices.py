import genai_prices
import pytest

from planner_exec.core.usage import Usage
from planner_exec.models.prices import pricing_for


@pytest.mark.parametrize(
    "model", ["gpt-5", "gpt-4o-mini", "gpt-6-luna", "o3", "claude-sonnet-4-5", "gemini-2.5-pro"]
)
@pytest.mark.parametrize("size", [7, 1234, 100_000, 100_001, 400_000])
def test_a_price_is_the_listed_one_at_every_size(model, size):
    read, written, output = size // 3, size // 5, size // 7
    tokens = genai_prices.Usage(
        input_tokens=size, cache_read_tokens=read, cache_write_tokens=written, output_tokens=output
    )
    listed = float(genai_prices.calc_price(tokens, model).total_price)
    ours = pricing_for(model, {})(Usage(size, read, written, output))
    assert ours == pytest.approx(listed, rel=1e-12)
