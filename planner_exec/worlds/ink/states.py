"""A story's state, and the part of it that can still affect where the story goes."""

import hashlib
import json
import zlib
from collections.abc import Hashable, Iterator
from dataclasses import dataclass, field
from typing import Any

from planner_exec.worlds.checking.outline import Option
from planner_exec.worlds.ink.program import IS_FALLBACK, Part
from planner_exec.worlds.ink.reads import CHANCE, TURN, Name
from planner_exec.worlds.ink.script import STOP, Script


@dataclass(frozen=True, slots=True)
class Saved:
    """Equal to any other from which the story must go the same ways."""

    digest: bytes
    packed: bytes = field(compare=False, repr=False)


@dataclass
class Moment:
    """All that is needed to go on from a choice."""

    state: str
    text: str
    choices: list[str]
    ending: str = ""
    """Named by the latest tag."""
    is_bad: bool = False

    def saved(self, digest: bytes) -> Saved:
        told = json.dumps([self.text, self.choices, self.ending, self.is_bad])
        return Saved(digest, zlib.compress(f"{told}\n{self.state}".encode(), 1))

    @classmethod
    def of(cls, saved: Saved) -> "Moment":
        told, _, state = zlib.decompress(saved.packed).decode().partition("\n")
        return cls(state, *json.loads(told))


class Reading:
    """Of a state that the runtime saved."""

    def __init__(self, script: Script, saved: str) -> None:
        self._script, self._state = script, json.loads(saved)
        state, program = self._state, script.program
        self._flow = flow = state["flows"][state["currentFlowName"]]
        flow["outputStream"] = []
        stop = state["variablesState"].pop(STOP, None)
        self.stop: Part = program.root if stop is None else script.stops[stop]
        self.choices: list[str] = []
        self.options: list[Option] = []
        self.shown: list[int] = []
        self.place: Hashable = None
        self.facts: list[Hashable] = []
        """All that may still be read."""
        self._live = script.reads.always
        frames = [frame for choice in flow["currentChoices"] for frame in self._offer(choice)]
        self.can_end = bool(self._live & script.can_end)
        self.facts += self._values(frames)

    def state(self) -> str:
        return json.dumps(self._state, check_circular=False)

    def digest(self, *more: object) -> bytes:
        return hashlib.blake2b(ascii((self.facts, more)).encode(), digest_size=16).digest()

    def _offer(self, choice: dict[str, Any]) -> list[dict[str, Any]]:
        """Notes a choice, and gives the call stack that it would go on with."""
        script, flow = self._script, self._flow
        point = script.part_at(choice["originalChoicePath"])
        if point.json.get("flg", 0) & IS_FALLBACK:
            return []
        number = choice["originalThreadIndex"]
        thread = flow.get("choiceThreads", {}).get(str(number)) or next(
            thread for thread in flow["callstack"]["threads"] if thread["threadIndex"] == number
        )
        frames: list[dict[str, Any]] = thread["callstack"]
        callers = [f"{frame.get('cPath')}.{frame.get('idx')}" for frame in frames[:-1]]
        self._live |= script.ahead[script.part_at(choice["targetPath"])]
        for caller in callers:
            self._live |= script.ahead.get(script.part_at(caller).after(), 0)
        self.choices.append(choice["text"])
        self.options.append(Option(point.path, point.source))
        self.shown += script.passages_at[point.path]
        self.place = choice["targetPath"].rpartition(".")[0]
        self.facts.append((point.path, *callers))
        return frames

    def _values(self, frames: list[dict[str, Any]]) -> Iterator[Hashable]:
        state, uses, live = self._state, self._script.reads.uses, self._live
        values: list[tuple[Name, object, Any]] = []
        visits, state["visitCounts"] = state["visitCounts"], {}
        for path, count in visits.items():
            self.shown += self._script.passages_at.get(path, ())
            if (use := uses.get(("visits", path))) and use.bit & live:
                state["visitCounts"][path] = count
                values.append((("visits", path), None, count))
        for path, turn in state["turnIndices"].items():
            values.append((("turns since", path), None, state["turnIdx"] - turn))
        values.append((TURN, None, state["turnIdx"] + 1))
        values.append((CHANCE, None, (state["storySeed"], state["previousRandom"])))
        scopes = [state["variablesState"], *(frame.get("temp", {}) for frame in frames)]
        for scope, variables in enumerate(scopes):
            for name, value in variables.items():
                if isinstance(value, dict) and "^var" in value:
                    yield name, scope, str(value)
                else:
                    values.append((("variable", name), scope, value))
        for read, within, value in values:
            if (use := uses.get(read)) and use.bit & live and use.matters:
                yield read, within, str(value) if isinstance(value, dict) else use.reduced(value)
        yield from map(str, state["evalStack"])
