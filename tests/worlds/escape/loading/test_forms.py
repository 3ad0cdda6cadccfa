"""Each way of writing a stage gives the Stage of its clean file."""

import json
import re
import subprocess
import sys
import unicodedata
from pathlib import Path
from typing import Any

import pytest
import yaml
from pydantic import BaseModel

from planner_exec import InputError, Stage, load_stage
from planner_exec.files.fitting import fit
from planner_exec.files.yaml_syntax import read_yaml
from planner_exec.worlds.escape.loading import bundled_stages
from planner_exec.worlds.escape.stage import Name
from support import ROOT, reaction, stage, thing

LAB = json.loads((ROOT / "stages" / "lab-ja.json").read_bytes())
DATA = {key: LAB[key] for key in ("room_state", "object_definitions", "item_combinations")}
TEXT = json.dumps(DATA, indent=1, ensure_ascii=False)
CLEAN = Stage.model_validate(DATA | {"name": "s"})
OBJECTS, COMBINATIONS = DATA["object_definitions"], DATA["item_combinations"]
YAML = yaml.safe_dump(DATA, allow_unicode=True)
PYTHON = f"""import sys
room_state = {DATA["room_state"]!r}
object_definitions: list[dict] = {OBJECTS!r}
item_combinations = {COMBINATIONS!r}
def hide(n):
    object_definitions[n]["hidden"] = True
def count(item_combinations):
    item_combinations.pop()
count([1])
names = [thing["name"] for thing in object_definitions]
sys.exit("this file was run")
"""


def with_keys(change):
    return re.sub(r'"([\w ]+)":', lambda key: f'"{change(key[1])}":', TEXT)


