"""The providers' own client packages, against loopback servers that keep their rules."""

import json
import logging
import sys
from dataclasses import astuple

import pytest
from langchain.chat_models import init_chat_model
from langchain_anthropic import ChatAnthropic
from langchain_core.callbacks import BaseCallbackHandler
from langchain_core.runnables import ConfigurableField
from langchain_ollama import ChatOllama
from langchain_openai import ChatOpenAI

from planner_exec import Agent, Budget, InputError
from planner_exec.core.usage import Usage
from planner_exec.models import meter
from planner_exec.models.naming import Access
from planner_exec.trace.events import Reply, Request
from support import mishaps
from support.gallery import gallery
from support.providers import Response
from support.providers.anthropic_server import Anthropic
from support.providers.google_server import Google
from support.providers.ollama_server import Ollama
from support.providers.openai_server import OpenAI

SOL, CLAUDE, GEMINI = "gpt-6.2-sol", Anthropic.MODEL, Google.MODEL
KEY = "made-up-key-0123456789"
HOUR = {"model_kwargs": {"cache_control": {"type": "ephemeral", "ttl": "1h"}}}
WAYS = {
    "responses": (OpenAI, f"openai:{SOL}", {}),
    "chat": (OpenAI, f"openai:{SOL}", {"api": "chat", "reasoning_effort": "none"}),
    "anthropic": (Anthropic, f"anthropic:{CLAUDE}", {}),
    "google": (Google, f"google_genai:{GEMINI}", {}),
    "ollama": (Ollama, "ollama:deepseek-r1:8b", {"reasoning_effort": "low"}),
}
VARIANTS = {
    "priority": (OpenAI, f"openai:{SOL}", {"service_tier": "priority"}),
    "low effort": (OpenAI, f"openai:{SOL}", {"reasoning_effort": "low"}),
    "flex": (OpenAI, "openai:gpt-6-luna", {"service_tier": "flex"}),
    "an hour's cache": (Anthropic, f"anthropic:{CLAUDE}", {"model_options": HOUR}),
    "anthropic, streamed": (
        Anthropic,
        f"anthropic:{CLAUDE}",
        {"model_options": {"streaming": True, "stream_usage": False, **HOUR}},
    ),
    "google, streamed": (Google, f"google_genai:{GEMINI}", {"model_options": {"streaming": True}}),
}


@pytest.fixture(autouse=True)
def keys(monkeypatch):
    for provider in ("OPENAI", "ANTHROPIC", "GOOGLE"):
        monkeypatch.setenv(f"{provider}_API_KEY", KEY)


def agent(server, way, **more):
    _, model, options = (WAYS | VARIANTS)[way]
    url = f"{server.url}/v1" if isinstance(server, OpenAI) else server.url
    return Agent(model, base_url=url, **{"cache": False} | options | more)


def serving(way):
    return (WAYS | VARIANTS)[way][0]()


def assert_billed_alike(run, server):
    assert server.rejected == []
    ours = [event.usage for event in run.events if isinstance(event, Reply)]
    assert [astuple(usage)[:4] for usage in ours] == [astuple(bill)[:4] for bill in server.bills]
    assert run.usage.cost == pytest.approx(sum(bill.dollars for bill in server.bills))
    assert (run.usage.counted_by, run.unconfirmed.tokens) == ("provider", 0)


@pytest.mark.parametrize("strategy", ["planner", "full-history"])
@pytest.mark.parametrize("way", WAYS)
def test_a_run_wins_and_its_bill_is_the_servers(way, strategy):
    with serving(way) as server:
        run = agent(server, way, strategy=strategy).run("lab")
    assert run.won
    assert_billed_alike(run, server)
    assert (run.usage.cached_tokens > 0) == (way != "ollama")
    assert (run.usage.cache_write_tokens > 0) == (way not in ("google", "ollama"))


@pytest.mark.parametrize("strategy", ["planner", "full-history"])
@pytest.mark.parametrize("way", WAYS)
def test_pictures_are_taken_and_billed(way, strategy):
    with serving(way) as server:
        run = agent(server, way, strategy=strategy, images=True).run(gallery())
    assert (run.won, run.pictures) == (True, "seen")
    assert_billed_alike(run, server)
    sent = json.dumps(server.requests[1])
    assert (sent.count("iVBORw0KGgo"), "herons" in sent) == (1, False)  # how a PNG begins
    reserved = [event.reserved for event in run.events if isinstance(event, Request)]
    assert all(r.input_tokens >= b.input for r, b in zip(reserved, server.bills, strict=True))


