import json
import subprocess
import sys

import openai
import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st
from langchain_core.language_models.fake_chat_models import FakeListChatModel
from langchain_openai import ChatOpenAI

from planner_exec import Agent, Budget, load_stage
from planner_exec.core.blocking import wait_for
from planner_exec.core.messages import Message, tool_schema
from planner_exec.core.usage import Usage
from planner_exec.models.base import Prompt, Question
from planner_exec.models.naming import Access
from planner_exec.trace.events import Reply
from planner_exec.worlds.escape.rules import TOOLS
from support import mishaps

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


def own(server, name="gpt-5-mini", **options):
    return ChatOpenAI(model=name, base_url=server.url, api_key="none", **options)


@pytest.fixture(params=["named", "own", "responses"])
def model(request, server, monkeypatch):
    if request.param == "named":
        monkeypatch.setenv("OPENAI_BASE_URL", server.url)
        return "openai:gpt-5-mini"
    return own(server, use_responses_api=request.param == "responses")


def ask(model, schema=None):
    prompt = Prompt((Message("system", "Play."), Message("user", "Go.")), schema=schema)
    return wait_for(Access().open(model, 0).answer(Question(1, prompt, 500, "")))


def replies(run):
    return [event for event in run.events if isinstance(event, Reply)]


def test_every_odd_reply_is_a_counted_turn_and_leaves_a_history_that_is_accepted(server, model):
    for name, mishap in mishaps.COUNTED.items():
        server.faults, server.bills = [mishap], []
        run = Agent(model, strategy="full-history", cache=False, budget=Budget(turns=2)).run("lab")
        first = replies(run)[0]
        assert (name, run.stop_reason, server.rejected) == (name, "max_turns", [])
        assert [(r.usage.input_tokens, r.usage.output_tokens) for r in replies(run)] == [
            (bill["prompt_tokens"], bill["completion_tokens"]) for bill in server.bills
        ], name
        assert (run.usage.counted_by, run.unconfirmed.tokens) == ("provider", 0), name
        assert (first.cut_off, first.refused) == (name in mishaps.CUT_OFF, name in mishaps.REFUSALS)
        assert bool(first.message.calls) == (name in mishaps.MALFORMED_CALLS | mishaps.UNUSUAL)
        assert first.usage.reasoning_tokens == (700 if name == "reasoning" else 0)


def test_counts_that_cannot_be_true_are_not_believed(server, model):
    for name, mishap in mishaps.UNCOUNTED.items():
        server.faults, server.replies = [mishap], ["examine_new()"]
        answer = ask(model)
        assert (name, answer.message.text, answer.usage) == (name, "examine_new()", None)


def test_details_are_held_within_their_totals_and_hidden_reasoning_is_counted(server, model):
    counts = {"prompt_tokens": 10, "completion_tokens": 5}
    details = {
        "prompt_tokens_details": {"cached_tokens": 99, "cache_write_tokens": "some"},
        "completion_tokens_details": {"reasoning_tokens": 99},
    }
    usages = [counts | details, counts | {"total_tokens": 45}, counts | {"total_tokens": 9999}]
    server.faults = [mishaps.altered(usage=usage) for usage in usages]
    assert [ask(model).usage for _ in usages] == [
        Usage(10, 10, 0, 104, 99),
        Usage(10, 0, 0, 35, 30),
        Usage(10, 0, 0, 5, 0),
    ]


@pytest.mark.parametrize(
    ("name", "arguments"),
    [
        ("broken JSON", '{"target": "do'),
        ("a list", "[1]"),
        ("an object", '{"target":"door"}'),
        ("null arguments", "{}"),
    ],
)
def test_arguments_are_recorded_as_the_model_wrote_them(server, model, name, arguments):
    server.faults = [mishaps.MALFORMED_CALLS[name]]
    assert [call.arguments for call in ask(model).message.calls] == [arguments]


