"""No key is stored or shown, whoever quotes it. Every key here is made up."""

import json
import logging
import traceback
from base64 import b64decode

import pytest
from langchain_core.language_models.fake_chat_models import FakeListChatModel
from langchain_openai import ChatOpenAI
from pydantic import SecretStr

from planner_exec import Agent, InputError
from planner_exec.core import redaction
from planner_exec.models.naming import Access
from support import mishaps

CORE = "q7Zm4Kd9Xw2Lp5Vt"
KEY = f"made-up-{CORE}"
MODEL = "openai:gpt-5-mini"


@pytest.fixture(autouse=True)
def nothing_known(monkeypatch, caplog):
    monkeypatch.setattr(redaction, "_keys", set())
    caplog.set_level(logging.DEBUG)


@pytest.fixture
def left_behind(tmp_path, caplog):
    """Every file, the cache's database included, and every line that was logged."""

    def read():
        files = [path for path in tmp_path.rglob("*") if path.is_file()]
        assert any(path.suffix == ".jsonl" for path in files)
        return "\n".join([caplog.text, *(path.read_bytes().decode("latin-1") for path in files)])

    return read


def all_it_was_sent(handler):
    words = " ".join([handler.path, *handler.headers.values()])
    scheme, _, basic = handler.headers.get("Authorization", "").partition(" ")
    return f"{words} {b64decode(basic).decode()}" if scheme == "Basic" else words


def echoes(server):
    """It quotes the request in errors, a page, a reply, a refusal and a call, and then gives up."""
    heard = []

    def quoting(make):
        def echo(handler):
            heard.append(all_it_was_sent(handler))
            make(heard[-1])(handler)

        return echo

    server.faults = [
        quoting(lambda words: mishaps.status(500, words)),
        quoting(lambda words: lambda handler: handler.send(200, words.encode(), kind="text/html")),
        quoting(lambda words: mishaps.saying(content=words)),
        quoting(lambda words: mishaps.saying(refusal=words)),
        quoting(lambda words: mishaps.calling(mishaps.examine(json.dumps({"target": words})))),
        quoting(lambda words: mishaps.calling({"name": words, "arguments": words}, id=words)),
        quoting(lambda words: mishaps.status(401, words[max(0, words.find(CORE) - 60) :])),
    ]
    return heard


@pytest.mark.parametrize("command", ["run", "bench", "playtest"])
@pytest.mark.parametrize("place", ["environment", "password", "query"])
def test_a_command_leaves_no_key_behind(
    server, cli, monkeypatch, tmp_path, left_behind, command, place
):
    url = {
        "environment": server.url,
        "password": server.url.replace("//", f"//me:{KEY}@"),
        "query": f"{server.url}?api-key={KEY}",
    }[place]
    if place == "environment":
        monkeypatch.setenv("OPENAI_API_KEY", f" {KEY}\r\n")
    heard = echoes(server)
    result = cli(
        command, "lab", "--model", MODEL, "--base-url", url, "--cache-dir", "kept", "--json"
    )
    assert len(heard) == 7 and all(KEY in words for words in heard)
    assert b"[key]" in b"".join(path.read_bytes() for path in tmp_path.glob("kept/cache.db*"))
    assert CORE not in result.out + result.err + left_behind()


@pytest.mark.parametrize(
    "options",
    [
        {"api_key": KEY},
        {"api_key": KEY, "use_responses_api": True},
        {"api_key": lambda: KEY},
        {"api_key": "none", "default_headers": {"X-Api-Key": KEY}},
        {"api_key": "none", "default_headers": {"Authorization": f"Bearer {KEY}"}},
        {"api_key": "none", "default_query": {"token": KEY}},
    ],
)
def test_the_keys_of_a_users_own_model_are_kept_too(server, left_behind, options):
    heard = echoes(server)
    chat = ChatOpenAI(model="gpt-5-mini", base_url=server.url, **options)
    run = Agent(chat, strategy="full-history", cache="kept").run("lab")
    assert len(heard) == 7 and all(KEY in words for words in heard)
    assert CORE not in repr(run.events) + run.stop_detail + left_behind()


def test_so_are_those_of_any_other_provider(left_behind):
    class Elsewhere(FakeListChatModel):
        credential: SecretStr

    run = Agent(Elsewhere(responses=[f"Yours is {KEY}."], credential=KEY), cache="kept").run("lab")
    assert "Yours is [key]." in repr(run.events)
    assert CORE not in repr(run.events) + left_behind()


@pytest.mark.parametrize("key", [f"{KEY}\n", f"{KEY} ", f"made\nup{CORE}", f"{KEY}é", f"“{KEY}”"])
def test_a_key_that_cannot_be_sent_is_named_as_the_cause_but_not_quoted(server, left_behind, key):
    run = Agent(ChatOpenAI(model="gpt-5-mini", base_url=server.url, api_key=key)).run("lab")
    assert "a stray character in the key" in run.stop_detail
    assert (server.requests, run.unconfirmed.tokens) == ([], 0)
    assert CORE not in repr(run.events) + left_behind()


@pytest.mark.parametrize(
    ("key", "url"),
    [
        (f"{KEY}é", "http://127.0.0.1/v1"),
        (f"made\nup{CORE}", "http://127.0.0.1/v1"),
        ("", f"http://me:{KEY}@127.0.0.1:port/v1"),
        ("", f"http://me:{KEY}@127.0.0.1/v\t1"),
        ("", f"me:{KEY}@127.0.0.1/v1"),
    ],
)
def test_bad_settings_are_refused_without_being_quoted(monkeypatch, key, url):
    monkeypatch.setenv("OPENAI_API_KEY", key)
    with pytest.raises(InputError) as refusal:
        Agent(MODEL, base_url=url)
    assert CORE not in repr(refusal.value) + "".join(traceback.format_exception(refusal.value))


def test_a_short_key_or_a_part_of_one_is_kept_out_of_errors(server, monkeypatch):
    monkeypatch.setenv("OPENAI_API_KEY", "hush")
    server.faults = [mishaps.status(401, "Neither hush nor sk-made****up will do")]
    run = Agent(MODEL, base_url=server.url).run("lab")
    assert run.stop_detail.endswith("(HTTP 401: Neither [key] nor [key] will do)")


def test_no_repr_shows_a_password(server):
    access = Access(base_url=server.url.replace("//", f"//me:{KEY}@"))
    assert CORE not in repr(access) + repr(access.open(MODEL, seed=0))
