"""Text adventures, played by TextWorld or Jericho."""

from importlib.util import find_spec
from pathlib import Path

from planner_exec.core.environment import Environment
from planner_exec.core.errors import InputError, WorldFailed, needing_extra
from planner_exec.worlds.adventure.game import Adventure
from planner_exec.worlds.places import PlaceNotes

_HEADER_BYTES = 64
_LENGTH_UNITS = {1: 2, 2: 2, 3: 2, 4: 4, 5: 4, 6: 8, 7: 8, 8: 8}
"""By Z-machine version, the unit in which the header states the file's length."""


def open_textworld(argument: str) -> Environment:
    story = _story(argument)
    if not (data := story.with_suffix(".json")).is_file():
        raise InputError(f"{data} is missing; tw-make writes it beside the game, which needs it")
    return _open("textworld", story)


def open_jericho(argument: str) -> Environment:
    return _open("jericho", _story(argument))


def _open(engine: str, story: Path) -> Environment:
    # Only the engine's own process imports it.
    with needing_extra(engine):
        if find_spec(engine) is None:
            raise ModuleNotFoundError(name=engine)
    return PlaceNotes(Adventure(engine, story.absolute()))


def _story(argument: str) -> Path:
    """Checked here because the interpreter would run whatever bytes it is given."""
    path = Path(argument).expanduser()
    try:
        if not path.is_file():
            raise InputError(f"no such story file: {argument!r}")
        with path.open("rb") as file:
            header = file.read(_HEADER_BYTES)
    except OSError as error:
        raise InputError(f"cannot read {path}: {error.strerror}") from error
    if len(header) < _HEADER_BYTES or header[0] not in _LENGTH_UNITS:
        raise WorldFailed(f"{path} is not a Z-machine story file")
    length, size = int.from_bytes(header[26:28]) * _LENGTH_UNITS[header[0]], path.stat().st_size
    if size < length:
        raise WorldFailed(f"{path} is corrupt: it has {size} bytes, and its header says {length}")
    return path
