"""One run, stepped through the stage again: what was possible when, and what each step was."""

import re
from collections import defaultdict
from collections.abc import Sequence
from contextlib import closing
from dataclasses import dataclass, field

from planner_exec.agent.results.run import Run
from planner_exec.core.environment import Action
from planner_exec.playtesting.analysis.puzzles import EXAMINE, Puzzles, is_at_hand
from planner_exec.trace.events import Assist, Request, Step, Unparsed
from planner_exec.worlds.escape.engine import EscapeGame
from planner_exec.worlds.escape.rules import SOLVE, State

_GUESS = re.compile(
    r"(?<!not a )(?<!no )\bguess|当てずっぽう|あてずっぽう|^\W*(勘|推測)", re.IGNORECASE
)
_PLAYING_ROLES = ("planner", "player")


def can_read(run: Run) -> bool:
    """Whether the run says anything about the stage's prose."""
    return run.model not in ("offline", "blind")


@dataclass(frozen=True)
class Attempt:
    step: Step
    action: Action
    """In its canonical spelling."""
    request: Request | None
    """The prompt that it was planned from. A person has none."""
    open_puzzles: Sequence[Action]

    @property
    def number(self) -> int:
        return self.step.number

    @property
    def aims(self) -> list[Action]:
        """The open puzzles that share an item or an object with it."""
        names = set(self.action.args)
        return [puzzle for puzzle in self.open_puzzles if not names.isdisjoint(puzzle.args)]

    @property
    def is_guess(self) -> bool:
        return bool(_GUESS.search(self.step.reason))


@dataclass
class Struggle:
    """What one player did about one puzzle, from when it became possible."""

    opened: int
    """The number of the step that made it possible."""
    wasted: dict[Action | int, Attempt] = field(default_factory=dict)
    """A wrong attempt counts once, however often it is repeated. A gimmick's count by step."""
    offered_after: Attempt | None = None
    solved_by: Attempt | None = None
    fumbles: int = 0
    """The agent's own faults meanwhile."""


class Playthrough:
    def __init__(self, run: Run, puzzles: Puzzles) -> None:
        self.run = run
        self.attempts: dict[int, Attempt] = {}
        self.struggles: dict[Action, Struggle] = {}
        self.mistakes: dict[Action, list[Attempt]] = defaultdict(list)
        self.replies: dict[str, list[Attempt]] = defaultdict(list)
        """The attempts that the stage answered in its own words, by the last name in each."""
        self.stale_names = 0
        self._puzzles = puzzles
        self._unsolved = dict.fromkeys(puzzles.actions)
        self._open: list[Action] = []
        with closing(EscapeGame(puzzles.stage)) as game:
            game.reset(run.seed)
            self._follow(game)

    def cited(self, attempt: Attempt) -> Attempt | None:
        """The earlier step whose text the player said it relied on."""
        clue = attempt.step.clue
        if clue is None or clue >= attempt.number or attempt.is_guess:
            return None
        return self.attempts.get(clue)

    def _follow(self, game: EscapeGame) -> None:
        plan: Request | None = None
        latest: Request | None = None
        attempt: Attempt | None = None
        self._look_around(game.state, 0)
        for event in self.run.events:
            match event:
                case Step():
                    request = latest if event.specialist else plan
                    attempt = Attempt(
                        event, self._puzzles.canonical(event.action), request, self._open
                    )
                    self.attempts[event.number] = attempt
                    self._take(attempt, game)
                case Request() if event.role != "memory":
                    latest = event
                    plan = event if event.role.endswith(_PLAYING_ROLES) else plan
                case Assist() if (puzzle := self._puzzles.canonical(event.action)) in self._open:
                    struggle = self.struggles[puzzle]
                    struggle.offered_after = struggle.offered_after or attempt
                case Unparsed():
                    self._fumble()

    def _take(self, attempt: Attempt, game: EscapeGame) -> None:
        action, outcome, before = attempt.action, attempt.step.outcome, game.state
        if not (outcome.ok or is_at_hand(action, before)):
            self.stale_names += 1
            self._fumble()
            return
        # A failure changes nothing in the room, but a gimmick may count it.
        if outcome.ok or action.tool == SOLVE:
            game.step_as_designer(attempt.step.action)
        if action.args and not outcome.permanent:
            self.replies[action.args[-1]].append(attempt)
        solved = action.args[0] in game.state.solved if action.tool == SOLVE else outcome.ok
        if solved and action in self._open:
            self.struggles[action].solved_by = attempt
            del self._unsolved[action]
        elif action.tool == SOLVE:
            if action in self._open and not outcome.ok:
                self._waste(action, attempt.number, attempt)
        elif action.tool != EXAMINE and self._puzzles.is_wrong(action):
            self.mistakes[action].append(attempt)
            for puzzle in attempt.aims:
                self._waste(puzzle, action, attempt)
        if game.state is not before:
            self._look_around(game.state, attempt.number)

    def _waste(self, puzzle: Action, key: Action | int, attempt: Attempt) -> None:
        if not self.struggles[puzzle].offered_after:
            self.struggles[puzzle].wasted.setdefault(key, attempt)

    def _fumble(self) -> None:
        for puzzle in self._open:
            self.struggles[puzzle].fumbles += 1

    def _look_around(self, state: State, number: int) -> None:
        self._open = self._puzzles.possible(state, self._unsolved)
        for puzzle in self._open:
            self.struggles.setdefault(puzzle, Struggle(number))
