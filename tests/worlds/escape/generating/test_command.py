import json
import os
import subprocess
import sys

from planner_exec import load_stage
from planner_exec.worlds.escape.generating import generate_stage


def generate(*options, **variables):
    command = [sys.executable, "-m", "planner_exec", "generate", *map(str, options)]
    return subprocess.run(command, capture_output=True, env=os.environ | variables)


def test_a_seed_gives_the_same_bytes_in_any_process_and_wherever_they_go(tmp_path):
    file = tmp_path / "any name.json"
    options = ("--length", 60, "--seed", 7, "--language", "ja")
    written = generate(*options, "--out", file, "--json", PYTHONHASHSEED="1")
    printed = generate(*options, PYTHONHASHSEED="2", PYTHONIOENCODING="ascii")
    assert printed.stdout == file.read_bytes()
    assert json.loads(written.stdout)["length"] == 60
    assert load_stage(file).to_json() == generate_stage(60, 7, "ja").to_json()


def test_a_path_that_cannot_be_written_is_bad_input(tmp_path):
    result = generate("--out", tmp_path / "absent" / "stage.json")
    assert result.returncode == 2
    assert result.stderr.startswith(b"error: cannot write")


def test_a_file_is_written_over_only_with_the_same_stage(cli, tmp_path):
    file = tmp_path / "stage.json"
    assert [cli("generate", "--out", str(file)).status for _ in range(2)] == [0, 0]
    before = file.read_bytes()
    result = cli("generate", "--seed", "1", "--out", str(file))
    assert (result.status, file.read_bytes()) == (2, before)
    assert "exists and differs" in result.err
