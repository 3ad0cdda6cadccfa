"""A story as a world with one tool."""

import json
import random
from functools import cache
from typing import Any

from planner_exec.core.environment import Action, Outcome, Parameter, Tool, View
from planner_exec.core.notation import numbered
from planner_exec.core.text import is_japanese, one_line
from planner_exec.worlds.checking.outline import Fault, Outlined, OverAtOnce, Turn
from planner_exec.worlds.ink.loading import Compiled
from planner_exec.worlds.ink.runtime import Onward, Runtime
from planner_exec.worlds.ink.script import Script, ending_in, is_bad
from planner_exec.worlds.ink.skimming import Skimmer
from planner_exec.worlds.ink.states import Moment, Reading, Saved

CHOOSE = Tool("choose", "Take one of the numbered choices.", (Parameter("number", "integer"),))
_ENGLISH = {
    "task": "Read the story, and choose your way to a good ending.",
    "which": "Choose a number from 1 to {}.",
    "over": "The story is over.",
    "fault": "The story stopped with an error: {}",
}
_JAPANESE = {
    "task": "物語を読み、選択肢を選んで良い結末を目指してください。",
    "which": "1から{}までの番号を選んでください。",
    "over": "物語は終わりました。",
    "fault": "物語はエラーで止まりました: {}",
}


def story_seed(seed: int) -> int:
    """The runtime adds to its seed, so near seeds would share most of their draws."""
    return random.Random(seed).randrange(1_000_000)


@cache
def _choosing(count: int) -> tuple[Action, ...]:
    return tuple(Action(CHOOSE.name, (number,)) for number in range(1, count + 1))


class InkStory(Outlined):
    deterministic = True

    def __init__(self, compiled: Compiled) -> None:
        self._compiled = compiled
        self._script = Script(compiled)
        self._runtime = Runtime(self._script)
        self.name, self.outline = self._script.name, self._script.outline
        prose = "".join(passage.text for passage in self.outline.passages)
        self._phrases = _JAPANESE if is_japanese(prose) else _ENGLISH
        self._skimmer = Skimmer()
        self._moment: Moment | None = None
        self._saved: Saved | None = None

    def __reduce__(self) -> tuple[Any, ...]:
        return InkStory, (self._compiled,)  # each worker's copy needs a runtime of its own

    def reset(self, seed: int = 0) -> None:
        state = json.loads(self._runtime.first_state)
        state["storySeed"] = story_seed(seed)
        outcome = self._go_on(Moment(json.dumps(state), "", []), None)
        if outcome.done:
            cause = self.turn.fault or "it ends before any choice"
            raise OverAtOnce(f"{self.name} cannot be played: {cause}", outcome)

    def view(self) -> View:
        now = self._now()
        notes = tuple(filter(None, (now.text, *numbered(now.choices))))
        task = self._phrases["task"]
        return View(task, (CHOOSE,), notes=notes, recap=notes, choices=tuple(now.choices))

    def valid_actions(self) -> tuple[Action, ...]:
        return _choosing(len(self._now().choices))

    def step(self, action: Action) -> Outcome:
        now = self._now()
        if not now.choices:
            return Outcome(False, self._phrases["over"], permanent=True, done=True)
        number = action.args[0] if action.tool == CHOOSE.name and len(action.args) == 1 else None
        if type(number) is not int or not 1 <= number <= len(now.choices):
            return Outcome(False, self._phrases["which"].format(len(now.choices)))
        return self._go_on(now, number - 1)

    def skim(self) -> tuple[list[int], Outcome]:
        now, skimmer = self._now(), self._skimmer
        outcome = self._go_on(now, skimmer.first(now.choices), skimmer.onward)
        return skimmer.taken, outcome

    def save_state(self) -> Saved:
        now = self._now()
        return self._saved or now.saved(self._reading.digest(now.ending, now.is_bad))

    def load_state(self, state: Saved) -> None:
        if state is not self._saved:
            self._moment, self._saved = Moment.of(state), state

    def definition(self) -> dict[str, Any]:
        return {"name": self.name, "ink": self._compiled.text}

    def _now(self) -> Moment:
        if self._moment is None:
            self.reset()
        assert self._moment
        return self._moment

    def _go_on(self, before: Moment, choice: int | None, onward: Onward | None = None) -> Outcome:
        told = self._runtime.run(before.state, choice, onward)
        self._reading = reading = Reading(self._script, told.state)
        fault = told.fault(stop := reading.stop.source)
        choices = [] if fault else [*map(one_line, reading.choices)]
        tagged, bad = [*filter(None, map(ending_in, told.tags))], any(map(is_bad, told.tags))
        text = "\n".join(filter(None, map(str.strip, told.lines)))
        now = Moment(reading.state(), text, choices, before.ending, before.is_bad)
        if tagged:
            now.ending, now.is_bad = tagged[-1], bad
        self._moment, self._saved = now, None
        self.turn = Turn(
            reading.place,
            reading.facts,
            reading.shown,
            reading.options,
            stop,
            reading.can_end,
            fault,
        )
        if fault:
            return Outcome(False, f"{text}\n{self._apology(fault)}".strip(), done=True)
        if choices:
            # The next numbers of a plan were chosen without seeing what they stand for.
            return Outcome(True, _page(now), interrupts=True)
        ending = now.ending or self._script.ending_of(reading.stop)
        text = text or self._phrases["over"]
        return Outcome(True, text, done=True, won=not (bad or now.is_bad), ending=ending)

    def _apology(self, fault: Fault) -> str:
        """Without a line, the place would be a knot's name, which no player is told."""
        return self._phrases["fault"].format(fault if fault.source.line else fault.message)


def _page(moment: Moment) -> str:
    return "\n".join((moment.text, *numbered(moment.choices))).strip()
