"""How to reach one MCP server, and how to speak of it without giving its secrets away."""

import hashlib
import shlex
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from urllib.parse import urlsplit

from planner_exec.core.errors import InputError
from planner_exec.worlds.mcp import secrets


@dataclass(frozen=True, repr=False)
class Address:
    """It has a command or a URL."""

    name: str = ""
    command: Sequence[str] = ()
    env: Mapping[str, str] = field(default_factory=dict)
    cwd: str | None = None
    url: str = ""
    headers: Mapping[str, str] = field(default_factory=dict)
    variables: Mapping[str, str] = field(default_factory=dict)
    """Those that were expanded into the other fields."""

    @property
    def label(self) -> str:
        if self.name or self.command:
            return f"the MCP server `{self.name or shlex.join(map(self.hide, self.command))}`"
        parts = urlsplit(self.url)  # hosted servers put keys in the path, too
        return f"the MCP server at {parts.scheme}://{parts.netloc.rpartition('@')[2]}"

    @property
    def digest(self) -> str:
        """Traces are found by this. Without `env` and `headers`, it outlives a renewed token."""
        text = self.url or shlex.join(self.command) + (f"\0{self.cwd}" if self.cwd else "")
        return hashlib.sha256(text.encode(errors="backslashreplace")).hexdigest()

    def hide(self, text: str) -> str:
        settings = [*self.env.items(), *self.headers.items(), *self.variables.items()]
        found = [*secrets.in_settings(settings), *secrets.in_command([*self.command, self.url])]
        return secrets.hidden(text, found)


def words_of(command: str | Sequence[str]) -> list[str]:
    try:
        words = shlex.split(command) if isinstance(command, str) else list(map(str, command))
    except ValueError as error:
        raise InputError(f"cannot read the MCP server's command: {str(error).lower()}") from error
    if not words:
        raise InputError("the MCP server's command is empty")
    return words


def checked_url(url: str) -> str:
    try:
        parts = urlsplit(url)
        is_sound = parts.scheme in ("http", "https") and parts.hostname and parts.port != 0
    except ValueError:  # its message would quote the URL
        is_sound = False
    if not is_sound or not url.isprintable():
        raise InputError("the MCP server's URL must have the form http(s)://HOST[:PORT][/PATH]")
    return url
