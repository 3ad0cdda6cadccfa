"""What a playtest leaves for the next one to be compared with."""

import json
import logging
import shutil
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any, Literal, Self

from pydantic import TypeAdapter, ValidationError

from planner_exec.agent.results.run import Run
from planner_exec.core.environment import Action
from planner_exec.core.errors import InputError
from planner_exec.playtesting.results import Exhibit, Finding, PuzzleRecord, Results, player_of
from planner_exec.worlds.escape.stage import Stage

FILE = "baseline.json"

_log = logging.getLogger("planner_exec")


@dataclass(frozen=True)
class Baseline:
    name: str
    """Where it was read from, or else its game's."""
    stage: dict[str, Any] | None
    """None for any other world."""
    complete: bool
    players: tuple[str, ...]
    """Of the personas' runs."""
    traces: tuple[Path, ...]
    """Those runs', and then people's."""
    findings: tuple[Finding, ...]
    puzzles: tuple[PuzzleRecord, ...]
    exhibits: tuple[tuple[Action, tuple[Exhibit, ...]], ...]
    format: Literal[1] = 1

    @classmethod
    def of(cls, results: Results) -> Self:
        analysis = results.analysis
        runs = sorted(analysis.runs, key=lambda run: not run.persona)
        is_whole = analysis.focus is None or results.changes is not None
        return cls(
            analysis.name,
            analysis.stage.to_json() if analysis.stage else None,
            is_whole and not results.shortfalls,
            tuple(player_of(run.start) for run in runs if run.persona),
            tuple(run.trace for run in runs),
            tuple(finding for finding in results.findings if not finding.is_earlier),
            analysis.puzzles,
            tuple(analysis.exhibits.items()),
        )

    @classmethod
    def load(cls, path: Path) -> "Baseline":
        try:
            loaded = TypeAdapter(cls).validate_python(json.loads(path.read_bytes()))
            if loaded.stage:
                Stage.model_validate(loaded.stage)
        except OSError as error:
            raise InputError(f"cannot read the baseline {path}: {error.strerror}") from error
        except (ValueError, RecursionError) as error:
            cause = error.errors()[0]["msg"] if isinstance(error, ValidationError) else error
            raise InputError(
                f"{path} is damaged, or no baseline of this release: {cause}"
            ) from None
        return replace(
            loaded,
            name=str(path.parent),
            traces=tuple(path.parent / trace for trace in loaded.traces),
        )

    def kept_in(self, folder: Path) -> Self:
        """With its traces in that folder too, so that the folder can be moved."""
        traces = []
        for trace in (trace.resolve() for trace in self.traces if trace.is_file()):
            if not trace.is_relative_to(folder.resolve()):
                (folder / "added").mkdir(exist_ok=True)
                trace = Path(shutil.copy(trace, folder / "added")).resolve()
            traces.append(trace.relative_to(folder.resolve()))
        return replace(self, traces=(*traces,))

    def as_json(self) -> str:
        return json.dumps(TypeAdapter(Baseline).dump_python(self, mode="json"), ensure_ascii=False)

    def has_cast(self, players: list[str]) -> bool:
        return Counter(players) == Counter(self.players)

    def runs(self) -> Iterator[Run]:
        """A trace that has gone costs only what it would have saved."""
        return filter(None, map(_loaded, self.traces))


def _loaded(trace: Path) -> Run | None:
    try:
        return Run.load(trace)
    except InputError as error:
        _log.warning("%s. That play is not reused", error)
        return None
