"""What a report is made of. Every string is plain text, which each format escapes its own way."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cache
from importlib.resources import files
from typing import Any

import yaml

from planner_exec.agent.results.display import dollars
from planner_exec.core.environment import Action
from planner_exec.playtesting.results import Finding
from planner_exec.worlds.escape.checking import chart
from planner_exec.worlds.escape.checking.dependencies import dependency_graph
from planner_exec.worlds.escape.stage import Stage

NOTHING = "–"


class Words:
    """The report's own wording, in one language."""

    def __init__(self, language: str) -> None:
        self.language = language
        self._phrases = _wording()[language]

    def __call__(self, key: str, **values: object) -> str:
        return str(self._phrases[key]).format(**values)

    def head(self, table: str) -> list[str]:
        return list(self._phrases["heads"][table])

    def term(self, code: str) -> str:
        """A code, such as a severity or a stop reason, for a reader."""
        return str(self._phrases["terms"].get(code, code))

    def of(self, count: int, total: int) -> str:
        return self("of", count=count, total=total) if total else NOTHING

    def counts(self, counts: Mapping[str, int]) -> str:
        parts = (self("count", term=self.term(code), count=n) for code, n in counts.items())
        return self("comma").join(parts) or NOTHING

    def dollars(self, cost: float | None) -> str:
        return dollars(cost, self.language)


@cache
def _wording() -> Any:
    source = files("planner_exec.playtesting.report") / "templates" / "report.yaml"
    return yaml.safe_load(source.read_text(encoding="utf-8"))


@dataclass(frozen=True)
class Heading:
    text: str


@dataclass(frozen=True)
class Remark:
    text: str
    warns: bool = False


@dataclass(frozen=True)
class Swatch:
    """A cell with a colour of the chart."""

    text: str
    colour: str

    def __str__(self) -> str:
        return self.text


@dataclass(frozen=True)
class Table:
    head: Sequence[str]
    rows: Sequence[Sequence[str | Swatch]]
    prose: bool = False
    """Its cells are sentences, not figures."""


@dataclass(frozen=True)
class Findings:
    findings: Sequence[Finding]
    first_rank: int = 1
    folded: bool = False


@dataclass(frozen=True)
class Chart:
    stage: Stage
    fills: Mapping[Action, str]
    legend: Sequence[Swatch]

    def svg(self) -> str:
        return chart.svg(dependency_graph(self.stage), self.fills)

    def mermaid(self) -> str:
        return chart.mermaid(dependency_graph(self.stage), self.fills)


@dataclass(frozen=True)
class Diff:
    text: str


@dataclass(frozen=True)
class Moment:
    """A line of a timeline: a step, an assist, or a gap where steps are left out."""

    style: str
    text: str
    number: int | None = None
    action: str = ""
    remarks: tuple[str, ...] = ()


@dataclass(frozen=True)
class Timeline:
    title: str
    outcome: str
    style: str
    figures: str
    notes: Sequence[str]
    moments: Sequence[Moment]


Block = Heading | Remark | Table | Findings | Chart | Diff | Timeline


@dataclass(frozen=True)
class Section:
    key: str
    """Its anchor, and the key of its title."""
    blocks: Sequence[Block]


@dataclass(frozen=True)
class Outline:
    words: Words
    stage: str
    lead: Sequence[Remark]
    sections: Sequence[Section]
