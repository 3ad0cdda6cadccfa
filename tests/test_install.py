"""The package as users get it. Run with `pytest -m install`; it installs what is committed."""

import json
import subprocess
import sys
import zipfile

import pytest

from support import ROOT

pytestmark = pytest.mark.install


def run(*command):
    return subprocess.run(command, stdout=subprocess.PIPE, text=True, check=True).stdout


def install(url, env):
    """Makes a clean environment, and gives the directory of its programs."""
    run(sys.executable, "-m", "venv", env)
    run(env / "bin/pip", "install", "-q", "--no-compile", f"planner-exec[offline] @ {url}")
    return env / "bin"


@pytest.fixture(scope="module")
def wheel(tmp_path_factory):
    directory = tmp_path_factory.mktemp("wheel")
    clone = directory / "clone"
    run("git", "clone", "-q", ROOT, clone)
    run(sys.executable, "-m", "pip", "wheel", "-q", "--no-deps", "-w", directory, clone)
    return next(directory.glob("*.whl"))


@pytest.fixture(scope="module")
def from_wheel(wheel, tmp_path_factory):
    return install(wheel.as_uri(), tmp_path_factory.mktemp("env"))


@pytest.fixture
def from_git(tmp_path):
    return install(f"git+file://localhost{ROOT}", tmp_path / "env")


def test_the_wheel_holds_every_source_file(wheel):
    packed = set(zipfile.ZipFile(wheel).namelist())
    sources = run("git", "-C", ROOT, "ls-files", "planner_exec", "stages", "gimmicks").splitlines()
    expected = {f"planner_exec/{path.removeprefix('planner_exec/')}" for path in sources}
    assert expected - packed == set()


@pytest.mark.parametrize("source", ["from_wheel", "from_git"])
def test_bench_runs_outside_the_checkout(request, source):
    programs = request.getfixturevalue(source)
    runs = json.loads(run(programs / "planner-exec", "bench", "--json"))["runs"]
    assert [(r["won"], r["counted_by"]) for r in runs] == [(True, "tiktoken")] * 8


def test_a_scaffolded_plugin_installs_wins_its_stage_and_passes_its_own_test(from_wheel):
    command = from_wheel / "planner-exec"
    run(command, "new-gimmick", "safe-dial", "--out", "plugin")
    run(from_wheel / "pip", "install", "-q", "./plugin", "pytest")
    listed = {gimmick["name"] for gimmick in json.loads(run(command, "gimmicks", "--json"))}
    built_in = {"balance-scale", "dialogue", "number-lock", "store", "timed-switch"}
    assert listed == {*built_in, "safe-dial"}
    assert json.loads(run(command, "run", "plugin/stage.json", "--json"))["won"]
    assert "3 passed" in run(from_wheel / "pytest", "plugin/test_safe_dial_gimmick.py")
