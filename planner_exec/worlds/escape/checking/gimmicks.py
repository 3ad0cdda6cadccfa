"""Whether each gimmick can be won, found by playing its own solution."""

from collections.abc import Callable
from contextlib import closing, suppress
from typing import NamedTuple, TypeVar

from planner_exec.core.environment import Action
from planner_exec.core.errors import InputError
from planner_exec.core.guard import PluginFault
from planner_exec.core.notation import written
from planner_exec.worlds.escape.machine import Machine, configure
from planner_exec.worlds.escape.rules import Rules
from planner_exec.worlds.escape.stage import Stage

SEEDS = range(3)

T = TypeVar("T")


class Flaw(Exception):
    """Something wrong with a gimmick."""


class StrictMachine(Machine):
    """Raises `Flaw` for a plugin's fault, which in a game would cost one step and no more."""

    def can_be_ruined(self) -> bool:
        return self._call(lambda: self.gimmick.failure_is_permanent, bool)

    def winning_actions(self) -> list[Action]:
        """Plays the solution, and gives it as far as the win."""
        try:
            actions = list(self.solution())
        except Flaw as flaw:
            if isinstance(flaw.__cause__, ValueError):
                raise Flaw(f"this configuration is impossible: {flaw.__cause__}") from flaw
            raise
        if not all(isinstance(action, Action) for action in actions):
            raise Flaw("its solution holds something that is not an Action")
        failure, cause = f"its solution does not win with seed {self.seed}", ""
        for number, action in enumerate(actions, 1):
            outcome = self.step(action)
            if outcome.won:
                return actions[:number]
            if outcome.done or not outcome.ok:
                cause = cause or f": step {number}, {written(action)}, gives {outcome.text!r}"
            if outcome.done:
                break
        raise Flaw(failure + cause)

    def close(self) -> None:
        with suppress(Flaw):
            super().close()

    def _call(self, call: Callable[[], T], expected: type) -> T:
        try:
            return super()._call(call, expected)
        except PluginFault as fault:
            raise Flaw(str(fault)) from fault.__cause__


class Trials(NamedTuple):
    """Gimmicks go by the names of their objects."""

    unworkable: dict[str, str]
    """Each with a message that says why."""
    ruinable: set[str]


def try_gimmicks(stage: Stage) -> Trials:
    trials = Trials({}, set())
    for name, thing in Rules(stage).objects.items():
        if thing.gimmick is None:
            continue
        try:
            gimmick = configure(thing, stage.plugins)
            with closing(StrictMachine(gimmick, stage.spoken_language)) as machine:
                for seed in SEEDS:
                    machine.reset(seed)
                    machine.winning_actions()
                if machine.can_be_ruined():
                    trials.ruinable.add(name)
        except InputError as error:
            trials.unworkable[name] = _sentence(str(error))
        except Flaw as flaw:
            where = f"the gimmick of {name!r} ({thing.gimmick.type})"
            trials.unworkable[name] = _sentence(f"{where} cannot be solved: {flaw}")
    return trials


def _sentence(text: str) -> str:
    return text[0].upper() + text[1:] + ("" if text.endswith((".", "?")) else ".")
