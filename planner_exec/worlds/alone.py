"""A gimmick played alone."""

from dataclasses import replace

from planner_exec.core.environment import Action, Outcome, View
from planner_exec.core.errors import InputError
from planner_exec.core.gimmick import Gimmick
from planner_exec.core.guard import PluginFault, guarded
from planner_exec.worlds.escape.engine import EscapeGame
from planner_exec.worlds.escape.stage import GOAL, Stage
from planner_exec.worlds.plugins import explained, find_gimmick


class LoneGimmick(EscapeGame):
    """One episode of its mechanism, with nothing else to do."""

    _second_chances = False

    def __init__(self, gimmick: Gimmick) -> None:
        super().__init__(stage_of(gimmick))

    def view(self) -> View:
        [machine] = self._machines.values()
        return replace(super().view(), tools=(), macros=(), score=machine.view.score)

    def step(self, action: Action) -> Outcome:
        outcome = super().step(action)
        return replace(outcome, done=True) if self.state.ruined else outcome


def stage_of(gimmick: Gimmick) -> Stage:
    """A stage of one object, won by solving it."""
    attachment = {"type": gimmick.kind, "config": gimmick.model_dump(), "item to retrieve": GOAL}
    fields = {
        "name": gimmick.kind,
        "room_state": f"Solve the {gimmick.kind}.",
        "object_definitions": [{"name": gimmick.kind, "gimmick": attachment}],
    }
    return Stage.model_validate(fields).using(type(gimmick))


def named_gimmick(kind: str, argument: str) -> Gimmick:
    """What `KIND:ARGUMENT` stands for."""
    plugin = find_gimmick(kind)
    try:
        return guarded(f"the plugin {kind}", lambda: plugin.from_argument(argument))
    except PluginFault as fault:
        raise InputError(f"{kind}:{argument}{explained(fault)}") from fault
