import asyncio
import json
import re
import sys
import time
from datetime import date
from typing import Annotated, Protocol

import pytest
from langchain_core.messages import ToolMessage
from langchain_core.runnables import RunnableConfig
from langchain_core.tools import (
    InjectedToolArg,
    InjectedToolCallId,
    StructuredTool,
    Tool,
    ToolException,
    tool,
)
from langchain_core.utils.function_calling import convert_to_openai_function
from langgraph.prebuilt import InjectedState, ToolRuntime

from planner_exec import Action, InputError, Task
from planner_exec.core.text import as_text
from support import DATA, act, calling, play, requests, signatures
from support.signatures import Counting, Delivery, Line, Opaque, Size, Tree

both_kinds = pytest.mark.parametrize("kind", [lambda f: f, tool], ids=["plain", "langchain"])


def declared(source):
    return Task("", [source]).view().tools[0]


def call(source, *args):
    task = Task("", [source])
    return task.step(act(task.view().tools[0].name, *args))


def schema_only(name="echo", **fields):
    schema = {"type": "object", "properties": fields}
    return StructuredTool(name=name, description="Echo.", args_schema=schema, func=lambda **a: a)


def test_the_definition_is_the_one_that_the_release_gave():
    assert signatures.definitions() == (DATA / "task-definitions.json").read_text().strip()


@both_kinds
@pytest.mark.parametrize("name", ["models", "enums", "unions", "described"])
def test_a_schema_is_what_langchain_would_send(kind, name):
    source = kind(getattr(signatures, name))
    assert declared(source).schema == convert_to_openai_function(source)["parameters"]


def test_a_baseline_is_sent_the_whole_schema():
    task = Task("", [signatures.models])
    run = play(task, calling(("answer", {"text": [1]})), strategy="full-history")
    offered = requests(run)[0].tools[0]
    assert "In cents" in json.dumps(offered.schema) and offered.description == "Take models."
    assert run.answer == "[1]"


def test_names_and_docstrings_that_langchain_trips_on_still_work():
    def run(args: list[str], callbacks: int, _id, schema: str = "s", **more):
        """Run.

        Args:
            args (list): The words.
            _id: Which.
            gone: No longer taken.
            **more: The rest.
        """
        return args, callbacks, _id, schema

    fields = declared(run).schema["properties"]
    assert [f.get("description") for f in fields.values()] == ["The words.", None, "Which.", None]
    assert call(run, ["a"], 1, 2).value == (["a"], 1, 2, "s")


@both_kinds
def test_a_type_with_no_schema_is_passed_on_as_it_is(kind):
    def keep(thing: Opaque, line: Line | None = None) -> Opaque:
        """Keep."""
        return thing

    thing, task = Opaque(), Task("", [kind(keep)])
    first = task.view().tools[0]
    assert task.step(act("keep", thing)).value is thing
    assert first.returns is None and first.parameters[1].type == "object"
    assert json.dumps(task.definition())


def test_a_type_that_cannot_be_checked_takes_anything():
    class Sized(Protocol):
        def __len__(self): ...

    def size(thing: Sized):
        return len(thing)

    assert call(size, "abc").value == 3


def test_types_and_choices_come_from_the_schema():
    def summary(source):
        return [(p.type, *p.choices) for p in declared(source).parameters]

    sizes, x = ("string", "small", "large"), ("string", "x")
    assert summary(signatures.enums) == [sizes, sizes, x, x, ("integer",)]
    assert summary(signatures.unions) == [("string",), ("integer",), ("string",), ("number",)]
    assert summary(signatures.OTHERS[-1]) == [("object",), ("array",), x, ("string",)]


@both_kinds
def test_a_result_has_a_schema_a_value_and_its_whole_text(kind):
    due = Delivery(date(2030, 1, 2), Line(sku="@result1 #E1" * 200))

    def deliver() -> Delivery:
        """Deliver."""
        return due

    def grow() -> Tree:
        """Grow."""

    returns, outcome = declared(kind(deliver)).returns, call(kind(deliver))
    assert (returns["title"], [*returns["$defs"]]) == ("Delivery", ["Line"])
    assert "Tree" in declared(kind(grow)).returns["$defs"]
    assert declared(kind(signatures.models)).returns is None
    assert outcome.value is due
    assert json.loads(outcome.text) == {"day": "2030-01-02", "line": due.line.model_dump()}
    assert call(kind(grow)).value is None


def test_values_as_text():
    values = [date(2030, 1, 2), [Size.SMALL, {2, 1}], {(1, 2): 3}, b"a", None]
    texts = ["2030-01-02", '["small", [1, 2]]', "{(1, 2): 3}", "b'a'", "null"]
    assert [*map(as_text, values)] == texts


def test_any_value_is_read_by_the_page():
    task, value = Task("", []), list(range(500))
    pages = [task.step(act("read_result", value, page)) for page in range(-1, 5)]
    assert [page.ok for page in pages] == [False, False, True, True, True, False]
    assert "".join(page.text for page in pages if page.ok) == json.dumps(value)
    assert [each.name for each in task.view().tools] == ["answer"]


@both_kinds
def test_none_given_on_purpose_reaches_the_tool(kind):
    def find(lang: str | None = "en"):
        """Find."""
        return [lang]

    task = Task("", [kind(find)])
    actions = (Action.by_name(task.view().tools[0], given) for given in ({}, {"lang": None}))
    assert [task.step(action).value for action in actions] == [["en"], [None]]


