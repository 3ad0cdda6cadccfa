"""Records kept compressed in memory, at about a fiftieth of their size.

The trace's file cannot stand in for them: it may be deleted or gone on with, and it holds only
what JSON can. The bytes are made here and never stored, so no file is ever unpickled.
"""

import zlib
from io import BytesIO
from pickle import Pickler, Unpickler
from typing import Any, Generic, TypeVar, cast, get_args

from planner_exec.agent.results.repricing import Turn
from planner_exec.core.environment import Action, GimmickView, Outcome, Parameter, Tool, View
from planner_exec.core.messages import Message, ToolCall
from planner_exec.core.usage import Usage
from planner_exec.trace.events import Event

T = TypeVar("T")

_PLAIN = {type(None), bool, int, float, str, tuple, list, dict}
_RECORDS = {Action, GimmickView, Message, Outcome, Parameter, Tool, ToolCall, Usage, View}
_COPIED = {*_PLAIN, *_RECORDS, Turn, *get_args(Event)}


class Packed(Generic[T]):
    """Plain data is compressed. Anything else, such as an object from a tool, is kept as it is."""

    def __init__(self, value: T) -> None:
        file = BytesIO()
        packer = _Packer(file)
        packer.dump(value)
        self._data = zlib.compress(file.getvalue())
        self._kept = packer.kept

    def unpacked(self) -> T:
        unpacker = _Unpacker(BytesIO(zlib.decompress(self._data)))
        unpacker.kept = self._kept
        return cast(T, unpacker.load())


class _Packer(Pickler):
    def __init__(self, file: BytesIO) -> None:
        super().__init__(file)
        self.kept: dict[int, object] = {}

    def persistent_id(self, value: object) -> int | None:
        if type(value) in _COPIED:
            return None
        self.kept[id(value)] = value
        return id(value)


class _Unpacker(Unpickler):
    kept: dict[int, object]

    def persistent_load(self, key: Any) -> object:
        return self.kept[key]
