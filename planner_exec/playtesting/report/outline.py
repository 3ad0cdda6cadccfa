"""What the report says, and in which order, for the page and for Markdown alike."""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence

from planner_exec.core.environment import Action
from planner_exec.core.notation import written
from planner_exec.playtesting.report.blocks import (
    NOTHING,
    Block,
    Diff,
    Findings,
    Heading,
    Outline,
    Remark,
    Section,
    Table,
    Words,
)
from planner_exec.playtesting.report.cost import cast, cost, players
from planner_exec.playtesting.report.data import win_counts
from planner_exec.playtesting.report.puzzles import difficulty_chart, puzzle_changes, puzzle_table
from planner_exec.playtesting.results import Analysis, Critique, Edit, Finding, Results

TOP = 3
_REASONS_QUOTED = 3


def outline(results: Results) -> Outline:
    analysis = results.analysis
    words = Words(analysis.stage.spoken_language)
    parts: dict[str, Iterable[Block]] = {
        "findings": _findings(results.findings, words),
        "chart": difficulty_chart(analysis, words),
        "puzzles": puzzle_table(analysis, words),
        "reading": _reading(analysis, words),
        "faults": _faults(analysis, words),
        "critic": _critique(results.critique, words) if results.critique else (),
        "after": _before_and_after(results, results.after, words) if results.after else (),
        "cost": [*players(analysis, words), *cost(results, words)],
    }
    sections = [Section(key, blocks) for key, part in parts.items() if (blocks := list(part))]
    return Outline(words, analysis.stage.name, list(_lead(results, words)), sections)


def _lead(results: Results, words: Words) -> Iterator[Remark]:
    analysis, verdict = results.analysis, results.analysis.verdict
    if verdict.solvable:
        key = "shortest" if verdict.shortest else "solvable"
        yield Remark(words(key, actions=len(verdict.solution)))
    else:
        yield Remark(words("unproved" if verdict.solvable is None else "unsolvable"), warns=True)
    if not analysis.runs:
        yield Remark(words("no_runs"))
        return
    yield Remark(words("played_by", players=cast(analysis.runs, words)))
    figures = win_counts(results)
    yield Remark(words("win_counts" if figures["unassisted"] else "all_assisted", **figures))
    if not analysis.judges_hints:
        yield Remark(words("hints_not_judged"), warns=True)


def _findings(findings: Sequence[Finding], words: Words) -> Iterator[Block]:
    yield Findings(findings[:TOP]) if findings else Remark(words("no_findings"))
    if rest := findings[TOP:]:
        yield Heading(words("other_findings", count=len(rest)))
        yield Findings(rest, first_rank=TOP + 1, folded=True)


def _reading(analysis: Analysis, words: Words) -> Iterator[Block]:
    total = len(analysis.runs)
    tables = {
        "mistakes": [
            [
                written(mistake.action),
                words.of(len(mistake.runs), total),
                written(mistake.relied_on) if mistake.relied_on else NOTHING,
                _quoted(mistake.reasons, words),
            ]
            for mistake in analysis.shared_mistakes
        ],
        "unread": [
            [written(text.source), text.text, words("yes" if text.is_clue else "no")]
            for text in analysis.unread
        ],
        "skipped": [
            [written(source), words.of(len(runs), total)]
            for source, runs in analysis.skipped_clues.items()
        ],
    }
    for key, rows in tables.items():
        # With no player who can read, "none" would claim more than is known.
        if rows or analysis.judges_hints:
            yield Heading(words(key))
            yield Table(words.head(key), rows, prose=True) if rows else Remark(words("none"))


def _quoted(reasons: Sequence[str], words: Words) -> str:
    unique = list(dict.fromkeys(filter(None, reasons)))
    quotes = [words("quote", text=reason) for reason in unique[:_REASONS_QUOTED]]
    if len(unique) > _REASONS_QUOTED:
        quotes.append(words("and_more", count=len(unique) - _REASONS_QUOTED))
    return " ".join(quotes) or NOTHING


def _faults(analysis: Analysis, words: Words) -> Iterator[Block]:
    if analysis.runs:
        yield Remark(words("about_faults"))
        rows = [[words.term(kind), f"{n:,}"] for kind, n in analysis.agent_faults.items() if n]
        yield Table(words.head("faults"), rows) if rows else Remark(words("none"))


def _critique(critique: Critique, words: Words) -> Iterator[Block]:
    yield Remark(words("about_critic", model=critique.model), warns=True)
    judgements = [
        [_noted(j.hint.step), _noted(j.hint.source), j.hint.quote or NOTHING, j.comment]
        for j in critique.judgements
    ]
    edits = [[e.place, e.old or NOTHING, e.new, e.why, _fate(e, words)] for e in critique.edits]
    for key, rows in {"judgements": judgements, "edits": edits}.items():
        yield Heading(words(key))
        yield Table(words.head(key), rows, prose=True) if rows else Remark(words("none"))
    for edit in critique.edits:
        if edit.gives_answer:
            yield Remark(words("gives_answer", place=edit.place), warns=True)
    if critique.diff:
        yield from (Heading(words("diff")), Remark(words("about_diff")), Diff(critique.diff))
    if critique.problems:
        yield Heading(words("unusable"))
        yield from map(Remark, critique.problems)


def _noted(action: Sequence[str]) -> str:
    return written(Action(action[0], tuple(action[1:])))


def _fate(edit: Edit, words: Words) -> str:
    return words("rejected", why=edit.rejected) if edit.rejected else words("applied")


def _before_and_after(before: Results, after: Results, words: Words) -> Iterator[Block]:
    def column(results: Results) -> list[str]:
        figures = win_counts(results)
        severities = Counter(finding.severity for finding in results.findings)
        return [
            words.of(figures["won"], figures["unassisted"]),
            words.of(figures["assisted"], figures["runs"]),
            *(str(severities[severity]) for severity in ("high", "medium", "low")),
        ]

    rows = zip(words.head("measures"), column(before), column(after), strict=True)
    yield Table(words.head("after"), list(rows))
    yield from puzzle_changes(before.analysis, after.analysis, words)
    yield Heading(words("remaining"))
    yield Findings(after.findings, folded=True) if after.findings else Remark(words("no_findings"))
