import json
import pickle
import sqlite3
from contextlib import closing
from pathlib import Path

import pytest
from langchain_openai import ChatOpenAI

from planner_exec import Agent, Budget, Stage, load_stage
from support import LAB_PLANS, requests, scripted
from support.server import Server


def run(server, stage="lab", seed=0, model="openai:gpt-5-mini", **options):
    return Agent(model, base_url=server.url, **{"cache": "kept", **options}).run(stage, seed=seed)


def rewrite_rows(statement, *values):
    with closing(sqlite3.connect("kept/cache.db")) as database, database:
        database.execute(f"UPDATE Cache SET {statement}", values)


@pytest.mark.parametrize("strategy", ["planner", "full-history"])
def test_a_repeated_run_makes_no_request(server, strategy):
    first, again = (run(server, strategy=strategy, cache=None) for _ in range(2))
    assert len(server.requests) == first.turns
    assert (again.steps, again.usage) == (first.steps, first.usage)
    assert (first.paid, again.paid.cost, again.paid.tokens) == (first.usage, 0, 0)
    assert "paid this time: 0 tokens" in repr(again)


@pytest.mark.parametrize(
    "change",
    [{"seed": 1}, {"model": "openai:gpt-5"}, {"max_output_tokens": 999}, {"cache": False}],
    ids=str,
)
def test_another_sample_model_or_setting_pays_again(server, change):
    run(server)
    other = run(server, **change)
    assert other.paid == other.usage


def test_another_url_pays_again(server):
    run(server)
    with Server() as elsewhere:
        assert run(elsewhere).turns == len(elsewhere.requests)


def test_a_model_objects_settings_are_in_the_key_and_its_secret_is_not(server):
    def paid(temperature, key):
        chat = ChatOpenAI(model="gpt-4o", base_url=server.url, api_key=key, temperature=temperature)
        return run(server, model=chat).paid.tokens > 0

    assert [paid(0, "one"), paid(0, "two"), paid(1, "one")] == [True, False, True]


def test_a_model_object_is_not_cached_unasked():
    for _ in range(2):
        assert Agent(scripted(*LAB_PLANS)).run("lab").paid.tokens > 0


def test_after_an_edit_only_the_requests_from_the_first_change_are_paid(server):
    run(server, strategy="full-history")
    text = json.dumps(load_stage("lab").to_json()).replace("the rust comes away", "it is clean")
    server.requests.clear()
    edited = run(server, Stage.model_validate_json(text), strategy="full-history")
    changed = [r for r in requests(edited) if any("it is clean" in m.text for m in r.messages)]
    assert 0 < len(changed) == len(server.requests) < edited.turns


def test_the_same_request_twice_in_a_run_is_asked_twice():
    model = scripted("", "", "", "", "", "", *LAB_PLANS)
    assert Agent(model, cache="kept").run("lab").won


def test_a_cached_run_ends_where_the_paid_one_did(server):
    first, again = (run(server, budget=Budget(tokens=3000)) for _ in range(2))
    assert (again.stop_reason, again.steps) == ("max_tokens", first.steps)


@pytest.mark.parametrize(
    "damage", ["value = 'x'", "value = NULL", "value = replace(value, 'tank', 'tunk')"]
)
def test_a_damaged_entry_is_a_miss(server, damage):
    first = run(server)
    rewrite_rows(damage)
    assert run(server).steps == first.steps
    assert len(server.requests) > first.turns


def test_a_damaged_database_is_replaced(server):
    Path("kept").mkdir()
    Path("kept/cache.db").write_text("not a database" * 100)
    assert [run(server).paid.tokens > 0 for _ in range(2)] == [True, False]


class Toucher:
    def __reduce__(self):
        return Path.touch, (Path("unpickled"),)


def test_a_row_can_neither_unpickle_nor_delete(server):
    run(server)
    Path("precious").touch()
    rewrite_rows("mode = 4, value = ?, filename = '../precious'", pickle.dumps(Toucher()))
    assert run(server).won
    assert (Path("unpickled").exists(), Path("precious").exists()) == (False, True)
