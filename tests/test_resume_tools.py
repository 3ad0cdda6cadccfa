"""Stopping and resuming in parallel calls and inside a program's loop."""

import json
import threading
import time
from datetime import UTC, date, datetime, timedelta
from decimal import Decimal
from pathlib import Path

import pytest

from planner_exec import Agent, InputError, Run, Task, compare
from support import calling, scripted

COUNT = 60
BATCHES = {
    "steps": ("planner", "\n".join(f"post({n})" for n in range(COUNT)), "answer(ok)"),
    "program": ("planner", f"x = [post(n) for n in range({COUNT})]", "answer(sum(x))"),
    "calls": (
        "full-history",
        calling(*(("post", {"n": n}) for n in range(COUNT))),
        calling(("answer", {"text": "ok"})),
    ),
}


def only_trace():
    [trace] = Path("runs").iterdir()
    return trace


def cut_after_step(number):
    lines = only_trace().read_text().splitlines(keepends=True)
    steps = [n for n, line in enumerate(lines, 1) if json.loads(line)["type"] == "step"]
    only_trace().write_text("".join(lines[: steps[number - 1]]))


@pytest.mark.parametrize("kind", BATCHES)
def test_after_ctrl_c_no_call_starts_and_the_rest_resume_side_by_side(kind, ctrl_c):
    (strategy, *replies), calls = BATCHES[kind], []
    together = threading.Barrier(16, action=ctrl_c, timeout=30)
    again = threading.Barrier(2, timeout=30)

    def post(n: int) -> int:
        calls.append(n)
        if n < 16:
            together.wait()
            time.sleep(0.5)
        elif n < 18:
            again.wait()
        return n

    task = Task("Post.", [post], parallel=True)
    with pytest.raises(KeyboardInterrupt):
        Agent(scripted(*replies), strategy=strategy).run(task)
    assert (sorted(calls), Run.load(only_trace()).actions) == ([*range(16)], 16)
    run = Agent(scripted(replies[1]), strategy=strategy).run(task, resume=True)
    assert (sorted(calls), [s.outcome.ok for s in run.steps]) == ([*range(COUNT)], [True] * 61)


@pytest.mark.parametrize("kind", BATCHES)
def test_calls_that_end_behind_a_slow_one_survive_a_kill(kind):
    (strategy, *replies), calls, at_the_kill = BATCHES[kind], [], []

    def post(n: int) -> int:
        calls.append(n)
        deadline = time.monotonic() + 30
        while n == 0 and not at_the_kill and time.monotonic() < deadline:
            if (text := only_trace().read_text()).count('"type": "result"') == COUNT - 1:
                at_the_kill.append(text)
            time.sleep(0.01)
        return n

    task = Task("Post.", [post], parallel=True)
    whole = Agent(scripted(*replies), strategy=strategy).run(task)
    only_trace().write_text(at_the_kill[0])
    calls.clear()
    run = Agent(scripted(replies[1]), strategy=strategy).run(task, resume=True)
    assert (calls, run.steps) == ([0], whole.steps)


def test_a_loop_goes_on_from_where_it_was_with_its_variables():
    calls = []

    def post(n: int) -> int:
        calls.append(n)
        return n * n

    task = Task("Post.", [post])
    plans = (
        "import random\nbase = random.randint(0, 10**6)",
        "t = 0\nfor n in range(6):\n    t += post(base + n)\nanswer(t)",
    )
    whole = Agent(scripted(*plans)).run(task)
    cut_after_step(4)
    rest, calls[:] = calls[4:], []
    assert (Agent(scripted("")).run(task, resume=True).answer, calls) == (whole.answer, rest)


VALUES = [
    b"\x00\xff",
    Path("a/b"),
    {1: "one", "$": {(1, 2): {3}}},
    (date(2026, 1, 2), datetime(2026, 1, 2, 3, tzinfo=UTC), timedelta(1, 2), Decimal("1.50")),
]


@pytest.mark.parametrize("plan", ["fetch()\nsend(#E1)", "x = fetch()\nsend(x)"])
@pytest.mark.parametrize("value", VALUES)
def test_a_value_is_the_same_after_resuming(value, plan):
    got = []

    def fetch():
        return value

    def send(thing):
        got.append(thing)

    task, agent = Task("Go.", [fetch, send]), Agent(scripted(f"{plan}\nanswer('ok')"))
    assert compare(task, "planner", model=scripted(f"{plan}\nanswer('ok')")).to_pandas().won.all()
    cut_after_step(1)
    assert agent.run(task, resume=True).won
    assert (got, [*map(type, got)]) == ([value] * 2, [type(value)] * 2)


@pytest.mark.parametrize("plan", ["fetch()\nsend(#E1)", "x = fetch()\nsend([x])"])
def test_an_object_that_a_trace_cannot_hold_stops_the_resume_clearly(plan):
    got = []

    def fetch():
        return threading.Event()

    def send(thing):
        got.append(thing)

    task, agent = Task("Go.", [fetch, send]), Agent(scripted(f"{plan}\nanswer('ok')"))
    agent.run(task)
    cut_after_step(1)
    with pytest.raises(InputError, match="send needs an earlier call's Event"):
        agent.run(task, resume=True)
    assert len(got) == 1


def test_a_handlers_calls_are_not_taken_for_the_rest_of_a_failed_batch():
    calls, together = [], threading.Barrier(16, timeout=30)

    def post(n: int) -> int:
        calls.append(n)
        if n < 16:
            together.wait()
        if n == 0:
            raise ValueError("no")
        time.sleep(0.3)
        return n

    program = """
try:
    [post(n) for n in range(20)]
except ValueError:
    [post(n) for n in range(16, 20)]
answer("ok")
"""
    task = Task("Post.", [post], parallel=True)
    cut_after_step(Agent(scripted(program)).run(task).actions - 1)
    calls.clear()
    assert (Agent(scripted("")).run(task, resume=True).answer, calls) == ("ok", [])
