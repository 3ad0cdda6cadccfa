"""The report as GitHub's Markdown."""

import re
from collections.abc import Iterable, Iterator

from planner_exec.core.text import one_line, printable
from planner_exec.playtesting.report.blocks import (
    Block,
    Chart,
    Diff,
    Findings,
    Heading,
    Outline,
    Remark,
    Table,
    Words,
)
from planner_exec.playtesting.results import Finding

_SYNTAX = re.compile(
    r"""[\\`*\[\]<>|~&#$@]
    | (?<![^\W_])_ | _(?![^\W_])  # inside a word, as in use_item, it is only a letter
    | :(?=//) | (?<=www)\.        # bare links
    | ^[-+=]                      # a list, or a heading's underline
    """,
    re.VERBOSE,
)


def markdown(report: Outline) -> str:
    words = report.words
    parts = [f"# {_text(words('title', stage=report.stage))}", *_blocks(report.lead, words)]
    for section in report.sections:
        parts += [f"## {words(section.key)}", *_blocks(section.blocks, words)]
    return "\n\n".join(parts) + "\n"


def _blocks(blocks: Iterable[Block], words: Words) -> Iterator[str]:
    for block in blocks:
        match block:
            case Heading(text):
                yield f"### {_text(text)}"
            case Remark(text, warns):
                yield "> " * warns + _text(text)
            case Table(head, rows):
                yield "\n".join([_row(head), "|" + "---|" * len(head), *map(_row, rows)])
            case Findings(findings, first_rank):
                yield from (_finding(*ranked, words) for ranked in enumerate(findings, first_rank))
            case Chart():
                yield _fenced(block.mermaid(), "mermaid")
                if block.legend:
                    yield words("legend_in_words")
            case Diff(text):
                yield _fenced(text, "diff")


def _finding(rank: int, finding: Finding, words: Words) -> str:
    marker = f"{rank}. "
    lines = [
        f"- {words('place')} {_text(finding.place)}",
        *(f"- {_text(evidence)}" for evidence in finding.evidence),
        f"- {words('fix')} {_text(finding.fix)}",
    ]
    title = f"**{words.term(finding.severity)} · {_text(finding.kind)}** {_text(finding.message)}"
    return "\n".join([marker + title, *(" " * len(marker) + line for line in lines)])


def _row(cells: Iterable[object]) -> str:
    return f"| {' | '.join(_text(str(cell)) for cell in cells)} |"


def _fenced(text: str, language: str) -> str:
    fence = "`" * max([3, *(len(ticks) + 1 for ticks in re.findall("`+", text))])
    return f"{fence}{language}\n{printable(text).rstrip()}\n{fence}"


def _text(text: str) -> str:
    escaped = _SYNTAX.sub(r"\\\g<0>", printable(one_line(text)))
    return re.sub(r"^(\d+)([.)])(?= |$)", r"\1\\\2", escaped)
