import asyncio
import threading
from typing import Literal

import pytest
from langchain_core.tools import tool

from planner_exec import Budget, InputError, Run, Task, compare
from planner_exec.core.notation import signature
from planner_exec.worlds.tools.functions import parameters_of
from support import actions, calling, play, prompts, scripted


def rows(table: str, limit: int = 3, order: Literal["up", "down"] = "up") -> list[int]:
    """Some rows.

    More than a prompt needs.
    """
    if table != "sales":
        raise LookupError(f"no table {table}")
    return sorted(range(1, limit + 1), reverse=order == "down")


async def total(numbers: list[int]) -> int:
    await asyncio.sleep(0)
    return sum(numbers)


@tool
def shout(text: str) -> str:
    """Louder."""
    return text.upper()


@tool
async def whisper(text: str) -> str:
    """Quieter."""
    return text.lower()


def test_tools_are_declared_from_their_signatures():
    first, *_ = Task("", [rows]).view().tools
    assert signature(first) == "rows(table, limit?: integer, order?: up|down)"
    assert first.description == "Some rows."


def test_references_pass_whole_values_or_sit_inside_strings():
    plan = """#E1 = rows(sales, order=down)
#E2 = total(#E1)
#E3 = shout(sum of #E1 is #E2)
#E4 = whisper(A)
#E5 = answer(#E3, #E4)"""
    run = play(Task("Add up.", [rows, total, shout, whisper]), plan)
    assert (run.won, run.turns, run.answer) == (True, 1, "SUM OF [3, 2, 1] IS 6, a")
    assert Run.load(run.trace).answer == run.answer


def test_an_exception_is_a_failed_step_and_the_planner_tries_again():
    plans = (f"rows({table})\ntotal(#E1)\nanswer(#E2)" for table in ("sails", "sales"))
    run = play(Task("Add up.", [rows, total], accept=lambda answer: answer == "6"), *plans)
    assert "rows(sails): LookupError: no table sails" in prompts(run)[1]
    assert (run.won, run.turns) == (True, 2)


def test_an_answer_that_is_not_accepted_loses():
    assert play(Task("?", [rows], accept=lambda _: False), "answer(x)").stop_reason == "lost"


@pytest.mark.parametrize("strategy", ["planner", "full-history"])
@pytest.mark.parametrize(("parallel", "together"), [(["meet"], True), (False, False)])
def test_steps_run_together_only_where_that_is_declared_safe(strategy, parallel, together):
    barrier = threading.Barrier(3, timeout=30 if together else 0.05)

    def meet(who: str) -> str:
        barrier.wait()
        return who

    reply = "meet(a)\nmeet(b)\nmeet(c)"
    if strategy != "planner":
        reply = calling(*(("meet", {"who": who}) for who in "abc"))
    run = play(
        Task("", [meet], parallel=parallel), reply, strategy=strategy, budget=Budget(turns=1)
    )
    made = "abc" if together or strategy != "planner" else "a"  # a failure stops a plan
    assert [(s.action.args[0], s.outcome.ok) for s in run.steps] == [(w, together) for w in made]
    assert not together or [step.outcome.value for step in run.steps] == list("abc")


def test_a_dependent_step_waits_and_nothing_overtakes_an_unsafe_one():
    plan = "rows(sales)\ntotal(#E1)\nrows(sales, 4)\nshout(x)\nrows(sales, 5)\nanswer(#E2)"
    run = play(Task("", [rows, total, shout], parallel=[rows, total]), plan)
    assert [action[0] for action in actions(run)] == [
        "rows",
        "rows",
        "total",
        "shout",
        "rows",
        "answer",
    ]
    assert run.answer == "6"


def test_steps_that_run_together_stay_within_the_budget():
    calls = []

    def note(n: int) -> None:
        calls.append(n)

    play(Task("", [note], parallel=True), "note(1)\nnote(2)\nnote(3)", budget=Budget(actions=2))
    assert sorted(calls) == [1, 2]


def test_each_call_has_a_time_limit():
    release = threading.Event()

    def stuck() -> None:
        release.wait()

    async def waiting() -> None:
        await asyncio.Event().wait()

    run = play(Task("", [stuck, waiting], timeout=0.05), "stuck()", "waiting()", "answer(none)")
    release.set()
    assert [step.outcome.text for step in run.steps[:2]] == [
        "stuck took more than 0.05 s.",
        "waiting took more than 0.05 s.",
    ]


def test_a_long_result_stays_out_of_the_prompt_and_can_be_passed_on_or_read():
    plans = (
        "rows(sales, 5000)\ntotal(#E1)",
        "read_result(@result1, 29)",
        "total(@result1)\nanswer(#E1)",
    )
    run = play(Task("", [rows, total]), *plans)
    assert run.answer == str(sum(range(5001)))
    assert "4999" not in prompts(run)[1]
    assert "4999" in prompts(run)[2]
    assert run.peak_prompt_tokens < 1500


def test_compare_works_on_a_task():
    def reply(messages):
        return "answer(6)" if "Plan" in messages[0].text else calling(("answer", {"text": "6"}))

    runs = compare(Task("Add up.", [rows, shout]), model=scripted(reply), workers=2).runs
    assert [(run.strategy, run.answer) for run in runs] == [("planner", "6"), ("full-history", "6")]


@pytest.mark.parametrize(
    ("tools", "options", "complaint"),
    [
        ([lambda: 1], {}, "named function"),
        ([rows, rows], {}, "'rows' is taken"),
        ([rows], {"parallel": ["row"]}, "did you mean 'rows'"),
    ],
)
def test_bad_tools_are_refused(tools, options, complaint):
    with pytest.raises(InputError, match=complaint):
        Task("", tools, **options)


def test_schemas_from_other_languages_are_read():
    fields = {
        "a": True,
        "b": {"type": ["null", "integer"]},
        "c": {"anyOf": [{"$ref": "#/$defs/C"}]},
    }
    schema = {"properties": fields, "$defs": {"C": {"type": "object"}}, "required": ["b"]}
    assert [(p.type, p.required) for p in parameters_of(schema)] == [
        ("string", False),
        ("integer", True),
        ("object", False),
    ]