@pytest.mark.parametrize(
    ("name", "accepts"),
    [
        ("openai:gpt-4o", True),
        (f"anthropic:{CLAUDE}", True),
        (f"google_genai:{GEMINI}", True),
        ("openai:gpt-3.5-turbo", False),
        ("ollama:qwen3:8b", False),
    ],
)
def test_the_profile_says_who_accepts_images(name, accepts):
    assert Access().open(name, seed=0).accepts_images == accepts


@pytest.mark.parametrize("way", VARIANTS)
def test_tiers_lifetimes_and_streams_are_billed_truly(way):
    with serving(way) as server:
        run = agent(server, way, strategy="full-history").run("lab")
    assert run.won and run.usage.cached_tokens
    assert_billed_alike(run, server)


@pytest.mark.parametrize("strategy", ["planner", "full-history", "window"])
@pytest.mark.parametrize("way", ["responses", "anthropic"])
def test_repricing_models_the_providers_cache(way, strategy):
    with serving(way) as server:
        run = agent(server, way, strategy=strategy).run("lighthouse")
    assert run.reprice(run.model).cost == pytest.approx(run.usage.cost, rel=0.08)


@pytest.mark.parametrize("way", ["responses", "anthropic"])
def test_a_masked_history_is_cached_up_to_its_last_masked_result(way):
    with serving(way) as server:
        agent(server, way, strategy="masking", budget=Budget(turns=17)).run("museum")
    before, last = (bill.cached for bill in server.bills[-2:])
    assert (0 < before < last, server.rejected) == (True, [])


def test_a_cap_holds_on_a_dearer_tier():
    with OpenAI() as server:
        run = agent(server, "priority", budget=Budget(cost=0.03)).run("museum")
    assert run.stop_reason == "max_cost"
    assert 0.01 < sum(bill.dollars for bill in server.bills) <= 0.03


@pytest.mark.parametrize("by", ["resuming", "the response cache"])
@pytest.mark.parametrize("way", ["responses", "anthropic", "google"])
def test_signed_reasoning_comes_back(way, by):
    options = {"strategy": "full-history", "cache": by != "resuming"}
    with serving(way) as server:
        agent(server, way, budget=Budget(turns=2), **options).run("lab")
        agent(server, way, budget=Budget(turns=3), **options).run("lab", resume=by == "resuming")
    assert (len(server.bills), server.reasoning_returned, server.rejected) == (3, 2, [])


def test_a_compatible_server_gets_its_signatures_back_after_a_resume(server):
    signature = {"google": {"thought_signature": "c2ln"}}
    details = [{"type": "reasoning.encrypted", "data": "x"}]

    def signed(choices):
        choices[0]["message"] |= {"reasoning_content": "Hm.", "reasoning_details": details}
        choices[0]["message"]["tool_calls"][0]["extra_content"] = signature
        return choices

    server.faults = [mishaps.altered(choices=signed)]
    for turns in (1, 3):
        options = {"base_url": server.url, "budget": Budget(turns=turns), "cache": False}
        Agent(f"openai:{GEMINI}", strategy="full-history", **options).run("lab", resume=True)
    first, second = (m for m in server.requests[2]["messages"] if m["role"] == "assistant")
    assert (first["reasoning_content"], first["reasoning_details"]) == ("Hm.", details)
    assert first["tool_calls"][0]["extra_content"] == signature
    assert "reasoning_content" not in second


@pytest.mark.parametrize(
    ("way", "path"),
    [
        ("anthropic", ("output_config", "format", "schema")),
        ("google", ("generationConfig", "responseJsonSchema")),
        ("ollama", ("format",)),
    ],
)
def test_json_plans_send_their_schema(way, path):
    with serving(way) as server:
        server.replies = [json.dumps({"first": {"tool": "examine_new", "args": {}}, "then": []})]
        run = agent(server, way, plan_format="json", budget=Budget(turns=1)).run("lab")
    [sent] = server.requests
    for key in path:
        sent = sent[key]
    assert (server.rejected, run.actions, "first" in sent["properties"]) == ([], 7, True)


