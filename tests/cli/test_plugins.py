import sys
import tomllib
from pathlib import Path

import pytest

BUILT_INS = {"balance-scale", "number-lock", "timed-switch"}


@pytest.fixture
def install(tmp_path, monkeypatch):
    """Puts entry points where Python finds them, as pip would. Modules go in `site`."""
    site = tmp_path / "site"
    site.mkdir()
    monkeypatch.syspath_prepend(site)

    def add(package, points):
        info = site / f"{package}-1.dist-info"
        info.mkdir()
        (info / "METADATA").write_text(f"Name: {package}\nVersion: 1\n")
        lines = ["[planner_exec.gimmicks]", *(f"{k} = {v}" for k, v in points.items())]
        (info / "entry_points.txt").write_text("\n".join(lines))

    yield add
    for module in site.glob("*.py"):
        sys.modules.pop(module.stem, None)


def test_the_built_ins_are_listed_with_the_model_last(cli):
    result = cli("gimmicks", "--json")
    assert result.status == 0
    assert {entry["name"] for entry in result.json} >= BUILT_INS
    assert {entry["specialists"][-1] for entry in result.json} == {"model"}
    assert "balance-scale (" in cli("gimmicks").out


def test_a_plugin_that_fails_on_import_is_named_and_costs_only_itself(cli, install):
    Path("site/wobbly.py").write_text("print('loading')\nraise RuntimeError('no gears')")
    install("wobbly", {"wobble": "wobbly:Wobble"})
    result = cli("gimmicks", "--json")
    assert result.status == 0
    assert "wobble" in result.err and "RuntimeError: no gears" in result.err
    assert {entry["name"] for entry in result.json} >= BUILT_INS


def test_two_plugins_with_one_name_are_an_error_that_names_both(cli, install):
    install("first", {"twin": "first:Twin"})
    install("second", {"twin": "second:Twin"})
    result = cli("gimmicks", "--json")
    assert result.status == 2
    assert "first:Twin" in result.err and "second:Twin" in result.err
    assert {entry["name"] for entry in result.json} >= BUILT_INS


@pytest.mark.parametrize("name", ["safe-dial", "class", "random", "dial_2"])
def test_the_scaffold_is_a_short_plugin_that_wins_its_stage(cli, install, name):
    assert cli("new-gimmick", name, "--out", "site").status == 0
    project = tomllib.loads(Path("site/pyproject.toml").read_text())["project"]
    assert project["dependencies"] == []
    [source] = Path("site").glob("[!t]*.py")
    assert len(source.read_text(encoding="utf-8").splitlines()) < 60
    install("scaffold", project["entry-points"]["planner_exec.gimmicks"])
    listed = {entry["name"]: entry["specialists"] for entry in cli("gimmicks", "--json").json}
    assert listed[name] == ["bisect", "model"]
    assert cli("check", "site/stage.json", "--json").json["problems"] == []
    assert cli("run", "site/stage.json", "--json").json["won"]


@pytest.mark.parametrize(
    "name", ["", "../up", "Dial", "2dial", "a b", "a--b", "dial\n", "鍵", "a" * 41, "number_lock"]
)
def test_a_bad_or_taken_name_is_refused(cli, name):
    result = cli("new-gimmick", name, "--out", "plugin")
    assert result.status == 2 and repr(name) in result.err
    assert not Path("plugin").exists()


def test_nothing_is_overwritten(cli):
    Path("stage.json").write_text("mine")
    result = cli("new-gimmick", "dial", "--out", ".")
    assert result.status == 2 and "stage.json" in result.err
    assert [(path.name, path.read_text()) for path in Path().iterdir()] == [("stage.json", "mine")]
    assert "cannot write into stage.json" in cli("new-gimmick", "dial", "--out", "stage.json").err


def test_the_directory_defaults_to_the_name(cli):
    files = cli("new-gimmick", "dial", "--json").json["files"]
    assert sorted(files) == sorted(path.name for path in Path("dial").iterdir())
