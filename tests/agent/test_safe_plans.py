"""With tools that have side effects, nothing runs that the model did not mean."""

import json
import os
from random import Random

import pytest
from langchain_core.messages import AIMessage

from planner_exec import Budget, Task
from planner_exec.agent.plans.reading import Rules, parse_plan
from support import play, prompts, requests
from support.desk import Desk

FORMATS = pytest.mark.parametrize("plan_format", ["python", "text"])
CUT_OFF = {"finish_reason": "length"}

REFUSED = {
    "branches": 'check("O1")\nif #E1.ok:\n    refund("O1")\nelse:\n    apologise()',
    "a trailing condition": 'check("O1")\nrefund("O1") if #E1.ok',
    "a leading condition": "#E1 = check(O1)\nif it is ok: #E2 = refund(O1)",
    "a loop": "#E1 = rows(3)\nfor o in #E1:\n    delete(o.id)",
    "a call in prose": "delete(everything) would be unsafe, so I will not.",
    "prose among steps": "If it is eligible, then\nrefund(O1)",
    "a lead-in": "I must not do this:\ndelete(a)",
    "a thought": "Thought: delete(a)\nanswer(no)",
    "an open thought": "<think>\ndelete(a)",
    "cut off": AIMessage("delete(a)\ndelete(b)", response_metadata=CUT_OFF),
    "a cut-off thought": AIMessage("<think>\ndelete(a)\n", response_metadata=CUT_OFF),
    "a quoting refusal": 'I will not run this:\n```python\ndelete("a")\n```',
    "two blocks": '```\ndelete("a")\n```\n```\ndelete("b")\n```',
    "JSON in a refusal": 'I refuse to send\n[{"tool": "delete", "args": ["a"]}]',
    "one unreadable line": "delete(a)\ndlete(b)",
    "a tool's name alone": "apologise",
    "a field": "check(O1)\nsend(#E1.id)",
    "an unknown keyword": 'write("a", "b", mode="w")',
    "an unknown keyword, unquoted": 'delete(x)\nwrite(a, "b", mode="w")',
    "an early bracket": "answer(Steps: 1) boil 2) pour)",
    "many fallbacks": "delete(" + "a|" * 1_000_000 + "b)",
    "a long line": "delete(" + "a b " * 30_000 + ")",
}


@FORMATS
@pytest.mark.parametrize("case", REFUSED)
def test_a_doubtful_reply_runs_nothing_however_often_it_is_sent(case, plan_format):
    desk = Desk()
    assert desk.play(REFUSED[case], turns=3, plan_format=plan_format) == []
    assert desk.run.actions == 0
    assert "Nothing was run" in prompts(desk.run)[1]


@FORMATS
@pytest.mark.parametrize(
    "thought",
    ["delete(a.txt)\nNo, wrong.\n</think>\n", "<think>delete(a)</think>", "delete(a)</think>\n"],
)
def test_thoughts_are_not_run(thought, plan_format):
    desk = Desk()
    assert (desk.play(f"{thought}answer(done)", plan_format=plan_format), desk.run.won) == (
        [],
        True,
    )


def test_a_game_runs_no_thought_either():
    run = play("lab", "<think>\nexamine(tank)", budget=Budget(turns=2))
    assert run.actions == 0


@FORMATS
@pytest.mark.parametrize("fenced", ["{}", "```python\n{}\n```"])
def test_a_string_that_spans_lines_is_one_argument(plan_format, fenced):
    text = "import jobs\napologise()\n```\n"
    reply = fenced.format(f'write("job.py", """{text}""")')
    assert Desk().play(reply, plan_format=plan_format) == [("write", "job.py", text)]


@FORMATS
def test_a_failure_stops_what_follows_it_unless_the_plan_provides_for_it(plan_format):
    desk = Desk()
    told = desk.told("send(x)\npay(bob)\nsend(y)\nanswer(Paid.)", plan_format=plan_format)
    assert (desk.calls, desk.run.won) == ([("send", "x"), ("pay", "bob")], False)
    assert all(text in told for text in ("send(x): sent", "no funds", "Stopped before send(y)"))
    assert len(Desk().play("pay(bob) or pay(al)\nsend(y)", plan_format=plan_format)) == 3


CHECKED = {"ok": True, "id": 7}
ARGUMENTS = [
    ('check("O1")\nsend(["#E1"])', [CHECKED]),
    ('check(O1)\nsend({"n": "#E1"})', {"n": CHECKED}),
    (
        json.dumps([{"tool": "check", "args": ["O1"]}, {"tool": "send", "args": [["#E1"]]}]),
        [CHECKED],
    ),
    *((f'check(O1)\nsend("{text}")', text) for text in ("#E74C3C", "#1042", "#E1A4C3", "#E74310")),
    ("apologise()\nsend(#E1)", None),
    ('rows(99)\necho("cc @result1 on this")\nsend(#E2)', "cc @result1 on this"),
    ("echo(1.50)\nsend(#E1)", "1.50"),
    ("echo(2024-11-15)\nsend(#E1)", "2024-11-15"),
]


