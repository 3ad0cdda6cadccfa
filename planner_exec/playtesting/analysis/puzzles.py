"""What the analysis needs to know of a game."""

from abc import ABC, abstractmethod
from collections import defaultdict
from collections.abc import Collection, Iterable, Iterator, Sequence
from typing import Any

from planner_exec.agent.results.run import Run
from planner_exec.core.environment import Action
from planner_exec.playtesting.analysis.playthrough import Playthrough
from planner_exec.playtesting.results import Unjudged
from planner_exec.worlds.checking import Verdict
from planner_exec.worlds.escape.stage import Hint


class Puzzles(ABC):
    unjudged: tuple[Unjudged, ...] = ()

    def __init__(self, name: str, language: str, verdict: Verdict | None) -> None:
        self.name, self.language, self.verdict = name, language, verdict
        self.actions: list[Action] = []
        """In the order of play."""
        self.hints: dict[Action, list[Hint]] = defaultdict(list)
        """The designer's own word on which text is a puzzle's clue."""

    @abstractmethod
    def follow(self, runs: Sequence[Run]) -> list[Playthrough]: ...

    def noted(self, action: Sequence[Any]) -> Action:
        """From a hint's step or source."""
        return Action(action[0], tuple(action[1:]))

    def is_needed(self, puzzle: Action) -> bool:
        """Nobody needs a hint towards a trap or a dead end."""
        return True

    def takes_a_reason(self, puzzle: Action) -> bool:
        """False for what any player does in passing, such as opening a drawer."""
        return True

    def needs_no_clue(self, puzzle: Action) -> bool:
        return False

    def step_for(self, puzzle: Action) -> Action:
        """As a player would do it."""
        return puzzle

    def settings(self, puzzle: Action) -> Collection[str]:
        return ()

    def texts(self) -> Iterator[tuple[Action, str]]:
        """What a thorough player reads, with the action that shows it."""
        return iter(())

    def spelt_out(self, path: Iterable[Action], seed: int = 0) -> list[Action]:
        """A path from the start, as a designer would name its steps."""
        return [*path]
