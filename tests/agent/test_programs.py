import threading
from dataclasses import dataclass
from datetime import date
from typing import Annotated

import pytest
from pydantic import BaseModel, Field

from planner_exec import Budget, Task, Tool
from planner_exec.agent.programs import sandbox
from planner_exec.core.declarations import Declarations
from support import LAB_PLANS, actions, calling, play, prompts, requests
from support.desk import Desk

OBJECTIVES = pytest.mark.parametrize("objective", ["cost", "tokens"])


def test_fields_loops_conditions_dates_and_try_take_one_turn():
    program = """
from datetime import date, timedelta
late = [row["id"] for row in rows(1000) if row["late"]]
for number in late[:2]:
    double(number)
try:
    pay("bob")
except ValueError:
    refund("O1") if check("O1")["ok"] else apologise()
first = next(n for n in late if n > 150)
answer(f"{len(late) * 1.5} {first} {date(2026, 12, 31) + timedelta(days=1)}")
"""
    desk = Desk()
    calls = [("double", 0), ("double", 100), ("pay", "bob"), ("check", "O1"), ("refund", "O1")]
    assert desk.play(program) == calls
    assert (desk.run.answer, desk.run.actions) == ("15.0 200 2027-01-01", 7)


@OBJECTIVES
def test_results_stay_out_of_the_prompt_and_variables_are_shown_and_last(objective):
    desk = Desk()
    desk.play("data = rows(1000)\nprint(len(data))", "answer(data[999]['id'])", objective=objective)
    told = prompts(desk.run)[1]
    assert "data: list of 1,000, first {'id': 0, 'late': True}" in told and "1000" in told
    assert (desk.run.answer, desk.run.peak_prompt_tokens < 600) == ("999", True)


def test_a_steps_long_result_is_a_variable():
    desk = Desk()
    desk.play("rows(1000)", "answer(len(result1))")
    assert (desk.run.answer, "'id': 500" in prompts(desk.run)[1]) == ("1000", False)


def test_nothing_runs_after_the_answer_whatever_the_program_catches():
    assert Desk().play("try:\n    answer('x')\nexcept BaseException:\n    pass\ndelete('a')") == []


REFUSED = {
    "refund()": "needs order",
    "refund('a', 'b')": "takes 1 arguments",
    "refund(order='a', force=True)": "no parameter 'force'",
    "double('two')": "must be of type integer",
    "refnd('a')": "did you mean refund",
    "refund(order_id)": "order_id is not defined",
    "any(pay(w) for w in ['a', 'b'])": "generator",
    "g = (pay(w) for w in ['a', 'b'])": "generator",
    "def f(w):\n    return pay(w)\nnext(f(w) for w in 'ab')": "generator",
    "[1].sort(key=lambda w: pay(w))": "lambda",
    "list(map(pay, ['a']))": "can only be called",
    "eval('pay(1)')": "not available",
    "await pay('a')": "async",
    "check = check('a')": "hides the function",
    "if x\n    pay('a')": "SyntaxError",
}


@pytest.mark.parametrize("line", REFUSED)
def test_a_program_is_checked_before_any_of_it_runs(line):
    desk = Desk()
    assert desk.play(f"sent = send(1)\n{line}", turns=2) == []
    assert REFUSED[line] in prompts(desk.run)[1]


def test_a_key_may_call_a_tool_once_for_each_item():
    desk = Desk()
    desk.play(
        "x = sorted([1, 3, 2], key=double, reverse=True)\nanswer(min(x, key=lambda n: -double(n)))"
    )
    assert ([number for _, number in desk.calls], desk.run.answer) == ([1, 3, 2, 3, 2, 1], "3")


def test_a_generator_is_refused_even_through_an_earlier_programs_function():
    plans = "def f(w):\n    return pay(w)", "x = any(f(w) for w in 'ab')"
    assert Desk().play(*plans) == []
    assert len(Desk().play(plans[0], "x = ' '.join(f(w) for w in 'ab')")) == 2


@OBJECTIVES
def test_after_a_failure_the_planner_knows_what_took_effect(objective):
    desk = Desk()
    told = desk.told(
        "for w in ['al', 'bob', 'cy']:\n    pay(w)\nanswer('Paid')", objective=objective
    )
    assert (desk.calls, desk.run.won) == ([("pay", "al"), ("pay", "bob")], False)
    assert "Took effect: pay(al)" in told and "pay(bob): ValueError: no funds" in told


