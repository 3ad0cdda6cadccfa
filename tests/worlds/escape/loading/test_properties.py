"""Whatever a file holds, it opens as a world or is refused in one line."""

import json
from contextlib import closing
from copy import deepcopy
from functools import partial
from pathlib import Path

import pytest
import yaml
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from planner_exec import InputError
from planner_exec.worlds import open_world
from planner_exec.worlds.escape.loading import bundled_stages
from planner_exec.worlds.escape.loading.schema import stage_schema
from planner_exec.worlds.plugins import find_gimmick, installed_kinds
from support import ROOT

examples = partial(settings, suppress_health_check=[HealthCheck.function_scoped_fixture])

WRITERS = {"s.json": json.dumps, "s.yaml": yaml.safe_dump, "s.py": repr}
SCHEMA = stage_schema()
KEYS = sorted({k for s in (SCHEMA, *SCHEMA["$defs"].values()) for k in s.get("properties", ())})
STAGES = ["lab-ja", "assay-office", "dagashi-ja", "mountain-inn", "signal-box"]
DOMAIN = yaml.safe_load((ROOT / "gimmicks/dialogue/domains/night-guest.yaml").read_bytes())

AWKWARD = ["", " ", "goal", "007", "-1", "1e999", "9" * 5000, "²", "{0}", "a\nb", "\0", "\ud800"]
words = st.sampled_from(AWKWARD) | st.text(st.characters(exclude_characters="/\\~"), max_size=5)
scalars = st.none() | st.booleans() | st.integers(-2, 50) | st.integers() | st.floats() | words
keys = st.sampled_from(KEYS) | words
values = st.recursive(
    scalars,
    lambda inner: st.lists(inner, max_size=3) | st.dictionaries(keys, inner, max_size=3),
    max_leaves=6,
)


def places(value):
    """Every (container, key) inside it."""
    if isinstance(value, dict | list):
        for key in value if isinstance(value, dict) else range(len(value)):
            yield value, key
            yield from places(value[key])


@st.composite
def mutations(draw, original):
    root = [deepcopy(original)]
    for _ in range(draw(st.integers(1, 2))):
        everywhere = st.sampled_from(list(places(root)))
        (container, key), (other, other_key) = draw(everywhere), draw(everywhere)
        match draw(st.sampled_from(["replace", "replace", "borrow", "remove"])):
            case "remove" if container is not root:
                del container[key]
            case "borrow":
                container[key] = deepcopy(other[other_key])
            case _:
                container[key] = draw(scalars | values)
    return root[0]


def opens_or_is_refused(name, content):
    data = content if isinstance(content, bytes) else content.encode(errors="backslashreplace")
    Path(name).write_bytes(data)
    try:
        with closing(open_world(name)) as world:
            world.reset(0)
            assert world.view().tools
    except InputError as error:
        assert len(str(error).splitlines()) == 1


def with_gimmick(kind, config):
    return [{"name": "it", "gimmick": {"type": kind, "config": config, "item to retrieve": "goal"}}]


names = st.sampled_from(list(WRITERS))


@examples(max_examples=200)
@given(
    name=names | st.just("s.txt"),
    mark=st.sampled_from([b"", b"\xef\xbb\xbf", b"\xff\xfe", b"\xfe\xff", b"\xff\xfe\0\0"]),
    data=st.binary() | st.text().map(str.encode),
)
def test_any_bytes(name, mark, data):
    opens_or_is_refused(name, mark + data)


@examples(max_examples=200)
@given(name=names, value=values | st.lists(st.dictionaries(keys, values, max_size=4), max_size=2))
def test_any_value(name, value):
    opens_or_is_refused(name, WRITERS[name](value))


YAML = [
    *("- ", "name: ", "a", "\n", "  ", "\t", ": ", "? ", "[", "]", "{", "}", ", ", "|", ">9", '"'),
    *("&a ", "*a ", "<<: ", "!!binary ", "!!set ", "!!int ", "!x ", "!<%ff> ", "~", "2001-02-30"),
    *("---\n", "...\n", "%YAML 9.9\n", "%TAG ! %\n", '"\\UFFFFFFFF"', '"\\ud800"', "\x85", "\x7f"),
]


@examples(max_examples=300)
@given(st.lists(st.sampled_from(YAML), max_size=10))
def test_any_yaml(pieces):
    opens_or_is_refused("s.yaml", "".join(pieces))


ATOMS = ["x", "'a'", "b'a'", "1j", "...", "None", "1e999", "0x" + "f" * 5000, "'\\ud800'", "'\\q'"]
FORMS = [
    *("[A, B]", "(A,)", "{A}", "{A: B}", "{'name': A}", "{**A}", "[*A]", "-A", "A + B", "A[B]"),
    *("dict(name=A)", "f'{A}'", "[A for x in B]", "(lambda: A)", "(x := A)", "(A).b", "(await A)"),
]
STATEMENTS = [
    *("x = A", "x = B", "x += A", "x: A", "x, *y = A", "x[A] = B", "del x", "x.append(A)", "A"),
    *("if A:\n x = B", "def x(): return A", "from y import *", "import x", "class x(A): B", " A"),
]


def filled(forms, parts):
    def fill(form, a, b):
        return form.translate({ord("A"): a, ord("B"): b})

    return st.builds(fill, st.sampled_from(forms), parts, parts)


expressions = st.recursive(st.sampled_from(ATOMS), partial(filled, FORMS), max_leaves=6)


@examples(max_examples=200)
@given(st.lists(filled(STATEMENTS, expressions), max_size=3))
def test_any_python(statements):
    source = "\n".join(statements).replace("x ", "object_definitions ")
    opens_or_is_refused("s.py", source)


@pytest.mark.parametrize("stage", STAGES)
@examples(max_examples=30)
@given(name=names, data=st.data())
def test_a_changed_stage(stage, name, data):
    changed = data.draw(mutations(json.loads(bundled_stages()[stage].read_bytes())))
    opens_or_is_refused(name, WRITERS[name](changed))


@pytest.mark.parametrize("kind", installed_kinds())
@examples(max_examples=60)
@given(data=st.data())
def test_a_changed_gimmick(kind, data):
    config = data.draw(mutations(find_gimmick(kind)().model_dump(mode="json")))
    opens_or_is_refused("s.json", json.dumps(with_gimmick(kind, config)))


def test_a_line_break_in_a_settings_name_stays_out_of_the_refusal():
    opens_or_is_refused("s.json", json.dumps(with_gimmick("number-lock", {"a\nb": 1})))


@examples(max_examples=60)
@given(st.lists(st.text("#.@>aAbB", max_size=4) | words, max_size=4), scalars | st.lists(words))
def test_any_store_map(rows, products):
    config = {"map": rows, "products": products}
    opens_or_is_refused("s.json", json.dumps(with_gimmick("store", config)))


@examples(max_examples=60)
@given(domain=mutations(DOMAIN), speech=st.booleans(), is_inline=st.booleans())
def test_a_changed_dialogue_domain(domain, speech, is_inline):
    Path("domain.json").write_text(json.dumps(domain))
    config = {"domain": domain if is_inline else "domain.json", "speech": speech}
    opens_or_is_refused("s.json", json.dumps(with_gimmick("dialogue", config)))
