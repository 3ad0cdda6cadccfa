import json

import pytest
from hypothesis import given
from hypothesis import strategies as st

from planner_exec import Parameter, Tool, View
from planner_exec.agent.plans.model import Reference, Rewrite, Template
from planner_exec.agent.plans.reading import parse_plan
from planner_exec.core.notation import written
from planner_exec.worlds.escape.rules import TOOLS
from support import act

AWKWARD = (
    "salt, coarse",
    "keeper's log",
    "jar (empty)",
    "smile :)",
    "a|b",
    "#1",
    '6" nail',
    "鍵、小",
)
VIEW = View(
    "", TOOLS, (Tool("examine_new"),), ("coin", "ニッパー", *AWKWARD), ("slot", "水槽", *AWKWARD)
)
FUNCTIONS = View(
    "",
    (
        Tool("search", "", (Parameter("query"),)),
        Tool("top", "", (Parameter("scores", "array"), Parameter("n", "integer"))),
    ),
)


def steps(reply, view=VIEW):
    plan = parse_plan(reply, view)
    assert plan.problems == []
    return [[(call.tool.name, *call.args) for call in step.options] for step in plan.steps]


@pytest.mark.parametrize(
    "reply",
    [
        "use_item(coin, slot)",
        "#E1 = use_item(coin, slot)",
        "#E1 = use_item[coin, slot]",
        "Plan: Pay first. #E1 = use_item[coin, slot]",
        "Plan: I will use_item(coin) somewhere.\n1. #E1 = use_item(coin, slot)",
        "Here is the plan:\n```text\n1) use_item(coin, slot)\n```",
        "- **Step 1:** `use_item(coin, slot)`",
        "**#E1 = use_item(coin, slot)**",
        "**use_item**(**coin**, **slot**).",
        "＃Ｅ１　＝　use_item（coin，slot）",
        "1 use_item(「coin」、「slot」)",
        "use_item(\"coin\", 'slot')",
        "use_item([coin], <slot>)",
        "use_item(target='slot', item=\"coin\")",
        "Use(Coin, SLOT)  # then examine(slot)",
        "use_item coin, slot",
        "<think>examine(slot)?</think>\nuse_item(coin, slot,)",
    ],
)
def test_the_ways_that_models_write_one_step(reply):
    assert steps(reply) == [[("use_item", "coin", "slot")]]


@pytest.mark.parametrize("name", AWKWARD)
def test_punctuation_in_a_name_is_not_syntax(name):
    expected = [[("use_item", name, name)]]
    assert steps(f"use_item({name}, {name})") == expected
    assert steps(written(act("use_item", name, name))) == expected


def test_two_names_that_spell_a_third_are_still_two_arguments():
    view = View("", TOOLS, (), ("salt", "coarse", "salt, coarse"))
    assert steps("combine_item(salt, coarse)", view) == [[("combine_item", "salt", "coarse")]]


def test_reference_ten_is_not_reference_one():
    reply = "".join(f"#E{n} = search(x)\n" for n in range(1, 11)) + "#E11 = search(#E10 v. #E1)"
    template = Template(("", Reference(10), " v. ", Reference(1), ""))
    assert steps(reply, FUNCTIONS)[-1] == [("search", template)]


def test_unnumbered_steps_count_from_one():
    assert steps("examine_new\nexamine(#E1)") == [[("examine_new",)], [("examine", Reference(1))]]


@pytest.mark.parametrize(
    "reply", ["use_item(coin, slot | 水槽)", "use_item(coin, slot) or use_item(coin, 水槽)"]
)
def test_fallbacks(reply):
    assert steps(reply) == [[("use_item", "coin", "slot"), ("use_item", "coin", "水槽")]]


def test_several_steps_on_a_line():
    assert steps("examine(slot); examine_new()") == [[("examine", "slot")], [("examine_new",)]]


def test_free_text_and_typed_arguments_pass_unaltered():
    assert steps("search(Ｒ２, a|b (issue #1))\ntop([1, 2], 1)", FUNCTIONS) == [
        [("search", "Ｒ２, a|b (issue #1)")],
        [("top", [1, 2], 1)],
    ]


