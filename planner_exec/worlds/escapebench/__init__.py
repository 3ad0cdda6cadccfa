"""EscapeBench games: `loading` reads one, `rules` plays it, and `engine` shows it to a player."""

from pathlib import Path

from planner_exec.core.environment import Environment
from planner_exec.core.errors import InputError
from planner_exec.worlds.escapebench.engine import EscapeBenchGame
from planner_exec.worlds.escapebench.loading import load_game
from planner_exec.worlds.places import with_place_notes


def open_game(argument: str) -> Environment:
    if not argument:
        raise InputError("name the game's file, as in escapebench:game.yaml")
    path = Path(argument).expanduser()
    return with_place_notes(EscapeBenchGame(load_game(path), path.stem))
