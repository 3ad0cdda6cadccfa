"""Stages by name and from the files that designers write."""

import re
from collections.abc import Mapping
from os import PathLike
from pathlib import Path

from planner_exec.core.errors import InputError
from planner_exec.core.text import printable
from planner_exec.files.fitting import fit, located
from planner_exec.files.python_syntax import Variables
from planner_exec.files.reading import read
from planner_exec.files.spelling import clean_name, folded
from planner_exec.files.tree import Entries, Node, excerpt
from planner_exec.worlds.escape.loading.attachments import with_files_read
from planner_exec.worlds.escape.loading.doubts import doubts_in
from planner_exec.worlds.escape.loading.files import (
    COMBINATIONS,
    OBJECTS,
    bundled_stages,
    find_list,
    resolve,
)
from planner_exec.worlds.escape.loading.pictures import with_pictures_read
from planner_exec.worlds.escape.script import Script, StageFault
from planner_exec.worlds.escape.stage import FORMAT_VERSION, Stage

__all__ = ["bundled_stages", "document_in", "load_stage", "stage_in"]

_VARIABLES = Variables(lists=(OBJECTS, COMBINATIONS), texts=("room_state",))
# These hold a name but may be empty, so their type does not tell them from prose.
_OPTIONAL_NAMES = frozenset(
    {"name", "id", "area", "keep", "required_item", "room", "verb", "go_to", "ending"}
)


def load_stage(
    source: str | PathLike[str], combinations: str | PathLike[str] | None = None
) -> Stage:
    """The bundled stage of that name, or the stage in that file or directory.

    A second file may hold the combinations. Give it as `combinations`, or `source` as "A,B";
    beside a file named object_definitions, one named item_combinations is found unasked.
    """
    try:
        path, second = resolve(source) if isinstance(source, str) else (Path(source), None)
        document = document_in(path, second if combinations is None else Path(combinations))
    except OSError as error:
        if re.match(r"[\w-]{2,}:(?![\\/]{2})", str(source)):
            raise InputError(f"{source} is not an escape stage, which is needed here") from error
        raise InputError(f"cannot read {error.filename or source}: {error.strerror}") from error
    return stage_in(document, path)


def stage_in(document: Node, path: Path) -> Stage:
    name = path.resolve().name if path.is_dir() else path.stem
    stage = fit(Stage, document, _OPTIONAL_NAMES)
    directory = path if path.is_dir() else path.parent
    stage = with_files_read(stage, directory)
    try:
        if stage.format_version > 1 or next(stage.newer_fields(), None):
            Script(stage := with_pictures_read(stage, directory))
    except StageFault as fault:
        node, steps = located(Stage, document, fault.place)
        raise node.fault(fault.cause, steps) from None
    if doubts := [*doubts_in(document)]:
        stage = stage.doubting(doubts)
    if "name" in stage.model_fields_set:
        return stage
    return stage.model_copy(update={"name": printable(clean_name(name)) or stage.name})


def document_in(
    path: Path, second: Path | None, unsaved: Mapping[Path, bytes] | None = None
) -> Node:
    """`unsaved` stands for what those files hold."""
    unsaved = unsaved or {}
    if path.is_dir():
        objects = find_list(path, OBJECTS)
        if objects is None:
            raise InputError(f"cannot read {path}: a directory with no {OBJECTS} file")
        path = objects
    if second is None and path.stem == OBJECTS:
        second = find_list(path.parent, COMBINATIONS)
    root = read(path, _VARIABLES, unsaved.get(path))
    if root.value is None:
        raise root.fault("the file is empty")
    pairs = _top_level(root, OBJECTS)
    if second is not None:
        pairs = [(key, value) for key, value in pairs if value.value or not _is(key, COMBINATIONS)]
        pairs += _top_level(read(second, _VARIABLES, unsaved.get(second)), COMBINATIONS)
    return root._replace(value=Entries(pairs))


def _top_level(root: Node, list_key: str) -> list[tuple[Node, Node]]:
    """A file's part of the stage. A file that is a bare list gives it as `list_key`."""
    if isinstance(root.value, str | bool):
        raise root.fault(f"not a stage: expected {list_key}, found {excerpt(str(root.value))!r}")
    if not isinstance(root.value, Entries):
        return [(root._replace(value=list_key), root)]
    for key, value in root.value.pairs:
        if _is(key, "format_version"):
            _refuse_newer(value)
    return [(key, value) for key, value in root.value.pairs if not _is(key, "$schema")]


def _refuse_newer(version: Node) -> None:
    """Comes first, or a newer format's keys would be reported as misspellings."""
    number = re.match(r"\d{1,9}(\.\d+)?", clean_name(str(version.value)))
    if number and float(number[0]) > FORMAT_VERSION:
        raise version.fault(
            f"format_version {excerpt(number[0])} is newer than {FORMAT_VERSION}, "
            "the latest that this release reads; upgrade planner-exec"
        )


def _is(key: Node, name: str) -> bool:
    return isinstance(key.value, str) and folded(key.value) == folded(name)
