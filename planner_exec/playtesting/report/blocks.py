"""What a report is made of. Every string is plain text, which each format escapes its own way."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from difflib import SequenceMatcher

from planner_exec.playtesting.report.words import Words


@dataclass(frozen=True)
class Heading:
    text: str


@dataclass(frozen=True)
class Remark:
    text: str
    warns: bool = False


@dataclass(frozen=True)
class Cell:
    """A short text with smaller lines below it."""

    text: str
    notes: Sequence[str] = ()
    colour: str = ""
    link: str = ""
    """An anchor in the page."""


@dataclass(frozen=True)
class Table:
    head: Sequence[str]
    rows: Sequence[Sequence[str | Cell]]
    prose: bool = False
    """Its cells are sentences, not figures."""
    folded_as: str = ""
    """The title under which the page folds it, if it does."""


@dataclass(frozen=True)
class Moment:
    """A line of a timeline: a step, an assist, or a gap where steps are left out."""

    style: str
    text: str
    number: int | None = None
    action: str = ""
    remarks: Sequence[str] = ()
    anchor: str = ""
    link: str = ""


@dataclass(frozen=True)
class Stretch:
    """Steps that belong together."""

    title: str
    moments: Sequence[Moment]


@dataclass(frozen=True)
class Timeline:
    title: str
    outcome: str
    style: str
    figures: str
    notes: Sequence[str]
    stretches: Sequence[Stretch]
    """Those with a title are not the player's own doing, and are folded."""


@dataclass(frozen=True)
class Proposal:
    """An edit by the critic, and what came of it."""

    place: str
    old: str
    new: str
    why: str
    result: Cell

    def pieces(self) -> Iterator[tuple[str, str]]:
        """The old text and the new side by side, so that what differs can be marked."""
        old, new = (re.findall(r"(?s)[A-Za-z0-9']+ ?|.", text) for text in (self.old, self.new))
        for _, a, b, c, d in SequenceMatcher(None, old, new).get_opcodes():
            yield "".join(old[a:b]), "".join(new[c:d])


@dataclass(frozen=True)
class Card:
    """A finding."""

    anchor: str
    rank: int | None
    severity: str
    kind: str
    tags: Sequence[Cell]
    message: str
    place: str
    evidence: Sequence[str]
    fix: str
    proposals: Sequence[Proposal]
    attempts_title: str
    attempts: Sequence[Stretch]
    folded: bool


@dataclass(frozen=True)
class Chart:
    svg: str
    mermaid: str
    legend: Sequence[Cell]
    moves: Sequence[tuple[Cell, Cell]]
    """The same as a list, for a screen that is too narrow for the drawing."""


@dataclass(frozen=True)
class Diff:
    title: str
    text: str


Block = Heading | Remark | Table | Card | Proposal | Chart | Diff | Timeline


@dataclass(frozen=True)
class Section:
    key: str
    """Its anchor, and the key of its title."""
    blocks: Sequence[Block]


@dataclass(frozen=True)
class Outline:
    words: Words
    name: str
    alerts: Sequence[str]
    """What was cut short. It comes before everything else."""
    lead: Sequence[Remark]
    sections: Sequence[Section]
