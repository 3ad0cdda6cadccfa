"""Trace files are named by what was played, so that the same command finds them again."""

import re
from datetime import datetime
from pathlib import Path
from secrets import token_hex

from planner_exec.core.errors import InputError

_FILE = re.compile(r"(.+)-\d{8}-\d{6}-\w+\.jsonl")


def label(*parts: object) -> str:
    return "-".join(re.sub(r"[^\w-]+", "_", str(part)[:40]) for part in parts)


def new_path(directory: Path, name: str) -> Path:
    return directory / f"{name}-{datetime.now():%Y%m%d-%H%M%S}-{token_hex(3)}.jsonl"


def latest_by_name(directory: Path) -> dict[str, Path]:
    try:
        paths = sorted(directory.glob("*.jsonl"), key=lambda path: path.stat().st_mtime_ns)
    except OSError as error:
        raise InputError(f"cannot look for traces in {directory}: {error.strerror}") from error
    return {match[1]: path for path in paths if (match := _FILE.fullmatch(path.name))}
