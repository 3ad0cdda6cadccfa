import json
import re

import pytest
from hypothesis import given
from hypothesis import strategies as st
from jsonschema import Draft202012Validator

from planner_exec import Agent, Budget, InputError, Parameter, Task, Tool, View, playtest
from planner_exec.agent.plans.model import RECALL, SOLVE, Reference, Rewrite
from planner_exec.agent.plans.reading import parse_plan
from planner_exec.agent.plans.schema import MOST_STEPS, plan_schema
from planner_exec.core.environment import GimmickView
from planner_exec.worlds.escape.rules import TOOLS
from support import actions, prompts, reaction, requests, stage, thing
from support.dial import vault

NAMES = ("salt, coarse", '6" nail', "jar (empty)", "[a|b]", "#1", "c:\\d", "two\nlines", "鍵、小")
KINDS = ("string", "integer", "number", "boolean", "array", "object")
GAME = View(
    "",
    TOOLS,
    (Tool("examine_new"),),
    ("coin", *NAMES),
    ("slot", "safe", *NAMES),
    gimmicks=(GimmickView("safe", "dial", View("", ())),),
)
EMPTY_HANDED = View("", TOOLS, visible=("slot",))
FUNCTIONS = View(
    "",
    (
        Tool("typed", "", tuple(Parameter(kind, kind) for kind in KINDS)),
        Tool(
            "pick",
            "",
            (Parameter("side", choices=NAMES), Parameter("n", "integer", None, (), False)),
        ),
    ),
)


def step(tool, **args):
    return {"tool": tool, "args": args}


def plan(first, *then, **more):
    return {"first": first, "then": list(then), **more}


def calls(value, view=GAME):
    read = parse_plan(value if isinstance(value, str) else json.dumps(value), view)
    assert read.problems == []
    return [[(call.tool.name, *call.args) for call in step.options] for step in read.steps]


def schema_of(view, **options):
    extras = [SOLVE, RECALL] if view.gimmicks else []
    return plan_schema(view, [*view.tools, *view.macros, *extras], **options)


def admitted(schema, root):
    """Values of the part of JSON Schema that plans use."""
    if "$ref" in schema:
        return admitted(root["$defs"][schema["$ref"].rpartition("/")[2]], root)
    if "anyOf" in schema:
        return st.one_of(admitted(form, root) for form in schema["anyOf"])
    if "enum" in schema:
        return st.sampled_from(schema["enum"])
    if "pattern" in schema:
        return st.from_regex(schema["pattern"], fullmatch=True)
    if "properties" in schema:
        return st.fixed_dictionaries(
            {k: admitted(v, root) for k, v in schema["properties"].items()}
        )
    if "items" in schema:
        items = admitted(schema["items"], root)
        return st.lists(items, min_size=schema["minItems"], max_size=schema["maxItems"])
    return {
        "string": st.text(max_size=schema.get("maxLength")) | st.sampled_from(["a #E1", *NAMES]),
        "integer": st.integers(schema.get("minimum"), schema.get("maximum")) | st.just(2.0),
        "number": st.floats(allow_nan=False, allow_infinity=False),
        "boolean": st.booleans(),
        "null": st.none(),
        "array": st.lists(st.integers()),
        "object": st.dictionaries(st.text(), st.text()),
    }[schema["type"]]


@pytest.mark.parametrize("options", [{}, {"most_steps": 3, "reasons": True, "to_note": [2, 5]}])
@pytest.mark.parametrize("view", [GAME, EMPTY_HANDED, FUNCTIONS], ids=["game", "bare", "functions"])
def test_whatever_the_schema_admits_is_read_unless_it_refers_to_no_earlier_action(view, options):
    schema = schema_of(view, **options)
    Draft202012Validator.check_schema(schema)

    @given(admitted(schema, schema))
    def check(value):
        Draft202012Validator(schema).validate(value)
        read = parse_plan(json.dumps(value, ensure_ascii=False), view)
        labels = [step.label for step in read.steps]
        for problem in read.problems:
            match = re.fullmatch(r"Cannot read step (\d+): #(\d+) is not an earlier .*", problem)
            assert match, problem
            assert int(match[2]) >= int(match[1]) or int(match[2]) not in labels
        acts = [s for s in (value["first"], *value["then"]) if s["tool"] != "recall"]
        assert len(read.steps) + len(read.problems) >= len(acts)

    check()


