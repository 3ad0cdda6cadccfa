"""What is wrong, ambiguous or too large gets one line with the file, the place and the cause."""

import json
from contextlib import suppress

import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from planner_exec import InputError, load_stage
from planner_exec.files.limits import MAX_BYTES, MAX_VALUES
from support import reaction, thing

ASSIGNED = 'object_definitions = [{"name": "a"}]\n'
SAMPLES = {
    "s.json": '{"object_definitions": [{"name": "a", "reactions": [{"keep item": true},]}]} // c',
    "s.yaml": "notes: {route: [[a, b]]}\nobject_definitions:\n- &a {name: !!str a}\n- <<: *a\n",
    "s.py": 'room_state = "r"\nobject_definitions = [{"name": -1, "hidden": True}]\nf(x[0])\n',
}


def test_an_unknown_key_is_placed_and_its_nearest_named(refusal):
    things = [thing("tank", {}, {"requird item": "x"})]
    assert refusal("s.json", "/*\n*/" + json.dumps(things, indent=1)) == (
        "s.json, line 10, object 'tank', reaction 2: "
        "unknown key 'requird item'; did you mean 'required item'?"
    )


@pytest.mark.parametrize(
    ("name", "content", "complaint"),
    [
        ("s.json", " \n", "the file is empty"),
        ("s.json", "[]", "'object_definitions': expected a list of 1 or more"),
        ("s.json", '[{"name": "a"}\n{"name": "b"}]', "line 2: not valid JSON"),
        ("s.json", '[{"name": "a"},,]', "not valid JSON"),
        ("s.json", '[{"name": NaN}]', "NaN is not a value"),
        ("s.json", '[{"name": "a",\n"name": "b"}]', "line 2, object 'a': the key 'name' is given"),
        ("s.json", '[{"name": " "}]', "object 1: 'name' is empty"),
        ("s.json", '[{"name": "\\ud800"}]', "surrogate"),
        ("s.json", '[{"name": ["a", "b"]}]', "expected one piece of text, found a list"),
        ("s.json", '{"doors": [], "format_version": 3}', "format_version 3 is newer than 2"),
        ("s.json", b'[\n"\x81\xff"]', "save the file as UTF-8"),
        ("s.yaml", "- name: a\n  Name: b", "given twice, first on line 1"),
        ("s.yaml", "- name: a\n  hidden: maybe", "'hidden': expected true or false, found 'maybe'"),
        ("s.yaml", "- name: a\n\thidden: no", "not tabs"),
        ("s.yaml", "- name: a\n---\n- name: b", "line 3: a second YAML document"),
        ("s.yaml", "- !!python/name:len x", "is not plain data"),
        ("s.yaml", "&a [*a]", "the alias *a"),
        (
            "s.yaml",
            "item_combinations: [{item1: a, item2: b, resultItem: c, keep: d}]",
            "keep must",
        ),
        ("s.py", "x = 1", "no top-level assignment"),
        ("s.py", "x = (", "not valid Python"),
        ("s.py", 'object_definitions = [\n{"name": f(1)}]', "'name': f(1) is not a literal"),
        ("s.py", 'object_definitions = [{"name": "a", "name": "b"}]', "given twice"),
        ("s.py", ASSIGNED + 'room_state = f"{x}"', "line 2, room_state"),
    ],
)
def test_a_mistake_is_named(refusal, name, content, complaint):
    message = refusal(name, content)
    assert message.startswith(name)
    assert complaint in message


@pytest.mark.parametrize(
    "change",
    [
        "object_definitions = []",
        "object_definitions += more",
        "object_definitions.append(more)",
        "if hard: object_definitions[0]['hidden'] = True",
        "del object_definitions[0]",
        "for thing in object_definitions: thing['reactions'].clear()",
        "def setup(): object_definitions.pop()\nsetup()",
    ],
)
def test_python_that_changes_a_list_is_ambiguous(refusal, change):
    message = refusal("s.py", ASSIGNED + change)
    assert message.startswith("s.py, line 2: object_definitions is assigned on line 1 and")


@pytest.mark.parametrize("name", SAMPLES)
def test_limits(refusal, name):
    assert "16 MB" in refusal(name, b" " * (MAX_BYTES + 1))
    assert "nested deeper" in refusal(name, "[" * 60 + "]" * 60)
    assert "nested deeper" in refusal(name, "[" * 100_000)


@pytest.mark.parametrize("name", ["s.json", "s.py"])
def test_too_many_values(refusal, name):
    assert "500,000 keys and values" in refusal(name, "[" + "1," * MAX_VALUES + "]")


@pytest.mark.parametrize(
    ("seed", "growth", "complaint"),
    [
        ("x", "[*A, *A, *A]", "keys and values"),
        ("{k: v}", "{<<: [*A, *A, *A]}", "keys and values"),
        ("x" * 100_000, "[*A, *A, *A]", "16 MB"),
        ("x", "[*A]", "nested deeper"),
    ],
    ids=["lists", "merges", "text", "depth"],
)
def test_alias_bombs(refusal, seed, growth, complaint):
    levels = (f"- &a{n + 1} {growth.replace('A', f'a{n}')}" for n in range(99))
    message = refusal("s.yaml", "\n".join([f"- &a0 {seed}", *levels]))
    assert complaint in message
    assert "aliases" in message


def test_a_stage_of_5000_actions_is_within_the_limits(load):
    things = [thing(f"box {n}", reaction("key", "key", message="word " * 60)) for n in range(5000)]
    assert len(load("s.json", json.dumps(things, indent=4)).object_definitions) == 5000


@settings(max_examples=600, suppress_health_check=[HealthCheck.function_scoped_fixture])
@given(
    name=st.sampled_from(list(SAMPLES)),
    start=st.integers(0, 90),
    length=st.integers(0, 3) | st.just(99),
    noise=st.binary(max_size=20) | st.text("[]{},:\"'\\#/*&!<-?|\n 0a", max_size=4).map(str.encode),
)
def test_any_bytes_load_or_raise_input_error(load, name, start, length, noise):
    sample = SAMPLES[name].encode()
    with suppress(InputError):
        assert load(name, sample[:start] + noise + sample[start + length :]).object_definitions


@pytest.mark.parametrize(
    ("content", "line", "remedy"),
    [
        ("- name: a\n  message: It reads: run", 2, 'text that holds ": " in quotes'),
        ("- {name: a, message: It reads: run}", 1, 'text that holds ": " in quotes'),
        ("- name: a\n\u3000message: b", 2, "not full-width ones"),
        ("object_definitions:\n\u3000- name: a\n\u3000\u3000message: b", 2, "not full-width ones"),
        ("object_definitions:\n  - name: a\n\u3000\u3000message: b", 3, "not full-width ones"),
        ("- name: a\n  message：b\n- name: c", 2, 'not the full-width "："'),
        ("- name：a\n  message: b", 1, 'not the full-width "："'),
        ("- name：a", 1, 'not the full-width "："'),
        ("- {name: a, message：b}", 1, 'not the full-width "："'),
        ("- {name: a, message: Old, and heavy.}", 1, "text that holds a comma in quotes"),
    ],
)
def test_a_slip_in_yaml_comes_with_its_remedy(refusal, content, line, remedy):
    message = refusal("s.yaml", content)
    assert message.startswith(f"s.yaml, line {line}")
    assert remedy in message


def test_a_name_without_its_ending_is_completed(load):
    load("tea.yaml", "- name: a")
    for name, meant in (("tea", "'tea.yaml'"), ("store", "'store:'")):
        with pytest.raises(InputError, match=f"did you mean {meant}"):
            load_stage(name)
