import os
from dataclasses import replace
from importlib import import_module
from pathlib import Path

import pytest

from support import ROOT

DECLARED = {
    "type": "dict",
    "properties": {
        "type": {"type": "any"},
        "corner": {"type": "tuple", "items": {"type": "float"}},
        "style": {"type": "dict", "properties": {"width": {"type": "float"}}},
        "label": {"type": "string"},
    },
    "required": ["corner"],
}
ACCEPTED = {"corner": [[1.5, 2.0]], "style": ["", {"width": [0.5, 1.0]}], "label": [""]}


@pytest.fixture
def bfcl(monkeypatch):
    monkeypatch.syspath_prepend(ROOT / "benchmarks")
    return import_module("bfcl_arguments")


@pytest.fixture
def case(bfcl):
    return bfcl.Case(
        "box", "draw.box", "Draw.", bfcl.json_schema(DECLARED), bfcl.expected(ACCEPTED)
    )


def test_types_are_translated_and_one_value_is_chosen(case):
    assert case.schema["properties"]["type"] == {}
    assert case.schema["properties"]["corner"] == {"type": "array", "items": {"type": "number"}}
    assert case.arguments == {"corner": [1.5, 2.0], "style": {"width": 0.5}}


def test_a_miss_has_its_reason(bfcl, case):
    assert bfcl.miss(case, "full-history", "runs") is None
    why = bfcl.miss(replace(case, arguments={}), "full-history", "runs")
    assert why.startswith("not called")
    assert "corner" in why


@pytest.mark.skipif("BFCL_DATA" not in os.environ, reason="BFCL_DATA names no copy of the data")
def test_the_real_sets_are_read_whole(bfcl):
    cases = list(bfcl.cases(Path(os.environ["BFCL_DATA"])))
    assert len(cases) == 658
    assert not any(bfcl.miss(case, "full-history", "runs") for case in cases[:10])