FORMS = {
    "yaml": ("s.yml", YAML),
    "python": ("s.py", PYTHON),
    "python repr": ("s.py", repr(DATA)),
    "json by content": ("s.txt", TEXT),
    "yaml by content": ("s.txt", YAML),
    "python by content": ("s.txt", PYTHON),
    "crlf": ("s.py", PYTHON.replace("\n", "\r\n")),
    "comments": ("s.json", "// a, ]\n" + TEXT.replace("[\n", '[ /* "x\n */ # y\n')),
    "trailing commas": ("s.json", re.sub(r"(\n *[\]}])", r", // last\1", TEXT)),
    "wide indent": ("s.json", TEXT.replace("\n ", "\n\u3000")),
    "upper keys": ("s.json", with_keys(str.upper)),
    "underscores": ("s.json", with_keys(lambda key: key.replace(" ", "_"))),
    "camel keys": ("s.json", with_keys(lambda key: key.title().replace(" ", ""))),
    "nulls": ("s.json", TEXT.replace("false", "null").replace('""', "null")),
    "quoted truth": ("s.json", TEXT.replace("false", '"No"').replace("true", '"TRUE"')),
    "single names": ("s.json", re.sub(r'\[\s*("\w+")\s*\]', r"\1", TEXT)),
    "stray spaces": ("s.json", re.sub(r'"([^"\n]*)"', '" \\1\u3000"', TEXT)),
    "decomposed": ("s.json", unicodedata.normalize("NFD", TEXT)),
    "widths": ("s.json", TEXT.replace("goal", "ｇｏａｌ").replace('"燃料ゲル"', '"燃料ｹﾞﾙ"')),
    "fenced": ("s.yaml", f"```yaml\n{YAML}```\n"),
    "pasted spaces": ("s.yaml", YAML.replace(": ", ":\u3000").replace("  ", "\xa0\xa0")),
    "version 1.0": ("s.json", json.dumps({"format_version": 1.0} | DATA)),
    "schema key": ("s.json", json.dumps({"$schema": "stage.schema.json"} | DATA)),
    **{
        encoding: ("s.json", TEXT.encode(encoding))
        for encoding in ("utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "cp932", "euc-jp")
    },
}


@pytest.mark.parametrize("form", FORMS)
def test_a_form_gives_the_clean_stage(load, form):
    assert FORMS[form][1] != TEXT or form == "json by content"
    assert load(*FORMS[form]) == CLEAN


@pytest.mark.parametrize("name", bundled_stages())
def test_a_stage_survives_being_written_out(load, name):
    original = load_stage(name)
    assert load("copy.json", json.dumps(original.to_json())) == original


def test_windows_latin_text_is_not_taken_for_shift_jis(load):
    [loaded] = load("s.json", '[{"name": "cafés"}]'.encode("cp1252")).object_definitions
    assert loaded.name == "cafés"


def test_prose_keeps_its_widths_and_slashes(load):
    prose = "「１２３！」\u3000ﾒﾓ… http://x /* y */ ,]"
    [loaded] = load(
        "s.json", json.dumps([thing("箱１①", message=f" {prose}\n")])
    ).object_definitions
    assert (loaded.name, loaded.message) == ("箱1①", prose)


def test_yaml_names_stay_as_written(load):
    names = ["no", "007", "1.10", "12:30", "2024-01-02", "0x1F"]
    loaded = load("s.yaml", "".join(f"- name: {name}\n  hidden: no\n" for name in names))
    assert loaded == stage(*map(thing, names), name="s")


def test_yaml_aliases_and_merges(load):
    loaded = load("s.yaml", "- &a {name: a, hidden: yes, message: &m hi}\n- {<<: *a, name: *m}")
    same = {"hidden": True, "message": "hi"}
    assert loaded == stage(thing("a", **same), thing("hi", **same), name="s")


def test_what_check_reports_is_loaded(load):
    things = [thing("a", reaction("nothing", show=["nowhere"])), thing("a")]
    assert load("s.json", json.dumps(things)) == stage(*things, name="s")


def test_two_files():
    Path("s").mkdir()
    objects, combinations = Path("s/object_definitions.json"), Path("s/item_combinations.py")
    objects.write_text(json.dumps(OBJECTS))
    combinations.write_bytes(f"item_combinations = {COMBINATIONS!r}".encode())
    expected = CLEAN.model_copy(update={"room_state": ""})
    assert load_stage("s") == expected
    assert load_stage(objects).item_combinations == CLEAN.item_combinations
    objects.rename("s.json")
    assert load_stage("s.json", combinations) == load_stage(f"s.json,{combinations}") == expected
    with pytest.raises(InputError, match=r"cannot read gone\.json"):
        load_stage("s.json,gone.json")
    with pytest.raises(InputError, match="'item_combinations' is given twice"):
        load_stage("lab", combinations)


def test_a_comma_in_a_real_name_is_part_of_it(load):
    assert load("a,b.json", TEXT).name == "a,b"


def test_a_directory_with_two_candidates_is_refused():
    for suffix in ("json", "yaml"):
        Path(f"object_definitions.{suffix}").write_text('[{"name": "a"}]')
    with pytest.raises(InputError, match=r"object_definitions\.json and object_definitions\.yaml"):
        load_stage(".")


def test_fields_that_the_loader_has_never_seen():
    class Lock(BaseModel):
        lock_kind: Name
        tries: int = 0
        config: dict[str, Any]

    class Door(BaseModel):
        lock: Lock | None = None

    text = "Lock: {Lock Kind: ｄial, tries: 3, config: {Code: 007, n: 4, at: [true, '5', ' #']}}"
    config = {"Code": "007", "n": 4, "at": [True, "5", " #"]}
    assert fit(Door, read_yaml(text, "s")).lock == Lock(lock_kind="dial", tries=3, config=config)


def test_json_imports_no_yaml():
    code = "import sys, planner_exec; planner_exec.load_stage('lab'); print('yaml' in sys.modules)"
    assert subprocess.check_output([sys.executable, "-c", code], text=True).strip() == "False"
