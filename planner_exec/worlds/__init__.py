"""Worlds to play. They know no agent."""

from importlib import import_module
from os import PathLike

from planner_exec.core.environment import Environment
from planner_exec.core.gimmick import Gimmick
from planner_exec.worlds.alone import LoneGimmick, named_gimmick, stage_of
from planner_exec.worlds.escape.engine import EscapeGame
from planner_exec.worlds.escape.loading import load_stage
from planner_exec.worlds.escape.stage import Stage
from planner_exec.worlds.plugins import installed_kinds

Playable = Environment | Stage | Gimmick | str | PathLike[str]

# KIND:ARGUMENT. Each is imported on use, since most need an extra.
_KINDS = {
    "textworld": "adventure.open_textworld",
    "jericho": "adventure.open_jericho",
    "escapebench": "escapebench.open_game",
    "ink": "ink.open_story",
    "mcp": "mcp.open_server",
}


def open_world(source: Playable) -> Environment:
    if isinstance(source, Environment):
        return source
    if kind := kind_of(source):
        argument = str(source).partition(":")[2]
        module, _, opener = _KINDS[kind].rpartition(".")
        world: Environment = getattr(import_module(f"{__name__}.{module}"), opener)(argument)
        return world
    found = _resolved(source)
    return LoneGimmick(found) if isinstance(found, Gimmick) else EscapeGame(found)


def kind_of(source: Playable) -> str:
    """The KIND of KIND:ARGUMENT, unless that names a gimmick."""
    kind, colon, _ = source.partition(":") if isinstance(source, str) else ("", "", "")
    return kind if colon and kind in _KINDS else ""


def as_stage(source: Stage | Gimmick | str | PathLike[str]) -> Stage:
    found = _resolved(source)
    return stage_of(found) if isinstance(found, Gimmick) else found


def names_a_gimmick(source: str) -> bool:
    kind, colon, argument = source.partition(":")
    return bool(colon) and kind not in _KINDS and (not argument or kind in installed_kinds())


def _resolved(source: Stage | Gimmick | str | PathLike[str]) -> Stage | Gimmick:
    if isinstance(source, str) and names_a_gimmick(source):
        return named_gimmick(*source.split(":", 1))
    return source if isinstance(source, Stage | Gimmick) else load_stage(source)
