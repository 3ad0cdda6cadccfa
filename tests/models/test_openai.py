import json

import pytest

from planner_exec import Agent, load_stage
from planner_exec.worlds.escape.rules import TOOLS
from support.server import HANG

STRATEGIES = ["planner", "full-history"]


def agent(server, **options):
    return Agent("openai:gpt-5-mini", base_url=server.url, **options)


@pytest.mark.parametrize("strategy", STRATEGIES)
@pytest.mark.parametrize("name", ["lab", "lab-ja"])
def test_a_win_is_reported_at_what_the_server_billed(server, strategy, name):
    run = agent(server, strategy=strategy).run(name)
    sent = sum(bill["prompt_tokens"] for bill in server.bills)
    cached = sum(bill["prompt_tokens_details"]["cached_tokens"] for bill in server.bills)
    received = sum(bill["completion_tokens"] for bill in server.bills)
    usage = run.usage
    assert (run.won, run.turns, usage.counted_by) == (True, len(server.bills), "provider")
    assert (usage.input_tokens, usage.cached_tokens, usage.output_tokens) == (
        sent,
        cached,
        received,
    )
    assert usage.cost == pytest.approx(
        ((sent - cached) * 0.25 + cached * 0.025 + received * 2) / 1e6
    )
    assert all(request["max_completion_tokens"] == 8192 for request in server.requests)


def strings(value):
    if isinstance(value, dict | list):
        return [
            s for v in (value.values() if isinstance(value, dict) else value) for s in strings(v)
        ]
    return [value] if isinstance(value, str) else []


@pytest.mark.parametrize("strategy", STRATEGIES)
@pytest.mark.parametrize("name", ["lab", "lab-ja", "lighthouse"])
def test_no_request_holds_what_the_player_has_not_been_shown(server, strategy, name):
    stage = load_stage(name)
    run = agent(server, strategy=strategy).run(stage)
    secrets = set(strings(stage.model_dump(mode="json", exclude={"name"}, exclude_defaults=True)))
    secrets -= {tool.name for tool in TOOLS}  # the notes name them too
    opening = [stage.room_state, *(o.name for o in stage.object_definitions if not o.hidden)]
    assert run.won
    for turn, request in enumerate(server.requests, 1):
        seen = [step.outcome for step in run.steps if step.turn < turn]
        shown = "\n".join(opening + [s for o in seen for s in (o.text, *o.gained, *o.revealed)])
        unseen = {secret for secret in secrets if secret not in shown}
        sent = json.dumps(request, ensure_ascii=False)
        assert "goal" in unseen
        assert [secret for secret in unseen if secret in sent] == []


def test_without_usage_tiktoken_counts_and_says_so(server):
    server.reports_usage = False
    run = agent(server).run("lab")
    assert (run.won, run.usage.counted_by) == (True, "tiktoken")
    assert run.usage.cost > 0


def test_an_unanswered_request_is_retried_and_shown_apart(server):
    server.faults = [(500, {"message": "oops"}), (429, {"message": "slow down"})]
    run = agent(server).run("lab")
    assert run.won
    assert run.usage.input_tokens == sum(bill["prompt_tokens"] for bill in server.bills)
    assert run.unconfirmed.output_tokens == 8192  # the 500 may have been billed, the 429 was not


def test_a_server_that_hangs_ends_the_run(server):
    server.faults = [HANG] * 3
    run = agent(server, timeout=0.1).run("lab")
    assert (run.stop_reason, run.turns) == ("model_error", 0)
    assert run.unconfirmed.cost > 0


def test_a_rejected_key_fails_at_once_and_is_written_nowhere(server, cli, monkeypatch, tmp_path):
    monkeypatch.setenv("OPENAI_API_KEY", "a-made-up-secret")
    monkeypatch.setenv("OPENAI_BASE_URL", server.url)
    server.faults = [(401, {"message": "Incorrect API key: a-made-up-secret"})]
    result = cli("run", "lab", "--model", "openai:gpt-5-mini", "--json")
    [trace] = tmp_path.glob("runs/*.jsonl")
    assert (result.status, len(server.requests)) == (3, 1)
    assert "Incorrect API key" in result.err
    assert "a-made-up-secret" not in result.out + result.err + trace.read_text()
