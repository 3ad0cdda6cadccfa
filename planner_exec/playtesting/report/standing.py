"""What was played, and how far the rest of the report can be trusted."""

from collections.abc import Iterator, Sequence

from planner_exec.agent.results.run import Run
from planner_exec.playtesting.report.blocks import Remark
from planner_exec.playtesting.report.words import Words
from planner_exec.playtesting.results import ASSIST, LEAD_IN, REUSED, Analysis, Results, Share

NOT_PLAYED = (LEAD_IN, REUSED, ASSIST)
_MOST_NAMED = 6


def was_helped(run: Run) -> bool:
    return bool(run.assists) or any(step.specialist == ASSIST for step in run.steps)


def wins(runs: Sequence[Run]) -> Share:
    """Without help, out of all runs."""
    return Share(sum(run.won and not was_helped(run) for run in runs), len(runs))


def nothing_played(results: Results) -> bool:
    """Whether it was cut short before any player's first step."""
    steps = (step for run in results.analysis.runs for step in run.steps)
    return bool(results.shortfalls) and all(step.specialist in NOT_PLAYED for step in steps)


def alerts(results: Results, words: Words) -> Iterator[str]:
    if results.shortfalls:
        key = "nothing_played" if nothing_played(results) else "cut_short"
        yield words(key, causes=causes(results, words))
    elif cut := results.critique and results.critique.stopped:
        yield words("critic_cut_short", why=words.term(cut.reason))
    if results.after and results.after.shortfalls:
        yield words("retest_cut_short", causes=causes(results.after, words))


def causes(results: Results, words: Words) -> str:
    total = len(results.analysis.runs)
    sentences = []
    for cut in results.shortfalls:
        sentences.append(words("cause", why=words.term(cut.reason), count=cut.runs, total=total))
        sentences.append(words.stop_detail(cut.reason, cut.detail))
    return words("space").join(filter(None, sentences))


def lead(results: Results, words: Words) -> Iterator[Remark]:
    analysis = results.analysis
    if (verdict := analysis.verdict) and verdict.solvable:
        key = "shortest" if verdict.shortest else "solvable"
        yield Remark(words(key, actions=len(verdict.solution)))
    elif verdict:
        yield Remark(words("unproved" if verdict.solvable is None else "unsolvable"), warns=True)
    if not nothing_played(results):
        yield from _play(results, words)
    if carried := sum(puzzle.carried_over for puzzle in analysis.puzzles):
        yield Remark(words("carried", count=carried))
    if analysis.unjudged:
        parts = words("space").join(words(f"unjudged {part}") for part in analysis.unjudged)
        yield Remark(words("unjudged", parts=parts), warns=True)


def _play(results: Results, words: Words) -> Iterator[Remark]:
    runs, focus = results.analysis.runs, results.analysis.focus
    if not runs:
        yield Remark(words("no_runs" if focus is None else "nothing_to_replay"))
        return
    yield Remark(words("played_by", players=words.cast(runs)))
    if focus is None:
        # A run that was cut short is no sample of how players fare.
        won = words.of(*wins(runs)) if results.shortfalls else words.share(wins(runs))
        yield Remark(words("win_counts", won=won, helped=sum(map(was_helped, runs))))
    elif focus:
        named = [words.actions(focus[:_MOST_NAMED])]
        named += [words("and_more", count=len(focus) - _MOST_NAMED)] * (len(focus) > _MOST_NAMED)
        yield Remark(words("focus", puzzles=words.listed(named)))
    yield from _pictures(results.analysis, words)
    if not results.analysis.judges_hints:
        yield Remark(words("hints_not_judged"), warns=True)


def _pictures(analysis: Analysis, words: Words) -> Iterator[Remark]:
    met = [run.pictures for run in analysis.runs]
    seen, text = met.count("seen"), met.count("text")
    if seen and text:
        yield Remark(words("pictures_mixed", seen=seen, text=text))
    elif seen or text:
        yield Remark(words("pictures_seen" if seen else "pictures_text"), warns=not seen)
