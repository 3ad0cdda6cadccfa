"""The critic's judgements and edits, and what came of each edit."""

from collections.abc import Iterator
from dataclasses import replace

from planner_exec.core.environment import Action
from planner_exec.core.text import name_key
from planner_exec.playtesting.report.blocks import (
    Block,
    Cell,
    Diff,
    Heading,
    Proposal,
    Remark,
    Table,
)
from planner_exec.playtesting.report.changes import no_comparison, status_tag, stuck
from planner_exec.playtesting.report.words import NOTHING, Words
from planner_exec.playtesting.results import Edit, Finding, Results


def critique(results: Results, words: Words) -> Iterator[Block]:
    if not (review := results.critique):
        return
    yield Remark(words("about_critic", model=words.model(review.model)), warns=True)
    yield Heading(words("edits"))
    yield from (_proposal(edit, results, words) for edit in review.edits)
    if not review.edits:
        yield Remark(words("none"))
    if review.diff:
        yield from (Remark(words("about_diff")), Diff(words("diff"), review.diff))
    rows = [
        [words.action(j.hint.step), words.action(j.hint.source), j.hint.quote or NOTHING, j.comment]
        for j in review.judgements
    ]
    rows += ([words.action(a), NOTHING, NOTHING, words("clueless")] for a in review.clueless)
    if rows:
        yield from (Heading(words("judgements")), Table(words.head("judgements"), rows, prose=True))
    if review.problems:
        yield Heading(words("unusable"))
        yield from (Remark(words("verbatim", text=problem)) for problem in review.problems)


def proposals(finding: Finding, results: Results, words: Words) -> list[Proposal]:
    """The edits to the finding's puzzle, to a hint at it, or to a text that led players to it."""
    cited = (e.relied_on for e in finding.exhibits if e.action == finding.action)
    concerned = _keys(finding.action, *finding.puzzles, *cited)
    edits = results.critique.edits if results.critique and not finding.is_earlier else ()
    return [
        _proposal(edit, results, words, finding)
        for edit in edits
        if concerned & _keys(edit.at, edit.hints_at)
    ]


def _keys(*actions: Action | None) -> set[object]:
    """The critic may spell a name its own way, and combine in either order."""
    return {(a.tool, *sorted(name_key(str(arg)) for arg in a.args)) for a in actions if a}


def _proposal(
    edit: Edit, results: Results, words: Words, finding: Finding | None = None
) -> Proposal:
    result = _result(edit, results, words, finding)
    notes = [*result.notes, *[words("gives_answer")] * edit.gives_answer]
    place = words.action(edit.at) if edit.at else words.term(edit.place)
    return Proposal(place, edit.old, edit.new, edit.why, replace(result, notes=notes))


def _result(edit: Edit, results: Results, words: Words, finding: Finding | None) -> Cell:
    if edit.rejected:
        return Cell(words("rejected"), [words("verbatim", text=edit.rejected)])
    if not (after := results.after):
        return Cell(words("not_retested"))
    if why := no_comparison(after, words, results):
        return Cell(words("not_judged"), [why], link="after")
    puzzles = (finding.action, *finding.puzzles) if finding else (edit.at, edit.hints_at)
    changed = after.changes.puzzles if after.changes else ()
    notes = [stuck(change, words) for change in changed if _keys(change.action) & _keys(*puzzles)]
    if new := sum(other.status == "new" for other in after.findings):
        notes.append(words("brought_new", count=new))
    result = Cell(words("retested"))
    if finding:
        same = (other for other in after.findings if other.id == finding.id and other.status)
        now = min(same, key=lambda other: other.is_earlier, default=None)
        result = status_tag((now and now.status) or "unknown", words, now.obstacle if now else None)
    return replace(result, notes=notes, link="after")
