"""A playtest's results for programs: JSON and data frames. Text in them is not escaped."""

from collections.abc import Iterator
from dataclasses import asdict
from typing import TYPE_CHECKING, Any

from planner_exec.agent.results.run import Run
from planner_exec.core.environment import Action
from planner_exec.core.notation import written
from planner_exec.playtesting.results import Analysis, Critique, Finding, PuzzleRecord, Results

if TYPE_CHECKING:
    from pandas import DataFrame

# Named here so that a frame with no rows still has them.
_COLUMNS = {
    "findings": "kind severity message place evidence fix action",
    "puzzles": "puzzle difficulty blind_wasted run how delay wasted stall",
    "runs": "run model persona seed assists won stop_reason turns actions input_tokens "
    "cached_tokens output_tokens cost shadow_tokens shadow_cost trace",
    "steps": "run step turn action ok text reason clue specialist",
}


def json_report(results: Results) -> dict[str, Any]:
    """A run is referred to by its position in `runs`, from 0."""
    analysis, after = results.analysis, results.after
    return {
        "stage": analysis.stage.name,
        "language": analysis.stage.spoken_language,
        "judges_hints": analysis.judges_hints,
        "standing": win_counts(results),
        "findings": [_finding(finding) for finding in results.findings],
        "check": analysis.verdict.summary(),
        "puzzles": [_puzzle(puzzle) for puzzle in analysis.puzzles],
        "shared_mistakes": [
            {
                "action": mistake.action.as_list(),
                "runs": list(mistake.runs),
                "reasons": list(mistake.reasons),
                "relied_on": _listed(mistake.relied_on),
            }
            for mistake in analysis.shared_mistakes
        ],
        "unread": [{**vars(text), "source": text.source.as_list()} for text in analysis.unread],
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
    """`puzzles` has a row for each puzzle in each run. The column `run` joins the frames."""
    from pandas import DataFrame

    analysis = results.analysis
    rows = {
        "findings": [
            {**_finding(finding), "action": finding.action and written(finding.action)}
            for finding in results.findings
        ],
        "puzzles": [
            {"puzzle": written(puzzle.action), **vars(puzzle), **vars(encounter)}
            for puzzle in analysis.puzzles
            for encounter in puzzle.encounters
        ],
        "runs": [{"run": number, **_run(run)} for number, run in enumerate(analysis.runs)],
        "steps": list(_steps(analysis)),
    }
    return {name: DataFrame(rows[name], columns=_COLUMNS[name].split()) for name in _COLUMNS}


def win_counts(results: Results) -> dict[str, int]:
    """`won` counts only the unassisted runs."""
    runs = results.analysis.runs
    unassisted = [run for run in runs if not run.assists]
    return {
        "runs": len(runs),
        "unassisted": len(unassisted),
        "won": sum(run.won for run in unassisted),
        "assisted": len(runs) - len(unassisted),
    }


def _finding(finding: Finding) -> dict[str, Any]:
    return {**vars(finding), "evidence": list(finding.evidence), "action": _listed(finding.action)}


def _puzzle(puzzle: PuzzleRecord) -> dict[str, Any]:
    return {
        **vars(puzzle),
        "action": puzzle.action.as_list(),
        "hints": [hint.model_dump(mode="json") for hint in puzzle.hints],
        "encounters": [asdict(encounter) for encounter in puzzle.encounters],
    }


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
        "edits": [asdict(edit) for edit in critique.edits],
        "revised": critique.revised.to_json() if critique.revised else None,
        "diff": critique.diff,
        "problems": list(critique.problems),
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


def _listed(action: Action | None) -> list[Any] | None:
    return action.as_list() if action else None
