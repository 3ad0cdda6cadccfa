"""What the designer should change, the worst first."""

from collections.abc import Iterable, Iterator
from itertools import pairwise
from typing import get_args

from planner_exec.core.environment import Action
from planner_exec.core.notation import written
from planner_exec.playtesting.analysis.encounters import TRIAL
from planner_exec.playtesting.analysis.finding_texts import TEXTS
from planner_exec.playtesting.analysis.playthrough import can_read
from planner_exec.playtesting.analysis.puzzles import Puzzles
from planner_exec.playtesting.results import (
    Analysis,
    Cause,
    Encounter,
    Finding,
    PuzzleRecord,
    Severity,
    SharedMistake,
)

# Within one severity: what is proved before what is observed, and a cause before its effects.
_KINDS = (
    *("unsolvable", "softlock", "shortcut", "gimmick", "dangling", "duplicate"),
    *("misleading-hint", "weak-hint", "stall", "missed-clue", "forgotten-clue"),
    *("missing-reaction", "unreachable", "skipped-clue", "unread-text", "notes", "cut-short"),
)
_STALL_KINDS: dict[Cause, str] = {
    "no hint": "weak-hint",
    "not acted on": "weak-hint",
    "never seen": "missed-clue",
    "forgotten": "forgotten-clue",
    "unknown": "stall",
}
_MOST_QUOTED = 3
_MOST_MISSING_REACTIONS = 5


def findings(analysis: Analysis) -> list[Finding]:
    def rank(weighed: tuple[float, Finding]) -> tuple[int, int, float]:
        weight, finding = weighed
        kind = _KINDS.index(finding.kind) if finding.kind in _KINDS else len(_KINDS)
        return get_args(Severity).index(finding.severity), kind, -weight

    return [finding for _, finding in sorted(_Findings(analysis), key=rank)]


