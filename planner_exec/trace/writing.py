"""The trace of a run under way: an append-only file, which a later process can go on with."""

import sys
from contextlib import ExitStack, suppress
from io import FileIO
from pathlib import Path
from threading import Lock
from typing import Self

from filelock import lock_descriptor

from planner_exec.core.errors import CannotResume, InputError
from planner_exec.trace.encoding import Encoder, encoded
from planner_exec.trace.events import UNFINISHED, Consequence, End, Event, Start
from planner_exec.trace.naming import label, new_path
from planner_exec.trace.reading import Decoder, decode, whole_lines
from planner_exec.trace.resuming.past import Past


class Trace:
    def __init__(self, path: Path, start: Start) -> None:
        """Begins the file with `start`, or goes on with what it holds."""
        self.path = path
        self.events: list[Event] = []
        self.has_grown = False
        self._adding = Lock()
        self._failure: InputError | None = None
        with ExitStack() as unless_it_opens:
            try:
                path.parent.mkdir(parents=True, exist_ok=True)
                self._file = unless_it_opens.enter_context(FileIO(path, "a+"))
                _lock(self._file, path)
                recorded = self._recover()
            except OSError as error:
                cause = f"cannot write a trace in {path.parent}: {error.strerror}"
                raise InputError(cause) from error
            self._encoder = Encoder(recorded.messages, recorded.toolsets)
            self.events += recorded.events[:1]
            self.past = Past(path, recorded.events[1:], self.events)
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

    def _add(self, event: Event) -> None:
        if isinstance(event, Consequence) and self.past.holds(event):
            return
        self.past.pass_all()
        # A lone surrogate becomes its JSON escape instead of an encoding error.
        text = "".join(f"{line}\n" for line in self._encoder.lines(event))
        self._write(text.encode(errors="backslashreplace"))
        self.events.append(event)
        self.has_grown = True

    def close(self) -> None:
        self._file.close()

    def _recover(self) -> Decoder:
        self._file.seek(0)
        data = self._file.readall()
        sound = whole_lines(data)
        recorded = decode(self.path, sound) if sound else Decoder()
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


def _lock(file: FileIO, path: Path) -> None:
    """Held until the file is closed or the process dies."""
    if sys.platform == "win32":  # where a lock would keep readers out too
        return
    is_ours = True
    with suppress(OSError):  # some network file systems have no locks
        is_ours = lock_descriptor(file.fileno(), blocking=False)
    if not is_ours:
        raise CannotResume(f"{path} is being written by a run that is still going")