def test_a_long_list_of_effects_can_be_had_whole():
    plans = "for n in range(400):\n    double(n)\npay('bob')", "answer(len(done_calls))"
    desk = Desk()
    desk.play(*plans)
    assert ("done_calls" in prompts(desk.run)[1], desk.run.answer) == (True, "400")


@pytest.mark.parametrize(
    ("program", "told"),
    [
        ("while True:\n    pass", "time limit"),
        ("x = 'a' * 2**40", "MemoryError"),
        ("print('a' * 10**6)", "characters were cut"),
        ("import os\nprint(os.environ)", "Stopped"),
        ("from pathlib import Path\nprint(Path('notes.txt').read_text())", "Stopped"),
        ("import socket\nx = 1", "ModuleNotFoundError"),
    ],
)
def test_a_program_has_limits_and_the_run_goes_on(program, told, monkeypatch, tmp_path):
    (tmp_path / "notes.txt").write_text("private")
    monkeypatch.setattr(sandbox, "SECONDS", 0.3)
    desk = Desk()
    desk.play(program, "y = 1\nanswer(y)")
    prompt = prompts(desk.run)[1]
    assert (told in prompt, "private" in prompt, len(prompt) < 15_000) == (True, False, True)
    assert desk.run.answer == "1"


def test_the_budget_limits_a_programs_calls():
    desk = Desk()
    run = play(desk.task, "while True:\n    double(1)", budget=Budget(actions=1200))
    assert (run.stop_reason, len(desk.calls)) == ("max_actions", 1200)


def test_safe_calls_in_a_list_run_together():
    barrier = threading.Barrier(3, timeout=30)

    def meet(who: str, loudly: bool = False) -> str:
        barrier.wait()
        return who.upper() if loudly else who

    program = "answer(''.join([meet(w, loudly=w == 'b') for w in 'abc']))"
    assert play(Task("", [meet], parallel=True), program).answer == "aBc"


class Line(BaseModel):
    cents: int = Field(description="In cents, with tax")
    due: date


@dataclass
class Receipt:
    lines: list[Line]


class Session:
    pass


def test_models_are_dicts_and_other_objects_can_still_be_passed_on():
    session = Session()

    def connect():
        return session

    def bill(lines: list[Line], by) -> Receipt:
        assert by is session
        return Receipt(lines)

    program = (
        "r = bill([{'cents': 5, 'due': '2026-01-02'}], connect())\nanswer(r['lines'][0]['due'].day)"
    )
    assert play(Task("", [connect, bill]), program).answer == "2"


def test_a_tool_may_have_a_builtins_name():
    def sum(a: int, b: int) -> int:
        return 100 * a + b

    assert play(Task("", [sum]), "x = sum(1, b=2)\nanswer(x)").answer == "102"


def test_both_sides_get_the_whole_schema_and_each_type_is_named_once():
    def order(
        lines: list[Line], tip: Annotated[int, Field(description="Per mille")] = 0
    ) -> Receipt:
        """Place an order."""

    def reorder(lines: list[Line]) -> Receipt:
        """Again."""

    task = Task("Buy.", [order, reorder])
    instructions = requests(play(task, "answer(x)"))[0].messages[0].text
    assert "tip: int = 0) -> Receipt Place an order.\n  tip: Per mille" in instructions
    assert (instructions.count("Receipt = {"), "In cents" in instructions) == (1, True)
    run = play(task, calling(("answer", {"text": "x"})), strategy="full-history")
    assert "In cents" in str(requests(run)[0].tools[0].schema)


def many(count):
    def tool(name):
        def call(
            key: Annotated[str, Field(description="As printed on its label")], limit: int = 5
        ) -> str:
            return name

        call.__name__, call.__doc__ = name, f"Look up one {name} in the register, by its key."
        return call

    return [tool(f"kind{n}") for n in range(count)]


@OBJECTIVES
def test_with_many_tools_the_planner_gets_names_and_asks_for_details(objective):
    plans = 'describe("kind77")', 'x = kind77("a")\nanswer(x)'
    run = play(Task("Find the last one.", many(300)), *plans, objective=objective)
    first, second = ("\n".join(m.text for m in request.messages) for request in requests(run))
    assert ("kind77" in first, "kind77(key" in first, "kind77(key" in second) == (True, False, True)
    assert (run.answer, run.peak_prompt_tokens < 2000) == ("kind77", True)


