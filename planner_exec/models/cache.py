"""The response cache. It is disposable: anything wrong with an entry makes it a miss."""

import hashlib
import json
import os
import sqlite3
import threading
from collections import Counter
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from functools import lru_cache
from pathlib import Path
from typing import Any

import diskcache
from pydantic import TypeAdapter

from planner_exec.core.environment import Tool
from planner_exec.core.errors import InputError
from planner_exec.core.messages import Message, tool_schema
from planner_exec.models.base import Answer, Prompt

_ANSWER = TypeAdapter(Answer)


class Keys:
    """Names for the requests of one run."""

    def __init__(self, sample: int, output_cap: int) -> None:
        self._settings = (sample, output_cap)
        self._asked: Counter[str] = Counter()

    def next(self, identity: object, prompt: Prompt) -> str:
        said = "".join(map(_message_digest, prompt.messages))
        request = _digest(
            [identity, self._settings, said, _tools_digest(prompt.tools), prompt.schema]
        )
        # A run that asks the same thing twice needs a second opinion, not the first one again.
        self._asked[request] += 1
        return _digest([request, self._asked[request]])


@lru_cache(maxsize=4096)
def _message_digest(message: Message) -> str:
    # Call ids are random and say nothing, so they stay out.
    calls = [(call.name, call.arguments) for call in message.calls]
    return _digest([message.role, message.text, calls, *(image.url for image in message.images)])


@lru_cache(maxsize=64)
def _tools_digest(tools: tuple[Tool, ...]) -> str:
    return _digest(list(map(tool_schema, tools)))


def _digest(value: object) -> str:
    return hashlib.sha256(json.dumps(value, sort_keys=True).encode()).hexdigest()


class _TextOnly(diskcache.Disk):  # type: ignore[misc]
    """diskcache unpickles, opens or deletes whatever a row tells it to. This does none of that."""

    def get(self, key: Any, raw: bool) -> Any:
        return key

    def store(self, value: str, read: bool, key: object = None) -> tuple[int, int, None, str]:
        return 0, diskcache.core.MODE_RAW, None, value

    def fetch(self, mode: int, filename: str | None, value: Any, read: bool) -> Any:
        return value

    def remove(self, file_path: str) -> None:
        return


class ResponseCache:
    def __init__(self, directory: Path) -> None:
        try:
            directory.mkdir(mode=0o700, parents=True, exist_ok=True)
            self._store = self._open(directory)
        except (OSError, sqlite3.Error) as error:
            raise InputError(f"cannot keep a response cache in {directory}: {error}") from error

    @staticmethod
    def _open(directory: Path) -> Any:
        try:
            return diskcache.Cache(str(directory), disk=_TextOnly)
        except sqlite3.OperationalError:
            raise  # locked or unwritable, which is not damage
        except sqlite3.DatabaseError:
            for suffix in ("", "-wal", "-shm"):
                (directory / f"{diskcache.core.DBNAME}{suffix}").unlink(missing_ok=True)
            return diskcache.Cache(str(directory), disk=_TextOnly)

    def get(self, key: str) -> Answer | None:
        try:
            entry, check = json.loads(self._store.get(key))
            return _ANSWER.validate_python(entry) if check == _digest([key, entry]) else None
        except (ValueError, TypeError, sqlite3.Error, diskcache.Timeout):
            return None

    def put(self, key: str, answer: Answer) -> None:
        entry = _ANSWER.dump_python(answer)
        with suppress(sqlite3.Error, diskcache.Timeout):  # the reply is safe in the trace
            self._store.set(key, json.dumps([entry, _digest([key, entry])]))

    def close(self) -> None:
        self._store.close()


_open: dict[object, ResponseCache] = {}
_users: Counter[object] = Counter()


@contextmanager
def shared_cache(directory: Path) -> Iterator[ResponseCache]:
    """A thread's runs that overlap share one, since it is slow to open."""
    key = (os.getpid(), threading.get_ident(), directory.absolute())
    if not _users[key]:
        _open[key] = ResponseCache(directory)
    _users[key] += 1
    try:
        yield _open[key]
    finally:
        _users[key] -= 1
        if not _users[key]:
            del _users[key]
            _open.pop(key).close()
