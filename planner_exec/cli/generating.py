"""`generate`."""

import json
from pathlib import Path
from typing import Annotated, Literal

import typer

from planner_exec.cli.terminal import JsonOption, Terminal, real_output
from planner_exec.core.errors import InputError


def generate(
    length: Annotated[int, typer.Option(help="Actions in the shortest solution.")] = 30,
    seed: Annotated[int, typer.Option(help="The same seed gives the same file.")] = 0,
    language: Annotated[Literal["en", "ja"], typer.Option(help="Of names and text.")] = "en",
    format_version: Annotated[
        int, typer.Option(help="2 adds rooms, switches, dials, characters, hints and endings.")
    ] = 1,
    out: Annotated[
        Path | None, typer.Option(help="The file to write. Left out, standard output.")
    ] = None,
    as_json: JsonOption = False,
) -> None:
    """Make a solvable stage of any length."""
    from planner_exec.worlds.escape.generating import generate_stage

    stage = generate_stage(length, seed, language, format_version=format_version)
    # Bytes, so that neither the locale nor the platform's line ending changes the file.
    content = (json.dumps(stage.to_json(), ensure_ascii=False, indent=1) + "\n").encode()
    if out is None:
        real_output().buffer.write(content)
        return
    try:
        if out.is_file() and out.read_bytes() not in (b"", content):
            raise InputError(f"{out} exists and differs; remove it, or choose another --out")
        out.write_bytes(content)
    except OSError as error:
        raise InputError(f"cannot write {out}: {error.strerror}") from error
    counts = {
        "length": length,
        "areas": len(stage.areas or stage.rooms),
        "objects": len(stage.object_definitions),
        "hints": len(stage.notes.hints),
    }
    terminal = Terminal(as_json)
    terminal.say(f"Wrote {out} ({', '.join(f'{what} {n}' for what, n in counts.items())}).")
    terminal.result({"out": str(out), "seed": seed, "language": language, **counts})
