import json
from pathlib import Path

import pytest

from planner_exec import InputError, McpTask
from planner_exec.worlds.mcp.sources import addresses_of

URL = "http://127.0.0.1/mcp"


def test_an_editors_file_is_read_with_its_comments_variables_and_foreign_keys(monkeypatch):
    monkeypatch.setenv("KEY", "sesame")
    Path(".vscode").mkdir()
    Path("data").mkdir()
    text = """{ // mine
      "inputs": [],
      "servers": {
        "near": {"type": "stdio", "command": "shop", "args": ["${workspaceFolder}", 1.50],
                 "env": {"A": "${env:KEY}", "B": "${NOT_SET:-none}", "C": true, "D": null},
                 "cwd": "data", "autoApprove": ["x"]},
        "far": {"type": "streamable-http", "url": "http://127.0.0.1/mcp",
                "headers": {"X-Key": "${KEY}"}},
        "off": {"type": "sse", "url": "${NOT_SET}", "disabled": true},
      }}"""
    Path(".vscode/mcp.json").write_text(text, encoding="utf-16")
    near, far = addresses_of(".vscode/mcp.json")
    assert (near.command, near.cwd) == (["shop", str(Path.cwd()), "1.50"], str(Path.cwd() / "data"))
    assert near.env == {"A": "sesame", "B": "none", "C": "true"}
    assert (far.name, far.url, far.headers) == ("far", URL, {"X-Key": "sesame"})
    assert "sesame" not in repr([near, far])


@pytest.mark.parametrize(
    "source",
    [
        "shop --config a.json",
        ["shop", "--config", "a.json"],
        {"command": "shop --config a.json"},
        {"shop": {"command": "shop", "args": ["--config", Path("a.json")], "transport": "stdio"}},
        {"mcp": {"servers": {"shop": {"command": "shop", "args": ["--config", "a.json"]}}}},
    ],
)
def test_a_command_may_be_given_in_many_ways(source):
    Path("a.json").write_text("{}")
    assert [each.command for each in addresses_of(source)] == [["shop", "--config", "a.json"]]


@pytest.mark.parametrize(
    ("settings", "cause"),
    [
        ({"command": "shop", "env": {"A": "${NOT_SET}"}}, "variable NOT_SET is not set"),
        ({"command": "shop", "args": ["${input:api-key}"]}, "only VS Code can ask"),
        ({"command": "shop", "args": "--key sesame"}, "'args' must be a list"),
        ({"command": "shop", "env": ["KEY=sesame"]}, "'env' must be keys and values"),
        ({"command": "shop", "env": {"KEY": ["sesame"]}}, "'env' must hold text"),
        ({"command": "shop", "cwd": "absent"}, "'cwd' is not a folder"),
        ({"command": "shop", "url": URL}, "either 'command' or 'url'"),
        ({"args": []}, "either 'command' or 'url'"),
        ({"type": "http", "command": "shop"}, "'url' is missing"),
        ({"type": "sse", "url": URL}, "the old SSE transport is not supported"),
        ({"type": "ws", "url": URL}, "'type' must be stdio or http"),
        ({"url": "http://127.0.0.1:sesame/"}, "URL must have the form"),
        ({"url": "127.0.0.1/sesame"}, "URL must have the form"),
        ({"url": URL, "headers": {"Key": "open\nsesame"}}, "one line of ASCII"),
        ("sesame", "expected keys and values"),
    ],
)
def test_a_mistake_names_the_file_and_the_server_but_no_value(settings, cause):
    Path("mcp.json").write_text(json.dumps({"mcpServers": {"shop": settings}}))
    with pytest.raises(InputError, match=f"^mcp.json, server 'shop': .*{cause}") as mistake:
        addresses_of("mcp.json")
    assert "sesame" not in str(mistake.value)


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        (None, "No such file"),
        ('{"mcpServers": {"a": sesame}}', "line 1: not valid JSON"),
        ('{"theme": "dark"}', 'expected {"mcpServers"'),
        ('{"mcpServers": []}', 'expected {"mcpServers"'),
        ('{"mcpServers": {"a": {"command": "a", "disabled": true}}}', "no server is enabled"),
    ],
)
def test_a_file_without_servers_is_one_line(cli, text, cause):
    if text:
        Path("mcp.json").write_text(text)
    status, _, err = cli("run", "mcp:mcp.json -- Shop.")
    assert status == 2 and err.count("\n") == 1
    assert "mcp.json" in err and cause in err and "sesame" not in err


def test_a_renewed_token_finds_the_same_traces_and_another_server_does_not():
    def definition(url, token):
        return McpTask("Shop.", {"url": url, "headers": {"Authorization": token}}).definition()

    assert definition(URL, "old") == definition(URL, "new") != definition(f"{URL}2", "new")
