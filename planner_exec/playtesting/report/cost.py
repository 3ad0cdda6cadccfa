"""Who played, how they fared, and what it cost."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from statistics import median

from planner_exec.agent.results.display import player_note
from planner_exec.agent.results.run import Run
from planner_exec.agent.results.stop_reasons import is_partial
from planner_exec.core.usage import Usage
from planner_exec.playtesting.report.blocks import Block, Heading, Remark, Table
from planner_exec.playtesting.report.standing import nothing_played, was_helped, wins
from planner_exec.playtesting.report.words import NOTHING, Words
from planner_exec.playtesting.results import Results, is_cut_short


def players(results: Results, words: Words) -> Iterator[Block]:
    analysis = results.analysis
    if analysis.focus is not None or nothing_played(results):
        return
    groups = _grouped((words.cast([run]), run) for run in analysis.runs)
    groups |= _grouped((words("control"), run) for run in analysis.blind_runs)
    rows = []
    for name, runs in groups.items():
        lengths = [run.actions for run in runs if run.won and not was_helped(run)]
        actions = f"{median(lengths):g}" if lengths else NOTHING
        rows.append([name, words.of(*wins(runs)), actions, str(sum(map(was_helped, runs)))])
    if rows:
        yield Table(words.head("players"), rows)


def paid(results: Results) -> Usage:
    """For all that was played and criticised this time."""
    usages = [run.paid for run in results.analysis.runs]
    usages += [results.critique.usage] if results.critique else []
    return _total([*usages, paid(results.after)] if results.after else usages)


def cost(results: Results, words: Words) -> Iterator[Block]:
    revised = results.after.analysis.runs if results.after else ()
    runs = [*results.analysis.runs, *revised]
    labelled = [(words.model(run.model), run) for run in results.analysis.runs]
    labelled += [(words("revised", name=words.model(run.model)), run) for run in revised]
    compared = _grouped((name, run) for name, run in labelled if _is_compared(run))
    others = _grouped(
        (words("with_assists", name=name) if was_helped(run) else name, run)
        for name, run in labelled
        if not _is_compared(run) and run.turns
    )
    apart = {name: _total(run.usage for run in group) for name, group in others.items()}
    if results.critique:
        apart[words("the_critic", name=words.model(results.critique.model))] = (
            results.critique.usage
        )

    if compared:
        yield from (Heading(words("compared")), Remark(words("about_cost")))
        yield Table(words.head("cost"), [_row(*group, words) for group in compared.items()])
    elif any(map(was_helped, runs)):
        yield Remark(words("not_compared"))
    if apart:
        yield Heading(words("apart" if compared else "all_spend"))
        yield Table(words.head("apart"), [[n, *_spend(u, words)] for n, u in apart.items()])
    yield from _caveats([run for run in runs if run.turns], words)


def _is_compared(run: Run) -> bool:
    """Only a whole play, all of it paid for, can be set beside full history."""
    is_whole = not (was_helped(run) or is_partial(run) or is_cut_short(run))
    return is_whole and run.turns > 0 and run.shadow is not None


def _row(name: str, runs: Sequence[Run], words: Words) -> list[str]:
    tokens, price = _spend(_total(run.usage for run in runs), words)
    full_tokens, full_price = _spend(_total(run.shadow for run in runs if run.shadow), words)
    won = words.of(sum(run.won for run in runs), len(runs))
    actions = f"{sum(run.actions for run in runs):,}"
    return [name, won, actions, tokens, full_tokens, price, full_price]


def _caveats(runs: Sequence[Run], words: Words) -> Iterator[Remark]:
    due = _total(run.paid for run in runs)
    if due.tokens != sum(run.usage.tokens for run in runs):
        yield Remark(words("paid", tokens=due.tokens, cost=words.dollars(due.cost)))
    if (unsure := _total(run.unconfirmed for run in runs)).tokens:
        yield Remark(words("unconfirmed", tokens=unsure.tokens, cost=words.dollars(unsure.cost)))
    for model, group in _grouped((run.model, run) for run in runs).items():
        counted_by = _total(run.usage for run in group).counted_by
        note = player_note(model, counted_by, words.language)
        yield Remark(note.replace(model, words.model(model), 1))


def _spend(usage: Usage, words: Words) -> tuple[str, str]:
    return f"{usage.tokens:,}", words.dollars(usage.cost)


def _total(usages: Iterable[Usage]) -> Usage:
    return sum(usages, Usage())


def _grouped(named: Iterable[tuple[str, Run]]) -> dict[str, list[Run]]:
    groups = defaultdict(list)
    for name, run in named:
        groups[name].append(run)
    return groups
