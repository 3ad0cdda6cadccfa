"""Each run step by step, folded so that the page stays small however long the playtest."""

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from html import escape
from itertools import groupby

from planner_exec.agent.results.run import Run
from planner_exec.core.notation import SUGGESTS
from planner_exec.playtesting.report.blocks import Moment, Remark, Section, Stretch, Timeline
from planner_exec.playtesting.report.cards import shown_exhibits, step_anchor
from planner_exec.playtesting.report.standing import NOT_PLAYED, was_helped
from planner_exec.playtesting.report.words import Words, clipped
from planner_exec.playtesting.results import Results
from planner_exec.trace.events import Fact, Step
from planner_exec.worlds.escape.script import HINT

_BYTES = 3_500_000
"""What all the timelines share."""
_MARKUP_BYTES = 170
"""Around one step, with the gap that may follow it."""
_CHANGES = ("gained", "lost", "revealed", "removed")
# When steps must be left out, the last of these go first.
_KEPT_FIRST = ("progress", "reasoned", "read", "failed", "not played")


def timelines(results: Results, words: Words) -> Iterator[Section]:
    playtests = {"runs": results} | ({"runs_after": results.after} if results.after else {})
    total = sum(len(playtest.analysis.runs) for playtest in playtests.values())
    for key, playtest in playtests.items():
        anchors: dict[int | None, dict[int, str]] = defaultdict(dict)
        for e in (e for finding in playtest.findings for e in shown_exhibits(finding)):
            if e.run is not None:
                anchors[e.run][e.step] = step_anchor(key, e.run, e.step)
        drawn = [
            _timeline(position + 1, run, anchors[position], _BYTES // total, words)
            for position, run in enumerate(playtest.analysis.runs)
        ]
        if drawn:
            yield Section(key, [Remark(words("about_runs")), *drawn])


def _timeline(
    number: int, run: Run, anchors: Mapping[int, str], allowance: int, words: Words
) -> Timeline:
    shown = _chosen(run, anchors, allowance, words)
    notes = [] if run.won else [words.stop_detail(run.stop_reason, run.stop_detail)]
    if len(shown) < run.actions:
        notes.append(words("folded", steps=run.actions - len(shown), total=run.actions))
    if run.trace:
        notes.append(words("trace", name=run.trace.name))

    outcome, helped = words.term(run.stop_reason), was_helped(run)
    spend = {"tokens": run.usage.tokens, "cost": words.dollars(run.usage.cost)}
    return Timeline(
        title=words("run", number=number, player=words.cast([run])),
        outcome=words("with_assists", name=outcome) if helped else outcome,
        style="assist" if helped else "won" if run.stop_reason in ("won", "done") else "lost",
        figures=words("run_figures", actions=run.actions, turns=run.turns, **spend),
        notes=list(filter(None, notes)),
        stretches=list(_stretches(run, shown, words)),
    )


def _chosen(
    run: Run, anchors: Mapping[int, str], allowance: int, words: Words
) -> dict[int, Moment]:
    """By step number, those that a finding links to, and then the most telling that fit."""

    def order(step: Step) -> int:
        return -1 if step.number in anchors else _KEPT_FIRST.index(_worth(step))

    facts = defaultdict(list)
    for fact in run.facts:
        facts[fact.step].append(fact)
    chosen = {}
    for step in sorted(run.steps, key=order):
        moment = _moment(step, facts[step.number], words)
        text = "<p></p>".join((moment.action, moment.text, *moment.remarks))
        allowance -= _MARKUP_BYTES + len(escape(text).encode(errors="backslashreplace"))
        if allowance < 0 and step.number not in anchors:
            break
        chosen[step.number] = replace(moment, anchor=anchors.get(step.number, ""))
    return chosen


def _worth(step: Step) -> str:
    if step.specialist in NOT_PLAYED:
        return "not played"
    if step.outcome.changed or step.outcome.done:
        return "progress"
    return "reasoned" if step.reason else "read" if step.outcome.ok else "failed"


def _moment(step: Step, facts: Sequence[Fact], words: Words) -> Moment:
    changes = [
        words(change, names=words.listed(names))
        for change in _CHANGES
        if (names := getattr(step.outcome, change))
    ]
    remarks = [words("reason", text=words.reason(step.reason))] if step.reason else []
    if step.clue is not None:
        remarks.append(words("clue", step=step.clue) if step.clue else words("clue_premise"))
    if step.specialist and step.specialist not in NOT_PLAYED:
        remarks.append(words("specialist", name=step.specialist))
    remarks += (
        words("inferred" if fact.inferred else "fact", text=clipped(fact.text))
        for fact in facts
        # The reply is shown already, and so is an assist.
        if fact.text not in step.outcome.text and not fact.text.startswith(SUGGESTS)
    )
    return Moment(
        style="failed" if not step.outcome.ok else "progress" if changes else "read",
        text=" ".join((clipped(step.outcome.text), *changes)),
        number=step.number,
        action=words.action(step.action),
        remarks=remarks,
    )


def _stretches(run: Run, shown: Mapping[int, Moment], words: Words) -> Iterator[Stretch]:
    offers = defaultdict(list)
    for assist in run.assists:
        key = "tier" if assist.action.tool == HINT else "assist"
        offer = words(key, action=words.action(assist.action))
        offers[assist.after].append(Moment("assist", offer))
    if offers[0]:
        yield Stretch("", offers[0])
    for doer, group in groupby(run.steps, lambda s: s.specialist * (s.specialist in NOT_PLAYED)):
        steps = list(group)
        events = (e for s in steps for e in (shown.get(s.number, s), *offers.get(s.number, ())))
        moments = []
        for _, alike in groupby(events, key=type):
            stretch = list(alike)
            moments += [event for event in stretch if isinstance(event, Moment)]
            if gap := [event for event in stretch if isinstance(event, Step)]:
                failed = sum(not step.outcome.ok for step in gap)
                moments.append(Moment("gap", words("gap", steps=len(gap), failed=failed)))
        yield Stretch(words(f"steps {doer}", count=len(steps)) if doer else "", moments)
