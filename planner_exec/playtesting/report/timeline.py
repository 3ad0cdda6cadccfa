"""Each run step by step, folded so that the page stays small however long the playtest."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from html import escape
from itertools import groupby

from planner_exec.agent.results.run import Run
from planner_exec.core.notation import written
from planner_exec.playtesting.report.blocks import Moment, Remark, Section, Timeline, Words
from planner_exec.playtesting.report.cost import cast
from planner_exec.playtesting.results import Results
from planner_exec.trace.events import Fact, Step

_BYTES = 3_500_000
"""What all the timelines share."""
_MARKUP_BYTES = 170
"""Around one step, with the gap that may follow it."""
_LONGEST_TEXT = 400
_CHANGES = ("gained", "lost", "revealed", "removed")
# When steps must be left out, the last of these go first.
_KEPT_FIRST = ("progress", "reasoned", "read", "failed")


def timelines(results: Results, words: Words) -> Iterator[Section]:
    playtests = {"runs": results.analysis.runs}
    if results.after:
        playtests["runs_after"] = results.after.analysis.runs
    total = sum(map(len, playtests.values()))
    for key, runs in playtests.items():
        if runs:
            drawn = [_timeline(n, run, _BYTES // total, words) for n, run in enumerate(runs, 1)]
            yield Section(key, [Remark(words("about_runs")), *drawn])


def _timeline(number: int, run: Run, allowance: int, words: Words) -> Timeline:
    facts = defaultdict(list)
    for fact in run.facts:
        facts[fact.step].append(fact)
    shown = _chosen(run.steps, facts, allowance, words)

    notes = [_clipped(run.stop_detail)] if run.stop_detail and not run.won else []
    notes += (_fact(fact, words) for fact in facts[0])
    if len(shown) < run.actions:
        left_out = [step for step in run.steps if step.number not in shown]
        lost_facts = sum(len(facts[step.number]) for step in left_out)
        notes.append(words("folded", steps=len(left_out), total=run.actions, facts=lost_facts))
    notes.append(words("trace", name=run.trace.name))

    outcome = words.term(run.stop_reason)
    spend = {"tokens": run.usage.tokens, "cost": words.dollars(run.usage.cost)}
    return Timeline(
        title=words("run", number=number, player=cast([run], words)),
        outcome=words("with_assists", name=outcome) if run.assists else outcome,
        style="assist" if run.assists else "won" if run.won else "lost",
        figures=words("run_figures", actions=run.actions, turns=run.turns, **spend),
        notes=notes,
        moments=list(_moments(run, shown, words)),
    )


def _chosen(
    steps: Sequence[Step], facts: dict[int, list[Fact]], allowance: int, words: Words
) -> dict[int, Moment]:
    """By step number, the most telling steps that fit."""
    chosen = {}
    for step in sorted(steps, key=lambda step: _KEPT_FIRST.index(_worth(step))):
        moment = _moment(step, facts[step.number], words)
        text = "<p></p>".join((moment.action, moment.text, *moment.remarks))
        allowance -= _MARKUP_BYTES + len(escape(text).encode(errors="backslashreplace"))
        if allowance < 0:
            break
        chosen[step.number] = moment
    return chosen


def _worth(step: Step) -> str:
    if step.outcome.changed or step.outcome.done:
        return "progress"
    return "reasoned" if step.reason else "read" if step.outcome.ok else "failed"


def _moment(step: Step, facts: Sequence[Fact], words: Words) -> Moment:
    changes = [
        words(change, names=words("comma").join(names))
        for change in _CHANGES
        if (names := getattr(step.outcome, change))
    ]
    remarks = [words("reason", text=_clipped(step.reason))] if step.reason else []
    if step.clue is not None:
        remarks.append(words("clue", step=step.clue) if step.clue else words("clue_premise"))
    if step.specialist:
        remarks.append(words("specialist", name=step.specialist))
    remarks += (_fact(fact, words) for fact in facts)
    return Moment(
        style="failed" if not step.outcome.ok else "progress" if changes else "read",
        text=" ".join((_clipped(step.outcome.text), *changes)),
        number=step.number,
        action=_clipped(written(step.action)),
        remarks=tuple(remarks),
    )


def _fact(fact: Fact, words: Words) -> str:
    return words("inferred" if fact.inferred else "fact", text=_clipped(fact.text))


def _moments(run: Run, shown: dict[int, Moment], words: Words) -> Iterator[Moment]:
    """The chosen steps and every assist in order, with a line for each gap."""
    events: list[tuple[float, Moment | Step]] = [
        (step.number, shown.get(step.number, step)) for step in run.steps
    ]
    events += (
        (assist.after + 0.5, Moment("assist", words("assist", action=written(assist.action))))
        for assist in run.assists
    )
    ordered = (event for _, event in sorted(events, key=lambda pair: pair[0]))
    for _, group in groupby(ordered, key=type):
        stretch = list(group)
        yield from (event for event in stretch if isinstance(event, Moment))
        if gap := [event for event in stretch if isinstance(event, Step)]:
            failed = sum(not step.outcome.ok for step in gap)
            yield Moment("gap", words("gap", steps=len(gap), failed=failed))


def _clipped(text: str) -> str:
    return text if len(text) <= _LONGEST_TEXT else f"{text[:_LONGEST_TEXT]} […]"
