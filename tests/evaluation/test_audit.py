import json
import sys

import pytest
from langchain.agents import create_agent
from langchain_core.load import dumpd
from langchain_core.messages import (
    AIMessage,
    convert_to_messages,
    messages_to_dict,
)
from langchain_core.tools import tool
from langchain_core.utils.function_calling import convert_to_openai_tool
from langgraph.checkpoint.memory import InMemorySaver

from planner_exec import InputError, Price, audit
from planner_exec.models.tokens import count
from support import ROOT, calling, scripted

MODEL = "gpt-6.2-sol"
PRICES = {"mine": Price(2, 10, 0.1, 2.5)}
RULES = "Be exact, and brief. " * 300
ROWS = json.dumps([{"id": f"R{n}", "size": n * 7} for n in range(200)])


def rows(table: str) -> list:
    """Every row of a table."""
    return json.loads(ROWS)


def exchange(number, result, name="rows", arguments='{"table":"sales"}'):
    call = {"id": f"c{number}", "function": {"name": name, "arguments": arguments}}
    return [
        {"role": "assistant", "content": None, "tool_calls": [call]},
        {"role": "tool", "tool_call_id": f"c{number}", "content": result},
    ]


def chat(*results, system=RULES):
    calls = [message for n, text in enumerate(results) for message in exchange(n, text)]
    opening = [{"role": "system", "content": system}, {"role": "user", "content": "Sum sales."}]
    return [*opening, *calls, {"role": "assistant", "content": "They come to a lot."}]


def replies_in(messages):
    return [at for at, message in enumerate(messages) if message["role"] == "assistant"]


def logged(messages, **fields):
    """As a proxy logs it: each request whole, with its response."""
    return [
        {
            "request": {"messages": [*map(dict, messages[:at])], **fields},
            "response": {"choices": [{"message": messages[at]}]},
        }
        for at in replies_in(messages)
    ]


def as_items(messages):
    for message in messages:
        if message["role"] == "tool":
            fields = {"call_id": message["tool_call_id"], "output": message["content"]}
            yield {"type": "function_call_output", **fields}
        elif message["content"]:
            content = [{"type": "input_text", "text": message["content"]}]
            yield {"type": "message", "role": message["role"], "content": content}
        for call in message.get("tool_calls", ()):
            yield {"type": "reasoning", "summary": []}
            yield {"type": "function_call", "id": "fc", "call_id": call["id"], **call["function"]}


def with_usage(messages, *counts, model=MODEL):
    messages = convert_to_messages(messages)
    replies = (message for message in messages if message.type == "ai")
    for reply, (sent, cached) in zip(replies, counts, strict=True):
        reply.response_metadata = {"model_name": model}
        reply.usage_metadata = {
            "input_tokens": sent,
            "output_tokens": 20,
            "total_tokens": sent + 20,
            "input_token_details": {"cache_read": cached},
        }
    return messages


def causes(*arguments, **options):
    return {b["cause"]: b for b in audit(*arguments, **options).summary()["cache_breaks"]}


def figures(report):
    summary = report.summary()
    dearest = [(r["tool"], r["times_sent"]) for r in summary["dearest_results"]]
    return report.usage, report.turns, summary["estimates"], dearest


def lines(values):
    return "".join(f"{json.dumps(value)}\n" for value in values)


HISTORY = chat(ROWS, "ok", "fine")
FORMS = {
    "objects": convert_to_messages,
    "to_dict": lambda m: messages_to_dict(convert_to_messages(m)),
    "dumpd": lambda m: dumpd(convert_to_messages(m)),
    "model_dump": lambda m: [each.model_dump() for each in convert_to_messages(m)],
    "tuples": lambda m: [("system", RULES), ("human", "Sum sales."), *m[2:]],
    "state": lambda m: {"messages": convert_to_messages(m)},
    "generator": iter,
    "items": lambda m: [*as_items(m)],
    "responses body": lambda m: {"instructions": RULES, "input": [*as_items(m[1:])]},
    "log": logged,
    "two-line log": lambda m: [part for line in logged(m) for part in line.values()],
    "requests": lambda m: [*(line["request"] for line in logged(m)), {"messages": m}],
    "snapshots": lambda m: [m[: at + 1] for at in replies_in(m)],
}