def test_a_wrapped_rate_limit_is_waited_for_and_no_client_retries_unseen(monkeypatch):
    waits = []
    sleep = meter.asyncio.sleep
    monkeypatch.setattr(meter.asyncio, "sleep", lambda s: waits.append(s) or sleep(0))
    error = {"code": 429, "message": "Slow down.", "status": "RESOURCE_EXHAUSTED"}
    details = {"details": [{"retryDelay": "31s"}]}
    with Google() as server:
        server.faults = [
            Response(429, {"error": error}, {"Retry-After": "45"}),
            Response(429, {"error": error | details}),
        ]
        run = agent(server, "google", budget=Budget(turns=1)).run("lab")
    assert [wait for wait in waits if wait > 1] == [45, 31]
    assert sum(isinstance(event, Request) for event in run.events) == len(server.requests) == 3


def test_a_client_that_was_used_before_does_not_retry_unseen():
    with Anthropic() as server:
        chat = ChatAnthropic(model=CLAUDE, base_url=server.url)
        assert chat._async_client.max_retries
        server.faults = [Response(529, {"error": {"type": "overloaded_error", "message": "Busy"}})]
        run = Agent(chat, budget=Budget(turns=1)).run("lab")
    assert sum(isinstance(event, Request) for event in run.events) == len(server.requests) == 2


def test_a_filtered_prompt_is_a_refusal(server):
    server.faults = [(400, {"code": "content_filter", "message": "Filtered."})] * 3
    run = Agent("openai:gpt-5.4", base_url=server.url).run("lab")
    assert (run.stop_reason, run.turns) == ("refused", 3)


def test_reasoning_that_fills_the_output_cap_stops_the_run(server):
    server.faults = [mishaps.saying("length", content="")] * 8
    run = Agent("openai:gpt-5.4", base_url=server.url).run("lab")
    assert (run.stop_reason, run.turns) == ("model_error", 2)
    assert "--max-output-tokens" in run.stop_detail
    server.faults.clear()
    assert Agent("openai:gpt-5.4", base_url=server.url).run("lab", resume=True).won


def test_the_output_cap_must_pass_a_thinking_budget():
    options = {"model_options": {"thinking": {"type": "enabled", "budget_tokens": 10_000}}}
    with pytest.raises(InputError, match=r"10,000 tokens, so --max-output-tokens"):
        Agent("anthropic:claude-sonnet-4-5", **options)
    with Anthropic() as server:
        options |= {"base_url": server.url, "max_output_tokens": 12_000}
        run = Agent("anthropic:claude-sonnet-4-5", budget=Budget(cost=0.1), **options).run("lab")
    assert (run.stop_reason, server.requests) == ("max_cost", [])


@pytest.mark.parametrize(
    ("usage", "expected"),
    [
        ({"prompt_cache_hit_tokens": 900, "prompt_cache_miss_tokens": 100}, (900, 0, 10, 0)),
        ({"cached_tokens": 900}, (900, 0, 10, 0)),
        ({"cache_read_input_tokens": 600, "cache_creation_input_tokens": 300}, (600, 300, 10, 0)),
        ({"completion_tokens_details": {"reasoning_tokens": 12_000}}, (0, 0, 12_010, 12_000)),
        ({"reasoning_tokens": 12_000, "total_tokens": 13_010}, (0, 0, 12_010, 12_000)),
        ({"reasoning_tokens": 4, "total_tokens": 1014}, (0, 0, 14, 4)),
        ({"reasoning_tokens": 4, "total_tokens": 1010}, (0, 0, 10, 4)),
    ],
)
def test_other_servers_forms_of_usage(server, usage, expected):
    server.faults = [
        mishaps.altered(usage={"prompt_tokens": 1000, "completion_tokens": 10} | usage)
    ]
    run = Agent("openai:smol", base_url=server.url, budget=Budget(turns=1)).run("lab")
    assert astuple(run.usage)[1:5] == expected


def streaming(*events):
    text = "".join(f"data: {json.dumps(event)}\r\n\r\n" for event in events) + "data: [DONE]\n\n"
    return lambda handler: handler.send(200, text.encode(), kind="text/event-stream")


def chunk(text, finish=None, **more):
    choice = {"index": 0, "delta": {"content": text}, "finish_reason": finish, **more}
    return {"id": "c", "object": "chat.completion.chunk", "model": "smol", "choices": [choice]}


COUNTS = {"prompt_tokens": 1000, "completion_tokens": 10}


