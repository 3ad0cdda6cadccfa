"""The player's own notes and lookups. It is given what was heard, and never the goal."""

from typing import Literal, TypedDict

from planner_exec.gimmicks.dialogue.acts import (
    ANY,
    BOOKING,
    FOUND,
    NO_MATCH,
    Act,
    Intent,
    Move,
    key,
)
from planner_exec.gimmicks.dialogue.knowledge import KnowledgeBase

_MOST_OPTIONS = 3
Booking = Literal["none", "accepted", "refused"]


class Exchange(TypedDict):
    """A move and the reply as it was heard. The opening has no move."""

    move: str
    slot: str
    reply: str
    informs: dict[str, str]
    requests: list[str]


class Notes(TypedDict):
    """All that a specialist decides from. It is `View.data`."""

    slots: list[str]
    checklist: list[str]
    unlisted: list[str]
    moves_left: int
    exchanges: list[Exchange]
    wishes: dict[str, str]
    """What the character was last heard to want."""
    times_heard: dict[str, int]
    """How often in a row each wish has been the same."""
    answers: dict[str, str]
    """What the player has told."""
    questions: list[str]
    """Those that have been asked and have no answer."""
    fits: int
    """How many entries fit the wishes and the answers."""
    doubts: list[str]
    """If none does, the slots in which the nearest entries differ."""
    booking: Booking
    """How these very wishes and answers were received."""


class NoSuchEntry(ValueError):
    """The player named a value that no fitting entry has."""


class Tracker:
    def __init__(self, knowledge: KnowledgeBase, opening: Act) -> None:
        self._knowledge = knowledge
        self._asked: list[str] = []
        self.exchanges: list[Exchange] = []
        self.wishes: dict[str, str] = {}
        self.times_heard: dict[str, int] = {}
        self.answers: dict[str, str] = {}
        self._booked: tuple[dict[str, str], Booking] = ({}, "none")
        self.hear(None, opening)

    def act(self, move: Move) -> Act:
        """The move with its values, which come from the knowledge base and the notes alone."""
        intent, slot, named = move
        if slot == BOOKING:
            known = self._known()
            return Act(intent, {BOOKING: FOUND if self.fits() else NO_MATCH, **known})
        if intent == Intent.MULTIPLE_CHOICE:
            options = self._values(slot)[:_MOST_OPTIONS]
            return Act(intent, requests=(slot,), options=tuple(options))
        if intent != Intent.INFORM:
            return Act(intent, requests=(slot,) if slot else ())
        values = [value for value in self._values(slot) if not named or key(value) == key(named)]
        if named and not values:
            raise NoSuchEntry(named)
        value = values[0] if values else NO_MATCH
        if self.wishes.get(slot, ANY) == ANY:
            self.answers[slot] = value
        return Act(intent, {slot: value})

    def hear(self, move: Move | None, reply: Act) -> None:
        """The reply to a move, or the opening."""
        intent = reply.intent
        if intent in (Intent.REQUEST, Intent.INFORM):
            # These two have no words of their own, so only the slots can tell them apart.
            intent = Intent.REQUEST if reply.requests else Intent.INFORM
        self.exchanges.append(
            Exchange(
                move=move.intent.value if move else "",
                slot=move.slot if move else "",
                reply=intent.value,
                informs=dict(reply.informs),
                requests=list(reply.requests),
            )
        )
        self._asked += [s for s in reply.requests if s != BOOKING and s not in self._asked]
        for slot, value in reply.informs.items():
            if slot in self._asked or value == NO_MATCH:
                self.answers[slot] = value
                continue
            self.answers.pop(slot, None)
            is_repeated = key(self.wishes.get(slot, "")) == key(value)
            self.times_heard[slot] = self.times_heard[slot] + 1 if is_repeated else 1
            self.wishes[slot] = value
        if move and move.slot == BOOKING:
            verdicts: dict[Intent, Booking] = {Intent.THANKS: "accepted", Intent.DENY: "refused"}
            self._booked = (self._keys(), verdicts.get(intent, "none"))

    def questions(self) -> list[str]:
        return [slot for slot in self._asked if self.answers.get(slot, NO_MATCH) == NO_MATCH]

    def booking(self) -> Booking:
        booked, verdict = self._booked
        return verdict if booked == self._keys() else "none"

    def fits(self) -> int:
        return len(self._knowledge.fitting(self._known()))

    def doubts(self) -> list[str]:
        if self.fits():
            return []
        if self._knowledge.fitting(self.wishes):
            return self._knowledge.misfits(self._told(), given=self.wishes)
        # The opening is never misheard.
        opening = self.exchanges[0]["informs"]
        given = opening if self._knowledge.fitting(opening) else {}
        return self._knowledge.misfits(self.wishes, given)

    def _values(self, slot: str) -> list[str]:
        """An earlier answer does not bind a new one for the same slot."""
        known = self._known()
        if slot in self._knowledge.unlisted:
            return [known[slot]] if slot in known else []
        if slot in self.answers:
            known.pop(slot, None)
        return self._knowledge.values(slot, known)

    def _told(self) -> dict[str, str]:
        return {slot: value for slot, value in self.answers.items() if value != NO_MATCH}

    def _known(self) -> dict[str, str]:
        return {slot: value for slot, value in self.wishes.items() if value != ANY} | self._told()

    def _keys(self) -> dict[str, str]:
        return {slot: key(value) for slot, value in self._known().items()}
