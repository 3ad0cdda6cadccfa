"""Files that a stage's gimmicks name. They are read in, so that a trace holds the whole stage."""

import os
from functools import partial
from pathlib import Path

from planner_exec.core.errors import InputError
from planner_exec.core.guard import PluginFault, guarded
from planner_exec.worlds.escape.stage import Stage, StageObject
from planner_exec.worlds.plugins import explained, find_gimmick, installed_kinds


def with_files_read(stage: Stage, directory: Path) -> Stage:
    things = tuple(_read_for(thing, directory) for thing in stage.object_definitions)
    return stage.model_copy(update={"object_definitions": things})


def _read_for(thing: StageObject, directory: Path) -> StageObject:
    if thing.gimmick is None:
        return thing
    kind, config = thing.gimmick.type, dict(thing.gimmick.config)
    for name, value in thing.gimmick.config.items():
        if _is_a_data_file(value, directory) and kind in installed_kinds():
            reading = partial(find_gimmick(kind).read_setting, name, directory / value)
            try:
                config[name] = guarded(f"the plugin {kind}", reading) or value
            except PluginFault as fault:
                raise InputError(f"the gimmick of {thing.name!r}{explained(fault)}") from fault
    gimmick = thing.gimmick.model_copy(update={"config": config})
    return thing.model_copy(update={"gimmick": gimmick})


def _is_a_data_file(value: object, directory: Path) -> bool:
    if not (isinstance(value, str) and value.lower().endswith((".json", ".yaml", ".yml"))):
        return False
    return os.path.isfile(directory / value)  # noqa: PTH113 (it never raises)