@pytest.mark.parametrize(
    "ending",
    [
        [chunk("_new()", "stop"), {"choices": [], "usage": COUNTS}],
        [chunk("_new()", "stop") | {"x_groq": {"usage": COUNTS}}],
        [chunk("_new()", "stop", usage=COUNTS)],
        [chunk("_new()") | {"usage": COUNTS}, chunk("", "stop")],
    ],
)
def test_a_stream_that_was_not_asked_for_is_read_unless_it_broke_off(server, ending):
    opening = chunk("examine") | {"usage": COUNTS | {"completion_tokens": 2}}
    server.faults = [streaming(chunk("examine(tank)")), streaming(opening, *ending)]
    run = Agent("openai:smol", base_url=server.url, budget=Budget(turns=1)).run("lab")
    assert (run.actions, run.usage.tokens, run.usage.counted_by) == (7, 1010, "provider")


@pytest.mark.parametrize(
    ("name", "url", "dollars"),
    [
        ("anthropic/claude-sonnet-4.5", "https://openrouter.ai/api/v1", 0.03),
        ("anthropic/claude-sonnet-4.5", "http://localhost:4000/v1", 0.03),
        (SOL, "http://127.0.0.1:4000/v1", 0.02),
        ("deepseek-r1:8b", "http://localhost:11434/v1", 0),
        ("deepseek-r1", "http://192.168.1.5:8000/v1", 0),
        ("gpt-oss:20b", "http://gpu-box:11434/v1", 0),
        ("deepseek-r1:8b", "https://api.groq.com/openai/v1", None),
    ],
)
def test_the_price_is_the_hosts(name, url, dollars):
    pricing = Access(base_url=url).open(f"openai:{name}", 0).pricing  # nothing is sent
    assert (pricing and pricing(Usage(10_000))) == (dollars and pytest.approx(dollars))


def test_a_hosted_model_with_no_price_gets_a_warning_and_a_cap_in_tokens(server, caplog):
    with caplog.at_level(logging.WARNING):
        unpriced = Agent("openai:claude-unheard-of", base_url=server.url, budget=Budget(turns=1))
    assert "no known price, so a run stops at 500,000 tokens" in caplog.text
    run = unpriced.run("lab")
    assert (run.usage.cost, run.events[0].settings["budget"]["tokens_per_run"]) == (None, 500_000)


def test_bound_and_configured_models_keep_their_settings():
    class Counter(BaseCallbackHandler):
        calls = 0

        def on_llm_end(self, *args, **kwargs):
            self.calls += 1

    with OpenAI() as server:
        counter, url = Counter(), f"{server.url}/v1"
        luna = ChatOpenAI(model="gpt-6-luna", base_url=url)
        chosen = {"configurable": {"model": SOL}}
        for model in (
            luna.bind(model=SOL).with_retry(),
            luna.configurable_fields(model_name=ConfigurableField("model")).with_config(chosen),
            init_chat_model("gpt-6-luna", base_url=url, configurable_fields="any").with_config(
                chosen
            ),
        ):
            model = model.bind(service_tier="priority", max_tokens=900, user="me")
            server.bills.clear()
            run = Agent(model.with_config(callbacks=[counter]), budget=Budget(turns=1)).run("lab")
            sent = server.requests[-1]
            assert (run.model, sent["max_completion_tokens"], sent["user"]) == (SOL, 900, "me")
            assert_billed_alike(run, server)
    assert counter.calls == 3


@pytest.mark.parametrize("errors", [(Exception,), (KeyError,)])
def test_a_fallback_is_billed_as_itself(errors):
    with OpenAI() as first, Anthropic() as second:
        first.faults = [Response(404, {"error": {"message": "Gone."}})] * 2
        model = ChatOpenAI(model=SOL, base_url=f"{first.url}/v1").with_fallbacks(
            [ChatAnthropic(model=CLAUDE, base_url=second.url)], exceptions_to_handle=errors
        )
        run = Agent(model, strategy="full-history").run("lab")
    if errors == (KeyError,):
        assert (run.stop_reason, second.requests) == ("model_error", [])
        return
    assert (run.won, len(second.bills), first.rejected) == (True, 2, [])
    assert run.usage.cost == pytest.approx(sum(b.dollars for b in first.bills + second.bills))


