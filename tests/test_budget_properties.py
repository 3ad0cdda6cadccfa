"""Whatever the cap, the server's bill stays under it."""

import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from planner_exec import Budget, Price, compare

PRICE = Price(2, 10)


@pytest.fixture
def spendthrift(server):
    """It counts a token for every other byte, and thinks for as long as it is allowed to."""
    honest = server.complete

    def complete(request):
        reply = honest(request)
        texts = [str(message.get("content") or "") for message in request["messages"]]
        prompt = sum(8 + len(text.encode()) // 2 for text in texts)
        output = request.get("max_completion_tokens") or request["max_tokens"]
        usage = {"prompt_tokens": prompt, "completion_tokens": output}
        server.spent.append(usage)
        is_silent = len(server.spent) % 4 == 0
        return {**reply, "usage": None if is_silent else {**usage, "total_tokens": prompt + output}}

    server.complete = complete
    return server


@settings(max_examples=30, suppress_health_check=[HealthCheck.function_scoped_fixture])
@given(
    stage=st.sampled_from(["lab", "lab-ja", "signal-box"]),
    strategy=st.sampled_from(["planner", "full-history", "summary"]),
    memory=st.sampled_from(["extractive", "model"]),
    tokens=st.none() | st.integers(0, 30_000),
    cost=st.none() | st.floats(0, 0.1),
    turns=st.integers(0, 12),
    actions=st.integers(0, 60),
    output=st.sampled_from([40, 500, 8192]),
    workers=st.integers(1, 4),
    failing=st.lists(st.sampled_from([None, 429, 500]), max_size=6),
)
def test_no_budget_is_ever_passed(
    spendthrift, stage, strategy, memory, tokens, cost, turns, actions, output, workers, failing
):
    spendthrift.spent = spent = []
    spendthrift.faults = [status and (status, {"message": "no"}) for status in failing]
    runs = compare(
        stage,
        strategy,
        runs=3,
        workers=workers,
        model="openai:gpt-5-mini",
        base_url=spendthrift.url,
        prices={"gpt-5-mini": PRICE},
        cache=False,
        memory=memory,
        specialist="model",
        max_output_tokens=output,
        budget=Budget(tokens=tokens, cost=cost, turns=turns, actions=actions),
    ).runs
    sent, received = (sum(u[k] for u in spent) for k in ("prompt_tokens", "completion_tokens"))
    held = [run.usage + run.unconfirmed for run in runs]
    assert all(run.turns <= turns and run.actions <= actions for run in runs)
    assert sent + received <= sum(usage.tokens for usage in held)
    assert tokens is None or sum(usage.tokens for usage in held) <= tokens
    dollars = (sent * PRICE.input + received * PRICE.output) / 1e6
    assert dollars <= sum(usage.cost for usage in held) + 1e-12
    assert cost is None or sum(usage.cost for usage in held) <= cost + 1e-12
