"""Where programs run: pydantic-monty's subprocess, with no files, network or environment."""

from collections.abc import Callable, Iterable, Mapping
from contextlib import ExitStack, suppress
from dataclasses import dataclass
from datetime import datetime
from pathlib import Path, PurePath
from typing import Any

import pydantic_monty as monty

from planner_exec.core.values import plain

SECONDS = 10.0
"""That one program may compute for. Time spent in tools does not count."""
MEGABYTES = 512
PRINTED_CHARACTERS = 12_000
_TRIES_TO_UNWIND = 100  # a bare `except` may catch each

_SUMMARY = """
def __summary(value):
    kind = type(value).__name__
    if isinstance(value, (list, tuple, set, dict)) and len(value) > 0:
        for first in value:
            sample = repr(first) + ": " + repr(value[first]) if kind == "dict" else repr(first)
            return kind, len(value), sample[:200]
    return kind, len(value) if isinstance(value, (str, bytes)) else None, repr(value)[:200]
"""

Functions = Callable[[str, tuple[Any, ...], dict[str, Any]], Any]


class Abandoned(Exception):
    """Raised by a function to end the program at once. No `except` in the program sees it."""


class Finished(Exception):
    """Raised by a function once the run is over. The program ends, and keeps its variables."""


@dataclass(frozen=True)
class Ending:
    printed: str
    error: str = ""
    variables_lost: bool = False


class Sandbox:
    """Its variables last from one program to the next."""

    def __init__(self, seed: int, clock: datetime | None = None, saved: bytes = b"") -> None:
        """With a `clock`, time stands still. `saved` is what `dump` gave."""
        self._seed, self._clock, self._saved = seed, clock, saved
        self._resources = ExitStack()
        self._session: monty.MontySession | None = None

    def run(self, code: str, call: Functions, values: Mapping[str, Callable[[], Any]]) -> Ending:
        """`call` answers every function that the program does not define, and may raise into it."""
        printed = _Printed()
        try:
            state = self._opened().feed_start(code, print_callback=printed.add)
            while not isinstance(state, monty.MontyComplete):
                try:
                    state = _answered(state, call, values, printed)
                except Finished:
                    text = printed.text
                    return Ending(text, variables_lost=not self._wound_up(state))
        except Abandoned as reason:
            self.close()
            return Ending(printed.text, str(reason), variables_lost=True)
        except (monty.MontyRuntimeError, monty.MontySyntaxError) as error:
            # A limit stops the interpreter in mid-operation, so its heap cannot be trusted.
            is_broken = (
                isinstance(error.exception(), MemoryError | TimeoutError) or self._is_stuck()
            )
            if is_broken:
                self.close()
            return Ending(printed.text, _where(error) + error.display("type-msg"), is_broken)
        except monty.MontyError as error:
            self.close()
            return Ending(printed.text, f"The sandbox failed: {error}", variables_lost=True)
        return Ending(printed.text)

    def summaries(self, names: Iterable[str]) -> dict[str, tuple[str, int | None, str]]:
        """The type, size and start of each of these variables that is set."""
        found = {}
        for name in names if self._session else ():
            with suppress(monty.MontyError):
                found[name] = self._opened().feed_run(f"__summary({name})")
        return found

    def dump(self) -> bytes:
        return self._session.dump() if self._session else self._saved

    def _wound_up(self, state: Any) -> bool:
        """Unwinds the program, in which no further call is made and nothing is printed."""
        with suppress(monty.MontyError):
            for _ in range(_TRIES_TO_UNWIND):
                if not isinstance(state, monty.FunctionSnapshot):
                    break
                state = state.resume({"exception": SystemExit()})
        if self._is_stuck():
            self.close()
        return self._session is not None

    def close(self) -> None:
        self._session, self._saved = None, b""
        self._resources.close()

    def _is_stuck(self) -> bool:
        """A result that it could not take in leaves it waiting for one."""
        try:
            self._opened().feed_run("None")
        except (RuntimeError, monty.MontyError):
            return True
        return False

    def _opened(self) -> monty.MontySession:
        if self._session is None:
            pool = self._resources.enter_context(monty.Monty(max_processes=1))
            limits: monty.ResourceLimits = {
                "max_feed_duration_secs": SECONDS,
                "max_memory": MEGABYTES * 2**20,
                "max_suspensions": 10**9,  # the run's budget limits calls
            }
            # Seeded, so that a resumed run makes the same calls.
            policy: monty.OSPolicy = {"sleep": "zero", "random_start": {"seed": self._seed}}
            if self._clock:
                policy["datetime"] = self._clock
            session = pool.checkout(limits=limits, os_policy=policy)
            self._session = self._resources.enter_context(session)
            if self._saved:
                self._session.load_session(self._saved)
            else:
                self._session.feed_run(_SUMMARY)
        return self._session


class _Printed:
    def __init__(self) -> None:
        self._kept, self._more = "", 0

    def add(self, stream: str, text: str) -> None:
        room = PRINTED_CHARACTERS - len(self._kept)
        self._kept += text[:room]
        self._more += max(0, len(text) - room)

    @property
    def text(self) -> str:
        cut = f"… ({self._more:,} more characters were cut; print less)" if self._more else ""
        return self._kept.removesuffix("\n") + cut


class Print(str):
    """A function's result that is printed instead of returned."""


def _answered(
    state: Any, call: Functions, values: Mapping[str, Callable[[], Any]], printed: _Printed
) -> Any:
    if isinstance(state, monty.NameLookupSnapshot):
        value = None if state.object_id else values.get(state.variable_name)
        return state.resume(value=_inward(value())) if value else state.resume()
    if not isinstance(state, monty.FunctionSnapshot) or state.object_id:
        raise Abandoned("The program uses a form that is not supported.")
    if state.is_os_function:
        return state.resume_not_handled()
    try:
        result = call(str(state.function_name), _outward(state.args), _outward(state.kwargs))
    except ProgramError as failure:
        return state.resume({"exception": failure.exception})
    if isinstance(result, Print):
        printed.add("stdout", f"{result}\n")
        result = None
    return state.resume({"return_value": _inward(result)})


class ProgramError(Exception):
    """Raised by a function, for the program to get `exception`."""

    def __init__(self, exception: Exception) -> None:
        super().__init__()
        self.exception = exception


def _inward(value: Any) -> Any:
    """An object with no plain form can still be held, and passed on to another tool."""
    try:
        return plain(value, monty.ClassInstance)
    except RecursionError:
        return monty.ClassInstance(value)


def _outward(value: Any) -> Any:
    if isinstance(value, PurePath):
        return Path(value)
    if isinstance(value, monty.MontyClassProxy):
        if not value.attributes:
            raise ProgramError(TypeError(f"this {value.name} was not kept; get it again"))
        return _outward(value.attributes)
    if isinstance(value, dict):
        return {key: _outward(item) for key, item in value.items()}
    if isinstance(value, list | tuple):
        return (list if isinstance(value, list) else tuple)(map(_outward, value))
    return value


def _where(error: monty.MontyRuntimeError | monty.MontySyntaxError) -> str:
    lines = [frame.source_line.strip() for frame in error.traceback() if frame.source_line]
    with suppress(IndexError):
        return f"At `{lines[-1][:120]}`: "
    return ""