class _Findings:
    """Each finding comes with a weight, which orders those of one kind and severity."""

    def __init__(self, analysis: Analysis) -> None:
        self._analysis = analysis
        self._texts = TEXTS[analysis.stage.spoken_language]
        self._puzzles = Puzzles(analysis.stage)
        self._records = {record.action: record for record in analysis.puzzles}
        self._readers = {n for n, run in enumerate(analysis.runs) if can_read(run)}
        route = map(self._puzzles.noted, analysis.stage.notes.route)
        self._needed = {*route, *map(self._puzzles.canonical, analysis.verdict.solution)}

    def __iter__(self) -> Iterator[tuple[float, Finding]]:
        analysis = self._analysis
        yield from ((0, finding) for finding in self._proved())
        if not analysis.judges_hints:
            if analysis.runs:
                yield 0, self._finding("hints-not-judged", "low", None, ())
            return
        for record in analysis.puzzles:
            # Nobody needs a hint towards a trap or a dead end.
            if record.hints or record.action in self._needed:
                yield from self._stalls(record)
        unanswered = [m for m in analysis.shared_mistakes if not (m.relied_on or m.answered)]
        for mistake in unanswered[:_MOST_MISSING_REACTIONS]:
            yield len(mistake.runs), self._missing_reaction(mistake)
        yield from (
            (len(m.misled), self._misleading(m)) for m in analysis.shared_mistakes if m.relied_on
        )
        yield from self._unread()

    def _proved(self) -> Iterator[Finding]:
        verdict = self._analysis.verdict
        for softlock in verdict.softlocks:
            path = self._say("path", path=" → ".join(map(written, softlock.path)))
            yield self._finding("softlock", "high", softlock.path[-1], [path])
        for problem in verdict.problems:
            if problem.kind == "shortcut":
                path = self._say("path", path=" → ".join(map(written, verdict.solution)))
                place = self._leak()
                evidence = [path, problem.message]
                yield self._finding("shortcut", "high", place, evidence, n=len(verdict.solution))
            elif problem.kind != "softlock":
                severity: Severity = "high" if problem.severity == "error" else "low"
                text = problem.kind if problem.kind in self._texts.findings else "problem"
                yield self._finding(problem.kind, severity, None, [problem.message], text)

    def _leak(self) -> Action | None:
        """Where the shortest win leaves the intended route, or else where it rejoins it."""
        route = [*map(self._puzzles.noted, self._analysis.stage.notes.route)]
        taken = [*map(self._puzzles.canonical, self._analysis.verdict.solution)]
        strays = (action for action in taken if route and action not in route)
        rejoins = (b for a, b in pairwise(route) if a not in taken and b in taken)
        return next(strays, None) or next(rejoins, None)

    def _stalls(self, record: PuzzleRecord) -> Iterator[tuple[float, Finding]]:
        met = [e for e in record.encounters if e.run in self._readers and e.how != "not reached"]
        for cause, kind in _STALL_KINDS.items():
            if stalled := [e for e in met if e.stall == cause]:
                severity = _stall_severity(cause, stalled, len(met))
                evidence = self._stall_evidence(record, met)
                counts = {"n": len(stalled), "of": len(met)}
                finding = self._finding(kind, severity, record.action, evidence, cause, **counts)
                yield len(stalled) + (record.difficulty or 0), finding

    def _stall_evidence(self, record: PuzzleRecord, met: list[Encounter]) -> Iterator[str]:
        for how in ("guessed", "assisted", "unsolved", "reasoned"):
            if count := sum(encounter.how == how for encounter in met):
                yield self._say(how, n=count, of=len(met))
        yield self._say("wasted", n=sum(encounter.wasted for encounter in met), of=len(met))
        if record.blind_wasted is not None:
            yield self._say("blind", n=f"{record.blind_wasted:g}")
        unread = {text.source for text in self._analysis.unread if text.is_clue}
        for hint in record.hints:
            source = self._puzzles.noted(hint.source)
            phrase = "hint" if hint in self._analysis.stage.notes.hints else "proposed hint"
            yield self._say(phrase, source=written(source), text=hint.quote or "…")
            if source in unread:
                yield self._say("never read", source=written(source), of=len(self._readers))

    def _misleading(self, mistake: SharedMistake) -> Finding:
        assert mistake.relied_on
        source = written(mistake.relied_on)
        evidence = [self._say("cited", source=source, text=mistake.clue_text)]
        evidence += self._reasons(mistake)
        evidence += (self._say("instead", action=written(aim)) for aim in mistake.aimed_at)
        counts = {"n": len(mistake.misled), "of": len(self._readers)}
        severity = self._misleading_severity(mistake)
        return self._finding(
            "misleading-hint", severity, mistake.action, evidence, source=source, **counts
        )

    def _misleading_severity(self, mistake: SharedMistake) -> Severity:
        meanwhile = self._stalled(mistake.misled, mistake.during)
        # With no hint to go by, players read meaning into any text. The lack is then the flaw.
        groping = not mistake.explicitness and any(e.stall == "no hint" for e in meanwhile)
        if groping or not _most(len(mistake.misled), len(self._readers)):
            return "low"
        held_up = (
            meanwhile if mistake.explicitness else self._stalled(mistake.misled, mistake.aimed_at)
        )
        if _most(len({encounter.run for encounter in held_up}), len(mistake.misled)):
            return "high"
        if mistake.answered:
            return "low"  # the designer foresaw it, and it held nobody up
        return "high" if mistake.explicitness == 1 else "medium"

    def _stalled(self, runs: Iterable[int], puzzles: Iterable[Action]) -> list[Encounter]:
        records = [self._records[puzzle] for puzzle in puzzles if puzzle in self._needed]
        met = (record.encounters[run] for run in runs for record in records)
        return [encounter for encounter in met if encounter.stall]

    def _missing_reaction(self, mistake: SharedMistake) -> Finding:
        # Players who are stuck try everything, and then they share attempts by chance.
        flailing = self._stalled(mistake.runs, mistake.during)
        count, readers = len(mistake.runs), len(self._readers)
        severity: Severity = "medium" if _most(count, readers) and not flailing else "low"
        reasons = self._reasons(mistake)
        return self._finding(
            "missing-reaction", severity, mistake.action, reasons, n=count, of=readers
        )

    def _unread(self) -> Iterator[tuple[float, Finding]]:
        analysis = self._analysis
        wins = sum(analysis.runs[position].won for position in self._readers)
        for source, runs in analysis.skipped_clues.items():
            hints = (hint for record in analysis.puzzles for hint in record.hints)
            quotes = [h.quote for h in hints if h.quote and self._puzzles.noted(h.source) == source]
            evidence = (self._say("hint", source=written(source), text=quote) for quote in quotes)
            yield (
                len(runs),
                self._finding("skipped-clue", "low", source, evidence, n=len(runs), of=wins),
            )
        # Unless somebody won, text is unread because the runs stopped short of it.
        if wins and analysis.unread:
            texts = (f"{written(unread.source)}: {unread.text}" for unread in analysis.unread)
            counts = {"n": len(analysis.unread), "of": len(self._readers)}
            yield 0, self._finding("unread-text", "low", None, texts, **counts)

    def _reasons(self, mistake: SharedMistake) -> list[str]:
        return [self._say("reason", text=reason) for reason in mistake.reasons[:_MOST_QUOTED]]

    def _say(self, phrase: str, **values: object) -> str:
        return self._texts.evidence[phrase].format(**self._texts.counted(values))

    def _finding(
        self,
        kind: str,
        severity: Severity,
        action: Action | None,
        evidence: Iterable[str],
        text: str = "",
        /,
        **values: object,
    ) -> Finding:
        name = written(action) if action else self._analysis.stage.name
        values = self._texts.counted({"action": name, **values})
        message, fix = (part.format(**values) for part in self._texts.findings[text or kind])
        place = str(values.get("source", name))
        return Finding(kind, severity, message, place, tuple(evidence), fix, action)


def _most(count: int, total: int) -> bool:
    """One run is never most."""
    return count >= 2 and 2 * count > total


def _stall_severity(cause: Cause, stalled: list[Encounter], reached: int) -> Severity:
    if 2 * len(stalled) <= reached:
        return "low"
    # A lucky guess shows that the hint did no work, but it cost the player nothing.
    costly = sum(e.how in ("assisted", "unsolved") or e.wasted >= TRIAL for e in stalled)
    if cause == "no hint":
        return "high" if costly and _most(len(stalled), reached) else "medium"
    blames_the_stage = cause in ("not acted on", "unknown")
    return "high" if blames_the_stage and _most(costly, reached) else "medium"