@pytest.mark.parametrize("form", FORMS)
def test_every_form_gives_the_same_figures(form):
    expected = figures(audit(HISTORY, [rows], MODEL))
    assert figures(audit(FORMS[form](HISTORY), [rows], MODEL)) == expected


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
@pytest.mark.parametrize(
    "text",
    [json.dumps(HISTORY, indent=1), lines(HISTORY), lines([HISTORY]), lines(logged(HISTORY))],
    ids=["list", "messages", "conversation", "log"],
)
def test_every_file_gives_the_same_figures(tmp_path, text, encoding):
    (file := tmp_path / "history.jsonl").write_text(text, encoding, newline="\r\n")
    assert figures(audit(file, model=MODEL)) == figures(audit(HISTORY, model=MODEL))


def test_tools_in_every_form_count_alike():
    schema = convert_to_openai_tool(rows)
    flat = {"type": "function", **schema["function"]}
    reports = [audit(HISTORY, [each]) for each in (rows, tool(rows), schema, flat)]
    reports.append(audit({"messages": HISTORY, "tools": [schema]}))
    [size] = {report.summary()["parts"]["schemas"]["input_tokens"] for report in reports}
    assert size > 4 * count(rows.__doc__)


def test_a_langchain_agents_state_and_snapshot():
    model = scripted(calling(("rows", {"table": "sales"})), "Done.")
    graph = create_agent(model, [rows], checkpointer=InMemorySaver())
    thread = {"configurable": {"thread_id": "1"}}
    state = graph.invoke({"messages": [("user", "Sum sales.")]}, thread)
    assert audit(state).turns == 2
    assert figures(audit(graph.get_state(thread))) == figures(audit(state))


def test_conversations_add_up_even_where_they_are_alike():
    one, three = audit(HISTORY, model=MODEL), audit([HISTORY] * 3, model=MODEL)
    assert three.summary()["conversations"] == 3
    assert three.usage.cost == pytest.approx(3 * one.usage.cost)


def test_interleaved_logs_are_told_apart():
    other = chat("one", "two", "three")
    other[1] = {"role": "user", "content": "Count them."}
    mixed = [line for pair in zip(logged(HISTORY), logged(other), strict=True) for line in pair]
    assert audit(mixed, model=MODEL).usage == audit([HISTORY, other], model=MODEL).usage


def test_a_chained_response_is_billed_for_what_the_provider_kept():
    call, result = as_items(exchange(0, ROWS)[:1]), as_items(exchange(0, ROWS)[1:])
    log = [
        {"instructions": RULES, "input": "Sum sales.", "response": {"id": "1", "output": [*call]}},
        {"previous_response_id": "1", "input": [*result], "response": "They come to a lot."},
    ]
    assert audit(log).usage == audit(chat(ROWS)).usage


def test_recorded_usage_is_priced_as_the_model_that_it_names():
    messages = with_usage(chat(ROWS), (2000, 0), (5000, 1900), model="mine")
    report = audit(messages, prices=PRICES)
    assert report.usage.counted_by == "provider"
    assert report.usage.cost == pytest.approx((5100 * 2 + 1900 * 0.1 + 40 * 10) / 1e6)
    assert "tiktoken" not in str(report)
    assert audit(messages, model=MODEL).summary()["models"] == [MODEL]


@pytest.mark.parametrize(
    "usage",
    [
        {
            "prompt_tokens": 90,
            "completion_tokens": 9,
            "prompt_tokens_details": {"cached_tokens": 60},
        },
        {"input_tokens": 90, "output_tokens": 9, "input_tokens_details": {"cached_tokens": 60}},
        {"input_tokens": 30, "output_tokens": 9, "cache_read_input_tokens": 60},
    ],
)
def test_a_providers_own_usage(usage):
    [line] = logged(chat())
    line["response"]["usage"] = usage
    found = audit(line).usage
    assert (found.input_tokens, found.cached_tokens, found.output_tokens) == (90, 60, 9)


