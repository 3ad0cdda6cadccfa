"""Pictures are read in, so that a trace holds the whole stage."""

import base64
from pathlib import Path
from typing import TypeVar

from planner_exec.worlds.escape.script import Place, StageFault
from planner_exec.worlds.escape.stage import Description, Picture, Stage, Thing

MOST_BYTES = 3_000_000  # in base64, that is within every provider's limit
_KINDS = {
    "image/png": b"\x89PNG",
    "image/jpeg": b"\xff\xd8",
    "image/gif": b"GIF8",
    "image/webp": b"RIFF",
}

Part = TypeVar("Part", bound=Thing | Description)


def with_pictures_read(stage: Stage, directory: Path) -> Stage:
    changes = {
        field: tuple(_with_picture(t, directory, (field, n)) for n, t in enumerate(things))
        for field, things in (
            ("object_definitions", stage.object_definitions),
            ("items", stage.items),
        )
    }
    return stage.model_copy(update=changes)


def _with_picture(part: Part, directory: Path, place: Place) -> Part:
    changes: dict[str, object] = {}
    if part.picture and not part.picture.data:
        changes["picture"] = _read(part.picture, directory, (*place, "picture"))
    if isinstance(part, Thing) and part.descriptions:
        changes["descriptions"] = tuple(
            _with_picture(description, directory, (*place, "descriptions", position))
            for position, description in enumerate(part.descriptions)
        )
    return part.model_copy(update=changes) if changes else part  # type: ignore[return-value]


def _read(picture: Picture, directory: Path, place: Place) -> Picture:
    try:
        path = (directory / picture.file.replace("\\", "/")).resolve()
        # Someone else's stage must not send a picture from elsewhere on the disk to a model.
        if not path.is_relative_to(directory.resolve()):
            raise StageFault(place, f"{picture.file} must be in the stage's folder, or below it")
        with path.open("rb") as file:
            data = file.read(MOST_BYTES + 1)
    except (OSError, ValueError) as error:
        if isinstance(error, StageFault):
            raise
        cause = getattr(error, "strerror", error)
        raise StageFault(place, f"cannot read {picture.file}: {cause}") from None
    kind = next((kind for kind, start in _KINDS.items() if data.startswith(start)), None)
    if kind is None:
        raise StageFault(place, f"{picture.file} is not a PNG, JPEG, GIF or WebP picture")
    if len(data) > MOST_BYTES:
        raise StageFault(place, f"{picture.file} is over {MOST_BYTES // 10**6} MB; scale it down")
    return picture.model_copy(
        update={"data": f"data:{kind};base64,{base64.b64encode(data).decode()}"}
    )
