"""What a run does when its requests fail."""

import asyncio
import json
import socket
import time
from email.utils import formatdate
from importlib import import_module

import pytest
from langchain_core.exceptions import ContextOverflowError, ModelRateLimitError
from langchain_core.language_models.fake_chat_models import FakeListChatModel

from planner_exec import Agent, generate_stage
from planner_exec.core.usage import Usage
from planner_exec.trace.events import Fault
from support import ROOT, mishaps
from support.mishaps import status
from support.server import HANG


def play(server, *faults, **options):
    server.faults = list(faults)
    return Agent("openai:gpt-5-mini", **{"base_url": server.url, **options}).run("lab")


def faults_of(run):
    return [event for event in run.events if isinstance(event, Fault)]


@pytest.fixture
def pauses(monkeypatch):
    """The waits that were asked for. None is really made."""
    asked, sleep = [], asyncio.sleep

    async def noted(seconds):
        asked.extend([seconds] if seconds else [])
        await sleep(0)

    monkeypatch.setattr(asyncio, "sleep", noted)
    return asked


@pytest.mark.parametrize("name", mishaps.TURNED_AWAY | mishaps.LOST)
def test_a_passing_fault_is_retried_and_held_only_if_it_may_be_billed(server, name):
    run = play(server, (mishaps.TURNED_AWAY | mishaps.LOST)[name])
    assert (run.won, len(server.requests)) == (True, run.turns + 1)
    assert run.unconfirmed.output_tokens == (8192 if name in mishaps.LOST else 0)


def test_a_fault_that_lasts_ends_the_run_in_the_servers_words(server):
    run = play(server, *[status(503, "Overloaded")] * 9)
    assert (run.stop_reason, len(server.requests)) == ("model_error", 6)
    assert run.stop_detail.endswith("the server could not answer (HTTP 503: Overloaded)")


@pytest.mark.parametrize("name", mishaps.STALLS)
def test_silence_or_an_endless_trickle_meets_the_timeout(server, name):
    run = play(server, *[mishaps.STALLS[name]] * 9, timeout=0.15)
    assert (run.stop_reason, run.unconfirmed.output_tokens) == ("model_error", 3 * 8192)
    assert run.stop_detail.endswith("no reply within 0.15 s")


@pytest.mark.parametrize(
    ("headers", "expected"),
    [
        ({"Retry-After": "7"}, [7]),
        ({"Retry-After": "120"}, [120]),
        ({"Retry-After": "1.5"}, [1.5]),
        ({"Retry-After": "1", "retry-after-ms": "250"}, [0.25]),
        ({"Retry-After": "3", "retry-after-ms": "soon"}, [3]),
        *(
            ({"Retry-After": garbage}, [])
            for garbage in ("", "-4", "nan", "inf", "1e9", "Sun, 06 Nov 1994 08:49:37 GMT")
        ),
        ({"Retry-After": "Sun, 06 Nov 99999999999999999999 08:49:37 GMT"}, []),
    ],
)
def test_the_wait_that_a_server_asks_for_is_kept(server, pauses, headers, expected):
    assert play(server, status(429, headers=headers)).won
    assert pauses == expected


def test_the_wait_may_be_a_date(server, pauses):
    date = formatdate(time.time() + 100, usegmt=True)
    assert play(server, status(503, headers={"Retry-After": date})).won
    assert pauses == [pytest.approx(75, abs=25)]


@pytest.mark.parametrize(
    ("fault", "cause"),
    [
        (mishaps.FATAL["bad key"], "the API key was rejected; check it"),
        (mishaps.FATAL["unknown model"], "no such model at this address"),
        (mishaps.FATAL["quota"], "the quota is used up; add credit"),
        (mishaps.FATAL["long wait"], "a wait of 3,600 s, over the 120 s allowed"),
        (status(402), "the quota is used up"),
        (status(400, "Your credit balance is too low"), "the quota is used up"),
        (status(403), "permission was denied"),
        (status(400, "Unknown parameter"), "was rejected (HTTP 400: Unknown parameter)"),
    ],
)
def test_what_no_retry_can_mend_fails_at_once_with_its_cause(server, fault, cause):
    run = play(server, fault)
    assert (run.stop_reason, len(server.requests), run.unconfirmed) == ("model_error", 1, Usage())
    assert cause in run.stop_detail


def test_an_exhausted_quota_is_known_under_a_status_of_success(server):
    run = play(server, status(200, code="insufficient_quota"))
    assert "the quota is used up" in run.stop_detail and len(server.requests) == 1


def test_a_wrong_path_points_at_the_base_url(server):
    run = play(server, base_url=server.url.removesuffix("/v1"))
    assert "the base URL (most end in /v1)" in run.stop_detail and len(server.requests) == 1


