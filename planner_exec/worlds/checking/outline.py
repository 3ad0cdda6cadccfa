"""What a world that knows its own script can tell a check. No player sees any of it."""

from abc import abstractmethod
from collections.abc import Hashable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

from planner_exec.core.environment import Environment, Outcome
from planner_exec.core.errors import WorldFailed
from planner_exec.worlds.messages import say


class Source(NamedTuple):
    file: str = ""
    line: int | None = None
    knot: str = ""

    @property
    def in_order(self) -> tuple[str, int, str]:
        return self.file, self.line or 0, self.knot

    def says(self, message: str) -> str:
        phrase = "at line" if self.line else "at knot" if self.knot else "in file"
        return say(phrase, **self._asdict(), message=message) if self.file else message


class Passage(NamedTuple):
    text: str
    source: Source
    is_linked: bool
    """False if nothing leads to it, whatever the conditions."""


class Ending(NamedTuple):
    name: str
    kind: str
    source: Source = Source()
    is_linked: bool = True


class Fault(NamedTuple):
    kind: str
    message: str
    source: Source = Source()

    def __str__(self) -> str:
        return str(self.source.says(self.message))


@dataclass(frozen=True)
class Outline:
    passages: Sequence[Passage] = ()
    endings: Sequence[Ending] = ()
    is_random: bool = False
    """Whether the seed can change more than wording."""
    stubs: Mapping[str, Source] = field(default_factory=dict)
    """Functions of the game's engine that nothing stands in for."""


class Option(NamedTuple):
    """What a valid action stands for."""

    key: Hashable
    source: Source = Source()


class Turn(NamedTuple):
    """What a step did, and where it led."""

    place: Hashable
    facts: Sequence[Hashable]
    """A search favours states with facts that are new to their place."""
    shown: Sequence[int] = ()
    """Numbers of the outline's passages."""
    options: Sequence[Option] = ()
    stop: Source = Source()
    """Where the story ended, if it did."""
    can_end: bool = True
    """False if nothing leads from here to an ending, whatever the conditions."""
    fault: Fault | None = None


class Outlined(Environment):
    outline: Outline
    turn: Turn
    """Of the latest `reset`, `step` or `skim`."""

    @abstractmethod
    def skim(self) -> tuple[list[int], Outcome]:
        """Takes little-used actions until it meets new ones, faster than `step` could, since it
        keeps no state on the way. Gives each one's position among the valid actions."""


class OverAtOnce(WorldFailed):
    """From `reset`: there is nothing to play, though there is something to report."""

    def __init__(self, message: str, outcome: Outcome | None = None) -> None:
        super().__init__(message)
        self.outcome = outcome


def end_of(turn: Turn, outcome: Outcome) -> Ending | Fault | None:
    if turn.fault or not (outcome.done or outcome.won):
        return turn.fault
    name = outcome.ending or ("won" if outcome.won else "lost")
    return Ending(name, "good" if outcome.won else "bad", turn.stop)
