import json
import subprocess
import sys
from pathlib import Path

import pytest

from support import DATA, ROOT, reaction, thing

ACTIONS = DATA / "lab.gpt-4o.actions.json"
RUN_FIELDS = {
    *("stage", "strategy", "model", "won", "stop_reason", "turns", "actions", "input_tokens"),
    *("cached_tokens", "output_tokens", "cost", "peak_prompt_tokens", "trace"),
}


def test_run_prints_one_json_value_and_its_trace_replays(cli):
    run = cli("run", "lab-ja", "--json", "--out", "here", "--seed", 3)
    assert run.status == 0
    assert run.json.keys() >= RUN_FIELDS
    assert Path(run.json["trace"]).parent == Path("here")
    replay = cli("replay", "lab-ja", run.json["trace"], "--json")
    assert (replay.status, len(replay.json["steps"])) == (0, run.json["actions"])


def test_a_run_that_is_not_won_exits_with_1(cli):
    result = cli("run", "lab", "--max-turns", 1)
    assert result.status == 1
    assert "not won (all 1 turns are used)" in result.out


def test_bench_shows_progress_and_a_table_and_saves_its_results(cli):
    result = cli("bench", "lab")
    assert result.status == 0
    assert "[2/2] lab, full-history: won; so far" in result.err
    assert "Turns" in result.out
    assert "Player: offline" in result.out
    assert {path.suffix for path in Path("runs").iterdir()} == {".jsonl", ".json", ".csv", ".svg"}


def test_bench_shows_running_spend_with_a_real_model(cli, server):
    result = cli("bench", "lab", "--model", "openai:gpt-5-mini", "--base-url", server.url, "--json")
    assert [run["won"] for run in result.json["runs"]] == [True, True]
    assert f"cost ${sum(run['cost'] for run in result.json['runs']):.4f}" in result.err


def test_the_benchmark_script_takes_the_options_of_bench():
    command = [sys.executable, ROOT / "benchmarks" / "run.py", "lab", "--json"]
    runs = json.loads(subprocess.run(command, capture_output=True, check=True).stdout)["runs"]
    assert [run["strategy"] for run in runs] == ["planner", "full-history"]


def test_replay_reports_each_step(cli):
    result = cli("replay", "lab", ACTIONS, "--json")
    assert (result.status, result.json["won"], len(result.json["steps"])) == (0, True, 22)
    step = result.json["steps"][7]
    assert step["action"] == ["combine_item", "fuel gel", "clogged pipe"]
    assert (step["ok"], step["message"]) == (False, "They do not combine.")
    assert cli("replay", "lighthouse", ACTIONS).status == 1


@pytest.mark.parametrize(
    ("arguments", "complaint"),
    [
        (["run", "ligthouse"], "did you mean 'lighthouse'?"),
        (["run", "gone.json"], "gone.json"),
        (["run", "broken.json"], "line 1"),
        (["run", "nameless.json"], "name"),
        (["run", "."], "cannot read"),
        (["bench", "lab", "lbb"], "did you mean 'lab'?"),
        (["run", "lab", "--strategy", "planer"], "did you mean 'planner'?"),
        (["bench", "--strategies", "planner,fullhistory"], "did you mean 'full-history'?"),
        (["run", "lab", "--model", "ofline"], "did you mean 'offline'?"),
        (["run", "lab", "--model", "opnai:x"], "did you mean 'openai:x'?"),
        (["run", "lab", "--model", "gpt-5-mini"], "did you mean 'openai:gpt-5-mini'?"),
        (["bench", "--model", "openai:gpt-5-mini"], "set OPENAI_API_KEY"),
        (["run", "lab", "--model", "openai:x", "--base-url", "nowhere"], "base URL"),
        (["run", "lab", "--max-turns", "-1"], "0 or more"),
        (["run", "lab", "--timeout", "0"], "timeout"),
        (["bench", "--runs", "0"], "1 or more"),
        (["run", "lab", "--out", "broken.json"], "cannot write a trace"),
        (["replay", "lab", "gone.json"], "cannot read gone.json"),
        (["replay", "lab", "broken.json"], "not a trace"),
        (["replay", "lab", "numbers.json"], "action 1: expected [tool"),
    ],
)
def test_bad_input_gives_one_line_and_status_2(cli, arguments, complaint):
    Path("broken.json").write_text('{"room_state": ')
    Path("nameless.json").write_text('{"object_definitions": [{"message": "x"}]}')
    Path("numbers.json").write_text("[1]")
    result = cli(*arguments)
    [line] = result.err.splitlines()
    assert (result.status, result.out) == (2, "")
    assert complaint in line
    assert not Path("runs").exists()


def test_stage_text_cannot_drive_the_terminal(cli):
    objects = [thing("a", reaction("", "goal"), message="\x1b[2J[/bold]")]
    Path("[bold].json").write_text(json.dumps({"object_definitions": objects}))
    assert "\\x1b[2J[/bold]" in cli("run", "[bold].json").out
    assert "[bold]" in cli("bench", "[bold].json").out


@pytest.mark.parametrize("arguments", [["--help"], ["run", "--help"], ["replay", "lab", ACTIONS]])
def test_commands_without_a_model_import_no_model_library(arguments):
    command = [sys.executable, "-X", "importtime", "-m", "planner_exec", *arguments]
    imports = subprocess.run(command, capture_output=True, text=True, check=True).stderr
    assert "planner_exec.cli" in imports
    heavy = ("langchain", "langgraph", "openai", "tiktoken", "matplotlib", "pandas", "networkx")
    assert [name for name in heavy if name in imports] == []
