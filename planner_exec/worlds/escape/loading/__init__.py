"""Stages from files and by name."""

import json
from importlib.resources import files
from os import PathLike
from pathlib import Path

from pydantic import ValidationError

from planner_exec.errors import InputError, unknown
from planner_exec.worlds.escape.stage import Stage


def bundled_stages() -> dict[str, Path]:
    paths = (Path(str(entry)) for entry in files("planner_exec.stages").iterdir())
    return {path.stem: path for path in sorted(paths) if path.suffix in (".json", ".yaml")}


def load_stage(source: str | PathLike[str]) -> Stage:
    """The bundled stage of that name, or the stage in that file."""
    bundled = bundled_stages()
    path = bundled.get(source, Path(source)) if isinstance(source, str) else Path(source)
    if not path.exists() and not path.suffix and len(path.parts) == 1:
        raise InputError(unknown("stage", str(source), bundled))
    try:
        data = json.loads(path.read_bytes())
        return Stage.model_validate({"name": path.stem} | data if isinstance(data, dict) else data)
    except OSError as error:
        raise InputError(f"cannot read {path}: {error.strerror}") from error
    except ValidationError as error:
        first = error.errors()[0]
        place = ".".join(map(str, first["loc"])) or "the top level"
        raise InputError(f"{path}, at {place}: {first['msg']}") from error
    except ValueError as error:
        raise InputError(f"{path} is not JSON: {error}") from error