def test_a_reference_to_a_later_step_is_no_colour_where_no_text_is_taken():
    read = parse_plan(json.dumps(plan(step("pick", side=NAMES[0], n="#E10"))), FUNCTIONS)
    assert "#10 is not an earlier" in read.problems[0]


LOOK = step("examine", target="slot")


@pytest.mark.parametrize(
    "value",
    [
        plan(step("kick", target="slot")),
        plan(step("solve", gimmick="slot")),
        plan(step("examine")),
        plan(step("examine", target="slot", item="coin")),
        plan(step("examine", target="coin")),
        plan(step("examine", target="#E1")),
        plan(LOOK, step("use_item", item="slot", target="slot")),
        plan(LOOK, step("recall", words="a" * 1001)),
        plan(LOOK, *[LOOK] * MOST_STEPS),
        plan(LOOK, notes=[]),
    ],
)
def test_what_the_schema_rules_out(value):
    validator = Draft202012Validator(schema_of(GAME))
    assert validator.is_valid(plan(LOOK, step("use_item", item="#E1", target=["slot", "safe"])))
    assert not validator.is_valid(value)


def test_the_schema_keeps_to_strict_mode():
    def check(part):
        if part.get("type") == "object":
            assert (part["required"], part["additionalProperties"]) == (
                [*part["properties"]],
                False,
            )
        assert not re.search(r'["\n]', "".join(map(str, part.get("enum", []))))
        return part

    json.loads(json.dumps(schema_of(GAME, reasons=True, to_note=[1])), object_hook=check)


@pytest.mark.parametrize("name", NAMES)
def test_a_name_arrives_intact_as_it_is_and_as_the_schema_spells_it(name):
    spelt = schema_of(GAME)["$defs"]["inventory"]["enum"][GAME.inventory.index(name)]
    assert calls(plan(step("use_item", item=name, target=spelt))) == [[("use_item", name, name)]]
    assert calls(plan(step("pick", side=spelt)), FUNCTIONS) == [[("pick", name, None)]]


def test_references_fallbacks_recalls_and_notes():
    value = plan(
        LOOK,
        step("use_item", target=["slot", "safe"], item="#E1"),
        step("recall", words="old key"),
        notes=[{"step": 3, "text": "acid"}, {"step": 4, "text": ""}],
    )
    assert calls(value)[1] == [
        ("use_item", Reference(1), "slot"),
        ("use_item", Reference(1), "safe"),
    ]
    read = parse_plan(json.dumps(value), GAME)
    assert (read.recalls, read.rewrites) == (["old key"], [Rewrite(3, "acid"), Rewrite(4, "")])


@pytest.mark.parametrize(
    "reply",
    [
        LOOK,
        [LOOK],
        {"thought": "Look.", "steps": [{"tool": "Examine", "args": ["SLOT"]}]},
        f"<think>{{}}</think>Here it is:\n```json\n{json.dumps(plan(LOOK), indent=2)}\n```",
    ],
)
def test_the_ways_that_unconstrained_models_write_json(reply):
    assert calls(reply) == [[("examine", "slot")]]


def test_what_follows_the_json_is_reported():
    assert parse_plan(f"{json.dumps(LOOK)}\nexamine(safe)", GAME).remarks == ["examine(safe)"]


@pytest.mark.parametrize(
    ("reply", "reason"),
    [
        ('{"first": {"tool": "exam', "Cannot read the JSON: Unterminated string"),
        ('{"steps": []}', "holds no step"),
        (plan(LOOK, {"args": {}}), "then.1.tool: Field required"),
        (plan(step("exmine", target="slot")), "did you mean 'examine'?"),
        (plan(LOOK, step("use_item", item="coin")), "step 2: target is missing"),
        (plan(step("examine", thing="slot")), "has no parameter 'thing'"),
        (plan(step("examine", target={})), "must be a name"),
        ({"tool": "examine", "args": ["slot", "safe"]}, "takes 1 arguments, not 2"),
        (plan(LOOK, step("examine", target="#E2")), "#2 is not an earlier step"),
    ],
)
def test_json_that_cannot_be_read_comes_with_a_reason(reply, reason):
    [problem] = parse_plan(reply if isinstance(reply, str) else json.dumps(reply), GAME).problems
    assert reason in problem


