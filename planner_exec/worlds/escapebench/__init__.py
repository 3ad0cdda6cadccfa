"""EscapeBench games: `loading` reads one, `rules` plays it, and `engine` shows it to a player."""

import re
from pathlib import Path

from planner_exec.core.environment import Environment
from planner_exec.core.errors import InputError, unknown
from planner_exec.worlds.escapebench.engine import EscapeBenchGame
from planner_exec.worlds.escapebench.hints import HintedGame
from planner_exec.worlds.escapebench.key_log import load_solution
from planner_exec.worlds.escapebench.loading import load_game
from planner_exec.worlds.places import with_place_notes

_WITH_OPTION = re.compile(r"(.*),([^,=]+)=.*")


def open_game(argument: str) -> Environment:
    """`FILE`, or `FILE,hints=KEY_LOG` for the benchmark's hint rule."""
    file, key_log = _split(argument)
    if not file:
        raise InputError("name the game's file, as in escapebench:game.yaml")
    path = _path(file)
    world = EscapeBenchGame(load_game(path), path.stem)
    if key_log is None:
        return with_place_notes(world)
    if not key_log:
        raise InputError("name the key log, as in escapebench:game.yaml,hints=key_log.txt")
    return with_place_notes(HintedGame(world, load_solution(_path(key_log), world)))


def _split(argument: str) -> tuple[str, str | None]:
    """Either path may hold commas, and a file that exists is never read as an option."""
    if _is_file(argument):
        return argument, None
    file, found, key_log = argument.rpartition(",hints=")
    if found:
        return file, key_log
    if (option := _WITH_OPTION.fullmatch(argument)) and _is_file(option[1]):
        raise InputError(unknown("escapebench option", option[2], ["hints"]))
    return argument, None


def _path(name: str) -> Path:
    try:
        return Path(name).expanduser()
    except RuntimeError:
        raise InputError(f"cannot read {name}: there is no such home directory") from None


def _is_file(name: str) -> bool:
    try:
        return _path(name).is_file()
    except OSError:  # Two paths together may be too long for one.
        return False
