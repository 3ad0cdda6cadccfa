"""What a playtest finds. All of it but the critique is computed from traces, with no model."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Literal

from planner_exec.agent.results.run import Run
from planner_exec.core.environment import Action
from planner_exec.core.usage import Usage
from planner_exec.worlds.escape.checking import Verdict
from planner_exec.worlds.escape.stage import Hint, Stage

Severity = Literal["high", "medium", "low"]
How = Literal["reasoned", "guessed", "assisted", "unsolved", "not reached"]
Cause = Literal["never seen", "forgotten", "not acted on", "no hint", "unknown"]
"""Why a player stalled. Only "not acted on" blames a hint, and "no hint" the lack of one."""


@dataclass(frozen=True)
class Encounter:
    """One player at one puzzle."""

    run: int
    """A position in `Analysis.runs`."""
    how: How
    delay: int | None
    """Actions from when it became possible until it was solved."""
    wasted: int
    stall: Cause | None
    """None if the player did not stall."""


@dataclass(frozen=True)
class PuzzleRecord:
    action: Action
    hints: tuple[Hint, ...]
    encounters: tuple[Encounter, ...]
    blind_wasted: float | None
    """The median for the blind player."""
    difficulty: float | None
    """From 0, solved at once, to 1, no better than blind or worse. None if nobody reached it."""


@dataclass(frozen=True)
class SharedMistake:
    action: Action
    runs: tuple[int, ...]
    reasons: tuple[str, ...]
    relied_on: Action | None
    """The action whose text those players cited, if they agree."""
    misled: tuple[int, ...] = ()
    """The runs that cited that text."""
    clue_text: str = ""
    explicitness: float = 0
    """How fully that text names the attempt's things: 0 if it omits one, 1 if word for word."""
    aimed_at: tuple[Action, ...] = ()
    """The puzzles that it was a wasted attempt at."""
    during: tuple[Action, ...] = ()
    """The puzzles that were open at the time."""
    answered: bool = False
    """The stage has a reaction of its own for it."""


@dataclass(frozen=True)
class Unread:
    """A text that no player saw."""

    source: Action
    text: str
    is_clue: bool
    """The notes call it a hint."""


@dataclass(frozen=True)
class Analysis:
    verdict: Verdict
    runs: Sequence[Run] = ()
    """Models and people. The control is apart."""
    blind_runs: Sequence[Run] = ()
    puzzles: tuple[PuzzleRecord, ...] = ()
    shared_mistakes: tuple[SharedMistake, ...] = ()
    unread: tuple[Unread, ...] = ()
    skipped_clues: dict[Action, tuple[int, ...]] = field(default_factory=dict)
    """For a hint's source, the runs that won without reading it."""
    agent_faults: dict[str, int] = field(default_factory=dict)
    """Counts of what is the agent's fault and never the stage's, by kind."""
    judges_hints: bool = False
    """False if no player can read, as with the offline player."""

    @property
    def stage(self) -> Stage:
        return self.verdict.stage


@dataclass(frozen=True)
class Finding:
    """Its texts are in the stage's language."""

    kind: str
    severity: Severity
    message: str
    place: str
    evidence: tuple[str, ...]
    fix: str
    action: Action | None = None
    """The puzzle or attempt that it concerns."""


@dataclass(frozen=True)
class Judgement:
    """The critic's opinion of which text is a puzzle's clue. Its quotation has been checked."""

    hint: Hint
    comment: str


@dataclass(frozen=True)
class Edit:
    place: str
    old: str
    new: str
    why: str
    gives_answer: bool = False
    rejected: str = ""
    """Why it was not applied, if it was not."""


@dataclass(frozen=True)
class Critique:
    model: str
    usage: Usage
    judgements: tuple[Judgement, ...] = ()
    edits: tuple[Edit, ...] = ()
    revised: Stage | None = None
    """A copy with the edits applied, which `check` found no less sound."""
    diff: str = ""
    problems: tuple[str, ...] = ()
    """What in the critic's reply could not be used, and why."""


@dataclass(frozen=True)
class Results:
    analysis: Analysis
    findings: Sequence[Finding]
    """The worst first."""
    critique: Critique | None = None
    after: "Results | None" = None
    """The same playtest of the revised stage."""