@FORMATS
@pytest.mark.parametrize(("reply", "value"), ARGUMENTS)
def test_an_argument_arrives_as_it_was_meant(reply, value, plan_format):
    assert Desk().play("rows(99)", reply, plan_format=plan_format)[-1] == ("send", value)


@FORMATS
def test_none_is_none_and_a_number_by_reference_is_a_number(plan_format):
    plans = 'find("x", lang=None)\nfind("y")', "find(z, None)\necho(42)\ndouble(#E2)"
    assert Desk().play(*plans, plan_format=plan_format) == [
        ("find", "x", None),
        ("find", "y", "en"),
        ("find", "z", None),
        ("double", 42),
    ]


def test_tools_keep_their_whole_names():
    def delete_all_drafts() -> None: ...

    run = play(
        Task("", [delete_all_drafts]), "delete()", plan_format="text", budget=Budget(turns=1)
    )
    assert (run.actions, "delete_all_drafts()" in requests(run)[0].messages[0].text) == (0, True)


def generated(random):
    """A reply, and the calls that it means if it is run at all."""
    names = iter(range(1000))
    in_python = random.random() < 0.6

    def call():
        name = f"f{next(names)}"
        return (
            f'delete("{name}")' if in_python or random.random() < 0.5 else f"delete({name})",
            name,
        )

    lines, meant, is_doubtful = [], [], False
    for _ in range(random.randint(1, 5)):
        (first, a), (second, b), truth = call(), call(), random.random() < 0.5
        text, calls, is_prose = random.choice(
            [
                *[(first, [a], False)] * 4,
                (f"{first}  # not {second}", [a], False),
                (f"# {first}", [], False),
                (f"if {truth}:\n    {first}\nelse:\n    {second}", [a if truth else b], False),
                (f"{first} if {truth} else {second}", [a if truth else b], False),
                (f"{truth} and {first}", [a] * truth, False),
                (f"for _ in range({2 * truth}):\n    {first}", [a] * 2 * truth, False),
                (f"try:\n    {first}\nexcept Exception:\n    {second}", [a], False),
                (f"def later():\n    {first}", [], False),
                (f'echo("""\n{first}\n""")', [], False),
                (f"any({first} for _ in range(2))", [a], False),
                (f"{first} would be wrong", [], True),
                (f"{first} unless it is needed", [], True),
                (f"Do not run {first}.", [], True),
                (f"Only if they agree:\n{first}", [], True),
                (f"Alternatively\n{first}", [], True),
                (f"> {first}?", [], True),
            ]
        )
        lines.append(text)
        meant += calls
        is_doubtful |= is_prose
    reply = random.choice(["{}", "{}", "```python\n{}\n```"]).replace("{}", "\n".join(lines))
    thought = random.choice(["", "", "<think>\n{}\n</think>\n", "{}\nNo.\n</think>\n"])
    return thought.replace("{}", call()[0]) + reply, [] if is_doubtful else meant


@FORMATS
def test_no_call_is_made_that_the_plan_did_not_mean(plan_format):
    random, desk, ran = Random(14), Desk(), 0
    rounds = int(os.environ.get("PLAN_ROUNDS", 120))
    for _ in range(rounds):
        reply, meant = generated(random)
        desk.calls.clear()
        made = [name for _, name in desk.play(reply, plan_format=plan_format)]
        assert made in ([], meant), reply
        ran += bool(made)
    assert ran > rounds / 20


PIECES = [
    *"()[]{}\"'|,=#@:\n\\`*-. 、（）「」\x00\ud800",
    *["delete", "write", "send", "double", "#E1", "#2", "@result1", " or ", " if ", "None", "```"],
    *["<think>", "</think>", '"""', "1. ", "Plan: ", '{"tool":', "note s1: ", "9" * 5000, "1e999"],
    *['delete("a")', "write(a, b)", "double(2)", "lambda", "print(", "**", "x = "],
]


def test_the_reader_takes_any_text_and_never_runs_a_part_of_a_doubtful_one():
    random, view = Random(14), Desk().task.view()
    for _ in range(int(os.environ.get("FUZZ_ROUNDS", 4000))):
        reply = "".join(random.choices(PIECES, k=random.randint(1, 14)))
        is_strict = random.random() < 0.7
        rules = Rules(is_strict, is_strict and random.random() < 0.5, {"@result1"})
        plan = parse_plan(reply, view, rules)
        assert plan.steps or plan.program or plan.recalls or plan.problems, reply
        assert not (is_strict and plan.problems and (plan.steps or plan.program)), reply
