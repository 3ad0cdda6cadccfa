"""Whether each gimmick can be won, found by playing its own solution."""

from collections.abc import Callable
from contextlib import closing, suppress
from typing import NamedTuple, TypeVar

from planner_exec.core.environment import Action
from planner_exec.core.errors import InputError
from planner_exec.core.guard import PluginFault
from planner_exec.worlds.escape.checking.definitions import suggestion
from planner_exec.worlds.escape.machine import Machine, configure
from planner_exec.worlds.escape.rules import Rules
from planner_exec.worlds.escape.stage import Stage
from planner_exec.worlds.messages import Message, say
from planner_exec.worlds.plugins import installed_kinds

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
                raise Flaw(say("impossible", text=str(flaw.__cause__))) from flaw
            raise
        if not all(isinstance(action, Action) for action in actions):
            raise Flaw(say("not actions"))
        seed, cause = self.seed, ""  # a lost try resets it with another seed
        for number, action in enumerate(actions, 1):
            outcome = self.step(action)
            if outcome.won:
                return actions[:number]
            if outcome.done or not outcome.ok:
                step = say("step gives", n=number, action=action, text=outcome.text)
                cause = cause or say("cause", cause=step)
            if outcome.done:
                break
        raise Flaw(say("does not win", seed=seed, cause=cause))

    def close(self) -> None:
        with suppress(Flaw):
            super().close()

    def _call(self, call: Callable[[], T], expected: type) -> T:
        try:
            return super()._call(call, expected)
        except PluginFault as fault:
            its_own = str(fault).split(" raised ", 1)[-1]
            raise Flaw(say("plugin fault", text=its_own, printed=str(fault))) from fault.__cause__


class Trials(NamedTuple):
    """Gimmicks go by the names of their objects."""

    unworkable: dict[str, Message]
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
            trials.unworkable[name] = _unusable(stage, name, thing.gimmick.type, str(error))
        except Flaw as flaw:
            kind, why = thing.gimmick.type, flaw.args[0]
            trials.unworkable[name] = say(
                "flawed gimmick", name=name, kind=kind, flaw=why, stop=_stop(why)
            )
    return trials


def _unusable(stage: Stage, name: str, kind: str, error: str) -> Message:
    printed = error[0].upper() + error[1:] + _stop(error)
    kinds = [*installed_kinds(), *(plugin.kind for plugin in stage.plugins)]
    if kind not in kinds:
        guess = suggestion(kind, kinds)
        return say("unknown gimmick", name=name, kind=kind, guess=guess, printed=printed)
    cause = error.removeprefix(f"the gimmick of {name!r}").removeprefix(f" ({kind})").lstrip(",: ")
    return say("unusable gimmick", name=name, kind=kind, text=cause, printed=printed)


def _stop(text: str) -> str:
    return "" if text.endswith((".", "?")) else "."
