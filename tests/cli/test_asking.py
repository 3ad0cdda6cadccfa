import io
import shlex
import sys

import pytest

SERVER = """
from mcp.server import MCPServer
from mcp.types import ToolAnnotations

shop = MCPServer("shop")

@shop.tool(annotations=ToolAnnotations(read_only_hint=True))
def stock() -> list[int]:
    return [1, 2, 3]

@shop.tool()
def sell(item: int) -> str:
    return "sold"

shop.run()
"""
PLAN = """for n in stock():
    try:
        sell(n)
    except RuntimeError:
        pass
answer(1)"""


@pytest.mark.parametrize(
    ("typed", "sold", "questions"),
    [("y\nnot that one\nYES\n", [1, 3], 3), ("n\na\n", [2, 3], 2), ("", [], 3)],
)
def test_it_asks_before_a_tool_that_is_not_read_only(
    cli, server, monkeypatch, tmp_path, typed, sold, questions
):
    (tmp_path / "shop.py").write_text(SERVER)
    monkeypatch.setattr("sys.stdin", io.StringIO(typed))
    server.replies = [PLAN]
    world = f"mcp:{shlex.quote(sys.executable)} shop.py -- Sell all."
    result = cli("run", world, "--ask", "--model", "openai:x", "--base-url", server.url)
    assert result.err.count("Run it?") == questions and "stock(" not in result.err
    assert [n for n in (1, 2, 3) if f"ok sell({n})" in result.out] == sold


def test_a_game_has_nothing_to_ask_about(cli):
    assert cli("run", "lab", "--ask")[::2] == (
        2,
        "error: --ask is for MCP tools, and lab has none\n",
    )
