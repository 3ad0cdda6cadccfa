"""Calls that may never return."""

import ctypes
import threading
from collections.abc import Callable
from concurrent.futures import Future
from contextvars import copy_context
from typing import TypeVar

T = TypeVar("T")


class Detached(Future[T]):
    """A call under way in a thread that can be left behind."""

    def __init__(self, call: Callable[[], T]) -> None:
        super().__init__()
        self.set_running_or_notify_cancel()
        self._thread = threading.Thread(
            target=copy_context().run, args=(self._run, call), daemon=True
        )
        self._thread.start()

    def ends_within(self, seconds: float) -> bool:
        self._thread.join(seconds)
        return self.done()

    def interrupt(self) -> None:
        """End a loop in Python code, which would otherwise take a core for the rest of the run."""
        identity = ctypes.c_ulong(self._thread.ident or 0)
        ctypes.pythonapi.PyThreadState_SetAsyncExc(identity, ctypes.py_object(SystemExit))

    def _run(self, call: Callable[[], T]) -> None:
        try:
            self.set_result(call())
        except BaseException as error:  # even sys.exit() must cost only this call
            self.set_exception(error)
