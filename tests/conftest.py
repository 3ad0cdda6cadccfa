import os
import signal
import threading

import pytest
from hypothesis import settings

from planner_exec.cli import main
from planner_exec.models import meter
from planner_exec.worlds.ink import inkjs, loading
from support import Result, ink
from support.server import Server

_SERVICES = ("OPENAI_", "ANTHROPIC_", "GOOGLE_", "GEMINI_", "OLLAMA_", "LANGSMITH_", "LANGCHAIN_")

settings.register_profile("repeatable", derandomize=True, deadline=None, database=None)
settings.load_profile("repeatable")


def pytest_addoption(parser):
    parser.addoption("--record-ink", action="store_true", help="see tests/support/ink.py")


@pytest.fixture(autouse=True)
def ink_compiler(request, monkeypatch):
    is_recording = request.config.getoption("--record-ink")
    is_real = request.node.get_closest_marker("inkjs")
    if is_recording or is_real:
        monkeypatch.setenv(inkjs.VARIABLE, request.getfixturevalue("fetched_inkjs"))
    if not is_real:
        monkeypatch.setattr(loading, "compile_ink", ink.recording if is_recording else ink.recorded)


@pytest.fixture(scope="session")
def fetched_inkjs(tmp_path_factory):
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("XDG_CACHE_HOME", str(tmp_path_factory.mktemp("inkjs")))
        return str(inkjs.compiler_file())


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