@pytest.mark.parametrize(
    ("kinds", "given", "taken"),
    [
        ("integer", "42", 42),
        ("integer", "007", "007"),
        ("integer", "true", "true"),
        ("number", "NaN", "NaN"),
        ("object", '{"a": 1}', {"a": 1}),
        ("array", "[1]", [1]),
        ("array", "a", "a"),
        ("string", 42, "42"),
        ("string", {"a": 1}, '{"a": 1}'),
        (["string", "integer"], "42", "42"),
        (["string", "array"], ["a"], ["a"]),
        (["string", "array"], '["a"]', '["a"]'),
        (None, {"a": 1}, {"a": 1}),
        (None, "42", "42"),
    ],
)
def test_an_argument_is_converted_only_where_its_meaning_is_certain(kinds, given, taken):
    assert call(schema_only(x={"type": kinds} if kinds else {}), given).value == {"x": taken}


@both_kinds
def test_typed_tools_check_their_own_arguments(kind):
    def order(line: Line, note: str = ""):
        """Order."""
        return line

    assert call(kind(order), '{"sku": "a"}').value == Line(sku="a")
    assert "note" in call(kind(order), {"sku": "a"}, {"a": 1}).text


def test_single_input_tools_and_subclasses_work():
    assert call(Tool("shout", lambda text: text.upper(), "Shout."), "a").value == "A"
    assert call(Tool("echo", lambda text: text, "Echo."), 3).value == "3"
    assert declared(Tool("echo", str, "A built-in has no signature.")).returns is None
    counter = Counting()
    assert [call(counter, 2).value, call(counter).value, counter.count] == [2, 3, 3]


@pytest.mark.parametrize("is_async", [False, True])
def test_a_handled_error_is_a_failed_step(is_async):
    def pay(cents: int):
        if cents > 5:
            raise ToolException("no funds")
        return ToolMessage("declined", tool_call_id="1", status="error") if cents else {"paid": 0}

    async def pay_later(cents: int):
        return pay(cents)

    source = StructuredTool.from_function(
        **({"coroutine": pay_later} if is_async else {"func": pay}),
        description="Pay.",
        handle_tool_error=True,
        handle_validation_error="whole cents",
    )
    for given, message in [(9, "no funds"), (1, "declined"), ("x", "whole cents")]:
        outcome = call(source, given)
        assert (outcome.ok, outcome.text) == (False, f"ToolError: {message}")
    assert call(source, 0).value == {"paid": 0}


@both_kinds
def test_injected_arguments_are_hidden_and_supplied(kind):
    def who(
        n: int,
        call_id: Annotated[str, InjectedToolCallId],
        config: RunnableConfig,
        user: Annotated[str, InjectedToolArg] = "guest",
    ):
        """Who."""
        return n, call_id[:5], "configurable" in config, user

    assert [*declared(kind(who)).schema["properties"]] == ["n"]
    assert call(kind(who), 1).value == (1, "call_", True, "guest")


@both_kinds
@pytest.mark.parametrize(
    "need", [Annotated[str, InjectedToolArg], Annotated[dict, InjectedState("a")], ToolRuntime]
)
def test_an_injected_argument_that_cannot_be_supplied_is_refused(kind, need):
    def who(user: need):
        """Who."""

    with pytest.raises(InputError, match="who needs 'user' injected"):
        Task("", [kind(who)])


def test_an_artifact_is_the_value():
    @tool(response_format="content_and_artifact")
    def search() -> tuple[str, list[int]]:
        """Search."""
        return "Two hits.", [1, 2]

    outcome = call(search)
    assert (outcome.text, outcome.value) == ("Two hits.", [1, 2])
    assert declared(search).returns == {"type": "array", "items": {"type": "integer"}}


def test_an_error_keeps_its_lines_up_to_a_cap():
    def fail(lines: int):
        raise ValueError("\n".join(["a line"] * lines))

    assert call(fail, 100).text.count("\n") == 99
    assert len(call(fail, 1000).text) == 2000


def test_unsafe_names_get_unique_aliases():
    names = [
        "Web Search",
        "Web_Search",
        "検索",
        "計算",
        "x" * 70,
        "x" * 71,
        "math.factorial",
        "a-b",
    ]
    names += ["3d", "import", "recall", "solve", "describe", "print", "answer", "read_result"]
    task = Task("", map(schema_only, names), parallel=["検索", "math_factorial"])
    tools = dict(zip(names, task.view().tools, strict=False))
    assert len({each.name for each in task.view().tools}) == len(names) + 1
    assert [name for name, each in tools.items() if each.name == name] == ["Web_Search", "a-b"]
    assert [name for name, each in tools.items() if each.parallel_safe] == [names[2], names[6]]
    for name, each in tools.items():
        assert re.fullmatch(r"[A-Za-z_][\w-]{0,63}", each.name, re.ASCII)
        assert name in each.name or name in each.description
        assert task.step(act(each.name)).value == {}


def test_an_async_tool_that_exits_is_one_failed_step():
    async def leave(how: str):
        if how == "in a task":
            await asyncio.gather(leave("at once"))
        if how == "cancelled":
            raise asyncio.CancelledError
        return how if how == "stay" else sys.exit(3)

    task = Task("", [leave], timeout=5)
    texts = [task.step(act("leave", how)).text for how in ("at once", "in a task", "cancelled")]
    assert texts == ["SystemExit: 3", "SystemExit: 3", "leave was cancelled."]
    assert task.step(act("leave", "stay")).value == "stay"


def test_many_tools_cost_linear_time():
    def seconds(count):
        tools = [schema_only(chr(0x4E00 + n), x={}) for n in range(count)]  # every alias collides
        start = time.process_time()
        task = Task("", tools, parallel=True)
        assert all(task.view().tools is task.view().tools for _ in tools)
        return time.process_time() - start

    assert seconds(1000) < 30 * seconds(100) + 0.5