CELL = stage(
    thing("mat", reaction(gives="key, brass")), thing("door", reaction("key, brass", "goal"))
)
ESCAPE = plan(step("examine", target="mat"), step("use_item", item="#E1", target="door"))


def play(server, world, *replies, **options):
    server.replies = [reply if isinstance(reply, str) else json.dumps(reply) for reply in replies]
    options = {"plan_format": "json", "base_url": server.url, **options}
    return Agent("openai:local", **options).run(world)


def sent(server):
    return [request["response_format"]["json_schema"]["schema"] for request in server.requests]


def test_an_invalid_reply_goes_back_once_under_the_same_schema(server):
    run = play(server, CELL, '{"first": {', ESCAPE)
    assert actions(run) == [["examine", "mat"], ["use_item", "key, brass", "door"]]
    assert "Cannot read the JSON" in prompts(run)[1]
    first, second = sent(server)
    assert first == second
    Draft202012Validator(first).validate(ESCAPE)
    assert not re.search("key|goal|solve|recall", json.dumps(first))


def test_json_is_read_where_text_was_asked_for(server):
    run = play(server, CELL, ESCAPE, plan_format="text")
    assert run.won
    assert "response_format" not in server.requests[0]
    assert "JSON" not in requests(run)[0].messages[0].text


def test_a_hand_off(server):
    value = plan(step("solve", gimmick="safe"), step("use_item", item="#E1", target="door"))
    assert play(server, vault(), value).won
    Draft202012Validator(*sent(server)).validate(value)


def test_a_task_with_typed_arguments(server):
    def total(numbers: list[int], start: int = 0) -> int:
        return sum(numbers, start)

    value = plan(
        step("total", numbers=[1, 2], start=None),
        step("total", numbers=[4], start="#E1"),
        step("answer", text='It is "#E2".'),
    )
    assert play(server, Task("Add.", [total]), value).answer == 'It is "7".'
    Draft202012Validator(*sent(server)).validate(value)


def test_inline_memory_offers_notes_on_the_numbered_texts(server):
    clue = "This vault opens at noon, says a rambling note on the weather and the harvest, " * 3
    study = stage(
        *(thing(name, message=f"{name}: {clue}") for name in "abcd"),
        *(thing(name, reaction(gives=f"{name} dust")) for name in "xy"),
    )
    *reading, last = (step("examine", target=name) for name in "abcdxy")
    noting = plan(last, notes=[{"step": 1, "text": "vault opens noon"}])
    options = {"memory": "inline", "memory_tokens": 400, "budget": Budget(turns=4)}
    run = play(server, study, plan(*reading[:4]), plan(reading[4]), noting, **options)
    Draft202012Validator(sent(server)[2]).validate(noting)
    assert '"notes"' in requests(run)[2].messages[0].text
    assert "(inferred) vault opens noon" in prompts(run)[3]


def test_a_playtester_gives_its_reason_and_clue(server):
    value = plan(
        ESCAPE["first"] | {"clue": None, "reason": "guess"},
        ESCAPE["then"][0] | {"clue": 1, "reason": "It is a key."},
    )
    server.replies = [json.dumps(value)]
    options = {"model": "openai:local", "base_url": server.url, "plan_format": "json"}
    [run] = playtest(CELL, personas=["forgetful"], runs=1, **options).runs
    assert [(step.clue, step.reason) for step in run.steps] == [
        (None, "guess"),
        (1, "It is a key."),
    ]
    schema = server.requests[0]["response_format"]["json_schema"]["schema"]
    Draft202012Validator(schema).validate(value)
    assert schema["properties"]["then"]["maxItems"] == 3


def test_a_player_that_ignores_the_schema_and_a_baseline_play_as_before(cli):
    def played(*options):
        runs = cli("bench", "lab", "--json", *options).json["runs"]
        return {run["strategy"]: (run["won"], run["actions"], run["input_tokens"]) for run in runs}

    text, as_json = played(), played("--plan-format", "json")
    assert as_json["full-history"] == text["full-history"]
    assert as_json["planner"][:2] == text["planner"][:2]
    assert as_json["planner"][2] != text["planner"][2]


def test_an_unknown_format_is_refused():
    with pytest.raises(InputError, match="unknown plan format 'jsn'; did you mean 'json'"):
        Agent(plan_format="jsn")
