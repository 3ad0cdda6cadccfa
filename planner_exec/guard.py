"""Calls into plugins, which may raise or never return."""

import ctypes
import threading
from collections.abc import Callable
from concurrent.futures import Future
from typing import TypeVar

from planner_exec.text import one_line

SECONDS = 10.0

T = TypeVar("T")


class PluginFault(Exception):
    """Its message names the plugin and what it did."""


def guarded(who: str, call: Callable[[], T]) -> T:
    result: Future[T] = Future()

    def work() -> None:
        try:
            result.set_result(call())
        except BaseException as error:  # even sys.exit() must cost only this call
            result.set_exception(error)

    thread = threading.Thread(target=work, name=who, daemon=True)
    thread.start()
    thread.join(SECONDS)
    if not result.done():
        # Ends a loop in Python code, which would otherwise take a core for the rest of the run.
        identity = ctypes.c_ulong(thread.ident or 0)
        ctypes.pythonapi.PyThreadState_SetAsyncExc(identity, ctypes.py_object(SystemExit))
        raise PluginFault(f"{who} did not finish within {SECONDS:g} s")
    if error := result.exception():
        cause = one_line(f"{type(error).__name__}: {error}")[:200]
        raise PluginFault(f"{who} raised {cause}") from error
    return result.result()
