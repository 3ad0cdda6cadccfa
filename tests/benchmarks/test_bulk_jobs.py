import json
import time
from concurrent.futures import ThreadPoolExecutor
from datetime import date
from importlib import import_module
from pathlib import Path

import pytest

from planner_exec import Run
from support import ROOT, calling, play


@pytest.fixture
def bulk(monkeypatch):
    monkeypatch.syspath_prepend(ROOT / "benchmarks")
    return import_module("bulk_jobs")


def answering(text):
    return "answer", {"text": str(text)}


def attempt(job, *calls):
    return play(job(0, "bulk-job"), calling(*calls), strategy="full-history")


def read(job, *calls):
    return [step.outcome.value for step in attempt(job, *calls, answering("")).steps[:-1]]


def test_the_sum_must_be_exact(bulk):
    [expenses] = read(bulk.aggregate, ("list_expenses", {}))
    wanted = {"department": "Research", "category": "travel", "status": "approved"}
    total = sum(e["amount_cents"] for e in expenses if wanted.items() <= e.items())
    assert len(expenses) == 1000
    assert attempt(bulk.aggregate, answering(f"{total:,} cents.")).won
    assert not attempt(bulk.aggregate, answering(total + 1)).won
    assert not attempt(bulk.aggregate, answering(f"{total} or {total + 1}")).won


def test_each_credit_must_be_issued_once(bulk):
    customers, shipments = read(bulk.join, ("list_customers", {}), ("list_shipments", {}))
    premium = {customer["id"] for customer in customers if customer["plan"] == "premium"}
    credits = [
        ("issue_credit", {"shipment_id": s["id"], "amount_cents": s["fee_cents"]})
        for s in shipments
        if s["status"] == "lost" and s["customer_id"] in premium
    ]
    assert (len(customers) + len(shipments), len(credits)) == (1000, 15)
    assert attempt(bulk.join, *credits, answering("done")).won
    assert not attempt(bulk.join, *credits[1:], answering("done")).won
    assert not attempt(bulk.join, *credits, credits[0], answering("done")).won


def test_every_late_ticket_must_be_named(bulk):
    pages = read(bulk.paging, *(("list_tickets", {"page": n}) for n in range(1, 11)))
    tickets = [ticket for page in pages for ticket in page["tickets"]]
    late = [
        t["id"]
        for t in tickets
        if t["priority"] == "urgent" and t["opened_on"].startswith("2026-03") and t["closed_on"]
        if (date.fromisoformat(t["closed_on"]) - date.fromisoformat(t["opened_on"])).days > 14
    ]
    assert len(tickets) == 1000
    assert attempt(bulk.paging, answering(late)).won
    assert not attempt(bulk.paging, answering(late[1:])).won


def test_results_are_priced_in_the_prompts_that_follow_them(bulk):
    def added(*plans, **options):
        run = Run.load(play(bulk.aggregate(0, "bulk-job"), *plans).trace)
        return bulk.with_results_shown(run, **options).tokens - run.usage.tokens

    assert added("list_expenses()", 'answer("0")') == pytest.approx(40_000, rel=0.25)
    at_once = 'list_expenses()\nanswer("0")'
    assert added(at_once) == 0
    assert added(at_once, closing_turn=True) > 30_000


def test_relayed_runs_wait_together_and_are_reported_later(bulk, capsys):
    def appears(directory, pattern):
        deadline = time.monotonic() + 20
        while not (found := [*directory.glob(pattern)]) and time.monotonic() < deadline:
            time.sleep(0.05)
        return found

    call = json.dumps({"name": "answer", "arguments": {"text": "0"}})
    replies = {"full-history": call, "planner": 'answer("0")'}
    with ThreadPoolExecutor() as pool:
        status = pool.submit(bulk.main, ["--model", "relay:chat", "--max-turns", "1"])
        # The run that starts last is answered first.
        seen = []
        for strategy, reply in replies.items():
            for job in ("paging", "join", "aggregate"):
                directory = Path("chat", f"{strategy}-bulk-{job}")
                [request] = appears(directory, "*.request.txt")
                seen.append(not (directory / "DONE").exists())
                request.with_name(request.name.replace("request", "reply")).write_text(reply)
                seen.append(bool(appears(directory, "DONE")))
        assert status.result() == 0
    assert all(seen)
    played = capsys.readouterr().out
    assert "| planner, played by relay | bulk | 0 of 3 | 3 |" in played
    assert bulk.main(["--report"]) == 0
    assert capsys.readouterr().out == played


@pytest.mark.parametrize("arguments", [[], ["--report"], ["--list", "--tasks", "bulk/none"]])
def test_bad_input_is_one_line(bulk, capsys, arguments):
    assert bulk.main(arguments) == 2
    assert len(capsys.readouterr().err.splitlines()) == 1
