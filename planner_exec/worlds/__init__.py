"""Worlds to play. They know no agent."""

from importlib import import_module
from os import PathLike

from planner_exec.environment import Environment
from planner_exec.errors import InputError
from planner_exec.gimmick import Gimmick
from planner_exec.worlds.escape.engine import EscapeGame
from planner_exec.worlds.escape.loading import load_stage
from planner_exec.worlds.escape.stage import GOAL, Stage
from planner_exec.worlds.plugins import find_gimmick

Playable = Environment | Stage | Gimmick | str | PathLike[str]

# KIND:ARGUMENT. Each is imported on use, since most need an extra.
_KINDS = {
    "textworld": "adventure.open_textworld",
    "jericho": "adventure.open_jericho",
    "escapebench": "escapebench.open_game",
    "mcp": "mcp.open_server",
}


def open_world(source: Playable) -> Environment:
    if isinstance(source, Environment):
        return source
    if isinstance(source, Gimmick):
        return EscapeGame(stage_of(source))
    if isinstance(source, str) and source.partition(":")[0] in _KINDS and ":" in source:
        kind, _, argument = source.partition(":")
        module, _, opener = _KINDS[kind].rpartition(".")
        world: Environment = getattr(import_module(f"{__name__}.{module}"), opener)(argument)
        return world
    if isinstance(source, str) and source.endswith(":"):
        return EscapeGame(stage_of(_with_defaults(find_gimmick(source[:-1]))))
    return EscapeGame(source if isinstance(source, Stage) else load_stage(source))


def _with_defaults(plugin: type[Gimmick]) -> Gimmick:
    try:
        return plugin()
    except ValueError:
        raise InputError(f"{plugin.kind} has no default configuration; put it in a stage") from None


def stage_of(gimmick: Gimmick) -> Stage:
    """A gimmick alone: a stage of one object, won by solving it."""
    attachment = {"type": gimmick.kind, "config": gimmick.model_dump(), "item to retrieve": GOAL}
    fields = {
        "name": gimmick.kind,
        "room_state": f"Solve the {gimmick.kind}.",
        "object_definitions": [{"name": gimmick.kind, "gimmick": attachment}],
    }
    return Stage.model_validate(fields).using(type(gimmick))