def test_blocks_are_joined_without_the_thoughts(server, model):
    server.faults, server.replies = [mishaps.UNUSUAL["content in blocks"]], ["examine_new()"]
    assert ask(model).message.text == "examine_new()"


@pytest.mark.parametrize("name", ["refusal", "refusal in a block"])
def test_three_refusals_in_a_row_end_the_run(server, model, name):
    server.faults = [mishaps.REFUSALS[name]] * 9
    run = Agent(model).run("lab")
    assert (run.stop_reason, run.turns) == ("refused", 3)
    assert run.stop_detail.endswith(": I would rather not.")


FIELDS = """id type role content text refusal tool_calls function function_call name arguments
    call_id message finish_reason status reason incomplete_details service_tier model error
    summary annotations phase audio reasoning_content""".split()  # noqa: SIM905
WORDS = st.sampled_from(["message", "function_call", "output_text", "reasoning", "{}", "", "x"])
JUNK = st.recursive(
    st.none() | st.booleans() | st.integers() | st.floats() | WORDS,
    lambda inner: st.lists(inner, max_size=2) | st.dictionaries(st.sampled_from(FIELDS), inner),
    max_leaves=6,
)
OBJECTS = st.dictionaries(st.sampled_from(FIELDS), JUNK, max_size=4)


@pytest.mark.filterwarnings("ignore:Pydantic serializer warnings")
@settings(max_examples=100, suppress_health_check=list(HealthCheck))
@given(top=OBJECTS, inner=OBJECTS, kind=WORDS, responses=st.booleans())
def test_no_reply_loses_its_usage(server, top, inner, kind, responses):
    call = {"function": inner, **top}
    body = top | {
        "choices": [top | {"message": {"tool_calls": [call], **inner}}],
        "output": [inner | {"type": kind}, top],
        "usage": {"input_tokens": 11, "output_tokens": 7},
    }
    server.faults = [lambda handler: handler.reply(200, body)]
    assert ask(own(server, use_responses_api=responses)).usage == Usage(11, output_tokens=7)


@pytest.mark.parametrize("strategy", STRATEGIES)
def test_the_responses_api_wins_and_gets_its_reasoning_back_with_its_calls(server, strategy):
    run = Agent(own(server, reasoning={"effort": "low"}), strategy=strategy).run("lab")
    assert run.won and run.usage.tokens == sum(bill["total_tokens"] for bill in server.bills)
    assert run.usage.cached_tokens > 0
    assert {request["max_output_tokens"] for request in server.requests} == {8192}
    resent = [item for item in server.requests[-1]["input"] if item.get("type") == "reasoning"]
    assert len(resent) == (0 if strategy == "planner" else run.turns - 1)


def test_an_own_model_makes_no_request_behind_the_meter_and_is_left_as_it_was(server):
    chat = own(server, max_retries=4, streaming=True, extra_body={"top_k": 3, "n": 5})
    server.faults = [mishaps.status(500)] * 99
    assert Agent(chat).run("lab").unconfirmed.output_tokens == 6 * 8192
    assert [(r["stream"], r["top_k"], r.get("n")) for r in server.requests] == [
        (False, 3, None)
    ] * 6
    assert (chat.root_async_client.max_retries, chat.extra_body) == (4, {"top_k": 3, "n": 5})
    assert "post" not in vars(chat.root_async_client)


def test_an_own_sdk_client_keeps_its_http_client_and_has_its_replies_mended(server):
    sent = []

    async def note(request):
        sent.append(request)

    http = openai.DefaultAsyncHttpxClient(event_hooks={"request": [note]})
    sdk = openai.AsyncOpenAI(base_url=server.url, api_key="none", http_client=http)
    server.faults = [mishaps.MALFORMED_CALLS["a list"]]
    answer = ask(own(server, root_async_client=sdk, async_client=sdk.chat.completions))
    assert (len(sent), answer.usage.tokens) == (1, server.bills[0]["total_tokens"])


