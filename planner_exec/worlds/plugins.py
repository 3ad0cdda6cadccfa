"""Finding gimmicks. A stage names one; only an entry point or the user's own code supplies it."""

import sys
from collections.abc import Iterable
from functools import lru_cache
from importlib import metadata
from importlib.metadata import EntryPoint, EntryPoints
from inspect import isfunction
from pathlib import Path

from pydantic import ValidationError

from planner_exec.core.errors import InputError, unknown
from planner_exec.core.gimmick import Gimmick
from planner_exec.core.guard import PluginFault, guarded
from planner_exec.core.text import one_line

GROUP = "planner_exec.gimmicks"
SPECIALISTS = "planner_exec.specialists"


def entry_points(*, group: str) -> EntryPoints:
    """A scan reads a file of every package, so it is repeated only when one comes or goes."""
    return _scan(group, tuple((folder, _modified(folder)) for folder in sys.path))


@lru_cache(maxsize=1)
def _scan(group: str, versions: object) -> EntryPoints:
    return metadata.entry_points(group=group)


def _modified(folder: str) -> int | None:
    try:
        return Path(folder).stat().st_mtime_ns
    except (OSError, ValueError):
        return None


def installed_kinds() -> list[str]:
    return sorted(entry_points(group=GROUP).names)


def find_gimmick(kind: str, given: Iterable[type[Gimmick]] = ()) -> type[Gimmick]:
    """Imports that plugin and no other, so a broken one harms only the stages that name it."""
    plugins = list(dict.fromkeys(given))
    objects = [plugin for plugin in plugins if plugin.kind == kind]
    entries = list(entry_points(group=GROUP).select(name=kind))
    entries = [entry for entry in entries if _already_imported(entry) not in objects]
    if len(objects) + len(entries) > 1:
        claims = [*(f"{p.__module__}:{p.__qualname__}" for p in objects), *map(_origin, entries)]
        raise InputError(f"two plugins are both named {kind!r}: {' and '.join(claims)}")
    if not (objects or entries):
        raise InputError(unknown("gimmick", kind, [*installed_kinds(), *(p.kind for p in plugins)]))
    return objects[0] if objects else _load(entries[0])


def installed_specialist(name: str) -> object:
    """What its entry point names. A function is called, so that it can build the specialist."""
    found = entry_points(group=SPECIALISTS)
    entries = list(found.select(name=name))
    if not entries:
        known = unknown("specialist", name, found.names) if found else f"no plugin is {name!r}"
        raise InputError(f"{known}; a gimmick is written KIND:SETTINGS")
    if len(entries) > 1:
        raise InputError(
            f"two plugins are both named {name!r}: {' and '.join(map(_origin, entries))}"
        )

    def load() -> object:
        plugin = entries[0].load()
        return plugin() if isfunction(plugin) else plugin

    try:
        return guarded(f"loading the plugin {name} ({_origin(entries[0])})", load)
    except PluginFault as fault:
        raise InputError(str(fault)) from fault


def explained(fault: PluginFault, *within: str) -> str:
    """Why a plugin refused its settings, worded to follow a mention of them."""
    error = fault.__cause__
    if not isinstance(error, ValidationError):
        return f": {error if isinstance(error, InputError) else fault}"
    first = error.errors()[0]
    place = ".".join(map(str, (*within, *first["loc"])))
    return one_line(f"{place and ', at '}{place}: {first['msg'].removeprefix('Value error, ')}")


def _already_imported(entry: EntryPoint) -> object:
    """An entry point may name the package that re-exports a class, not the module that has it."""
    return getattr(sys.modules.get(entry.module), entry.attr or "", None)


def _origin(entry: EntryPoint) -> str:
    return f"{entry.value} from {entry.dist.name}" if entry.dist else entry.value


def _load(entry: EntryPoint) -> type[Gimmick]:
    who = f"the plugin {entry.name} ({_origin(entry)})"
    try:
        plugin = guarded(f"importing {who}", entry.load)
    except PluginFault as fault:
        raise InputError(str(fault)) from fault
    if not (isinstance(plugin, type) and issubclass(plugin, Gimmick)):
        raise InputError(f"{who} is not a subclass of Gimmick")
    if getattr(plugin, "kind", None) != entry.name:
        raise InputError(f"{who} must declare kind = {entry.name!r}")
    return plugin