@pytest.mark.parametrize(
    "history",
    [HISTORY, logged(HISTORY), with_usage(chat(ROWS, "a"), (4000, 0), (7000, 3000), (7100, 6900))],
    ids=["counted", "log", "recorded"],
)
def test_the_parts_add_up_to_the_whole(history):
    summary = audit(history, [rows], MODEL).summary()
    for key, slack in {"cost": 1e-9, "input_tokens": 3, "output_tokens": 0}.items():
        total = sum(part[key] for part in summary["parts"].values())
        assert total == pytest.approx(summary[key], abs=slack)


def test_what_was_billed_but_not_logged_is_a_part_of_its_own():
    parts = audit(with_usage(chat("ok")[1:], (3000, 0), (3030, 2900))).summary()["parts"]
    assert parts["unlogged"]["input_tokens"] > 5900 > 100 > parts["user"]["input_tokens"]


def test_a_result_is_written_to_the_cache_once_and_then_read():
    dearest = audit(HISTORY, prices=PRICES).summary()["dearest_results"][0]
    assert (dearest["tokens"], dearest["times_sent"]) == (count(ROWS), 3)
    assert dearest["cost"] == pytest.approx(count(ROWS) * (2.5 + 2 * 0.1) / 1e6, rel=0.01)


def test_an_early_result_can_be_dearer_than_a_larger_late_one():
    history = chat("word " * 400, "a", "b", "c", "word " * 900)
    dearest = audit(history).summary()["dearest_results"]
    assert [result["times_sent"] for result in dearest[:2]] == [5, 1]


@pytest.mark.parametrize("model", [None, "nobody-knows-it"])
def test_an_unknown_price_is_never_nought(model):
    report = audit(HISTORY, model=model)
    summary = report.summary()
    priced = [summary, *summary["parts"].values(), *summary["estimates"].values()]
    assert {each["cost"] for each in (*priced, *summary["dearest_results"])} == {None}
    assert "$" not in str(report)
    assert "tiktoken" in str(report)


def test_a_sound_history_has_no_cache_breaks():
    assert causes(logged(HISTORY), model=MODEL) == {}
    assert causes(with_usage(chat(ROWS), (1800, 0), (4400, 1792))) == {}
    assert causes(chat("ok", system=f"{RULES} We open at 9:30, since 2020-01-01.")) == {}


def test_a_clock_in_the_instructions_breaks_the_cache():
    log = logged(HISTORY)
    for number, line in enumerate(log):
        line["request"]["messages"][0]["content"] = f"It is 2026-03-02 09:14:0{number}. {RULES}"
    found = causes(log, model=MODEL)
    assert {*found} == {"timestamp", "instructions_changed"}
    assert found["instructions_changed"]["requests"] == 3
    assert "timestamp" in found["instructions_changed"]["detail"]
    assert audit(log, model=MODEL).usage.cached_tokens == 0


def test_other_changes_between_requests_are_named():
    log = logged(chat(ROWS, "a", "b", "c"), model=MODEL)
    log[1]["request"]["tools"] = [convert_to_openai_tool(rows)]
    del log[3]["request"]["messages"][2:4]
    log[4]["request"]["model"] = "gpt-6-luna"
    found = causes(log)
    assert {*found} == {"tools_changed", "history_rewritten", "model_changed"}
    assert "rows" in found["tools_changed"]["detail"]


@pytest.mark.parametrize(("minutes", "expected"), [(20, set()), (40, {"expired"})])
def test_a_gap_past_the_caches_lifetime(minutes, expected):
    log = logged(chat(ROWS))
    log[0]["timestamp"], log[1]["timestamp"] = "2026-03-02T09:00Z", f"2026-03-02T09:{minutes}Z"
    assert {*causes(log, model=MODEL)} == expected
    assert bool(audit(log, model=MODEL).usage.cached_tokens) != bool(expected)