def test_a_game_can_be_played_by_programs_and_by_steps_alike():
    program = "for text in examine_new():\n    print(text[:9])"
    run = play("lab", program, *LAB_PLANS[1:], plan_format="python")
    assert (run.won, actions(run)[0], "A tank of" in prompts(run)[1]) == (
        True,
        ["examine", "old device"],
        True,
    )


@pytest.mark.parametrize(
    "reply",
    [
        'if check("O2")["ok"]:  # </think>\n    delete("a")',
        "send(1)\n<think>Hm.</think>\nsend(2)",
        'x = 1\napologise() or delete("a")',
        '- delete("a")\n- send(1)',
        '"I would not run:"\ndelete("a")',
        "refund(orders[0])",
        'f = g = lambda who: pay(who)\nany(f(who) for who in "ab")',
        'def join(g): return any(g)\njoin(pay(who) for who in "ab")',
        "y = " + "+".join(["'a'"] * 350) + "\nsend(y)",
    ],
    ids=range(9),
)
def test_what_only_looks_like_a_plan_has_no_effect(reply):
    assert [call for call in Desk().play(reply) if call[0] != "check"] == []


@pytest.mark.parametrize(
    ("written", "sent"),
    [
        ('"a" if 2 > 1 else "b"', "a"),
        ("[1, 2][0]", 1),
        ("2*3", 6),
        ("it is done", "it is done"),
        ("2024-11-15", "2024-11-15"),
        ('"""x\n</think>\ndelete("b")"""', 'x\n</think>\ndelete("b")'),
    ],
)
def test_an_argument_is_computed_unless_it_is_text(written, sent):
    assert Desk().play(f"send({written})") == [("send", sent)]


def test_done_calls_has_plain_steps_and_keeps_up():
    program = """
for who in ["al", "cy", "cy", "bob"]:
    if ("pay", {"who": who}) not in done_calls:
        pay(who)
"""
    calls = Desk().play('pay("al")', program, program)
    assert [who for _, who in calls] == ["al", "cy", "bob", "bob"]


def test_a_tools_error_or_undecodable_text_does_not_break_the_sandbox():
    def limited():
        raise OSError("rate limit exceeded")

    def blank():
        raise ValueError

    def names():
        return ["caf\udce9.txt"]

    task = Task("Work.", [limited, blank, names])
    last = "try:\n    blank()\nexcept ValueError:\n    answer(x)"
    assert play(task, "x = 5\nlimited()", last).answer == "5"
    assert play(task, "x = names()", "answer(len('ok'))").answer == "2"


@pytest.mark.parametrize("plan", ["pay(1)\nanswer('Paid')", "r = pay(1)\nanswer('Paid')"])
def test_an_error_that_is_returned_stops_a_plan_that_does_not_look_for_it(plan):
    def pay(amount: int):
        return {"error": "no funds"}

    run = play(Task("Pay.", [pay]), plan, "answer(pay(1).get('error'))")
    assert run.answer == "no funds" and "no funds" in prompts(run)[1]


def test_a_preamble_that_tools_share_is_said_once():
    def tool(name):
        def function() -> int: ...

        function.__name__ = name
        function.__doc__ = f"This is a part of the ledger of the north shop. It gives {name}."
        return function

    run = play(Task("?", map(tool, ["cash", "debt", "stock"])), "answer(1)")
    instructions = requests(run)[0].messages[0].text
    assert instructions.count("the ledger") == 1 and "debt() -> int It gives debt." in instructions


def test_short_records_with_no_title_are_spelt_out_in_place_and_long_ones_named():
    def record(**fields):
        return {"type": "object", "properties": fields}

    def long(letter, **more):
        return record(**{letter * 100: {"type": "string"}}, **more)

    nested = record(inner=long("a"))
    tools = [Tool(f"t{n}", returns=r) for n, r in enumerate([nested, long("b"), long("c")])]
    declared = [line for line in Declarations().of(tools) if line.startswith("t")]
    assert declared == ["t0() -> {inner: Record1}", "t1() -> Record", "t2() -> Record2"]
