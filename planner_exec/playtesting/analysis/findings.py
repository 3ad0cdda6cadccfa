"""What the designer should change, the worst first."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from typing import get_args

from planner_exec.core.environment import Action
from planner_exec.core.notation import written
from planner_exec.playtesting.analysis.encounters import TRIAL
from planner_exec.playtesting.analysis.finding_texts import Writer
from planner_exec.playtesting.analysis.playthrough import can_read
from planner_exec.playtesting.analysis.proved import proved
from planner_exec.playtesting.analysis.puzzles import Puzzles
from planner_exec.playtesting.results import (
    Analysis,
    Cause,
    Encounter,
    Exhibit,
    Finding,
    PuzzleRecord,
    Severity,
    Share,
    SharedMistake,
    player_of,
)

STALL_KINDS: dict[Cause, str] = {
    "not acted on": "weak-hint",
    "no hint": "weak-hint",
    "unknown": "stall",
    "never seen": "missed-clue",
    "forgotten": "forgotten-clue",
}
# Within one severity, these come before what play shows.
_PROVED = ("unsolvable", "run-time-error", "loose-end", "softlock", "shortcut", "ending", "gimmick")
_MOST_QUOTED = 3
_MOST_MISSING_REACTIONS = 5
_WORST_HARM = 6

Weighed = tuple[float, Finding]


def findings(
    analysis: Analysis, puzzles: Puzzles, clueless: Sequence[Action] = ()
) -> list[Finding]:
    """`clueless` are the puzzles that the critic finds no hint for."""
    write = Writer(analysis.name, analysis.language)
    played = sorted(_Play(analysis, puzzles, write, clueless), key=lambda weighed: -weighed[0])
    return ranked([*(finding for _, finding in played), *proved(puzzles, write)])


def ranked(found: Iterable[Finding]) -> list[Finding]:
    """Equals keep their order."""

    def rank(finding: Finding) -> tuple[bool, int, int]:
        kind = _PROVED.index(finding.kind) if finding.kind in _PROVED else len(_PROVED)
        return not finding.is_open, get_args(Severity).index(finding.severity), kind

    return sorted(found, key=rank)


class _Play:
    """Each finding is weighed by the harm that it did, and a cause outweighs its effects."""

    def __init__(
        self, analysis: Analysis, puzzles: Puzzles, write: Writer, clueless: Sequence[Action]
    ) -> None:
        self._analysis, self._puzzles, self._write = analysis, puzzles, write
        self._clueless = clueless
        self._records = {record.action: record for record in analysis.puzzles}
        self._readers = {n: run for n, run in enumerate(analysis.runs) if can_read(run)}

    def __iter__(self) -> Iterator[Weighed]:
        analysis = self._analysis
        if not analysis.judges_hints:
            if analysis.runs:
                yield 0, self._write.finding("hints-not-judged", "low", None, ())
            return
        for record in analysis.puzzles:
            if record.hints or self._puzzles.is_needed(record.action):
                yield from self._stall(record)
        unanswered, misled = [], defaultdict(list)
        for mistake in analysis.shared_mistakes:
            if mistake.relied_on:
                misled[mistake.is_an_answer or mistake.relied_on, mistake.aimed_at].append(mistake)
            elif mistake.is_fatal:
                is_common = _most(len(mistake.runs), len(self._readers))
                yield 0, self._shared("fatal-step", "medium" if is_common else "low", mistake)
            elif mistake.is_an_answer:
                yield 0, self._shared("wrong-answer", "low", mistake)
            elif not mistake.answered:
                unanswered.append(mistake)
        yield from map(self._misled_alike, misled.values())
        yield from self._missing_reactions(unanswered)
        yield from self._not_understood()
        yield from self._unread()

    def _stall(self, record: PuzzleRecord) -> Iterator[Weighed]:
        met = [e for e in record.encounters if e.run in self._readers and e.how != "not reached"]
        if not (stalled := [e for e in met if e.stall]):
            return
        causes = Counter(encounter.stall for encounter in stalled)
        cause = max(STALL_KINDS, key=lambda cause: causes[cause])
        text: str = cause
        if cause == "no hint" and record.action in self._clueless:
            text = "clueless"
        elif cause == "not acted on" and record.cited:  # players cite texts that are no hint, too
            text = "cited in vain"
        share = Share(len(stalled), len(met))
        finding = self._write.finding(
            STALL_KINDS[cause],
            _stall_severity(cause, stalled, len(met)),
            record.action,
            self._stall_evidence(record, met),
            text,
            n=causes[cause],
            of=share.of,
        )
        yield (
            _harm(stalled),
            replace(
                finding,
                puzzles=(record.action,),
                share=share,
                players=tuple(encounter.player for encounter in stalled),
                exhibits=self._analysis.exhibits.get(record.action, ()),
            ),
        )

    def _stall_evidence(self, record: PuzzleRecord, met: list[Encounter]) -> Iterator[str]:
        say = self._write.evidence
        for how in ("guessed", "assisted", "unsolved", "reasoned"):
            if count := sum(encounter.how == how for encounter in met):
                yield say(how, n=count, of=len(met))
        if count := sum(encounter.tiers > 0 for encounter in met):
            yield say("tiers", n=count, of=len(met))
        yield say("wasted", n=sum(encounter.wasted for encounter in met), of=len(met))
        if record.blind_wasted is not None:
            yield say("blind", n=f"{record.blind_wasted:g}")
        unread = {text.source for text in self._analysis.unread if text.is_clue}
        for hint in record.hints:
            source = self._puzzles.noted(hint.source)
            whose = "hint" if self._puzzles.hints.get(record.action) else "proposed hint"
            phrase = "cited hint" if hint in record.cited else whose
            yield say(phrase, source=source, text=hint.quote or "…")
            if source in unread:
                yield say("never read", source=source, of=len(self._readers))
        exhibits = self._analysis.exhibits.get(record.action, ())
        tried = {e.action: e for e in reversed(exhibits) if e.action != record.action and e.reason}
        for exhibit in [*reversed(tried.values())][:_MOST_QUOTED]:
            yield say("tried", action=exhibit.action, text=exhibit.reason)

    def _misled_alike(self, mistakes: Sequence[SharedMistake]) -> Weighed:
        """Several wrong answers to one lock are one flaw, as are wrong tries from one text."""
        weighed = {finding: weight for weight, finding in map(self._misleading, mistakes)}
        worst, *others = ranked(sorted(weighed, key=lambda finding: -weighed[finding]))
        also = [self._write.evidence("also", action=other.action) for other in others]
        exhibits = tuple(exhibit for finding in (worst, *others) for exhibit in finding.exhibits)
        # Which wrong answer comes first is chance, so such a finding goes by its lock.
        about = written(worst.puzzles[0]) if mistakes[0].is_an_answer and worst.puzzles else ""
        whole = replace(worst, evidence=(*worst.evidence, *also), exhibits=exhibits, about=about)
        return weighed[worst], whole

    def _misleading(self, mistake: SharedMistake) -> Weighed:
        assert mistake.relied_on
        say, source = self._write.evidence, mistake.relied_on
        evidence = [say("cited", source=source, text=mistake.clue_text), *self._reasons(mistake)]
        evidence += (say("instead", action=self._puzzles.step_for(aim)) for aim in mistake.aimed_at)
        severity, held_up = self._misleading_severity(mistake)
        kind = "ambiguous-code" if mistake.is_an_answer else "misleading-hint"
        finding = self._shared(kind, severity, mistake, mistake.misled, evidence, source=source)
        worst = max((_harm(stalled) for stalled in held_up), default=0)
        is_the_cause = mistake.explicitness or mistake.is_an_answer or mistake.is_fatal
        # A misreading of the puzzle's own clue says more than a try with another puzzle's.
        hints = (hint for aim in mistake.aimed_at for hint in self._records[aim].hints)
        is_its_clue = any(self._puzzles.noted(hint.source) == source for hint in hints)
        spread = len(mistake.misled) + is_its_clue / 2
        return worst + (1 if is_the_cause else -1) + spread / 100, finding

    def _misleading_severity(
        self, mistake: SharedMistake
    ) -> tuple[Severity, list[list[Encounter]]]:
        """With the stalls, puzzle by puzzle, that it is blamed for."""
        meanwhile = self._stalled(mistake.misled, mistake.during)
        aimed = self._stalled(mistake.misled, mistake.aimed_at)
        if not _most(len(mistake.misled), len(self._readers)):
            return "low", []
        if mistake.is_fatal:
            return "high", aimed
        if mistake.is_an_answer:  # one who has yet to find the clue has not misread it
            early = all(e.stall == "never seen" for stalled in aimed for e in stalled)
            return ("medium" if early else "high"), aimed
        # With no hint to go by, players read meaning into any text. The lack is then the flaw.
        groping = any(e.stall == "no hint" for stalled in meanwhile for e in stalled)
        if groping and not mistake.explicitness:
            return "low", []
        held_up = meanwhile if mistake.explicitness else aimed
        if _most(len({e.run for stalled in held_up for e in stalled}), len(mistake.misled)):
            return "high", aimed or held_up
        if mistake.answered:
            return "low", []  # the designer foresaw it, and it held nobody up
        return ("high" if mistake.explicitness == 1 else "medium"), aimed

    def _stalled(self, runs: Sequence[int], puzzles: Iterable[Action]) -> list[list[Encounter]]:
        records = (self._records[puzzle] for puzzle in puzzles if self._puzzles.is_needed(puzzle))
        stalls = ([e for e in r.encounters if e.stall and e.run in runs] for r in records)
        return [*filter(None, stalls)]

    def _missing_reactions(self, mistakes: Sequence[SharedMistake]) -> Iterator[Weighed]:
        for mistake in mistakes[:_MOST_MISSING_REACTIONS]:
            # Players who are stuck try everything, and then they share attempts by chance.
            flailing = self._stalled(mistake.runs, mistake.during)
            is_common = _most(len(mistake.runs), len(self._readers)) and not flailing
            yield 0, self._shared("missing-reaction", "medium" if is_common else "low", mistake)
        if rest := mistakes[_MOST_MISSING_REACTIONS:]:
            readers, say = len(self._readers), self._write.evidence
            listed = (say("tried in", action=m.action, n=len(m.runs), of=readers) for m in rest)
            counts = {"n": len(rest), "most": _MOST_MISSING_REACTIONS}
            yield 0, self._write.finding("more-mistakes", "low", None, listed, **counts)

    def _shared(
        self,
        kind: str,
        severity: Severity,
        mistake: SharedMistake,
        runs: Sequence[int] = (),
        evidence: Sequence[str] = (),
        **values: object,
    ) -> Finding:
        runs, evidence = runs or mistake.runs, evidence or self._reasons(mistake)
        share = Share(len(runs), len(self._readers))
        finding = self._write.finding(
            kind, severity, mistake.action, evidence, n=share.runs, of=share.of, **values
        )
        return replace(
            finding,
            puzzles=mistake.aimed_at or mistake.during,
            share=share,
            players=tuple(player_of(self._readers[run].start) for run in runs),
            exhibits=self._analysis.exhibits.get(mistake.action, ()),
        )

    def _not_understood(self) -> Iterator[Weighed]:
        exhibits: Sequence[Exhibit] = self._analysis.not_understood
        if typed := Counter(exhibit.action for exhibit in exhibits).most_common():
            readers, say = len(self._readers), self._write.evidence
            severity: Severity = "medium" if _most(typed[0][1], readers) else "low"
            listed = (say("tried in", action=action, n=n, of=readers) for action, n in typed)
            finding = self._write.finding("not-understood", severity, None, listed, n=len(typed))
            yield 0, replace(finding, exhibits=(*exhibits,))

    def _unread(self) -> Iterator[Weighed]:
        analysis, write = self._analysis, self._write
        wins = sum(run.won for run in self._readers.values())
        for source, runs in analysis.skipped_clues.items():
            hints = (hint for record in analysis.puzzles for hint in record.hints)
            quotes = [h.quote for h in hints if h.quote and self._puzzles.noted(h.source) == source]
            evidence = (write.evidence("hint", source=source, text=quote) for quote in quotes)
            yield -1, write.finding("skipped-clue", "low", source, evidence, n=len(runs), of=wins)
        # Unless somebody won, text is unread because the runs stopped short of it.
        if wins and analysis.unread:
            texts = (write.evidence("cited", source=u.source, text=u.text) for u in analysis.unread)
            counts = {"n": len(analysis.unread), "of": len(self._readers)}
            yield -2, write.finding("unread-text", "low", None, texts, **counts)

    def _reasons(self, mistake: SharedMistake) -> list[str]:
        return [
            self._write.evidence("reason", text=said) for said in mistake.reasons[:_MOST_QUOTED]
        ]


def _most(count: int, total: int) -> bool:
    """One run is never most."""
    return count >= 2 and 2 * count > total


def _harm(stalled: Iterable[Encounter]) -> float:
    def of(encounter: Encounter) -> float:
        if encounter.how in ("assisted", "unsolved"):
            return _WORST_HARM + min(encounter.wasted, 10) / 100
        return min(1 + encounter.wasted + encounter.misread, _WORST_HARM - 1)

    return sum(map(of, stalled))


def _stall_severity(cause: Cause, stalled: list[Encounter], reached: int) -> Severity:
    # A lucky guess shows that the hint did no work, but it cost the player nothing.
    costly = sum(
        e.how in ("assisted", "unsolved") or e.wasted >= TRIAL or e.misread for e in stalled
    )
    if 2 * len(stalled) <= reached:
        return "medium" if 2 * costly == reached else "low"
    if cause == "no hint":
        return "high" if costly and _most(len(stalled), reached) else "medium"
    blames_the_stage = cause in ("not acted on", "unknown")
    return "high" if blames_the_stage and _most(costly, reached) else "medium"
