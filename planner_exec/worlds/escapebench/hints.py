"""A game under the benchmark's hint rule: a player who is stuck is given the next key step."""

import hashlib
import json
from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import Any, NamedTuple

from planner_exec.core.environment import Action, Environment, Outcome, View
from planner_exec.core.notation import written
from planner_exec.core.text import name_key
from planner_exec.worlds.escapebench.engine import EscapeBenchGame

PATIENCE = 50
"""Steps without progress that bring a hint."""
TRIES = 9
"""Steps that a player has to follow a hint, which is then carried out in place of the next."""


class KeyStep(NamedTuple):
    scene: str
    action: Action

    def identity(self) -> tuple[str, ...]:
        """A craft is the same step in either order and in any scene."""
        tool, names = self.action.tool, [name_key(name) for name in self.action.args]
        return (tool, *sorted(names)) if tool == "craft" else (tool, *names, name_key(self.scene))


class HintedGame(Environment):
    deterministic = True

    def __init__(self, world: EscapeBenchGame, solution: Sequence[KeyStep]) -> None:
        self.name = world.name
        self.world = world
        self._solution = tuple(solution)
        self.reset()

    def reset(self, seed: int = 0) -> None:
        self.world.reset(seed)
        self._to_do = list(self._solution)
        self._hint: KeyStep | None = None
        self._tries = 0
        # The benchmark measures progress from the end of the first step, which is thus never idle.
        self._idle = -1
        self._given_up = False

    def view(self) -> View:
        view = self.world.view()
        return replace(view, notes=(_worded(self._hint), *view.notes)) if self._hint else view

    def step(self, action: Action) -> Outcome:
        if self._given_up:
            return Outcome(False, "The game is over.", done=True)
        if self._hint:
            return self._step_under(self._hint, action)
        visible = self.world.view().visible
        outcome = self._do(action)
        if outcome.done or self._idle < PATIENCE:
            return outcome
        return self._give_hint(outcome, visible)

    def valid_actions(self) -> Iterator[Action]:
        return self.world.valid_actions()

    def definition(self) -> dict[str, Any]:
        """A digest, so that a trace can be shared without the solution."""
        steps = json.dumps([[step.scene, *step.action.as_list()] for step in self._solution])
        return {
            "game": self.world.definition(),
            "hints": hashlib.sha256(steps.encode()).hexdigest(),
        }

    def _do(self, action: Action) -> Outcome:
        play = self.world.play
        done, progress = KeyStep(play.scene.name, action), play.progress
        outcome = self.world.step(action)
        self._idle += 1
        if play.progress > progress:
            self._idle = 0
            if logged := [step for step in self._to_do if step.identity() == done.identity()]:
                self._strike_off(logged[0])
        return outcome

    def _strike_off(self, step: KeyStep) -> None:
        self._to_do.remove(step)
        if step == self._hint:
            self._hint, self._idle = None, 0

    def _give_hint(self, outcome: Outcome, was_visible: Sequence[str]) -> Outcome:
        if not self._to_do:
            self._given_up = True
            text = f"{outcome.text}\nNo hint is left, so the game is over."
            return replace(outcome, text=text, done=True)
        hint = self._hint = self._to_do[0]
        self._tries = 0
        play, lines = self.world.play, [outcome.text]
        if name_key(play.scene.name) != name_key(hint.scene):
            play.jump(hint.scene)
            lines.append(f"You are taken to: {play.scene.name}.")
        visible = self.world.view().visible
        return replace(
            outcome,
            text="\n".join([*lines, _worded(hint)]),
            revealed=tuple(name for name in visible if name not in was_visible),
            removed=tuple(name for name in was_visible if name not in visible),
            # Even with no jump, or the rest of a plan would use up the tries before it is read.
            interrupts=True,
            assist=hint.action,
        )

    def _step_under(self, hint: KeyStep, action: Action) -> Outcome:
        self._tries += 1
        if self._tries > TRIES:
            return self._carry_out(hint)
        if action.tool == "move":
            # The benchmark allows the move, and puts the player back before it sees anything.
            return Outcome(False, f"You cannot leave yet. {_worded(hint)}", interrupts=True)
        return self._do(action)

    def _carry_out(self, hint: KeyStep) -> Outcome:
        outcome = self._do(hint.action)
        if self._hint:  # Play has made it useless, and it would hold the player here for good.
            self._strike_off(hint)
        text = f"In place of your action, {written(hint.action)} is done for you.\n{outcome.text}"
        return replace(outcome, text=text, interrupts=True)


def _worded(hint: KeyStep) -> str:
    return f"Hint: do {written(hint.action)} here, now."
