"""One run as evidence: what was possible when, and what each step was."""

import re
from collections import defaultdict
from collections.abc import Collection, Sequence
from dataclasses import dataclass, field

from planner_exec.agent.results.run import Run
from planner_exec.core.environment import MODEL, Action, Outcome
from planner_exec.playtesting.results import REUSED
from planner_exec.trace.events import Assist, Request, Step, Unparsed

OPENING = Action("opening", ("text",))
"""Stands for reading what a game says before the first step. A player cites it as step 0."""

_GUESS = re.compile(
    r"(?<!not a )(?<!no )\bguess|当てずっぽう|あてずっぽう|^\W*(勘|推測)", re.IGNORECASE
)
_PLAYING_ROLES = ("planner", "player")


def can_read(run: Run) -> bool:
    """Whether the run says anything about the game's prose."""
    return run.model not in ("offline", "blind")


def subject(action: Action) -> str:
    return str(action.args[-1]) if action.args else action.tool


@dataclass(frozen=True)
class Attempt:
    step: Step
    action: Action
    """In its canonical spelling."""
    request: Request | None = None
    """The prompt that it was planned from. A person has none."""
    open_puzzles: Sequence[Action] = ()
    aims: Sequence[Action] = ()
    """If it is wrong, those of the open puzzles that it was a try at."""
    is_an_answer: bool = False
    is_fatal: bool = False
    """The game could be won before it, and not after."""

    @property
    def number(self) -> int:
        return self.step.number

    @property
    def is_guess(self) -> bool:
        return bool(_GUESS.search(self.step.reason))

    @property
    def is_the_players(self) -> bool:
        return self.step.specialist in ("", MODEL, REUSED)


@dataclass
class Struggle:
    """What one player did about one puzzle, from when it became possible."""

    opened: int
    """The number of the step that made it possible."""
    wasted: dict[object, Attempt] = field(default_factory=dict)
    """A wrong attempt counts once, however often it is repeated."""
    offered_after: Attempt | None = None
    solved_by: Attempt | None = None
    fumbles: int = 0
    """The agent's own faults meanwhile."""
    tiers: int = 0
    ended_here: bool = False
    """The player lost the game at it, or gave up."""

    def waste(self, attempt: Attempt, key: object = None) -> None:
        if not self.offered_after:
            self.wasted.setdefault(key or attempt.action, attempt)


class Playthrough:
    """Each kind of game has its own way to take a step."""

    def __init__(self, run: Run) -> None:
        self.run = run
        view = run.start.view
        said = Outcome(True, "\n".join([view.task, *view.notes]))
        self.last = opening = Attempt(Step(0, 0, OPENING, said), OPENING)
        self.attempts = {0: opening}
        self.struggles: dict[Action, Struggle] = {}
        self.mistakes: dict[Action, list[Attempt]] = defaultdict(list)
        self.replies = defaultdict(list, {subject(OPENING): [opening]})
        """The attempts that the game answered in its own words, by their subject."""
        self.not_understood: list[Attempt] = []
        self.stale_names = 0
        self._open: list[Action] = []

    def cited(self, attempt: Attempt) -> Attempt | None:
        """The earlier step whose text the player said it relied on."""
        clue = attempt.step.clue
        if clue is None or clue >= attempt.number or attempt.is_guess:
            return None
        return self.attempts.get(clue)

    def forget(self, puzzles: Collection[Action]) -> None:
        """As if they had not been reached."""
        self.struggles = {p: each for p, each in self.struggles.items() if p not in puzzles}
        for action, made in [*self.mistakes.items()]:
            if all(puzzle in puzzles for puzzle in made[0].aims or made[0].open_puzzles):
                del self.mistakes[action]

    def _follow(self) -> None:
        plan: Request | None = None
        latest: Request | None = None
        for event in self.run.events:
            match event:
                case Step():
                    self.last = self._take(event, latest if event.specialist else plan)
                    self.attempts[event.number] = self.last
                case Request() if event.role != "memory":
                    latest = event
                    plan = event if event.role.endswith(_PLAYING_ROLES) else plan
                case Assist():
                    self._assist(event.action)
                case Unparsed():
                    self._fumble()

    def _take(self, step: Step, request: Request | None) -> Attempt:
        raise NotImplementedError

    def _assist(self, action: Action) -> None:
        raise NotImplementedError

    def _offer(self, puzzle: Action, after: Attempt) -> Struggle:
        struggle = self.struggles.setdefault(puzzle, Struggle(after.number))
        struggle.offered_after = struggle.offered_after or after
        return struggle

    def _mistake(self, attempt: Attempt) -> None:
        self.mistakes[attempt.action].append(attempt)
        for puzzle in attempt.aims:
            self.struggles[puzzle].waste(attempt)

    def _fumble(self) -> None:
        for puzzle in self._open:
            self.struggles[puzzle].fumbles += 1
