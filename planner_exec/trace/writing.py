"""The trace of a run under way: an append-only file, which a later process can go on with."""

import sys
from contextlib import ExitStack, closing, suppress
from dataclasses import replace
from io import BytesIO, FileIO
from pathlib import Path
from threading import Lock
from typing import Self

from filelock import lock_descriptor

from planner_exec.core.errors import CannotResume, InputError
from planner_exec.trace.encoding import Encoder, encoded
from planner_exec.trace.events import UNFINISHED, Consequence, End, Event, Request, Start
from planner_exec.trace.naming import label, new_path
from planner_exec.trace.reading import Decoder, decode, decode_part, whole_lines
from planner_exec.trace.resuming.past import Past


class Trace:
    has_grown = False
    _failure: InputError | None = None

    def __init__(self, path: Path, start: Start) -> None:
        """Begins the file with `start`, or goes on with what it holds."""
        self.path: Path | None = path
        with ExitStack() as unless_it_opens:
            try:
                path.parent.mkdir(parents=True, exist_ok=True)
                self._file: FileIO | BytesIO = unless_it_opens.enter_context(FileIO(path, "a+"))
                _lock(self._file, path)
                recorded = self._recover(path)
            except OSError as error:
                cause = f"cannot write a trace in {path.parent}: {error.strerror}"
                raise InputError(cause) from error
            self._go_on_from(recorded)
            if not self.events:
                unless_it_opens.callback(path.unlink)
                self.add(start)
            unless_it_opens.pop_all()

    @classmethod
    def begin(cls, directory: Path, start: Start) -> Self:
        return cls(new_path(directory, label(start.stage, start.strategy, start.seed)), start)

    @property
    def start(self) -> Start:
        assert isinstance(self.events[0], Start)
        return self.events[0]

    def add(self, event: Event) -> None:
        with self._adding:
            # A call that outlasts Ctrl-C must not write after the end, which would void it.
            if not (self.events and isinstance(self.events[-1], End)):
                self._add(event)

    def _go_on_from(self, recorded: Decoder) -> None:
        self._adding = Lock()
        self._encoder = Encoder(recorded.messages, recorded.toolsets, recorded.pictures)
        self.events: list[Event] = recorded.events[:1]
        self.past = Past(self.path, recorded.events[1:], self.events)

    def _stored(self, event: Event) -> Event:
        return event

    def _add(self, event: Event) -> None:
        if isinstance(event, Consequence) and self.past.holds(event):
            return
        self.past.pass_all()
        self._write(self._encoder.data(self._stored(event)))
        self.events.append(event)
        self.has_grown = True

    def close(self) -> None:
        self._file.close()

    def _recover(self, path: Path) -> Decoder:
        self._file.seek(0)
        data = self._file.read()
        sound = whole_lines(data)
        recorded = decode(path, sound) if sound else Decoder()
        if len(sound) < len(data):
            self._file.truncate(len(sound))
        self._write(sound[len(data) :])  # the last line may lack only its line break
        if recorded.events and not isinstance(recorded.events[-1], End):
            # A killed run gets its end now, and is then gone on from like any other.
            self._write(f"{encoded({'type': 'end', **vars(UNFINISHED)})}\n".encode())
            recorded.events.append(UNFINISHED)
        recorded.reopen()
        return recorded

    def _write(self, data: bytes) -> None:
        if self._failure:  # anything more would leave a torn line in the middle
            raise self._failure
        try:
            while data:
                data = data[self._file.write(data) :]
        except OSError as error:
            self._failure = InputError(
                f"cannot write the trace {self.path}: {error.strerror}. "
                "What it holds is safe; make room and resume"
            )
            raise self._failure from error


class MemoryTrace(Trace):
    """Kept off the disk. `data`, which leaves out the start, is enough to go on from."""

    _file: BytesIO

    def __init__(self, start: Start, data: bytes = b"", *, keeps_prompts: bool = False) -> None:
        self.path, self._keeps_prompts = None, keeps_prompts
        self._file = BytesIO()
        self._file.write(data)
        recorded = decode_part(data)
        recorded.events.insert(0, start)
        self._go_on_from(recorded)

    @property
    def data(self) -> bytes:
        return self._file.getvalue()

    def save_as(self, path: Path) -> None:
        with closing(Trace(path, self.start)) as copy:
            copy._write(self.data)

    def _stored(self, event: Event) -> Event:
        is_kept = self._keeps_prompts or not isinstance(event, Request)
        return event if is_kept else replace(event, messages=(), tools=())  # type: ignore[arg-type]


def _lock(file: FileIO | BytesIO, path: Path) -> None:
    """Held until the file is closed or the process dies."""
    if sys.platform == "win32":  # where a lock would keep readers out too
        return
    is_ours = True
    with suppress(OSError):  # some network file systems have no locks
        is_ours = lock_descriptor(file.fileno(), blocking=False)
    if not is_ours:
        raise CannotResume(f"{path} is being written by a run that is still going")
