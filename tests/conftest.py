import os
import signal
import threading

import pytest
from hypothesis import settings

from planner_exec.cli import main
from planner_exec.models import meter
from support import Result
from support.server import Server

_SERVICES = ("OPENAI_", "ANTHROPIC_", "GOOGLE_", "GEMINI_", "OLLAMA_", "LANGSMITH_", "LANGCHAIN_")

settings.register_profile("repeatable", derandomize=True, deadline=None, database=None)
settings.load_profile("repeatable")


@pytest.fixture(autouse=True)
def isolated(tmp_path, monkeypatch):
    """No test may reach a real service or leave files in the checkout."""
    monkeypatch.chdir(tmp_path)
    for name in list(os.environ):
        if name.startswith(_SERVICES):
            monkeypatch.delenv(name)
    monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path / "cache-home"))
    monkeypatch.setenv("no_proxy", "127.0.0.1")
    monkeypatch.setattr(meter, "FIRST_PAUSE", 0)


@pytest.fixture
def ctrl_c():
    """Presses it. A suite that is started in the background would otherwise ignore the signal."""
    usual = signal.signal(signal.SIGINT, signal.default_int_handler)
    yield lambda: signal.pthread_kill(threading.main_thread().ident, signal.SIGINT)
    signal.signal(signal.SIGINT, usual)


@pytest.fixture
def server():
    with Server() as running:
        yield running


@pytest.fixture
def cli(capsys):
    def invoke(*arguments):
        with pytest.raises(SystemExit) as stop:
            main([str(argument) for argument in arguments])
        return Result(stop.value.code, *capsys.readouterr())

    return invoke
