import json

import pytest
import yaml
from jsonschema import Draft202012Validator

from planner_exec.worlds.escape.loading import bundled_stages
from planner_exec.worlds.escape.loading.schema import stage_schema
from support import ROOT

PUBLISHED = json.loads((ROOT / "docs" / "stage.schema.json").read_bytes())


def test_the_published_schema_is_current():
    command = "python -m planner_exec.worlds.escape.loading.schema > docs/stage.schema.json"
    assert stage_schema() == PUBLISHED, f"run: {command}"
    Draft202012Validator.check_schema(PUBLISHED)


@pytest.mark.parametrize("path", bundled_stages().values(), ids=lambda path: path.name)
def test_bundled_stages_are_valid(path):
    parse = json.loads if path.suffix == ".json" else yaml.safe_load
    data = parse(path.read_bytes()) | {"$schema": "stage.schema.json"}
    assert list(Draft202012Validator(PUBLISHED).iter_errors(data)) == []


@pytest.mark.parametrize(
    "data",
    [
        {"object_definitions": [{"name": "a", "hiden": True}]},
        {"もの": [{"文章": "名前がない"}]},
        {"もの": [{"名前": "a", "隠す": []}]},
        {"objects": [{"name": "a"}], "endings": [{"name": "b", "kind": "happy"}]},
    ],
)
def test_the_schema_catches_a_slip_in_any_spelling(data):
    assert not Draft202012Validator(PUBLISHED).is_valid(data)
