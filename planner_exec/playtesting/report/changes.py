"""What differs from a baseline, or why that cannot be told."""

from collections import Counter
from collections.abc import Iterator, Sequence

from planner_exec.playtesting.report.blocks import Block, Cell, Remark, Table
from planner_exec.playtesting.report.standing import causes
from planner_exec.playtesting.report.words import NOTHING, Words
from planner_exec.playtesting.results import Obstacle, PuzzleChange, Results, Share, Status

_COLOURS = {"new": "#fbd0cb", "fixed": "#c9ecd4", "unknown": "#fbe7a1", "unchanged": "#e4e7ec"}


def status_tag(status: Status, words: Words, obstacle: Obstacle | None = None) -> Cell:
    text = words.term(status)
    if obstacle:
        text = words("because", text=text, why=words.term(obstacle))
    return Cell(text, colour=_COLOURS[status])


def no_comparison(results: Results, words: Words, before: Results | None = None) -> str:
    """Why these results cannot be set beside their baseline's. Empty if they can."""
    if results.shortfalls:
        return words("no_comparison", why=causes(results, words))
    if before and before.shortfalls:
        return words("no_comparison", why=words("obstacle cut short"))
    if results.changes and (obstacle := results.changes.obstacle):
        return words("no_comparison", why=words(f"obstacle {obstacle}"))
    return ""


def changes(results: Results, words: Words, before: Results | None = None) -> Iterator[Block]:
    if why := no_comparison(results, words, before):
        yield Remark(why, warns=True)
    elif results.changes:
        if statuses := _tally([f.status for f in results.findings if f.status]):
            yield Remark(words("finding_tally", counts=words.tally(statuses)))
        yield from _puzzles(results.changes.puzzles, words)
    if results.changes and results.changes.removed:
        yield Remark(words("removed_puzzles", puzzles=words.actions(results.changes.removed)))


def stuck(change: PuzzleChange, words: Words) -> str:
    before, after = (words.of(*share) for share in (change.before, change.after))
    return words("stuck_change", puzzle=words.action(change.action), before=before, after=after)


def _tally(statuses: Sequence[Status]) -> dict[str, int]:
    counts = Counter[str](statuses)
    return {status: counts[status] for status in _COLOURS if counts[status]}


def _puzzles(puzzles: Sequence[PuzzleChange], words: Words) -> Iterator[Block]:
    def cell(share: Share) -> Cell:
        return Cell(words.of(*share), [words.likely(share)]) if share.of else Cell(NOTHING)

    rows: list[list[Cell]] = []
    quiet: list[list[Cell]] = []
    for change in sorted(puzzles, key=lambda c: ([*_COLOURS].index(c.status), c.carried_over)):
        notes = [words("carried_over")] * change.carried_over
        if change.was is None:
            notes.append(words("new_puzzle"))
        elif change.was != change.action:
            notes.append(words("renamed", puzzle=words.action(change.was)))
        name = Cell(words.action(change.action), notes)
        tag = status_tag(change.status, words, change.obstacle)
        is_quiet = change.status == "unchanged" and notes == [words("carried_over")]
        (quiet if is_quiet else rows).append([name, tag, cell(change.before), cell(change.after)])
    for part, title in ((rows, ""), (quiet, words("quiet_puzzles", count=len(quiet)))):
        if part:
            yield Table(words.head("changes"), part, folded_as=title)
