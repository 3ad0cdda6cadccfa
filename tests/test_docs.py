import inspect
import json
import re
import shutil
from pathlib import Path

import pytest
import yaml
from jsonschema import Draft202012Validator
from openai.types.shared import chat_model

import planner_exec
from planner_exec.worlds.escape.spellings import KEYS
from support import ROOT

PAGES = [ROOT / "README.md", *sorted(ROOT.glob("docs/**/*.md"))]
EXAMPLES = [
    pytest.param(code, id=f"{page.name}-{number}")
    for page in PAGES
    for number, code in enumerate(re.findall(r"```python\n(.*?)```", page.read_text(), re.DOTALL))
]
STAGE_KEYS = ROOT / "docs" / "reference" / "stage-keys.md"
STAGES = [
    pytest.param(f"stage.{syntax}", text, id=f"{page.name}-{number}")
    for page in (ROOT / "docs" / "stage-format.md", STAGE_KEYS)
    for number, (syntax, text) in enumerate(
        re.findall(r"```(yaml|json)\n(.*?)```", page.read_text("utf-8"), re.DOTALL)
    )
]


@pytest.mark.parametrize(("name", "text"), STAGES)
def test_stage_examples_check_clean_and_fit_the_schema(name, text):
    shutil.copy(ROOT / "stages" / "clock-house.png", ".")
    Path(name).write_text(text, "utf-8")
    verdict = planner_exec.check(name)
    assert (verdict.solvable, verdict.exhaustive, verdict.problems) == (True, True, [])
    schema = json.loads((ROOT / "docs" / "stage.schema.json").read_bytes())
    Draft202012Validator(schema).validate(yaml.safe_load(text))


def test_the_reference_gives_every_other_spelling_of_a_key():
    page = STAGE_KEYS.read_text("utf-8")
    assert [spelling for spelling in KEYS if f"`{spelling}`" not in page] == []


@pytest.mark.parametrize("code", EXAMPLES)
def test_python_examples_run(code, server, monkeypatch):
    monkeypatch.setenv("OPENAI_BASE_URL", server.url)
    if "population" in code:
        server.replies = ['answer(population("Oslo") + population("Kyoto"))']
    if "def refund" in code:
        server.replies = ['answer(refund("A1", 40))']
    names = {}
    exec(code, names)
    assert len(names) > 1
    if "state" in names and "create_agent" in names:
        assert names["state"]["messages"][-1].text in ("2150000", "Refunded $40 on A1.")


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_somewhere(page):
    for file, anchor in re.findall(r"\]\((?!https?:)([^)#]*)#?([^)]*)", page.read_text()):
        target = page.parent / file if file else page
        assert target.exists(), file
        if anchor:
            headings = re.findall(r"^#+ (.+)", target.read_text(), re.MULTILINE)
            assert anchor in [re.sub(r"[^\w -]", "", h).lower().replace(" ", "-") for h in headings]


def test_the_manual_lists_exactly_the_public_names():
    table = (ROOT / "docs" / "start.md").read_text().partition("| For | Names |")[2]
    assert sorted(re.findall(r"`(\w+)`", table.partition("\n\n")[0])) == sorted(
        planner_exec.__all__
    )


def test_ci_runs_the_readmes_test_command():
    [command] = re.findall(r"^python3 .*pytest -n auto$", PAGES[0].read_text(), re.MULTILINE)
    assert command in (ROOT / ".ci" / "run").read_text().splitlines()


def test_the_manual_names_no_model_that_openai_has_deprecated():
    notice = inspect.getsource(chat_model).partition("Deprecated values:")[2]
    deprecated = set(re.findall(r'"([\w.-]+)"', notice))
    assert "gpt-5-mini" in deprecated
    pages = [*PAGES, *ROOT.glob("examples/*.py"), *ROOT.glob("examples/*.ipynb")]
    named = {(p.name, w) for p in pages for w in re.findall(r"\w+(?:[.-]\w+)*", p.read_text())}
    assert {(page, word) for page, word in named if word in deprecated} == set()
