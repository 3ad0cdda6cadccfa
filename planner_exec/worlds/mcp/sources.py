"""The servers that a command, a URL, a file or a dict stands for."""

from collections.abc import Mapping, Sequence
from contextlib import suppress
from os import PathLike
from pathlib import Path
from typing import Any

from planner_exec.worlds.mcp.address import Address, checked_url, words_of
from planner_exec.worlds.mcp.config import addresses_in, read_config

Source = str | Sequence[str] | PathLike[str] | Mapping[str, Any]


def addresses_of(source: Source) -> list[Address]:
    if isinstance(source, Mapping):
        return addresses_in(source, "the MCP settings", Path.cwd())
    if isinstance(source, PathLike) or (isinstance(source, str) and _is_json_file(source)):
        return read_config(Path(source).expanduser())
    if isinstance(source, str) and source.lstrip().lower().startswith(("http://", "https://")):
        return [Address(url=checked_url(source.strip()))]
    words = words_of(source)
    # `server --config shop.json` is a command.
    if len(words) == 1 and words[0].lower().endswith(".json"):
        return read_config(Path(words[0]).expanduser())
    return [Address(command=words)]


def _is_json_file(text: str) -> bool:
    """Taken whole, since its path may hold spaces."""
    with suppress(OSError, RuntimeError):
        return text.lower().endswith(".json") and Path(text).expanduser().is_file()
    return False
