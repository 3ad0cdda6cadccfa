"""The protocol's own filesystem and memory servers, as npm ships them."""

import json
from pathlib import Path

import pytest

from planner_exec import Task, mcp_tools
from planner_exec.core.errors import WorldFailed
from planner_exec.worlds import open_world
from support import act, play

pytestmark = pytest.mark.servers

REMEMBER = """
names = read_text_file(path="{notes}/people.txt").split()
people = [{{"name": name, "entityType": "person", "observations": []}} for name in names]
create_entities(entities=people)
known = [entity["name"] for entity in read_graph()["entities"]]
write_file(path="{notes}/known.txt", content=",".join(known))
answer(len(known))
"""


def files(folder):
    Path(folder).mkdir()
    return {"command": "mcp-server-filesystem", "args": [f"${{workspaceFolder}}/{folder}"]}


@pytest.fixture
def notes(tmp_path, monkeypatch):
    monkeypatch.setenv("GRAPH", str(tmp_path / "graph.jsonl"))
    memory = {"command": "mcp-server-memory", "env": {"MEMORY_FILE_PATH": "${GRAPH}"}}
    servers = {"files": files("notes"), "memory": memory}
    Path("mcp.json").write_text(json.dumps({"mcpServers": servers}))
    Path("notes/people.txt").write_text("Ann\nBo\n")
    return tmp_path / "notes"


def test_one_plan_carries_data_from_files_to_memory_and_back(notes):
    world = open_world("mcp:mcp.json -- Remember the people.")
    run = play(world, REMEMBER.format(notes=notes))
    assert run.answer == "2"
    assert (notes / "known.txt").read_text() == "Ann,Bo"
    assert '"name":"Bo"' in Path("graph.jsonl").read_text()
    assert {"write_file", "create_entities"} <= world.changing_tools
    assert not {"read_text_file", "read_graph"} & world.changing_tools


def test_they_work_beside_a_local_tool_and_an_error_fails_one_step(notes):
    def shout(text: str) -> str:
        return text.upper()

    plans = [
        f'read_text_file(path="{notes}/absent.txt")',
        f'answer(shout(read_text_file(path="{notes}/people.txt", head=1)))',
    ]
    with mcp_tools(Path("mcp.json")) as tools:
        run = play(Task("Who is first?", [*tools, shout]), *plans)
    assert run.answer == "ANN"
    assert not run.steps[0].outcome.ok and "ENOENT" in run.steps[0].outcome.text


def test_only_names_that_servers_share_take_a_prefix():
    servers = {"a": files("a"), "b": files("b"), "memory": {"command": "mcp-server-memory"}}
    with mcp_tools(servers) as tools:
        task = Task("Look.", tools)
        assert task.view().tool("read_graph") and not task.view().tool("read_text_file")
        assert task.step(act("b_list_allowed_directories")).value.endswith("/b")


def test_a_crash_of_node_is_told_by_its_cause():
    with pytest.raises(WorldFailed, match="its last words: Error: Cannot find module"):
        mcp_tools("node absent.js")
