"""The notes as a network's inputs, and its outputs as moves."""

from collections.abc import Sequence

from planner_exec.gimmicks.dialogue.acts import (
    ANY,
    BOOK,
    BOOKING,
    GO_ON,
    NO_MATCH,
    THANK,
    Intent,
    Move,
)
from planner_exec.gimmicks.dialogue.tracker import Notes

_VERSION = 1
_PER_SLOT = 8
_OVERALL = 14
_FEW_MOVES = 20


def signature(slots: Sequence[str]) -> str:
    return f"dialogue {_VERSION} on the slots {', '.join(slots)}"


def input_count(slots: Sequence[str]) -> int:
    return _OVERALL + _PER_SLOT * len(slots)


def moves(slots: Sequence[str]) -> list[Move]:
    about_slots = (Move(i, slot) for i in (Intent.REQUEST, Intent.INFORM) for slot in slots)
    return [BOOK, THANK, GO_ON, *about_slots]


def features(notes: Notes) -> list[float]:
    """Each from 0 to 1. They tell which slots are known, and never their values."""
    exchanges, wishes, answers = notes["exchanges"], notes["wishes"], notes["answers"]
    opening, last = exchanges[0], exchanges[-1]
    found: list[float] = [
        min(notes["moves_left"] / _FEW_MOVES, 1),
        notes["moves_left"] <= 2,
        notes["fits"] == 0,
        notes["fits"] == 1,
        notes["booking"] == "accepted",
        notes["booking"] == "refused",
        any(exchange["reply"] == Intent.DENY for exchange in exchanges),
        any(e["move"] == Intent.REQUEST and e["slot"] in e["requests"] for e in exchanges),
        bool(notes["questions"]),
        NO_MATCH in answers.values(),
        BOOKING in opening["requests"],
        BOOKING in last["requests"],
        last["move"] == Intent.INFORM,
        bool(last["informs"]),
    ]
    for slot in notes["slots"]:
        found += (
            wishes.get(slot, ANY) != ANY,
            wishes.get(slot) == ANY,
            slot in opening["informs"] or notes["times_heard"].get(slot, 0) > 1,
            answers.get(slot, NO_MATCH) != NO_MATCH,
            answers.get(slot) == NO_MATCH,
            slot in notes["questions"],
            slot in last["requests"],
            slot in notes["doubts"],
        )
    return [float(value) for value in found]
