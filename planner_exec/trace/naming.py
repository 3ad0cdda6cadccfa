"""The names of trace files."""

import re
from datetime import datetime
from pathlib import Path
from secrets import token_hex


def label(*parts: object) -> str:
    return "-".join(re.sub(r"[^\w-]+", "_", str(part)[:40]) for part in parts)


def new_path(directory: Path, name: str) -> Path:
    return directory / f"{name}-{datetime.now():%Y%m%d-%H%M%S}-{token_hex(3)}.jsonl"
