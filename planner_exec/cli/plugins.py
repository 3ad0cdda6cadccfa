"""`gimmicks` and `new-gimmick`."""

import re
import shlex
import sys
from contextlib import redirect_stdout
from pathlib import Path
from typing import Annotated

import typer

from planner_exec.cli.terminal import Exit, JsonOption, Terminal, complain
from planner_exec.core.errors import InputError

_NAME = re.compile("[a-z][a-z0-9]*([-_][a-z0-9]+)*")
_LONGEST_NAME = 40


def gimmicks(as_json: JsonOption = False) -> None:
    """List the installed gimmicks and their specialists, the default first."""
    from importlib.metadata import entry_points

    from planner_exec.worlds.plugins import GROUP, find_gimmick, installed_kinds

    terminal, listed, status = Terminal(as_json), [], Exit.SUCCESS
    for kind in installed_kinds():
        try:
            with redirect_stdout(sys.stderr):  # a plugin may print as it is imported
                plugin = find_gimmick(kind)
        except InputError as error:
            complain(str(error))
            # A broken plugin is its own affair. A clash is a setting that only the user can mend.
            if len(entry_points(group=GROUP, name=kind)) > 1:
                status = Exit.BAD_INPUT
            continue
        specialists = list(dict.fromkeys([*plugin.specialists, "model"]))
        summary = (plugin.__doc__ or "").strip().partition("\n")[0]
        listed.append({"name": kind, "specialists": specialists, "summary": summary})
        terminal.say(f"{kind} ({', '.join(specialists)}){summary and ': '}{summary}")
    terminal.result(listed)
    raise typer.Exit(status)


def new_gimmick(
    name: Annotated[str, typer.Argument(help="What stages will call it, such as safe-dial.")],
    out: Annotated[
        Path | None, typer.Option(help="The directory to write into. Left out, NAME.")
    ] = None,
    as_json: JsonOption = False,
) -> None:
    """Start a plugin: an installable package with a working gimmick, a stage and a test."""
    _refuse_bad_or_taken(name)
    out = out or Path(name)
    files = {out / file: text for file, text in _scaffold(name).items()}
    try:
        if present := [path.name for path in files if path.exists() or path.is_symlink()]:
            raise InputError(f"{out} already holds {', '.join(present)}; nothing was written")
        out.mkdir(parents=True, exist_ok=True)
        for path, text in files.items():
            with path.open("x", encoding="utf-8") as file:
                file.write(text)
    except OSError as error:
        raise InputError(f"cannot write into {out}: {error.strerror}") from error
    terminal = Terminal(as_json)
    terminal.say(f"Wrote {', '.join(path.name for path in files)} into {out}. To try it:")
    terminal.say(f"  cd {shlex.quote(str(out))}\n  pip install -e .\n  planner-exec run stage.json")
    terminal.result({"name": name, "out": str(out), "files": [path.name for path in files]})


def _refuse_bad_or_taken(name: str) -> None:
    from planner_exec.worlds.plugins import installed_kinds

    if not _NAME.fullmatch(name) or len(name) > _LONGEST_NAME:
        raise InputError(
            f"{name!r} cannot name a gimmick: use up to {_LONGEST_NAME} lower-case letters, digits "
            "and single hyphens, beginning with a letter, as in safe-dial"
        )
    for kind in installed_kinds():
        # To pip, a hyphen and an underscore are the same, so one package would replace the other.
        if kind.replace("_", "-") == name.replace("_", "-"):
            raise InputError(f"the name {name!r} is taken by the installed gimmick {kind}")


def _scaffold(name: str) -> dict[str, str]:
    from jinja2 import Environment, PackageLoader, StrictUndefined

    # The suffix keeps a name such as `random` or `class` clear of Python's own.
    words = [*re.split("[-_]", name), "gimmick"]
    module = "_".join(words)
    names = {
        "name": name,
        "package": "-".join(words),
        "module": module,
        "class_name": "".join(word.capitalize() for word in words),
    }
    templates = Environment(
        loader=PackageLoader("planner_exec.cli"),
        undefined=StrictUndefined,
        keep_trailing_newline=True,
    )
    sources = {
        "pyproject.toml": "pyproject.toml",
        f"{module}.py": "gimmick.py",
        "stage.json": "stage.json",
        f"test_{module}.py": "test.py",
    }
    return {
        file: templates.get_template(f"{source}.jinja").render(names)
        for file, source in sources.items()
    }