@pytest.mark.parametrize("tools", [(), TOOLS], ids=["no tools", "tools"])
@pytest.mark.parametrize(
    ("name", "options"),
    [
        ("gpt-5-mini", {}),
        ("gpt-5-codex", {}),
        ("gpt-6-luna", {}),
        ("gpt-6-luna", {"use_responses_api": False}),
        ("gpt-5-mini", {"truncation": "auto"}),
        ("gpt-5-mini", {"model_kwargs": {"text": {"verbosity": "low"}}}),
    ],
)
def test_a_request_goes_capped_to_the_api_that_langchain_would_choose(server, name, options, tools):
    chat = own(server, name, **options)
    server.replies = ["examine_new()"] * 2
    (chat.bind_tools(list(map(tool_schema, tools))) if tools else chat).invoke("Go.")
    prompt = Prompt((Message("user", "Go."),), tools=tools)
    wait_for(Access().open(chat, 0).answer(Question(1, prompt, 500, "")))
    direct, metered = server.requests
    assert metered["max_output_tokens" if "input" in direct else "max_completion_tokens"] == 500
    assert ("input" in metered) == ("input" in direct)


@pytest.mark.parametrize(
    ("name", "options", "sent"),
    [
        ("gpt-4o", {}, {"max_completion_tokens": 500}),
        ("openai/o3", {}, {"max_completion_tokens": 500}),
        ("llama3.2", {}, {"max_tokens": 500}),
        ("gpt-oss:20b", {}, {"max_tokens": 500}),
        ("llama3.2", {"max_tokens": 40}, {"max_tokens": 40}),
        ("llama3.2", {"extra_body": {"max_completion_tokens": 9000}}, {"max_tokens": 500}),
        ("gpt-4o", {"extra_body": {"max_tokens": 40}}, {"max_completion_tokens": 40}),
    ],
)
def test_the_lowest_cap_is_sent_under_the_name_that_the_server_heeds(server, name, options, sent):
    ask(own(server, name, **options))
    assert {k: v for k, v in server.requests[0].items() if k.startswith("max_")} == sent


OPEN = {"type": "object", "properties": {"steps": {"type": "array", "items": {"type": "string"}}}}
CLOSED = OPEN | {"required": ["steps"], "additionalProperties": False}


@pytest.mark.parametrize("schema", [OPEN, CLOSED])
def test_a_schema_is_sent_and_a_reply_cut_off_under_it_is_kept(server, model, schema):
    server.faults = [mishaps.saying("length", content='{"steps": [')]
    answer = ask(model, schema)
    assert (answer.message.text, answer.cut_off) == ('{"steps": [', True)
    assert answer.usage.tokens == server.bills[0]["total_tokens"]
    [request], held_to = server.requests, {"name": "reply", "schema": schema}
    held_to["strict"] = schema is CLOSED
    if "input" in request:
        assert request["text"] == {"format": {"type": "json_schema", **held_to}}
    else:
        assert request["response_format"] == {"type": "json_schema", "json_schema": held_to}


def test_a_schema_leaves_the_users_own_options_in_place(server):
    ask(own(server, use_responses_api=True, verbosity="low", extra_body={"top_k": 3}), OPEN)
    [request] = server.requests
    assert (request["top_k"], set(request["text"])) == (3, {"verbosity", "format"})


def test_a_users_own_format_loses_no_usage(server):
    server.faults = [mishaps.CUT_OFF["truncated"]]
    answer = ask(own(server, model_kwargs={"response_format": {"type": "json_object"}}))
    assert answer.cut_off and answer.usage
    assert server.requests[0]["response_format"] == {"type": "json_object"}


def test_a_model_that_cannot_be_held_to_a_schema_just_gets_the_prompt():
    assert ask(FakeListChatModel(responses=["hello"]), CLOSED).message.text == "hello"


def test_an_offline_run_never_imports_the_openai_library():
    code = "import sys, planner_exec as p; p.Agent().run('lab'); assert 'openai' not in sys.modules"
    subprocess.run([sys.executable, "-c", code], check=True)
