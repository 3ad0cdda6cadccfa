"""Stories for tests, and what the real compiler made of each.

The compiler must be fetched, and the default tests use no network, so they take recorded output.
After writing or editing a story, run its test with `--record-ink`, in one process. `-m inkjs`
compiles every recording again. To drop those no longer used, delete the file and record anew.
"""

import json
from functools import cache
from pathlib import Path
from textwrap import dedent

import pytest

from planner_exec.worlds import open_world
from planner_exec.worlds.ink.inkjs import compile_ink
from support import DATA

RECORDINGS = DATA / "compiled-ink.jsonl"


def story(source, name="story.ink"):
    """Writes it, and gives the name of its world. Its first line is the one after the quotes."""
    Path(name).write_text(dedent(source).removeprefix("\n"), encoding="utf-8")
    return f"ink:{name}"


def opened(source, seed=0):
    world = open_world(story(source))
    world.reset(seed)
    return world


@cache
def recordings():
    return [*map(json.loads, RECORDINGS.read_bytes().splitlines())] if RECORDINGS.exists() else []


def recorded(source, file, read_include):
    for entry in recordings():
        is_it = (entry["source"], entry["file"]) == (source, file)
        if is_it and all(read_include(name) == text for name, text in entry["includes"].items()):
            return entry["result"]
    pytest.fail(f"{file} is new or has changed; run this test once with --record-ink")


def recording(source, file, read_include):
    includes = {}
    result = compile_ink(source, file, lambda name: includes.setdefault(name, read_include(name)))
    entry = {"file": file, "source": source, "includes": includes, "result": result}
    if entry not in recordings():
        recordings().append(entry)
        lines = sorted(json.dumps(e, ensure_ascii=False, separators=",:") for e in recordings())
        RECORDINGS.write_text("\n".join([*lines, ""]), encoding="utf-8")
    return result
