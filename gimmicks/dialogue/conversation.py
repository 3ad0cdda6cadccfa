"""One dialogue, from opening to verdict. The mechanism and the Gymnasium env both play this."""

from collections.abc import Callable
from dataclasses import dataclass
from random import Random
from typing import NamedTuple

from planner_exec.gimmicks.dialogue.acts import Act, Intent, Move
from planner_exec.gimmicks.dialogue.domain import Domain, Goal
from planner_exec.gimmicks.dialogue.noise import Noise
from planner_exec.gimmicks.dialogue.simulator import Character
from planner_exec.gimmicks.dialogue.tracker import Notes, Tracker


@dataclass(frozen=True)
class Rules:
    domain: Domain
    goal: int | None
    noise: Noise
    max_turns: int

    @property
    def moves(self) -> int:
        """Turns count both speakers."""
        return self.max_turns // 2

    def goal_number(self, seed: int) -> int:
        return seed % len(self.domain.goals) if self.goal is None else self.goal

    def goal_for(self, seed: int) -> Goal:
        return self.domain.goals[self.goal_number(seed)]


class Turn(NamedTuple):
    said: Act
    reply: Act | None
    """None if the dialogue has ended."""
    reward: int


class Conversation:
    def __init__(
        self, rules: Rules, seed: int, channel: Callable[[Act], Act] = lambda act: act
    ) -> None:
        """`channel` carries the character's acts to the tracker."""
        self._rules, self._channel = rules, channel
        self._character = Character(rules.domain, rules.goal_for(seed), rules.noise, Random(seed))
        self.last_reply = self._character.opening
        self._tracker = Tracker(rules.domain.knowledge, channel(self.last_reply))
        self.moves_left = rules.moves
        self.score = 0
        self.ending: str | None = None
        """`won`, or the cause of failure."""

    def play(self, move: Move) -> Turn:
        """Raises `NoSuchEntry`, and changes nothing, if the move names a value that is untrue."""
        said, reply = self._tracker.act(move), None
        self.moves_left -= 1
        if move.intent == Intent.THANKS:
            self.ending = self._character.complaint() or "won"
        elif move.intent == Intent.CLOSING:
            self.ending = "left"
        elif not self.moves_left:
            self.ending = "timeout"
        else:
            reply = self.last_reply = self._character.reply(said)
            self._tracker.hear(move, self._channel(reply))
        limit = self._rules.max_turns
        reward = -1 if reply else 2 * limit if self.ending == "won" else -limit
        self.score += reward
        return Turn(said, reply, reward)

    def notes(self) -> Notes:
        domain, tracker = self._rules.domain, self._tracker
        return Notes(
            slots=list(domain.slots),
            checklist=list(domain.checklist),
            unlisted=list(domain.knowledge.unlisted),
            moves_left=self.moves_left,
            exchanges=list(tracker.exchanges),
            wishes=dict(tracker.wishes),
            times_heard=dict(tracker.times_heard),
            answers=dict(tracker.answers),
            questions=tracker.questions(),
            fits=tracker.fits(),
            doubts=tracker.doubts(),
            booking=tracker.booking(),
        )
