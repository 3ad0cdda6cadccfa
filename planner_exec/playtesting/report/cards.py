"""Each finding with all that it rests on: the attempts, their reasons, and the proposed edit."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from itertools import zip_longest

from planner_exec.playtesting.report.blocks import (
    Block,
    Card,
    Cell,
    Heading,
    Moment,
    Remark,
    Stretch,
)
from planner_exec.playtesting.report.changes import no_comparison, status_tag
from planner_exec.playtesting.report.critique import proposals
from planner_exec.playtesting.report.words import Words, clipped
from planner_exec.playtesting.results import Exhibit, Finding, Results

TOP = 3
_MOST_EXHIBITS = 30


def findings(results: Results, words: Words, runs_key: str = "runs") -> Iterator[Block]:
    """`runs_key` is the section that holds these results' timelines."""
    groups: dict[str, list[Card]] = defaultdict(list)
    for position, finding in enumerate(results.findings):
        group = _group(finding)
        rank = len(groups[group]) + 1 if finding.is_open else None
        groups[group].append(_card(position, rank, results, words, runs_key))

    current = groups["open"]
    yield from current[:TOP]
    if not current:
        yield Remark(without_findings(results, words))
    groups["other"] = current[TOP:]
    for group in ("other", "fixed", "unknown", "accepted"):
        if groups[group]:
            yield Heading(words(f"{group}_findings", count=len(groups[group])))
            yield from groups[group]


def retest_findings(before: Results, after: Results, words: Words) -> Iterator[Block]:
    if not no_comparison(after, words, before):
        yield Heading(words("remaining"))
        yield from findings(after, words, "runs_after")
    elif proved := [n for n, f in enumerate(after.findings) if _is_proved_change(f)]:
        yield Heading(words("proved_changes"))
        yield from (_card(position, None, after, words, "runs_after") for position in proved)


def without_findings(results: Results, words: Words) -> str:
    if results.shortfalls:
        return words("no_verdict")
    return words("no_open_findings" if results.findings else "no_findings")


def tally(results: Results, words: Words) -> Iterator[Remark]:
    if counts := Counter[str](f.severity for f in results.findings if f.is_open):
        yield Remark(words("finding_tally", counts=words.tally(counts)))


def shown_exhibits(finding: Finding) -> list[Exhibit]:
    """From each player in turn, and those with a reason first."""
    by_player = defaultdict(list)
    for exhibit in sorted(dict.fromkeys(finding.exhibits), key=lambda e: not e.reason):
        by_player[exhibit.run, exhibit.player].append(exhibit)
    return [e for turn in zip_longest(*by_player.values()) for e in turn if e][:_MOST_EXHIBITS]


def finding_anchor(runs_key: str, position: int) -> str:
    return f"{runs_key.replace('runs', 'finding')}-{position + 1}"


def step_anchor(runs_key: str, run: int, step: int) -> str:
    return f"{runs_key}-{run + 1}-{step}"


def _group(finding: Finding) -> str:
    if finding.is_earlier:
        return "fixed" if finding.status == "fixed" else "unknown"
    return "accepted" if finding.accepted else "open"


def _is_proved_change(finding: Finding) -> bool:
    return finding.share is None and finding.status in ("new", "fixed")


def _card(position: int, rank: int | None, results: Results, words: Words, runs_key: str) -> Card:
    finding = results.findings[position]
    tags = [status_tag(finding.status, words, finding.obstacle)] if finding.status else []
    tags += (Cell(words(key)) for key in ("accepted", "carried_over") if getattr(finding, key))
    share = finding.share
    seen = [words("seen_in", share=words.share(share))] if share and share.of else []
    exhibits, total = shown_exhibits(finding), len({*finding.exhibits})
    count = words.of(len(exhibits), total) if len(exhibits) < total else total
    return Card(
        anchor=finding_anchor(runs_key, position),
        rank=rank,
        severity=finding.severity,
        kind=words.term(finding.kind, otherwise=""),
        tags=tags,
        message=finding.message,
        place="" if finding.place == results.analysis.name else finding.place,
        evidence=[*finding.evidence, *seen],
        fix=finding.fix,
        proposals=proposals(finding, results, words),
        attempts_title=words("attempts", count=count),
        attempts=list(_attempts(exhibits, results, words, runs_key)),
        folded=not (rank and rank <= TOP and runs_key == "runs"),
    )


def _attempts(
    exhibits: Sequence[Exhibit], results: Results, words: Words, runs_key: str
) -> Iterator[Stretch]:
    for run, player in dict.fromkeys((exhibit.run, exhibit.player) for exhibit in exhibits):
        moments, read = [], set()
        for e in sorted(exhibits, key=lambda exhibit: exhibit.step):
            if (e.run, e.player) != (run, player):
                continue
            remarks = [words("reason", text=words.reason(e.reason))] if e.reason else []
            if e.relied_on:  # a text is quoted once for each player
                key = "reading_again" if e.reading in read or not e.reading else "reading"
                source = words.action(e.relied_on)
                remarks.append(words(f"cited_{key}", source=source, text=clipped(e.reading)))
                read.add(e.reading)
            link = "" if run is None else step_anchor(runs_key, run, e.step)
            action, reply = words.action(e.action), clipped(e.reply)
            moments.append(Moment("read", reply, e.step, action, remarks, link=link))
        if run is None:
            yield Stretch(words("earlier_run"), moments)
        else:
            name = words.cast([results.analysis.runs[run]])
            yield Stretch(words("run", number=run + 1, player=name), moments)