@pytest.mark.parametrize(
    ("arguments", "says"),
    [
        (f"anthropic:{CLAUDE}", "set ANTHROPIC_API_KEY"),
        (f"google_genai:{GEMINI}", "GOOGLE_API_KEY"),
        ("groq:any", "pip install langchain-groq"),
        (f"gemini:{GEMINI}", f"did you mean 'google_genai:{GEMINI}'"),
        (CLAUDE, f"did you mean 'anthropic:{CLAUDE}'"),
        ("ollama:smol --model-option num_cxt=1", "no option 'num_cxt'"),
        ("ollama:smol --model-option num_ctx=many", "num_ctx"),
        ("ollama:smol --model-option stop=[", "not valid JSON"),
        ("ollama:smol --api chat", "has one API"),
        ("offline --reasoning-effort low", "needs a model named as PROVIDER:NAME"),
    ],
)
def test_what_is_missing_takes_one_line(cli, monkeypatch, arguments, says):
    monkeypatch.delenv("ANTHROPIC_API_KEY")
    monkeypatch.delenv("GOOGLE_API_KEY")
    monkeypatch.setitem(sys.modules, "langchain_groq", None)
    status, _, error = cli("run", "lab", "--model", *arguments.split())
    assert (status, says in error, error.count("\n")) == (2, True, 1)


def test_options_reach_the_server_and_tell_runs_apart(cli):
    with Ollama() as server:
        command = ["run", "lab", "--model", "ollama:smol", "--base-url", server.url, "--resume"]
        for size in (4096, 8192, 8192):
            cli(*command, "--max-turns", 1, "--no-cache", "--model-option", f"num_ctx={size}")
    assert [request["options"]["num_ctx"] for request in server.requests] == [4096, 8192]


def test_the_url_and_options_are_not_given_to_another_provider():
    access = Access(base_url="http://127.0.0.1:1", options={"top_k": 3}, provider="ollama")
    other = access.open(f"anthropic:{CLAUDE}", 0).chat  # nothing is sent
    assert (other.top_k, "127.0.0.1" in other.anthropic_api_url) == (None, False)


def test_no_option_gets_round_the_output_cap():
    once = {"budget": Budget(turns=1), "max_output_tokens": 100}
    with Anthropic() as claude, Google() as gemini, Ollama() as ollama:
        more = {"model_kwargs": {"extra_body": {"max_tokens": 50_000}}}
        agent(claude, "anthropic", model_options=more, **once).run("lab")
        agent(gemini, "google", model_options={"n": 4}, **once).run("lab")
        bound = ChatOllama(model="smol", base_url=ollama.url).bind(options={"temperature": 0})
        Agent(bound, **once).run("lab")
    assert claude.requests[0]["max_tokens"] == 100
    assert gemini.requests[0]["generationConfig"]["candidateCount"] == 1
    assert ollama.requests[0]["options"] == {"temperature": 0, "num_predict": 100}


def test_a_bound_setting_tells_runs_apart(server):
    chat = ChatOpenAI(model="gpt-5.4", base_url=server.url, extra_body={"cache_control": True})
    for effort in ("low", "high", "high"):
        Agent(chat.bind(reasoning_effort=effort), budget=Budget(turns=1)).run("lab", resume=True)
    assert [request["reasoning_effort"] for request in server.requests] == ["low", "high"]


def test_a_prompt_that_gemini_blocks_is_a_refusal():
    usage = {"promptTokenCount": 9, "totalTokenCount": 9}
    blocked = {"promptFeedback": {"blockReason": "PROHIBITED_CONTENT"}, "usageMetadata": usage}
    with Google() as server:
        server.faults = [Response(200, blocked)] * 8
        run = agent(server, "google").run("lab")
    assert (run.stop_reason, run.turns) == ("refused", 3)


def test_a_broken_fallback_does_not_keep_the_first_model_from_its_retries(server):
    server.faults = [(429, {"message": "Slow down."}), (401, {"message": "No."})]
    first, second = (ChatOpenAI(model=name, base_url=server.url) for name in ("one", "two"))
    run = Agent(first.with_fallbacks([second]), budget=Budget(turns=1)).run("lab")
    assert (run.turns, [r["model"] for r in server.requests]) == (1, ["one", "two", "one"])


@pytest.mark.filterwarnings("ignore:.*temprature")
def test_a_mistyped_option_is_not_taken_for_spend():
    with Anthropic() as server:
        run = agent(server, "anthropic", model_options={"temprature": 0}).run("lab")
    assert ("temprature" in run.stop_detail, run.unconfirmed.tokens) == (True, 0)


def test_a_cost_limit_on_a_local_model_gets_a_warning(caplog):
    Agent("ollama:smol", budget=Budget(cost=1))
    assert "no cost limit holds it" in caplog.text
