"""Traces are named by what was played, so that the same command finds them again."""

import hashlib
import re
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

from planner_exec.core.budget import Budget
from planner_exec.core.errors import InputError
from planner_exec.trace.encoding import encoded
from planner_exec.trace.events import MISHAPS, SPENT, End, Event, Reply, Start, Step
from planner_exec.trace.naming import label
from planner_exec.trace.reading import decode, lines_so_far

_FILE = re.compile(r"(.+)-\d{8}-\d{6}-\w+\.jsonl")


def run_names(
    world: str,
    definition: object,
    strategy: str,
    seed: int,
    player: Sequence[object],
    chosen: Mapping[str, Any],
) -> list[str]:
    """This run's name, and then the name that format 1 gave it, if it could be played then.

    `chosen` holds only the settings that are not at their defaults, so that a release can add a
    setting or change a default and still find every trace. The budget is left out of it, so that
    it can be raised.
    """

    def name(settings: object) -> str:
        played = [world, definition, [*player[:2], settings, *player[2:]]]
        digest = hashlib.sha256(encoded(played).encode(errors="backslashreplace")).hexdigest()
        return label(world, strategy, seed, digest[:8])

    names = [name(sorted(chosen.items()))]
    return names if chosen.get("objective") == "cost" else [*names, name(_in_format_1(chosen))]


def _in_format_1(chosen: Mapping[str, Any]) -> dict[str, Any]:
    defaults: dict[str, Any] = {
        "budget": None,
        "max_output_tokens": 8192,
        "plan_format": "text",
        "memory": "extractive",
        "memory_tokens": 1000,
        "specialists": {},
        "persona": "",
    }
    tester = {
        "instructions": chosen.get("instructions", ""),
        "plan_depth": chosen.get("plan_depth"),
    }
    settings = {key: chosen.get(key, default) for key, default in defaults.items()}
    return settings | {"playtesting": tester if tester["plan_depth"] else None}


class Traces:
    """The latest trace of each run in a directory."""

    def __init__(self, directory: Path) -> None:
        try:
            paths = sorted(directory.glob("*.jsonl"), key=lambda path: path.stat().st_mtime_ns)
        except OSError as error:
            raise InputError(f"cannot look for traces in {directory}: {error.strerror}") from error
        self._latest = {match[1]: path for path in paths if (match := _FILE.fullmatch(path.name))}

    def claim(self, names: Sequence[str]) -> Path | None:
        """The trace with the first of these names. No two runs are given the same one."""
        return next((self._latest.pop(name) for name in names if name in self._latest), None)


def run_name(path: Path, start: Start) -> str | None:
    """The name that every try at this run has. A person's play or a renamed file has none."""
    match = _FILE.fullmatch(path.name)
    played = re.escape(label(start.stage, start.strategy, start.seed))
    return match[1] if match and re.fullmatch(played + "-[0-9a-f]{8}", match[1]) else None


def events_so_far(path: Path) -> list[Event]:
    lines = lines_so_far(path)
    return decode(path, lines).events if lines else []


def has_finished(events: Sequence[Event], budget: Budget) -> bool:
    """Whether resuming under this budget could add nothing."""
    start, end = events[0], events[-1]
    if not (isinstance(start, Start) and isinstance(end, End)):
        return False
    match end.reason:
        case "no_progress":
            return bool(budget.idle_turns <= start.settings["budget"]["idle_turns"])
        case "max_turns":
            return sum(isinstance(event, Reply) for event in events) >= budget.turns
        case "max_actions":
            return sum(isinstance(event, Step) for event in events) >= budget.actions
    return end.reason not in MISHAPS + SPENT
