"""Who played, how they fared, and what it cost."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from statistics import median

from planner_exec.agent.results.display import player_note
from planner_exec.agent.results.run import Run
from planner_exec.core.usage import Usage
from planner_exec.playtesting.report.blocks import NOTHING, Block, Heading, Remark, Table, Words
from planner_exec.playtesting.results import Analysis, Results


def cast(runs: Iterable[Run], words: Words) -> str:
    """Each model, with the personas that it played."""
    names = []
    for model, group in _grouped((run.model, run) for run in runs).items():
        personas = dict.fromkeys(words.term(run.persona) for run in group if run.persona)
        roles = words("comma").join(personas)
        names.append(words("persona", model=model, persona=roles) if roles else model)
    return words("comma").join(names)


def players(analysis: Analysis, words: Words) -> Iterator[Block]:
    groups = _grouped((cast([run], words), run) for run in analysis.runs)
    groups |= _grouped((words("control"), run) for run in analysis.blind_runs)
    rows = []
    for name, runs in groups.items():
        unaided = [run for run in runs if not run.assists]
        rows.append(
            [
                name,
                str(len(runs)),
                words.of(sum(run.won for run in unaided), len(unaided)),
                f"{median(run.actions for run in unaided):g}" if unaided else NOTHING,
                str(len(runs) - len(unaided)),
            ]
        )
    if rows:
        yield Table(words.head("players"), rows)


def cost(results: Results, words: Words) -> Iterator[Block]:
    revised = results.after.analysis.runs if results.after else ()
    runs = [*results.analysis.runs, *revised]
    labelled = [(run.model, run) for run in results.analysis.runs]
    labelled += [(words("revised", name=run.model), run) for run in revised]
    compared = _grouped((name, run) for name, run in labelled if _is_compared(run))
    others = _grouped(
        (words("with_assists", name=name) if run.assists else name, run)
        for name, run in labelled
        if not _is_compared(run) and run.turns
    )
    apart = {name: _total(run.usage for run in group) for name, group in others.items()}
    if results.critique:
        apart[words("the_critic", name=results.critique.model)] = results.critique.usage

    if compared:
        yield from (Heading(words("compared")), Remark(words("about_cost")))
        yield Table(words.head("cost"), [_row(*group, words) for group in compared.items()])
    elif any(run.assists for run in runs):
        yield Remark(words("not_compared"))
    if apart:
        yield Heading(words("apart"))
        yield Table(words.head("apart"), [[n, *_spend(u, words)] for n, u in apart.items()])
    yield from _caveats([run for run in runs if run.turns], words)


def _is_compared(run: Run) -> bool:
    return not run.assists and run.turns > 0 and run.shadow is not None


def _row(name: str, runs: Sequence[Run], words: Words) -> list[str]:
    tokens, price = _spend(_total(run.usage for run in runs), words)
    full_tokens, full_price = _spend(_total(run.shadow for run in runs if run.shadow), words)
    won = words.of(sum(run.won for run in runs), len(runs))
    actions = f"{sum(run.actions for run in runs):,}"
    return [name, won, actions, tokens, full_tokens, price, full_price]


def _caveats(runs: Sequence[Run], words: Words) -> Iterator[Remark]:
    paid = _total(run.paid for run in runs)
    if paid.tokens != sum(run.usage.tokens for run in runs):
        yield Remark(words("paid", tokens=paid.tokens, cost=words.dollars(paid.cost)))
    if (unsure := _total(run.unconfirmed for run in runs)).tokens:
        yield Remark(words("unconfirmed", tokens=unsure.tokens, cost=words.dollars(unsure.cost)))
    for model, group in _grouped((run.model, run) for run in runs).items():
        counted_by = _total(run.usage for run in group).counted_by
        yield Remark(player_note(model, counted_by, words.language))


def _spend(usage: Usage, words: Words) -> tuple[str, str]:
    return f"{usage.tokens:,}", words.dollars(usage.cost)


def _total(usages: Iterable[Usage]) -> Usage:
    return sum(usages, Usage())


def _grouped(named: Iterable[tuple[str, Run]]) -> dict[str, list[Run]]:
    groups = defaultdict(list)
    for name, run in named:
        groups[name].append(run)
    return groups
