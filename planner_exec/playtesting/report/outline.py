"""What the report says, and in which order, for the page and for Markdown alike."""

from collections.abc import Iterable, Iterator, Sequence

from planner_exec.playtesting.report.blocks import Block, Heading, Outline, Remark, Section, Table
from planner_exec.playtesting.report.cards import findings, retest_findings, tally
from planner_exec.playtesting.report.changes import changes
from planner_exec.playtesting.report.cost import cost, players
from planner_exec.playtesting.report.critique import critique
from planner_exec.playtesting.report.puzzles import difficulty_chart, puzzle_table
from planner_exec.playtesting.report.standing import alerts, lead, nothing_played
from planner_exec.playtesting.report.words import NOTHING, Words
from planner_exec.playtesting.results import Analysis, Results

_REASONS_QUOTED = 3


def outline(results: Results) -> Outline:
    analysis = results.analysis
    words = Words(analysis.language)
    parts: dict[str, Iterable[Block]] = {
        "findings": findings(results, words),
        "changes": _since_baseline(results, words),
        "after": _retest(results, words),
        "puzzles": puzzle_table(results, words),
        "chart": difficulty_chart(results, words),
        "reading": () if nothing_played(results) else _reading(analysis, words),
        "critic": critique(results, words),
        "faults": _faults(analysis, words),
        "cost": [*players(results, words), *cost(results, words)],
    }
    sections = [Section(key, blocks) for key, part in parts.items() if (blocks := list(part))]
    opening = [*lead(results, words), *tally(results, words)]
    return Outline(words, analysis.name, list(alerts(results, words)), opening, sections)


def _since_baseline(results: Results, words: Words) -> Iterator[Block]:
    if results.changes:
        yield Remark(words("baseline", name=results.changes.baseline))
        yield from changes(results, words)


def _retest(results: Results, words: Words) -> Iterator[Block]:
    if results.after:
        yield Remark(words("about_after"))
        yield from changes(results.after, words, results)
        yield from retest_findings(results, results.after, words)


def _reading(analysis: Analysis, words: Words) -> Iterator[Block]:
    total = len(analysis.runs)
    tables = {
        "mistakes": [
            [
                words.action(mistake.action),
                words.of(len(mistake.runs), total),
                words.action(mistake.relied_on) if mistake.relied_on else NOTHING,
                _quoted(mistake.reasons, words),
            ]
            for mistake in analysis.shared_mistakes
        ],
        "unread": [
            [words.action(text.source), text.text, words("yes") if text.is_clue else NOTHING]
            for text in analysis.unread
        ],
        "skipped": [
            [words.action(source), words.of(len(runs), total)]
            for source, runs in analysis.skipped_clues.items()
        ],
    }
    for key, rows in tables.items():
        if rows:
            yield from (Heading(words(key)), Table(words.head(key), rows, prose=True))


def _quoted(reasons: Sequence[str], words: Words) -> str:
    unique = list(dict.fromkeys(filter(None, reasons)))
    quotes = [words("quote", text=words.reason(reason)) for reason in unique[:_REASONS_QUOTED]]
    if len(unique) > _REASONS_QUOTED:
        quotes.append(words("and_more", count=len(unique) - _REASONS_QUOTED))
    return " ".join(quotes) or NOTHING


def _faults(analysis: Analysis, words: Words) -> Iterator[Block]:
    if rows := [[words.term(kind), f"{n:,}"] for kind, n in analysis.agent_faults.items() if n]:
        yield from (Remark(words("about_faults")), Table(words.head("faults"), rows))
