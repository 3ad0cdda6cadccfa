"""Which specialist plays which gimmick."""

import hashlib
from collections.abc import Mapping
from functools import lru_cache
from pathlib import Path
from typing import TYPE_CHECKING

from planner_exec.core.environment import MODEL, Algorithm, Specialist
from planner_exec.core.errors import InputError, nearest, unknown
from planner_exec.core.gimmick import Gimmick
from planner_exec.core.guard import PluginFault, guarded
from planner_exec.worlds.plugins import installed_kinds

if TYPE_CHECKING:
    from planner_exec.core.policy import Policy


def appoint(gimmicks: Mapping[str, Gimmick], choices: Mapping[str, str]) -> dict[str, Specialist]:
    """By the names of the gimmicks' objects. One that the model is to play is left out.

    A choice for a gimmick that is not there is no mistake, since sweeps mix worlds.
    """
    for kind, choice in choices.items():
        kinds = {*installed_kinds(), *(gimmick.kind for gimmick in gimmicks.values())}
        if kind not in kinds and nearest(kind, kinds):
            raise InputError(unknown("gimmick", kind, kinds))
        meant = [gimmick for gimmick in gimmicks.values() if kind in ("", gimmick.kind)]
        if meant and not any(_suits(choice, gimmick) for gimmick in meant):
            if _is_a_path(choice):
                raise InputError(f"{choice} plays {_policy(choice).kind}, not {meant[0].kind}")
            known = dict.fromkeys([*(name for g in meant for name in g.specialists), MODEL])
            raise InputError(unknown("specialist", choice, known))
    appointed = {}
    for name, gimmick in gimmicks.items():
        wishes = (choices.get(gimmick.kind), choices.get(""), *gimmick.specialists, MODEL)
        choice = next(wish for wish in wishes if wish and _suits(wish, gimmick))
        if choice != MODEL:
            appointed[name] = specialist(gimmick, choice)
    return appointed


def specialist(gimmick: Gimmick, choice: str) -> Specialist:
    """One of the gimmick's own by name, or a saved policy by its path."""
    source = gimmick.specialists.get(choice, Path(choice))
    if not isinstance(source, Path):
        return Specialist(choice, source)
    policy = _policy(source)
    try:
        algorithm: Algorithm = guarded(
            f"the plugin {gimmick.kind}", lambda: gimmick.guided_by(policy)
        )
    except PluginFault as fault:
        cause = fault.__cause__ if isinstance(fault.__cause__, ValueError) else fault
        raise InputError(
            f"the policy {choice} cannot play this {gimmick.kind}: {cause}; "
            "`planner-exec train` makes one that can"
        ) from fault
    return Specialist(choice if choice in gimmick.specialists else policy.algorithm, algorithm)


def policy_digest(choice: str) -> str:
    """Tells a saved policy from one trained later and put in its place."""
    if not _is_a_path(choice):
        return ""
    return hashlib.sha256(_policy(choice).model_dump_json().encode()).hexdigest()


def _suits(choice: str, gimmick: Gimmick) -> bool:
    if choice == MODEL or choice in gimmick.specialists:
        return True
    return _is_a_path(choice) and _policy(choice).kind == gimmick.kind


def _is_a_path(choice: str) -> bool:
    path = Path(choice)
    try:
        return bool(path.suffix) or path.name != choice or (path / "policy.json").is_file()
    except (OSError, ValueError):
        return False


def _policy(source: str | Path) -> "Policy":
    from planner_exec.core.policy import FILE_NAME  # NumPy is slow to import

    path = Path(source).expanduser().absolute()
    try:
        file = path / FILE_NAME if path.is_dir() else path
        return _loaded(file, file.stat().st_mtime_ns)
    except OSError as error:
        raise InputError(f"cannot read the policy {source}: {error.strerror}") from error


@lru_cache(maxsize=8)
def _loaded(file: Path, modified: int) -> "Policy":
    """A sweep plays one policy thousands of times."""
    from planner_exec.core.policy import Policy

    return Policy.load(file)
