"""An engine in a process of its own, since a story file can hang or crash its interpreter."""

import json
import os
import subprocess
from collections.abc import Sequence
from contextlib import ExitStack, suppress
from tempfile import TemporaryDirectory, TemporaryFile
from threading import Event, Timer
from typing import IO, Any, cast

from planner_exec.core.errors import WorldFailed
from planner_exec.core.text import one_line


class EngineProcess:
    """Answers each line of JSON with one, within the time limit."""

    def __init__(self, command: Sequence[str], label: str, time_limit: float) -> None:
        self._label, self._time_limit = label, time_limit
        with ExitStack() as resources:
            self._log = resources.enter_context(TemporaryFile())
            self._process = subprocess.Popen(
                command,
                stdin=subprocess.PIPE,
                stdout=subprocess.PIPE,
                stderr=self._log,
                # A story can write files.
                cwd=resources.enter_context(TemporaryDirectory()),
                # The engines list actions in the order of sets.
                env={**os.environ, "PYTHONHASHSEED": "0"},
            )
            self._resources = resources.pop_all()
        self._requests = cast(IO[bytes], self._process.stdin)
        self._replies = cast(IO[bytes], self._process.stdout)

    def call(self, method: str, *args: Any) -> Any:
        overdue = Event()

        def give_up() -> None:
            overdue.set()
            self._process.kill()

        timer = Timer(self._time_limit, give_up)
        timer.start()
        try:
            with suppress(OSError):  # It has died, as the empty reply will show.
                self._requests.write(json.dumps([method, *args]).encode() + b"\n")
                self._requests.flush()
            line = self._replies.readline()
        finally:
            timer.cancel()
        if overdue.is_set():
            raise self._failure(f"gave no answer in {self._time_limit:g} s")
        if not line.endswith(b"\n"):
            raise self._failure(f"died ({self._last_words()})")
        return json.loads(line)

    def close(self) -> None:
        self._process.kill()
        self._process.wait()
        with suppress(OSError):
            self._requests.close()
        self._replies.close()
        self._resources.close()

    def _last_words(self) -> str:
        with suppress(subprocess.TimeoutExpired):
            self._process.wait(self._time_limit)
        self._log.seek(0)
        lines = self._log.read().decode(errors="replace").strip().splitlines()
        return one_line(lines[-1])[:200] if lines else f"exit status {self._process.returncode}"

    def _failure(self, what: str) -> WorldFailed:
        self.close()
        return WorldFailed(f"{self._label} {what}")
