"""Starts the MCP server of the tests, and checks that it has left."""

import os
import subprocess
import sys
import time
from contextlib import contextmanager
from pathlib import Path

import pytest

from support import ROOT

SHOP = [sys.executable, str(ROOT / "tests" / "worlds" / "mcp" / "shop_server.py")]
TOKEN = "open-sesame"


def shop_in(folder, *arguments, **settings):
    """An entry of an `mcpServers` file."""
    Path(folder).mkdir()
    return {"command": SHOP[0], "args": [SHOP[1], *arguments], "cwd": folder, **settings}


@contextmanager
def shop_over_http(folder, *arguments):
    """Gives its origin."""
    command, env = [*SHOP, "http", *arguments], {**os.environ, "SHOP_TOKEN": TOKEN}
    with subprocess.Popen(command, cwd=folder, env=env, stdout=subprocess.PIPE) as process:
        try:
            yield f"http://127.0.0.1:{int(process.stdout.readline())}"
        finally:
            process.kill()


def assert_the_server_is_gone(folder="."):
    with pytest.raises(ProcessLookupError):
        os.kill(int(Path(folder, "pid").read_text()), 0)


def eventually(condition):
    for _ in range(3000):
        if condition():
            return True
        time.sleep(0.02)
    return False
