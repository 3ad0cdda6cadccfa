"""A text adventure as a world with one tool."""

import sys
from collections import Counter
from pathlib import Path
from typing import Any

from planner_exec.core.environment import Action, Environment, Outcome, Parameter, Tool, View
from planner_exec.core.errors import WorldFailed
from planner_exec.core.text import one_line
from planner_exec.worlds.adventure.commands import Dictionary, direction
from planner_exec.worlds.adventure.engines import Scene
from planner_exec.worlds.adventure.process import EngineProcess

COMMAND = Tool("command", "Type one short command into the game.", (Parameter("text"),))
TIME_LIMIT = 30.0

_ENGINES = Path(__file__).with_name("engines.py")


class Adventure(Environment):
    deterministic = True

    def __init__(self, engine: str, story: Path, time_limit: float = TIME_LIMIT) -> None:
        self.name = story.stem
        self._engine, self._story, self._time_limit = engine, story, time_limit
        self._process: EngineProcess | None = None
        self._scene: Scene | None = None
        self._dictionary = Dictionary()
        self._task = self._opening = ""
        self._spellings: dict[str | None, str] = {}

    def reset(self, seed: int = 0) -> None:
        self.close()
        # -P keeps the modules beside that file from shadowing the engine's own.
        command = [sys.executable, "-P", str(_ENGINES), self._engine, str(self._time_limit)]
        label = f"the {self._engine} engine, playing {self._story.name},"
        self._process = EngineProcess(command, label, self._time_limit)
        self._task, words, verbs, scene = self._call("start", str(self._story), seed)
        self._dictionary = Dictionary(words, verbs)
        self._scene = Scene(*scene)
        self._opening = self._scene.text
        self._spellings = {}

    def view(self) -> View:
        scene = self._now()
        notes = (self._opening,) if self._opening else ()
        return View(
            self._task,
            (COMMAND,),
            inventory=tuple(scene.inventory),
            place=scene.place,
            score=scene.score,
            notes=notes,
            recap=notes,
        )

    def valid_actions(self) -> list[Action]:
        """Moves are in the player's own spelling, so that "n" counts as having tried "north"."""
        spelled = (self._spellings.get(direction(valid), valid) for valid in self._now().valid)
        return [Action(COMMAND.name, (command,)) for command in spelled]

    def step(self, action: Action) -> Outcome:
        before = self._now()
        if before.done:
            return Outcome(False, "The game is over.", done=True, won=before.won)
        if action.tool != COMMAND.name or [*map(type, action.args)] != [str]:
            return Outcome(False, "The only tool is command(text).", permanent=True)
        if refusal := self._dictionary.refusal(action.args[0]):
            return Outcome(False, refusal, permanent=True, understood=False)
        typed = one_line(action.args[0])
        command = self._dictionary.corrected(typed)
        after = self._scene = Scene(*self._call("step", command))
        moved = after.place != before.place
        # No outcome holds the first room's description, so it stays in view until one does.
        if moved or command.lower() in ("look", "l"):
            self._opening = ""
        if way := direction(command):
            self._spellings[way] = typed
        blocked = bool(way) and not (moved or after.done or after.place is None)
        had, has = Counter(before.inventory), Counter(after.inventory)
        return Outcome(
            ok=after.understood and not blocked,
            text=after.text if command == typed else f'(Read as "{command}".) {after.text}',
            gained=tuple((has - had).elements()),
            lost=tuple((had - has).elements()),
            interrupts=blocked,
            done=after.done,
            won=after.won,
            understood=after.understood,
        )

    def close(self) -> None:
        if self._process:
            self._process.close()
        self._process = None

    def _now(self) -> Scene:
        if self._scene is None:
            self.reset()
        assert self._scene is not None
        return self._scene

    def _call(self, method: str, *args: Any) -> Any:
        if self._process is None:
            raise WorldFailed(f"{self._story.name} is closed; reset it to play again")
        try:
            return self._process.call(method, *args)
        except BaseException:
            # After an interrupt too, or its late reply would be taken for the next one.
            self.close()
            raise
