"""The `mcpServers` file that MCP clients share, and VS Code's `servers`."""

import json
import os
import re
import shutil
from collections.abc import Mapping
from pathlib import Path
from typing import Any

from planner_exec.core.errors import InputError
from planner_exec.files.plain import read_plain
from planner_exec.files.spelling import folded
from planner_exec.files.tree import excerpt, fault
from planner_exec.worlds.mcp.address import Address, checked_url, words_of

_URL_KEYS = ("url", "serverUrl", "httpUrl")
_TYPES = {"stdio": "command", "http": "url", "streamablehttp": "url"}
_VARIABLE = re.compile(r"\$\{(?:env:)?(?P<name>(?:input:)?[\w.-]+)(?::-(?P<default>[^}]*))?\}")
_HEADER_NAME = re.compile(r"[\w!#$%&'*+.^`|~-]+", re.ASCII)


def read_config(path: Path) -> list[Address]:
    folder = path.absolute().parent
    project = folder.parent if folder.name in (".vscode", ".cursor") else folder
    return addresses_in(read_plain(path), str(path), project)


def addresses_in(config: Any, origin: str, project: Path) -> list[Address]:
    addresses = []
    for name, settings in _servers(config, origin).items():
        try:
            if not isinstance(settings, Mapping):
                raise InputError("expected keys and values")
            if not _is_disabled(settings):
                addresses.append(_Entry(settings, project).address(name))
        except InputError as error:
            place = (f"server {excerpt(name)!r}",) if name else ()
            raise fault(origin, None, str(error), place) from None
    if not addresses:
        raise fault(origin, None, "no server is enabled")
    return addresses


def _servers(config: Any, origin: str) -> Mapping[str, Any]:
    match config:
        case {"mcpServers": found} | {"servers": found} | {"mcp": {"servers": found}}:
            if isinstance(found, Mapping):
                return found
        case {"command": str()} | {"url": str()}:
            return {"": config}
        case {**named} if any(map(_is_a_server, named.values())):
            return config  # type: ignore[no-any-return]
    raise fault(origin, None, 'expected {"mcpServers": {NAME: {"command" or "url": ...}}}')


def _is_a_server(settings: Any) -> bool:
    return isinstance(settings, Mapping) and any(key in settings for key in ("command", *_URL_KEYS))


def _is_disabled(settings: Mapping[str, Any]) -> bool:
    disabled, enabled = (str(settings.get(key)).lower() for key in ("disabled", "enabled"))
    return disabled == "true" or enabled == "false"


class _Entry:
    """One server's settings. An error names the key and never the value, which may be a secret."""

    def __init__(self, settings: Mapping[str, Any], project: Path) -> None:
        self._settings = {key: value for key, value in settings.items() if value not in (None, "")}
        self._project = project
        self._variables: dict[str, str] = {}

    def address(self, name: str) -> Address:
        url_key = next((key for key in _URL_KEYS if key in self._settings), None)
        if self._way(url_key) == "url" and url_key:
            url = checked_url(self._text(self._settings[url_key], url_key).strip())
            return Address(name, url=url, headers=self._headers(), variables=self._variables)
        command, env = self._command(), self._mapping("env")
        return Address(name, command, env, self._cwd(), variables=self._variables)

    def _way(self, url_key: str | None) -> str:
        given = {"command": "command" in self._settings, "url": bool(url_key)}
        kind = str(self._settings.get("type") or self._settings.get("transport") or "")
        if not kind:
            if sum(given.values()) != 1:
                raise InputError("give either 'command' or 'url'")
            return "url" if url_key else "command"
        if folded(kind) == "sse":
            raise InputError(
                "the old SSE transport is not supported; use the server's streamable HTTP URL, "
                'often /mcp, with "type": "http"'
            )
        if not (way := _TYPES.get(folded(kind))):
            raise InputError("'type' must be stdio or http")
        if not given[way]:
            raise InputError(f"{way!r} is missing")
        return way

    def _command(self) -> list[str]:
        program = self._text(self._settings["command"], "command")
        arguments = self._settings.get("args", [])
        if not isinstance(arguments, list | tuple):
            raise InputError("'args' must be a list")
        if arguments or shutil.which(program):
            return [program, *(self._text(argument, "args") for argument in arguments)]
        return words_of(program)  # Cursor takes a whole command line here

    def _cwd(self) -> str | None:
        if "cwd" not in self._settings:
            return None
        folder = self._project / Path(self._text(self._settings["cwd"], "cwd")).expanduser()
        if not folder.is_dir():
            raise InputError("'cwd' is not a folder")
        return str(folder)

    def _headers(self) -> dict[str, str]:
        headers = {name: value.strip() for name, value in self._mapping("headers").items()}
        for name, value in headers.items():
            if not (_HEADER_NAME.fullmatch(name) and value.isascii() and value.isprintable()):
                raise InputError("each of 'headers' must be a name and one line of ASCII")
        return headers

    def _mapping(self, key: str) -> dict[str, str]:
        values = self._settings.get(key, {})
        if not isinstance(values, Mapping):
            raise InputError(f"{key!r} must be keys and values")
        return {name: self._text(value, key) for name, value in values.items() if value is not None}

    def _text(self, value: Any, key: str) -> str:
        if isinstance(value, int | float):
            return json.dumps(value)
        if not isinstance(value, str | os.PathLike):
            raise InputError(f"{key!r} must hold text")
        return _VARIABLE.sub(self._expanded, str(value))

    def _expanded(self, reference: re.Match[str]) -> str:
        name, default = reference["name"], reference["default"]
        if name in ("workspaceFolder", "userHome"):
            return str(self._project if name == "workspaceFolder" else Path.home())
        if name.startswith("input:"):
            raise InputError(f"only VS Code can ask for ${{{name}}}; use a variable, as ${{NAME}}")
        value = os.environ.get(name)
        if default is not None and not value:
            return default
        if value is None:
            raise InputError(f"the environment variable {name} is not set")
        if name not in ("HOME", "PWD", "USERPROFILE"):  # errors about files need their paths
            self._variables[name] = value
        return value
