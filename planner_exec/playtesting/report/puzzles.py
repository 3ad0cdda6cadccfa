"""The puzzles, as a chart and as a table."""

from bisect import bisect
from collections import Counter
from collections.abc import Iterable, Iterator
from statistics import median

from planner_exec.core.notation import written
from planner_exec.playtesting.report.blocks import (
    NOTHING,
    Block,
    Chart,
    Heading,
    Remark,
    Swatch,
    Table,
    Words,
)
from planner_exec.playtesting.results import Analysis, PuzzleRecord

# They darken as they harden, so the order survives grey print and colour blindness.
_BANDS = {"easy": "#e3f4ea", "moderate": "#fbe7a1", "hard": "#f8b878", "very hard": "#ee8277"}
_BOUNDS = (0.25, 0.5, 0.75)
_COLOURS = _BANDS | {"not reached": "#cfd4dc", "not measured": "#fff"}


def difficulty_chart(analysis: Analysis, words: Words) -> Iterator[Block]:
    fills = {puzzle.action: _COLOURS[_band(puzzle)] for puzzle in analysis.puzzles}
    legend = [Swatch(words.term(band), colour) for band, colour in _COLOURS.items()]
    yield Remark(words("about_chart"))
    if analysis.runs:
        yield Remark(words("about_colours"))
        yield Chart(analysis.stage, fills, legend)
    else:
        yield Chart(analysis.stage, {}, ())


def puzzle_table(analysis: Analysis, words: Words) -> Iterator[Block]:
    if analysis.runs and analysis.puzzles:
        total = len(analysis.runs)
        yield Remark(words("about_puzzles"))
        yield Table(words.head("puzzles"), [_row(p, total, words) for p in analysis.puzzles])
        yield Remark(words("about_stalls"))


def puzzle_changes(before: Analysis, after: Analysis, words: Words) -> Iterator[Block]:
    """The puzzles that played differently after the revision."""
    old, new = ({p.action: _digest(p, words) for p in a.puzzles} for a in (before, after))
    rows = [
        [written(action), old.get(action, NOTHING), new.get(action, NOTHING)]
        for action in old | new
        if old.get(action) != new.get(action)
    ]
    yield Heading(words("changed"))
    yield Table(words.head("changed"), rows, prose=True) if rows else Remark(words("none"))


def _band(puzzle: PuzzleRecord) -> str:
    if puzzle.difficulty is None:
        return "not reached"
    return list(_BANDS)[bisect(_BOUNDS, puzzle.difficulty)]


def _row(puzzle: PuzzleRecord, total: int, words: Words) -> list[str | Swatch]:
    ways = Counter(encounter.how for encounter in puzzle.encounters)
    stalls = Counter[str](e.stall for e in puzzle.encounters if e.stall)
    return [
        written(puzzle.action),
        Swatch(words.term(_band(puzzle)), _COLOURS[_band(puzzle)]),
        *(words.of(ways[how], total) for how in ("reasoned", "guessed", "assisted", "unsolved")),
        _median(encounter.delay for encounter in puzzle.encounters),
        _wasted(puzzle),
        _median([puzzle.blind_wasted]),
        words.counts(dict(stalls.most_common())),
    ]


def _digest(puzzle: PuzzleRecord, words: Words) -> str:
    ways = Counter[str](sorted(encounter.how for encounter in puzzle.encounters))
    return words("digest", ways=words.counts(ways), wasted=_wasted(puzzle))


def _wasted(puzzle: PuzzleRecord) -> str:
    return _median(e.wasted for e in puzzle.encounters if e.how != "not reached")


def _median(values: Iterable[float | None]) -> str:
    known = [value for value in values if value is not None]
    return f"{round(median(known), 1):g}" if known else NOTHING
