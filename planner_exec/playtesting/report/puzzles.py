"""The puzzles, the hardest first, as a table and as a chart."""

from bisect import bisect
from collections import Counter
from collections.abc import Iterable, Iterator
from statistics import fmean, median

import networkx as nx

from planner_exec.core.environment import Action
from planner_exec.playtesting.report.blocks import Block, Cell, Chart, Remark, Table
from planner_exec.playtesting.report.cards import finding_anchor
from planner_exec.playtesting.report.standing import nothing_played
from planner_exec.playtesting.report.words import NOTHING, Words, clipped
from planner_exec.playtesting.results import Encounter, PuzzleRecord, Results
from planner_exec.worlds.escape.checking import chart
from planner_exec.worlds.escape.checking.dependencies import dependency_graph
from planner_exec.worlds.escape.script import ENTER, SOLVE

_BANDS = {"easy": "#e3f4ea", "moderate": "#fbe7a1", "hard": "#f8b878", "very hard": "#f2968c"}
_BOUNDS = (0.25, 0.5, 0.75)
_COLOURS = _BANDS | {"never solved": "#dcc3ee", "not reached": "#cfd4dc", "not measured": "#fff"}


def puzzle_table(results: Results, words: Words) -> Iterator[Block]:
    if not (ranked := _ranked(results)):
        return
    links: dict[Action | None, str] = {}
    for position, finding in enumerate(results.findings):
        for action in (finding.action, *finding.puzzles) if finding.is_open else ():
            links.setdefault(action, finding_anchor("runs", position))
    rows = []
    for puzzle, rank in ranked:
        notes = [words("carried_over")] * puzzle.carried_over
        if puzzle.settings:
            notes.append(words("settings", names=words.listed(puzzle.settings)))
        name = Cell(words.action(puzzle.action), notes, link=links.get(puzzle.action, ""))
        figures = _figures(puzzle, words) if _met(puzzle) else [NOTHING] * 3
        rows.append([name, _grade(puzzle, rank, words), *figures, _clue(puzzle, results, words)])
    yield Remark(words("about_puzzles"))
    yield Table(words.head("puzzles"), rows)
    yield Remark(words("about_intervals"))


def difficulty_chart(results: Results, words: Words) -> Iterator[Block]:
    if not (stage := results.analysis.stage):
        return
    grades = {puzzle.action: _grade(puzzle, rank, words) for puzzle, rank in _ranked(results)}
    graph = dependency_graph(stage)
    for action in (graph.nodes[move]["action"] for move in graph):
        if action.tool == ENTER:  # its puzzle is the whole lock
            grades[action] = grades.get(Action(SOLVE, action.args[-1:]), Cell(""))
    names = {move: words.action(_as_done(graph.nodes[move]["action"])) for move in graph}
    moves = []
    for move in nx.dfs_postorder_nodes(graph.reverse(copy=False)):
        facts = graph.nodes[move]
        grade = grades.get(facts["action"], Cell(""))
        facts["label"] = [names[move], grade.text] if grade.text else [names[move]]
        first = words.actions(graph.nodes[other]["action"] for other in graph.predecessors(move))
        moves.append((Cell(names[move], [words("needs", moves=first)] if first else []), grade))
    fills = {action: grade.colour for action, grade in grades.items()}
    used = {band: colour for band, colour in _COLOURS.items() if colour in fills.values()}
    legend = [Cell(words.term(band), colour=colour) for band, colour in used.items()]
    if moves:
        yield Chart(chart.svg(graph, fills), chart.mermaid(graph, fills), legend, moves)


def _as_done(action: Action) -> Action:
    """The chart's `end` is no tool, but an ending that comes by itself."""
    return Action("reach", action.args) if action.tool == "end" else action


def _ranked(results: Results) -> list[tuple[PuzzleRecord, int | None]]:
    """A puzzle whose difficulty is not known has no rank."""

    def hardness(puzzle: PuzzleRecord) -> tuple[float, ...]:
        if not (met := _met(puzzle)):
            return (-2,)
        measures = (
            (bool(e.stall), e.how in ("assisted", "unsolved"), e.tiers, e.wasted, e.delay or 0)
            for e in met
        )
        difficulty = -1 if puzzle.difficulty is None else puzzle.difficulty
        return difficulty, *map(fmean, zip(*measures, strict=True))

    is_played = results.analysis.runs and not nothing_played(results)
    puzzles = [p for p in results.analysis.puzzles if is_played or p.carried_over]
    puzzles.sort(key=hardness, reverse=True)
    return [(p, None if p.difficulty is None else rank) for rank, p in enumerate(puzzles, 1)]


def _met(puzzle: PuzzleRecord) -> list[Encounter]:
    return [encounter for encounter in puzzle.encounters if encounter.how != "not reached"]


def _grade(puzzle: PuzzleRecord, rank: int | None, words: Words) -> Cell:
    ways = {encounter.how for encounter in _met(puzzle)}
    if ways == {"unsolved"}:
        band = "never solved"
    elif puzzle.difficulty is None:
        band = "not measured" if ways or not puzzle.encounters else "not reached"
    else:
        band = list(_BANDS)[bisect(_BOUNDS, puzzle.difficulty)]
    text = words("ranked", rank=rank, band=words.term(band)) if rank else words.term(band)
    return Cell(text, colour=_COLOURS[band])


def _figures(puzzle: PuzzleRecord, words: Words) -> list[Cell | str]:
    met = _met(puzzle)
    causes = Counter[str](f"stall {e.stall}" for e in met if e.stall)
    stalls = [words.likely(puzzle.stalls), *(words.counts({k: n}) for k, n in causes.items())]
    ways = Counter[str](encounter.how for encounter in puzzle.encounters)
    tiers = [encounter.tiers for encounter in met if encounter.tiers]
    hinted = [words("tiers", runs=len(tiers), most=max(tiers))] if tiers else []
    asides = {"if_blind": _median([puzzle.blind_wasted]), "delay": _median(e.delay for e in met)}
    effort = [words(key, count=count) for key, count in asides.items() if count]
    return [
        Cell(words.of(*puzzle.stalls), stalls),
        Cell(words.counts(dict(ways.most_common())), hinted),
        Cell(_median(encounter.wasted for encounter in met), effort),
    ]


def _clue(puzzle: PuzzleRecord, results: Results, words: Words) -> Cell:
    critique, stage = results.critique, results.analysis.stage
    if not puzzle.hints:
        is_judged = critique and puzzle.action in critique.clueless
        return Cell("", [words("clueless" if is_judged else "no_clue_known")])
    judged = {judgement.hint for judgement in critique.judgements} if critique else set()
    judged -= {*stage.notes.hints} if stage else set()
    lines = []
    for hint in puzzle.hints:
        line = words.action(hint.source)
        if hint.quote:
            line = words("quoted_from", source=line, text=clipped(hint.quote))
        if hint in puzzle.cited or hint in judged:
            known = words("clue_cited" if hint in puzzle.cited else "clue_judged")
            line = words("aside", text=line, aside=known)
        lines.append(line)
    return Cell("", lines)


def _median(values: Iterable[float | None]) -> str:
    known = [value for value in values if value is not None]
    return f"{round(median(known), 1):g}" if known else ""