def test_short_reads_and_short_prefixes():
    assert causes(with_usage(chat(ROWS), (1800, 0), (4400, 0)))["short_read"]["tokens"] == 1800
    assert {*causes(chat("ok", system="Hello."), model=MODEL)} == {"too_short"}


def test_odd_messages_are_counted_and_remarked_on():
    image = {"type": "image_url", "image_url": {"url": "data:image/png;base64," + "A" * 90_000}}
    history = [
        {"role": "user", "content": [{"type": "text", "text": "What \ud800 is it?"}, image]},
        *exchange(0, None, arguments='{"table": '),
        {"role": "tool", "tool_call_id": "nobody's", "content": {"type": "row", "id": 1}},
        AIMessage("", invalid_tool_calls=[{"id": "x", "name": None, "args": "{", "error": ""}]),
        {"role": "assistant"},
    ]
    summary = audit(history).summary()
    assert [summary[k] for k in ("turns", "uncounted_blocks", "orphan_results")] == [3, 1, 1]
    assert summary["input_tokens"] < 200


@pytest.mark.parametrize(
    ("text", "complaint"),
    [
        ("", "no messages"),
        ('{"messages": []}', "no messages"),
        ('{"messages": 3}', "line 1: the messages must be a list"),
        (lines(HISTORY[:2]) + '{"role": "us', "line 3: not valid JSON"),
        (lines([HISTORY[1], {"role": "usr"}]), "line 2: unknown role 'usr'; did you mean 'user'"),
        (json.dumps([HISTORY[1], 7]), "message 2: a message needs a role"),
        ('[{"role": "assistant", "tool_calls": [3]}]', "message 1: a field has the wrong type"),
        ('[{"role": "ai", "usage_metadata": {"input_tokens": 1}}]', "'output_tokens' is missing"),
        ('{"messages": ["Hi"], "tools": [{}]}', "line 1, tools: a tool needs a name"),
        ("[" * 100_000, "line 1: not valid JSON"),
    ],
    ids=range(10),
)
def test_bad_files_name_the_cause_and_the_place(tmp_path, text, complaint):
    (file := tmp_path / "bad.json").write_text(text)
    with pytest.raises(InputError, match=complaint):
        audit(file)


def test_logged_text_stays_text():
    attack = "<script>\x1b[2J[bold]"
    history = [HISTORY[1], *exchange(0, ROWS, attack, attack), HISTORY[-1]]
    report = audit(history, model=attack)
    assert "&lt;script&gt;" in report._repr_html_()
    assert "<script>" not in report._repr_html_()
    assert "<script>\\x1b[2J[bold]" in str(report)
    assert "\x1b" not in str(report)


def test_work_grows_in_proportion_to_the_history():
    def calls_made(turns):
        history, events = chat(*(f'{{"id": {n}}}' for n in range(turns))), []
        sys.setprofile(lambda *_: events.append(None))
        try:
            audit(history, prices=PRICES)
        finally:
            sys.setprofile(None)
        return len(events)

    calls_made(1)  # imports and vocabularies
    assert calls_made(800) < 5 * calls_made(200)


def test_the_command(cli, tmp_path):
    sample = ROOT / "examples" / "support-history.jsonl"
    assert "list_orders" in cli("audit", sample).out
    assert cli("audit", sample, "--json").json == audit(sample).summary()

    (tmp_path / "h.json").write_text(json.dumps(HISTORY))
    (tmp_path / "t.json").write_text(json.dumps([convert_to_openai_tool(rows)]))
    options = ("--tools", "t.json", "--model", "mine", "--price", "mine=2,10,0.1,2.5", "--json")
    expected = audit(HISTORY, [rows], prices=PRICES).usage.cost
    assert cli("audit", "h.json", *options).json["cost"] == expected

    missing = cli("audit", "absent.json")
    assert (missing.status, "absent.json" in missing.err) == (2, True)
