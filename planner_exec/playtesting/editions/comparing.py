"""What is new, fixed, unchanged or unknown since a baseline."""

from collections.abc import Collection, Iterable, Iterator, Mapping
from dataclasses import replace
from typing import get_args

from planner_exec.core.environment import Action
from planner_exec.playtesting.analysis.findings import STALL_KINDS, ranked
from planner_exec.playtesting.editions.baseline import Baseline
from planner_exec.playtesting.editions.renaming import renamed_text
from planner_exec.playtesting.editions.replaying import renamed_action
from planner_exec.playtesting.results import (
    Changes,
    Exhibit,
    Finding,
    Obstacle,
    PuzzleChange,
    PuzzleRecord,
    Results,
    Severity,
    Share,
    Status,
)

Verdict = tuple[Status, Obstacle | None]
_OF_A_WHOLE_PLAY = ("skipped-clue", "unread-text", "more-mistakes", "not-understood")
_OF_AN_ATTEMPT = ("misleading-hint", "missing-reaction", "fatal-step")


def compared(results: Results, baseline: Baseline, renames: Mapping[str, str]) -> Results:
    """Where the results cover only some puzzles, the baseline's evidence stands for the rest."""
    return _Comparison(results, baseline, renames).results()


class _Comparison:
    def __init__(self, results: Results, baseline: Baseline, renames: Mapping[str, str]) -> None:
        self._now, self._baseline, self._renames = results, baseline, renames
        analysis = results.analysis
        self._before = {self._renamed(record.action): record for record in baseline.puzzles}
        self._after = {record.action: record for record in analysis.puzzles}
        played = self._after.keys() if analysis.focus is None else analysis.focus
        self._carried = (self._after.keys() & self._before.keys()) - {*played}
        self._like = _players(self._before.values()) & _players(self._after.values())
        if baseline.players and any(run.persona for run in analysis.runs):
            self._like &= {*baseline.players}  # a person's one play cannot stand on both sides
        self._obstacle: Obstacle | None = None
        if results.shortfalls or not baseline.complete:
            self._obstacle = "cut short"
        elif analysis.focus == ():  # the edit can affect nothing
            self._like = {*baseline.players}
        elif not analysis.runs:
            self._obstacle = "not reached"
        elif not self._like and self._before and self._after:
            self._obstacle = "other players"

    def results(self) -> Results:
        analysis = self._now.analysis
        records = [
            self._carried_record(p) if p in self._carried else r for p, r in self._after.items()
        ]
        exhibits = {a: shown for a, shown in analysis.exhibits.items() if a not in self._carried}
        exhibits |= {
            self._renamed(action): _of_the_baseline(shown)
            for action, shown in self._baseline.exhibits
            if self._renamed(action) in self._carried
        }
        changes = Changes(
            self._baseline.name,
            tuple(map(self._change, self._after)),
            tuple(self._before[p].action for p in self._before if self._is_removed(p)),
            self._obstacle,
        )
        analysis = replace(analysis, puzzles=(*records,), exhibits=exhibits)
        return replace(
            self._now, analysis=analysis, findings=ranked(self._findings()), changes=changes
        )

    def _carried_record(self, puzzle: Action) -> PuzzleRecord:
        return replace(self._before[puzzle], action=puzzle, carried_over=True)

    def _change(self, puzzle: Action) -> PuzzleChange:
        was = self._before[puzzle].action if puzzle in self._before else None
        before, is_carried = self._stalls(self._before, puzzle), puzzle in self._carried
        after = before if is_carried else self._stalls(self._after, puzzle)
        verdict: Verdict = ("unchanged", None)
        if self._obstacle:
            verdict = "unknown", self._obstacle
        elif was is None:
            verdict = "new", None
        elif not is_carried:
            verdict = _between(before, after)
        return PuzzleChange(puzzle, was, before, after, *verdict, is_carried)

    def _findings(self) -> Iterator[Finding]:
        earlier = {
            _key(finding): finding for finding in map(self._in_new_names, self._baseline.findings)
        }
        # Only the commonest wrong attempts are findings, and which those are is partly chance.
        tried_before = {self._renamed(action) for action, _ in self._baseline.exhibits}
        tried_now = {m.action for m in self._now.analysis.shared_mistakes if not m.answered}
        for finding in self._now.findings:
            is_minor = finding.kind in _OF_AN_ATTEMPT and finding.severity == "low"
            unlisted = finding if is_minor and finding.action in tried_before else None
            if not self._is_carried(finding):
                yield self._current(finding, earlier.pop(_key(finding), unlisted))
        for finding in earlier.values():
            if self._is_carried(finding) and not self._obstacle:
                yield replace(finding, status="unchanged", carried_over=True)
            elif finding.kind in _OF_AN_ATTEMPT and finding.action in tried_now:
                continue  # it is listed with others
            elif finding.kind != "hints-not-judged":
                yield self._gone(finding)

    def _current(self, finding: Finding, earlier: Finding | None) -> Finding:
        if not _is_from_play(finding):
            return replace(finding, status="unchanged" if earlier else "new")
        if self._obstacle or finding.share is None:
            status: Status = "unchanged" if earlier and not self._obstacle else "unknown"
            return replace(finding, status=status, obstacle=self._obstacle)
        before, after = (
            self._share(earlier, finding, self._before),
            self._share(finding, finding, self._after),
        )
        if earlier and after.is_less_than(before) and finding.severity == "low":
            return replace(earlier, status="fixed", is_earlier=True)
        if earlier and _rank(finding) >= _rank(earlier):
            return replace(finding, status="unchanged")
        if not before.of or before.is_less_than(after):
            return replace(finding, status="new")
        if before.runs == after.runs > 0:  # as many as before were held up, but for longer
            return replace(finding, status="new" if finding.severity == "high" else "unchanged")
        return replace(finding, status="unknown", obstacle="too few runs")

    def _gone(self, finding: Finding) -> Finding:
        verdict: Verdict
        if not _is_from_play(finding):
            checked = self._now.analysis.verdict
            is_proved = (
                checked
                and checked.exhaustive
                and (checked.solvable or finding.kind == "unsolvable")
            )
            verdict = ("fixed", None) if is_proved else ("unknown", "cut short")
        elif self._obstacle or finding.share is None:
            verdict = "unknown", self._obstacle or "too few runs"
        elif finding.puzzles and all(map(self._is_removed, finding.puzzles)):
            verdict = "fixed", None
        else:
            before, after = (
                self._share(finding, finding, self._before),
                self._share(None, finding, self._after),
            )
            verdict = _between(before, after)
            verdict = (
                verdict if verdict[0] == "fixed" else ("unknown", verdict[1] or "too few runs")
            )
        return replace(finding, status=verdict[0], obstacle=verdict[1], is_earlier=True)

    def _share(
        self, shown: Finding | None, at: Finding, records: Mapping[Action, PuzzleRecord]
    ) -> Share:
        """Of the like players who came to a finding's puzzles, those who show it."""
        runs = sum(player in self._like for player in shown.players) if shown else 0
        reached = (self._stalls(records, puzzle).of for puzzle in at.puzzles or records)
        return Share(runs, max(runs, *reached, 0))

    def _stalls(self, records: Mapping[Action, PuzzleRecord], puzzle: Action) -> Share:
        if (record := records.get(puzzle)) is None:
            return Share(0, 0)
        like = tuple(e for e in record.encounters if e.player in self._like)
        return replace(record, encounters=like).stalls

    def _is_removed(self, puzzle: Action) -> bool:
        """Of another world, only what was reached is known."""
        return self._now.analysis.stage is not None and puzzle not in self._after

    def _is_carried(self, finding: Finding) -> bool:
        if self._now.analysis.focus is None or not _is_from_play(finding):
            return False
        return all(puzzle in self._carried for puzzle in finding.puzzles)

    def _in_new_names(self, finding: Finding) -> Finding:
        return replace(
            finding,
            action=finding.action and self._renamed(finding.action),
            puzzles=tuple(map(self._renamed, finding.puzzles)),
            exhibits=_of_the_baseline(finding.exhibits),
            about=renamed_text(finding.about, self._renames),
            obstacle=None,
            carried_over=False,
            accepted=False,
        )

    def _renamed(self, action: Action) -> Action:
        return renamed_action(action, self._renames)


def _between(before: Share, after: Share) -> Verdict:
    if not (before.of and after.of):
        return "unknown", "not reached"
    if after.is_less_than(before):
        return "fixed", None
    if before.is_less_than(after):
        return "new", None
    is_same = before.runs * after.of == after.runs * before.of
    return ("unchanged", None) if is_same else ("unknown", "too few runs")


def _key(finding: Finding) -> str:
    """A stall, or a wrong attempt, is the same finding whatever its cause seems to be this time."""
    if finding.kind in STALL_KINDS.values():
        return replace(finding, kind="stall").id
    return replace(finding, kind="attempt").id if finding.kind in _OF_AN_ATTEMPT else finding.id


def _is_from_play(finding: Finding) -> bool:
    return finding.share is not None or finding.kind in _OF_A_WHOLE_PLAY


def _rank(finding: Finding) -> int:
    return get_args(Severity).index(finding.severity)


def _players(records: Iterable[PuzzleRecord]) -> set[str]:
    return {encounter.player for record in records for encounter in record.encounters}


def _of_the_baseline(exhibits: Collection[Exhibit]) -> tuple[Exhibit, ...]:
    return tuple(replace(exhibit, run=None) for exhibit in exhibits)
