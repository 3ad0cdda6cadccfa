"""Writes a revision into the designer's own file, and leaves the rest of it byte for byte."""

import os
import shutil
from collections import defaultdict
from pathlib import Path
from tempfile import TemporaryDirectory

from planner_exec.core.errors import InputError
from planner_exec.playtesting.critic.applying.differences import Differences
from planner_exec.playtesting.critic.applying.source import Source, Splice
from planner_exec.worlds.escape.loading import bundled_stages, document_in, stage_in
from planner_exec.worlds.escape.loading.files import resolve
from planner_exec.worlds.escape.stage import Stage

# Shorthand is spelt out in one round and edited in the next, and can hold more shorthand.
_MOST_ROUNDS = 10


def apply_edits(path: Path, original: Stage, revised: Stage) -> None:
    """Raises `InputError`, with nothing changed, unless the result loads to exactly `revised`."""
    try:
        for file, data in _edited(path, original, revised).items():
            _replace(file.resolve(), data)
    except (InputError, OSError) as error:
        cause = error.strerror if isinstance(error, OSError) else error
        raise InputError(f"cannot apply the edits to {path}: {cause}") from error


def _edited(path: Path, original: Stage, revised: Stage) -> dict[Path, bytes]:
    """Each file that changes. The combinations may have one of their own."""
    path, second = (path, None) if path.exists() else resolve(str(path))
    if path.resolve() in [bundled.resolve() for bundled in bundled_stages().values()]:
        raise InputError("it is a bundled stage; playtest a copy of it")
    document = document_in(path, second)
    edited: dict[Path, bytes] = {}

    def source_of(file: str) -> Source:
        return Source(Path(file), edited.get(Path(file)) or Path(file).read_bytes())

    stage = first = stage_in(document, path)
    if stage.to_json() != original.to_json():
        raise InputError("it has changed since it was playtested")
    for _ in range(_MOST_ROUNDS):
        if stage.to_json() == revised.to_json():
            if len(stage.doubts) > len(first.doubts):
                break
            if locked := [file for file in edited if not os.access(file, os.W_OK)]:
                raise InputError(f"{locked[0].name} is read-only")
            return edited
        splices: dict[Source, list[Splice]] = defaultdict(list)
        for source, splice in Differences(document, source_of).between(stage, revised):
            splices[source].append(splice)
        edited |= {source.path: source.spliced(splices[source]) for source in splices}
        try:
            stage = stage_in(document := document_in(path, second, edited), path)
        except InputError:
            break
    raise InputError("they cannot be made safely in this file's layout; make them by hand")


def _replace(path: Path, data: bytes) -> None:
    with TemporaryDirectory(dir=path.parent, prefix=".draft-") as directory:
        draft = Path(directory, path.name)
        with draft.open("wb") as file:
            file.write(data)
            file.flush()
            os.fsync(file.fileno())
        shutil.copymode(path, draft)
        draft.replace(path)
