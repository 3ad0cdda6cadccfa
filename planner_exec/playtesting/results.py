"""What a playtest finds. All of it but the critique is computed from traces, with no model."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, field
from hashlib import blake2b
from math import comb, sqrt
from typing import Literal, NamedTuple

from planner_exec.agent.results.run import Run
from planner_exec.core.environment import Action
from planner_exec.core.notation import written
from planner_exec.core.usage import Usage
from planner_exec.trace.events import Start
from planner_exec.worlds.checking import Verdict
from planner_exec.worlds.escape.checking import Verdict as StageVerdict
from planner_exec.worlds.escape.stage import Hint, Stage

Severity = Literal["high", "medium", "low"]
How = Literal["reasoned", "guessed", "assisted", "unsolved", "not reached"]
Cause = Literal["never seen", "forgotten", "not acted on", "no hint", "unknown"]
"""Why a player stalled. Only "not acted on" blames a hint. "no hint" is that none is known."""
Status = Literal["new", "unchanged", "fixed", "unknown"]
Obstacle = Literal["cut short", "other players", "too few runs", "not reached"]
"""Why two editions cannot be compared, at one puzzle or at all."""
Unjudged = Literal["solvability", "clues", "unread text", "control", "edits"]
"""What takes a stage's own rules and texts, and so is not known of another world."""

LEAD_IN, REUSED, ASSIST = "lead-in", "reused", "assist"
"""In place of a step's specialist: done for the player, copied from the baseline's run of the
same player, or done for a stuck player."""


class Share(NamedTuple):
    """So many runs of so many."""

    runs: int
    of: int

    @property
    def interval(self) -> tuple[float, float]:
        """Where the share of all such players lies, with 80% confidence (Wilson's)."""
        n, z = self.of, 1.2816
        if not n:
            return 0, 1
        middle = (self.runs + z * z / 2) / (n + z * z)
        spread = z / (n + z * z) * sqrt(self.runs * (n - self.runs) / n + z * z / 4)
        return max(0, middle - spread), min(1, middle + spread)

    def is_less_than(self, other: "Share") -> bool:
        """Whether chance alone gives such a gap one time in five or less (Fisher's test)."""
        hits, total = self.runs + other.runs, self.of + other.of
        ways = (comb(self.of, n) * comb(other.of, hits - n) for n in range(self.runs + 1))
        return 5 * sum(ways) <= comb(total, hits)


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
    tiers: int = 0
    """How many of the designer's own hints it was given here."""
    player: str = ""
    """The same for like players, in any playtest."""
    misread: bool = False
    """It gave a wrong answer that it had worked out from a text."""


@dataclass(frozen=True)
class PuzzleRecord:
    action: Action
    hints: tuple[Hint, ...]
    encounters: tuple[Encounter, ...]
    blind_wasted: float | None
    """The median for the blind player."""
    difficulty: float | None
    """From 0, solved at once, to 1, no better than blind or worse. None if nobody reached it."""
    cited: tuple[Hint, ...] = ()
    """Those of `hints` that are known only because players relied on them."""
    settings: tuple[str, ...] = ()
    """The switches and dials that must be right for it."""
    carried_over: bool = False
    """The evidence is the baseline's, whose runs its encounters refer to."""

    @property
    def stalls(self) -> Share:
        met = [encounter for encounter in self.encounters if encounter.how != "not reached"]
        return Share(sum(bool(encounter.stall) for encounter in met), len(met))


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
    is_an_answer: bool = False
    """To a lock, a dial or a gimmick."""
    is_fatal: bool = False


@dataclass(frozen=True)
class Exhibit:
    """A step that a finding rests on."""

    run: int | None
    """A position in `Analysis.runs`, or None if it is from the baseline."""
    step: int
    player: str
    action: Action
    reply: str
    reason: str = ""
    relied_on: Action | None = None
    reading: str = ""
    """The reply to `relied_on`, which the player cited."""


@dataclass(frozen=True)
class Unread:
    """A text that no player saw."""

    source: Action
    text: str
    is_clue: bool
    """The notes call it a hint."""


