"""Worlds to play. They know no agent."""

from os import PathLike

from planner_exec.environment import Environment
from planner_exec.worlds.escape.engine import EscapeGame
from planner_exec.worlds.escape.loading import load_stage
from planner_exec.worlds.escape.stage import Stage

Playable = Environment | Stage | str | PathLike[str]


def open_world(source: Playable) -> Environment:
    if isinstance(source, Environment):
        return source
    return EscapeGame(source if isinstance(source, Stage) else load_stage(source))
