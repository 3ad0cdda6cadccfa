"""The report as GitHub's Markdown."""

import re
from collections.abc import Iterable, Iterator, Sequence

from planner_exec.core.text import one_line, printable
from planner_exec.playtesting.report.blocks import (
    Block,
    Card,
    Cell,
    Chart,
    Diff,
    Heading,
    Outline,
    Proposal,
    Remark,
    Table,
)
from planner_exec.playtesting.report.words import Words

_SYNTAX = re.compile(
    r"""[\\`*\[\]<>|~&#$@]
    | (?<![^\W_])_ | _(?![^\W_])  # inside a word, as in use_item, it is only a letter
    | :(?=//) | (?<=www)\.        # bare links
    | ^[-+=]                      # a list, or a heading's underline
    """,
    re.VERBOSE,
)
_MENTION = re.compile(r"@(?=\w)|#(?=\d)|\bGH-(?=\d)", re.IGNORECASE)


def markdown(report: Outline) -> str:
    words = report.words
    parts = [*opening(report.alerts, report.name, words), *_blocks(report.lead, words)]
    for section in report.sections:
        parts += [f"## {words(section.key)}", *_blocks(section.blocks, words)]
    return "\n\n".join(parts) + "\n"


def opening(alerts: Sequence[str], name: str, words: Words, level: int = 1) -> Iterator[str]:
    yield from (f"> **⚠** {escaped(alert)}" for alert in alerts)
    yield f"{'#' * level} {escaped(words('title', stage=name))}"


def escaped(text: str) -> str:
    # GitHub finds mentions after it has rendered the text, so a backslash does not stop them.
    unlinked = _MENTION.sub("\\g<0>\u200b", printable(one_line(text)))
    return re.sub(r"^(\d+)([.)])(?= |$)", r"\1\\\2", _SYNTAX.sub(r"\\\g<0>", unlinked))


def _blocks(blocks: Iterable[Block], words: Words) -> Iterator[str]:
    for block in blocks:
        match block:
            case Heading(text):
                yield f"### {escaped(text)}"
            case Remark(text, warns):
                yield "> " * warns + escaped(text)
            case Table(head, rows):
                yield "\n".join([_row(head), "|" + "---|" * len(head), *map(_row, rows)])
            case Card():
                yield "\n".join(_card(block, words))
            case Proposal():
                yield "\n".join(_proposal(block, words))
            case Chart():
                yield _fenced(block.mermaid, "mermaid")
            case Diff(_, text):
                yield _fenced(text, "diff")


def _card(card: Card, words: Words) -> Iterator[str]:
    marker = f"{card.rank}. " if card.rank else "- "
    labels = filter(None, [words.term(card.severity), card.kind, *(tag.text for tag in card.tags)])
    yield f"{marker}**{escaped(' · '.join(labels))}** {escaped(card.message)}"
    lines = [f"- {words('place')} {escaped(card.place)}"] if card.place else []
    lines += (f"- {escaped(evidence)}" for evidence in card.evidence)
    lines.append(f"- {words('fix')} {escaped(card.fix)}")
    lines += (line for proposal in card.proposals for line in _proposal(proposal, words))
    if card.attempts:
        lines.append(f"- {card.attempts_title}")
    for stretch in card.attempts:
        lines.append(f"  - {escaped(stretch.title)}")
        for moment in stretch.moments:
            step = f"{words('step', number=moment.number)} {moment.action} → {moment.text}"
            lines.append(f"    - {escaped(' · '.join([step, *moment.remarks]))}")
    yield from (" " * len(marker) + line for line in lines)


def _proposal(proposal: Proposal, words: Words) -> Iterator[str]:
    yield f"- {escaped(words('proposal', place=proposal.place))}"
    parts = {key: getattr(proposal, key) for key in ("old", "new", "why")}
    for key, text in (parts | {"result": _flat(proposal.result)}).items():
        if text:
            yield f"  - {words(key)} {escaped(text)}"


def _row(cells: Iterable[str | Cell]) -> str:
    return f"| {' | '.join(escaped(_flat(cell)) for cell in cells)} |"


def _flat(cell: str | Cell) -> str:
    return cell if isinstance(cell, str) else " · ".join(filter(None, [cell.text, *cell.notes]))


def _fenced(text: str, language: str) -> str:
    fence = "`" * max([3, *(len(ticks) + 1 for ticks in re.findall("`+", text))])
    return f"{fence}{language}\n{printable(text).rstrip()}\n{fence}"
