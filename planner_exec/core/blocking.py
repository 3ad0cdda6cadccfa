"""Blocking calls into the async core that also work where a loop already runs, as in Jupyter."""

import asyncio
import os
import threading
from collections.abc import AsyncGenerator, Coroutine, Iterator
from concurrent.futures import Future
from contextlib import suppress
from functools import cache
from typing import Any, TypeVar

T = TypeVar("T")

_SECONDS_TO_WIND_UP = 5


@cache
def _loop(process: int, name: str = "planner-exec") -> asyncio.AbstractEventLoop:
    """One lasting loop per process, because models keep connections that belong to a loop."""
    loop = asyncio.new_event_loop()
    threading.Thread(target=_keep_running, args=(loop,), name=name, daemon=True).start()
    return loop


def _keep_running(loop: asyncio.AbstractEventLoop) -> None:
    """asyncio stops the whole loop when any task exits, though that task holds the exception."""
    while True:
        with suppress(SystemExit, KeyboardInterrupt):
            loop.run_forever()


def wait_for(work: Coroutine[Any, Any, T]) -> T:
    loop = _loop(os.getpid())
    if threading.current_thread().name == "planner-exec":
        work.close()
        raise RuntimeError("a blocking call inside a run would wait for itself; use arun")
    wound_up = threading.Event()

    async def watched() -> T:
        try:
            return await work
        finally:
            wound_up.set()

    future = asyncio.run_coroutine_threadsafe(watched(), loop)
    try:
        return future.result()
    except KeyboardInterrupt:
        future.cancel()
        wound_up.wait(_SECONDS_TO_WIND_UP)  # so that the trace gets its last line
        raise


def start_tool(
    work: Coroutine[Any, Any, T], loop: asyncio.AbstractEventLoop | None = None
) -> Future[T]:
    """By default on a lasting loop for tools alone, since a world's step may block the agent's."""
    return asyncio.run_coroutine_threadsafe(work, loop or _loop(os.getpid(), "planner-exec tools"))


def iterate(source: AsyncGenerator[T, None]) -> Iterator[T]:
    try:
        with suppress(StopAsyncIteration):
            while True:
                yield wait_for(anext(source))
    finally:
        wait_for(source.aclose())