def test_a_connection_that_was_never_made_is_not_held_against_the_budget(server):
    with socket.socket() as deaf:
        deaf.bind(("127.0.0.1", 0))
        run = play(server, base_url=f"http://127.0.0.1:{deaf.getsockname()[1]}/v1")
    assert (run.stop_reason, len(faults_of(run)), run.unconfirmed) == ("model_error", 6, Usage())
    assert "no connection could be made" in run.stop_detail


@pytest.mark.parametrize(
    "fault",
    [
        mishaps.FATAL["overflow"],
        status(400, "Your input exceeds the context window of this model."),
        status(400, "request (9000 tokens) exceeds the available context size (8192 tokens)"),
        status(500, type="exceed_context_size_error"),
        status(400, "This model's maximum context length is 4096 tokens."),
        status(400, "The prompt (length 9000) is longer than the maximum model length of 4096."),
        status(400, "prompt is too long: 200001 tokens > 200000 maximum"),
        status(200, code="context_length_exceeded"),
    ],
)
def test_an_overflow_is_a_result(server, fault):
    run = play(server, None, fault, strategy="full-history")
    assert (run.stop_reason, run.turns, len(server.requests)) == ("context_overflow", 1, 2)
    assert "--max-output-tokens" not in run.stop_detail


@pytest.mark.parametrize(
    "words",
    [
        "maximum context length is 8192 tokens (500 in the messages, 8192 in the completion)",
        "input length and `max_tokens` exceed context limit: 199000 + 8192 > 200000",
    ],
)
def test_an_overflow_says_so_where_the_output_cap_takes_up_the_window(server, words):
    run = play(server, status(400, words))
    assert run.stop_reason == "context_overflow" and "--max-output-tokens" in run.stop_detail


def test_bench_succeeds_with_a_baseline_that_overflows(server, cli):
    server.faults = [None, mishaps.FATAL["overflow"]]
    options = ("--model", "openai:gpt-5-mini", "--base-url", server.url, "--json")
    result = cli("bench", "lab", "--strategies", "full-history", *options)
    assert result.status == 0
    assert [run["stop_reason"] for run in json.loads(result.out)["runs"]] == ["context_overflow"]


@pytest.mark.parametrize(
    ("error", "reason", "tries"),
    [
        (ContextOverflowError("too much"), "context_overflow", 1),
        (ModelRateLimitError("slow down"), "model_error", 6),
        (ConnectionResetError("reset"), "model_error", 6),
        (KeyError("a bug"), "model_error", 1),
    ],
)
def test_any_other_models_errors_are_read_too(error, reason, tries):
    class Failing(FakeListChatModel):
        def _call(self, *args, **options):
            raise error

    run = Agent(Failing(responses=[])).run("lab")
    assert (run.stop_reason, len(faults_of(run))) == (reason, tries)
    assert str(error) in run.stop_detail


def test_200_runs_against_a_server_that_fails_30_percent_of_requests(monkeypatch, tmp_path):
    monkeypatch.syspath_prepend(ROOT / "benchmarks")
    faults = import_module("faults")
    stage = generate_stage(3)  # the benchmark plays a longer one
    with faults.FaultyServer(seed=0) as server:
        trials = asyncio.run(asyncio.wait_for(faults.play(stage, server, tmp_path), 300))
    met = [name for trial in trials for name in trial.ledger.met]
    assert (len(trials), server.rejected) == (200, [])
    assert len(set(met)) > 50 and all(set(met) & set(group) for group, _ in faults.GROUPS)
    assert met.count(None) / len(met) == pytest.approx(0.7, abs=0.03)
    assert all(trial.is_covered for trial in trials)
    on_time = [trial for trial in trials if trial.was_on_time]
    assert len(on_time) > 100 and all(trial.is_exact for trial in on_time)
    for trial in on_time:
        assert trial.run.won or trial.run.stop_detail
        assert trial.run.stop_reason in ("won", "model_error", "context_overflow", "no_progress")
        assert len(trial.ledger.met) == trial.run.turns + len(faults_of(trial.run))
    assert sum(trial.run.won for trial in trials) > 150


def test_a_timeout_is_retried_however_many_other_faults_came_first(server):
    busy = (429, {"message": "slow down"})
    assert play(server, busy, busy, busy, HANG, timeout=2).won


def test_a_filtered_reply_without_usage_may_have_been_billed_in_full(server):
    honest = server.complete

    def filtered(request):
        choice = {"message": {"role": "assistant"}, "finish_reason": "content_filter"}
        return {**honest(request), "choices": [choice], "usage": None}

    server.complete = filtered
    run = Agent("openai:gpt-4o-mini", base_url=server.url).run("lab")
    assert (run.stop_reason, run.unconfirmed.output_tokens) == ("refused", 3 * 8192)
