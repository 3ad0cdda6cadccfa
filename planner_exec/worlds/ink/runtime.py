"""Runs a story from one choice to the next."""

import re
import time
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field

from bink.story import Story

from planner_exec.core.errors import WorldFailed
from planner_exec.worlds.checking.outline import Fault, Source
from planner_exec.worlds.ink.script import Script
from planner_exec.worlds.messages import say

LOOP_SECONDS = 1.0
"""Of CPU time between two choices."""
MOST_LINES = 10_000

_SLICE_MILLISECONDS = 20
_SAMPLES = 50
_ERROR = re.compile(r"(?:RUNTIME ERROR: )?(?:\((.*?)\): )?(.*)", re.DOTALL)


@dataclass
class Told:
    lines: list[str] = field(default_factory=list)
    tags: list[str] = field(default_factory=list)
    error: str = ""
    source: Source | None = None
    """Of the error, unless the flow just ran out."""
    state: str = ""

    def fault(self, stop: Source) -> Fault | None:
        kind = "loose-end" if self.error.startswith("ran out of content") else "run-time-error"
        return Fault(kind, self.error, self.source or stop) if self.error else None


Onward = Callable[[Told, Sequence[str]], int | None]


class Runtime:
    def __init__(self, script: Script) -> None:
        self._script = script
        self._errors: list[str] = []
        self._loops: dict[str, Source] = {}
        self._start_again()
        self.first_state: str = self._story.save_state()

    def run(self, state: str, choice: int | None = None, onward: Onward | None = None) -> Told:
        """`onward` may make the next choices too. Only the last one's text is told."""
        told, story = Told(), self._story
        self._errors.clear()
        try:
            story.load_state(state)
            while True:
                if choice is not None:
                    story.choose_choice_index(choice)
                if loop := self._continue(told := Told()):
                    self._start_again()
                    return Told(error=say("endless loop"), source=loop, state=state)
                if self._errors or not onward or (choice := onward(told, [*story.choices])) is None:
                    break
            told.state = story.save_state()
        except RuntimeError as error:
            # The runtime gives up on a division by zero, and is then in no state to go on.
            told.state, told.source = state, self._here()
            told.error = say("runtime failed")
            told.error = told.error if "panic" in str(error) else str(error)
            self._start_again()
        if self._errors and (match := _ERROR.match(self._errors[0])):
            told.error = match[2]
            told.source = self._script.program.nearest(match[1]).source if match[1] else None
        return told

    def _continue(self, told: Told) -> Source | None:
        """Gives the place of a loop that never comes to a choice."""
        story, started = self._story, time.thread_time()
        while story.can_continue():
            while not story.continue_async(_SLICE_MILLISECONDS):
                # A search may come to one loop by many ways, and cannot wait long at each.
                patience = LOOP_SECONDS / 20 if self._here().knot in self._loops else LOOP_SECONDS
                if time.thread_time() - started > patience:
                    return self._loop()
            told.lines.append(story.get_current_text())
            told.tags += story.get_current_tags()
            if len(told.lines) > MOST_LINES:
                return self._loop()
        return None

    def _loop(self) -> Source:
        samples = [self._here()]
        if known := self._loops.get(samples[0].knot):
            return known
        while len(samples) < _SAMPLES and self._story.can_continue():
            self._story.continue_async(0.5)
            samples.append(self._here())
        functions = self._script.program.functions
        first = min(samples, key=lambda source: (source.knot in functions, source.in_order))
        self._loops |= dict.fromkeys((source.knot for source in samples), first)
        return first

    def _here(self) -> Source:
        return self._script.program.nearest(self._story.get_current_path()).source

    def _start_again(self) -> None:
        errors = self._errors

        def note(text: str, is_error: bool) -> None:
            if is_error:
                errors.append(text)

        try:
            self._story = Story(self._script.marked)
        except RuntimeError as error:
            raise WorldFailed(f"{self._script.name} cannot be loaded: {error}") from error
        self._story.set_error_handler(note)