@pytest.mark.parametrize(
    ("reply", "reason"),
    [
        ("", "holds no step"),
        ("I cannot go on.", "holds no step"),
        ("note s1: only a note", "holds no step"),
        ("exmine(slot)", "did you mean 'examine'?"),
        ("use_item(coin)", "takes 2 arguments, not 1"),
        ("examine(slot", "closing ) is missing"),
        ("1 examine(#2)\n2 examine(slot)", "#2 is not an earlier step"),
        ("1 examine(slot)\n2 examine(#E1 #E1)", "one name or one reference"),
        ("examine(slot)\n2. put the coin in", "write it as tool(arguments)"),
        ("First I examine(slot).", "write it as tool(arguments)"),
        ("examine(slot) or whatever", "after the call"),
    ],
)
def test_what_cannot_be_read_comes_with_a_reason(reply, reason):
    [problem] = parse_plan(reply, VIEW).problems
    assert reason in problem


def test_a_reply_that_was_cut_off_is_a_problem():
    assert "cut off" in parse_plan("examine(slot)", VIEW, cut_off=True).problems[0]


def test_notes_drops_recalls_and_prose_are_kept_apart_from_steps():
    plan = parse_plan("Easy.\nnote s3: 酸、強い\ndrop s1 s2\nrecall(old key)\nexamine(slot)", VIEW)
    assert plan.rewrites == [Rewrite(3, "酸、強い"), Rewrite(1, ""), Rewrite(2, "")]
    assert (plan.recalls, plan.remarks, len(plan.steps)) == (["old key"], ["Easy."], 1)


def assert_steps_or_a_reason(reply):
    for view in (VIEW, FUNCTIONS):
        plan = parse_plan(reply, view)
        assert plan.steps or plan.recalls or plan.problems


PIECES = ["use_item", "top", "search", "examine", "coin", "#E1", "note", *"()[]{},|\"'=#:\\\n 1*"]
SCRAPS = st.sampled_from(PIECES) | st.text(max_size=3)
PLANS = [
    "1. examine(slot) // s3 why\n#E2 = use_item(#1, slot|水槽) or examine_new()\ndrop s1",
    "top([1, 2], n=1)\nsearch('a #E1')\nrecall(key)\nnote s2: acid",
    '{"first":{"tool":"examine","args":{"target":["slot","#E1"]},"clue":1},"notes":[{"text":""}]}',
    '[{"tool":"top","args":[[1],2]},{"tool":"search","args":{"query":"#E1"}}]',
]
WORDS = st.sampled_from(["first", "then", "notes", "step", "text", "target", "n", *PIECES[:6]])
VALUES = st.recursive(
    st.none() | st.booleans() | st.integers() | st.floats() | st.text() | WORDS,
    lambda inner: st.lists(inner, max_size=3) | st.dictionaries(WORDS, inner, max_size=3),
    max_leaves=8,
)
STEPS = st.fixed_dictionaries({"tool": WORDS, "args": VALUES}, optional={"clue": VALUES})


@given(st.text() | st.lists(SCRAPS).map("".join))
def test_any_reply_gives_steps_or_a_reason(reply):
    assert_steps_or_a_reason(reply)


@given(st.sampled_from(PLANS), st.lists(st.tuples(st.integers(0, 90), st.integers(0, 9), SCRAPS)))
def test_so_does_a_damaged_plan(reply, damage):
    for start, length, scrap in damage:
        reply = reply[:start] + scrap + reply[start + length :]
        assert_steps_or_a_reason(reply)


@given(VALUES | st.fixed_dictionaries({"steps": st.lists(STEPS, max_size=3) | VALUES}))
def test_so_does_any_json(value):
    assert_steps_or_a_reason(json.dumps(value))


@pytest.mark.parametrize(
    "frame",
    [
        "%s",
        "top(%s, 1)",
        "examine(%s)",
        '{"steps":%s}',
        '{"tool":"top","args":[%s,1]}',
        '{"tool":"search","args":{"query":%s}}',
    ],
)
def test_so_do_deep_nesting_and_huge_numbers(frame):
    for depth in (100, 900, 950, 3000):
        assert_steps_or_a_reason(frame % ("[" * depth + "]" * depth))
        assert_steps_or_a_reason(frame % ('{"a":' * depth + "1" + "}" * depth))
    for number in ("9" * 5000, "9" * 400 + "+1j", "1e999", "NaN", "-" * 3000 + "1"):
        assert_steps_or_a_reason(frame % number)


def test_fallbacks_cannot_multiply_without_end():
    names = "|".join(["coin"] * 101)
    assert "too many fallbacks" in parse_plan(f"use_item({names}, {names})", VIEW).problems[0]