@dataclass(frozen=True)
class Analysis:
    verdict: Verdict | None
    """None for a world that cannot be checked."""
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
    exhibits: dict[Action, tuple[Exhibit, ...]] = field(default_factory=dict)
    """By puzzle, its wasted attempts and its solutions; by mistake, who made it."""
    focus: tuple[Action, ...] | None = None
    """The puzzles that were played, if not all. The rest were done for the players."""
    name: str = ""
    language: str = "en"
    unjudged: tuple[Unjudged, ...] = ()
    not_understood: tuple[Exhibit, ...] = ()

    @property
    def stage(self) -> Stage | None:
        """None for any other world."""
        return self.verdict.stage if isinstance(self.verdict, StageVerdict) else None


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
    puzzles: tuple[Action, ...] = ()
    """Those that it holds players up at."""
    share: Share | None = None
    """The runs that show it. None for what `check` proved."""
    players: tuple[str, ...] = ()
    """Those runs' players, as an encounter names them."""
    exhibits: tuple[Exhibit, ...] = ()
    status: Status | None = None
    """Against a baseline. One that is fixed, or may be, is the baseline's own finding."""
    obstacle: Obstacle | None = None
    """Why its status is unknown."""
    is_earlier: bool = False
    """It was found in the baseline, and not in this edition."""
    carried_over: bool = False
    accepted: bool = False
    """The designer's file of accepted findings lists it."""
    about: str = ""
    """What tells it from others of its kind, where no action does."""

    @property
    def id(self) -> str:
        """By which a file of accepted findings names it."""
        about = self.about or (written(self.action) if self.action else "")
        return f"{self.kind}: {about}" if about else self.kind

    @property
    def is_open(self) -> bool:
        return not (self.is_earlier or self.accepted)

    @property
    def is_uncompared(self) -> bool:
        """It was found now, and no baseline says whether it is new."""
        has_no_match = self.status is None or self.obstacle in ("cut short", "other players")
        return self.is_open and has_no_match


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
    at: Action | None = None
    """The action whose reply or effect it changes."""
    hints_at: Action | None = None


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
    clueless: tuple[Action, ...] = ()
    """The puzzles at which, in its judgement, no text hints."""
    stopped: "Shortfall | None" = None
    """The limit or fault that ended it."""


@dataclass(frozen=True)
class Shortfall:
    """Runs that something other than the game ended."""

    reason: str
    """Their `stop_reason`."""
    detail: str
    runs: int


@dataclass(frozen=True)
class PuzzleChange:
    action: Action
    was: Action | None
    """Its name in the baseline. None if it is new."""
    before: Share
    after: Share
    """The runs that stalled, of those that reached it."""
    status: Status
    obstacle: Obstacle | None = None
    carried_over: bool = False


@dataclass(frozen=True)
class Changes:
    """What differs from an earlier playtest."""

    baseline: str
    puzzles: tuple[PuzzleChange, ...] = ()
    removed: tuple[Action, ...] = ()
    obstacle: Obstacle | None = None
    """Why nothing that was played can be compared."""


@dataclass(frozen=True)
class Results:
    analysis: Analysis
    findings: Sequence[Finding]
    """The worst first."""
    critique: Critique | None = None
    after: "Results | None" = None
    """The same playtest of the revised stage, with this one as its baseline."""
    changes: Changes | None = None

    @property
    def shortfalls(self) -> list[Shortfall]:
        """Of this edition's runs alone."""
        cut = [run for run in self.analysis.runs if is_cut_short(run)]
        reasons = {run.stop_reason: run.stop_detail for run in cut}
        counts = Counter(run.stop_reason for run in cut)
        return [Shortfall(reason, detail, counts[reason]) for reason, detail in reasons.items()]

    @property
    def complete(self) -> bool:
        is_cut = self.shortfalls or (self.critique and self.critique.stopped)
        return not is_cut and (self.after is None or self.after.complete)


def player_of(start: Start) -> str:
    """People are all alike. Models are alike as the same persona, under the same limits."""
    if not (persona := start.settings.get("persona")):
        return start.model
    limits = ("instructions", "memory_tokens", "plan_depth", "objective")
    described = repr([start.settings.get(name) for name in limits]).encode()
    return f"{start.model} {persona} {blake2b(described, digest_size=3).hexdigest()}"


def is_cut_short(run: Run) -> bool:
    """A person may leave when they like."""
    by_the_game = ("won", "lost", "softlocked", "no_progress", "done")
    return bool(run.persona) and run.stop_reason not in by_the_game
