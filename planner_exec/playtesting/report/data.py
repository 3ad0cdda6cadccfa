"""A playtest's results for programs: JSON and data frames. Text in them is not escaped."""

from collections.abc import Iterator
from dataclasses import asdict, is_dataclass
from typing import TYPE_CHECKING, Any

from planner_exec.agent.results.run import Run
from planner_exec.core.environment import Action
from planner_exec.core.notation import written
from planner_exec.playtesting.report.standing import was_helped, wins
from planner_exec.playtesting.results import (
    Analysis,
    Critique,
    Finding,
    PuzzleRecord,
    Results,
    Share,
)
from planner_exec.worlds.escape.stage import Hint

if TYPE_CHECKING:
    from pandas import DataFrame

# Named here so that a frame with no rows still has them.
_COLUMNS = {
    "findings": "kind severity message place evidence fix action id status is_earlier "
    "carried_over accepted",
    "puzzles": "puzzle difficulty blind_wasted run how delay wasted stall tiers player "
    "carried_over",
    "runs": "run model persona seed assists won stop_reason turns actions input_tokens "
    "cached_tokens output_tokens cost shadow_tokens shadow_cost trace",
    "steps": "run step turn action ok text reason clue specialist",
}


def json_report(results: Results) -> dict[str, Any]:
    """A run is referred to by its position in `runs`, from 0."""
    analysis, after = results.analysis, results.after
    return {
        "complete": results.complete,
        "shortfalls": [
            {**vars(shortfall), "retest": playtest is after}
            for playtest in filter(None, (results, after))
            for shortfall in playtest.shortfalls
        ],
        "stage": analysis.name,
        "language": analysis.language,
        "unjudged": list(analysis.unjudged),
        "focus": _plain(analysis.focus),
        "judges_hints": analysis.judges_hints,
        "standing": _standing(analysis),
        "findings": [_finding(finding) for finding in results.findings],
        "changes": _plain(results.changes),
        "check": analysis.verdict.summary() if analysis.verdict else None,
        "puzzles": [_puzzle(puzzle) for puzzle in analysis.puzzles],
        "shared_mistakes": _plain(analysis.shared_mistakes),
        "unread": _plain(analysis.unread),
        "skipped_clues": [
            {"source": source.as_list(), "runs": list(runs)}
            for source, runs in analysis.skipped_clues.items()
        ],
        "agent_faults": dict(analysis.agent_faults),
        "runs": [_run(run) for run in analysis.runs],
        "blind_runs": [_run(run) for run in analysis.blind_runs],
        "critique": _critique(results.critique) if results.critique else None,
        "after": json_report(after) if after else None,
    }


def frames(results: Results) -> dict[str, "DataFrame"]:
    """`puzzles` has a row for each puzzle in each run. The column `run` joins the frames.

    It is empty where the evidence is carried over, as that run is the baseline's.
    """
    from pandas import DataFrame

    analysis = results.analysis
    rows = {
        "findings": [
            {**_finding(finding), "action": finding.action and written(finding.action)}
            for finding in results.findings
        ],
        "puzzles": [
            {"puzzle": written(puzzle.action), **vars(puzzle), **vars(encounter)}
            | ({"run": None} if puzzle.carried_over else {})
            for puzzle in analysis.puzzles
            for encounter in puzzle.encounters
        ],
        "runs": [{"run": number, **_run(run)} for number, run in enumerate(analysis.runs)],
        "steps": list(_steps(analysis)),
    }
    return {name: DataFrame(rows[name], columns=_COLUMNS[name].split()) for name in _COLUMNS}


def _standing(analysis: Analysis) -> dict[str, int | None]:
    """`won` is without help, and None where only some puzzles were played."""
    runs = analysis.runs
    assisted = sum(map(was_helped, runs))
    return {
        "runs": len(runs),
        "unassisted": len(runs) - assisted,
        "won": wins(runs).runs if analysis.focus is None else None,
        "assisted": assisted,
    }


def _finding(finding: Finding) -> dict[str, Any]:
    fields = {"id": finding.id, **_plain(finding)}
    return {key: value for key, value in fields.items() if key != "status" or value}


def _puzzle(puzzle: PuzzleRecord) -> dict[str, Any]:
    return {**_plain(puzzle), "stalls": _plain(puzzle.stalls)}


def _run(run: Run) -> dict[str, Any]:
    return {**run.summary(), "persona": run.persona, "assists": len(run.assists)}


def _critique(critique: Critique) -> dict[str, Any]:
    return {
        "model": critique.model,
        "usage": asdict(critique.usage),
        "judgements": [
            {**judgement.hint.model_dump(mode="json"), "comment": judgement.comment}
            for judgement in critique.judgements
        ],
        "edits": _plain(critique.edits),
        "revised": critique.revised.to_json() if critique.revised else None,
        "diff": critique.diff,
        "problems": list(critique.problems),
        "clueless": _plain(critique.clueless),
    }


def _steps(analysis: Analysis) -> Iterator[dict[str, Any]]:
    for number, run in enumerate(analysis.runs):
        for step in run.steps:
            yield {
                **vars(step),
                "run": number,
                "step": step.number,
                "action": written(step.action),
                "ok": step.outcome.ok,
                "text": step.outcome.text,
            }


def _plain(value: object) -> Any:
    match value:
        case Action():
            return value.as_list()
        case Share():
            return {**value._asdict(), "interval": list(value.interval)}
        case Hint():
            return value.model_dump(mode="json")
        case tuple():
            return [_plain(part) for part in value]
    return {k: _plain(v) for k, v in vars(value).items()} if is_dataclass(value) else value
