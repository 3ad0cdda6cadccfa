"""Two ways to choose the next move from the notes."""

from collections import Counter
from collections.abc import Callable

from planner_exec.gimmicks.dialogue.acts import (
    ANY,
    BOOK,
    BOOKING,
    LEAVE,
    NO_MATCH,
    THANK,
    Intent,
    Move,
)
from planner_exec.gimmicks.dialogue.tracker import Notes

Strategy = Callable[[Notes], Move]
_HEARINGS_TO_BELIEVE = 2


def rule(notes: Notes) -> Move:
    """TC-Bot's baseline: a fixed list of questions, whatever the replies."""
    script = [*(Move(Intent.REQUEST, slot) for slot in notes["checklist"]), BOOK, THANK]
    return script[min(len(notes["exchanges"]), len(script)) - 1]


def slot_filling(notes: Notes) -> Move:
    """Learn the wishes, ask again about those that look misheard, answer, and book."""
    questions = notes["questions"]
    if notes["booking"] == "accepted" and notes["fits"] and not questions:
        return THANK
    if questions and not _has_asked_back(notes):
        # Asked their own question, the character volunteers every wish at once.
        return Move(Intent.REQUEST, questions[0])
    if not notes["fits"]:
        return _resolve_doubt(notes)
    if questions:
        return _answer(notes)
    if slot := _next_on_checklist(notes):
        return Move(Intent.REQUEST, slot)
    if _was_refused(notes) and not _has_said_everything(notes):
        # Told a wish of their own, the character goes on to another, and to the booking last.
        return Move(Intent.INFORM, next(iter(notes["exchanges"][0]["informs"])))
    return _find_the_mistake(notes) if notes["booking"] == "refused" else BOOK


def _resolve_doubt(notes: Notes) -> Move:
    if stale := [slot for slot in notes["doubts"] if slot in notes["answers"]]:
        return Move(Intent.INFORM, stale[0])
    return _ask_again(notes, notes["doubts"]) or _ask_again(notes, _listed(notes)) or LEAVE


def _answer(notes: Notes) -> Move:
    untried = [slot for slot in notes["questions"] if notes["answers"].get(slot) != NO_MATCH]
    if untried:
        return Move(Intent.INFORM, untried[0])
    # A lookup found nothing. It is worth repeating only if the notes have changed since.
    slot, last = notes["questions"][0], notes["exchanges"][-1]
    was_confirmed = last["move"] == Intent.REQUEST and notes["times_heard"].get(last["slot"], 0) > 1
    if last["slot"] not in notes["questions"] and not was_confirmed:
        return Move(Intent.INFORM, slot)
    return _ask_again(notes, _listed(notes)) or LEAVE


def _next_on_checklist(notes: Notes) -> str | None:
    """The list is dropped once it proves a poor guide to this character."""
    if _has_asked_back(notes) or _was_refused(notes) or ANY in notes["wishes"].values():
        return None
    return next((slot for slot in notes["checklist"] if slot not in notes["wishes"]), None)


def _find_the_mistake(notes: Notes) -> Move:
    """A wish was misheard or lost. The likeliest is one that no entry could have contradicted."""
    wishes, opening = notes["wishes"], notes["exchanges"][0]["informs"]
    unheard = [slot for slot in notes["checklist"] if slot not in wishes]
    suspects = [*notes["unlisted"], *unheard, *wishes, *notes["slots"]]
    asked = {slot for exchange in notes["exchanges"] for slot in exchange["requests"]}
    heard = Counter(notes["times_heard"])
    unsure = [
        slot
        for slot in suspects
        if slot not in opening and slot not in asked and wishes.get(slot) != ANY
        if heard[slot] < _HEARINGS_TO_BELIEVE
    ]
    # With nothing left to doubt, it may be the refusal that was misheard.
    return Move(Intent.REQUEST, unsure[0]) if unsure else BOOK


def _ask_again(notes: Notes, slots: list[str]) -> Move | None:
    opening, heard = notes["exchanges"][0]["informs"], notes["times_heard"]
    unsure = [s for s in slots if s not in opening and heard[s] < _HEARINGS_TO_BELIEVE]
    return Move(Intent.REQUEST, unsure[0]) if unsure else None


def _listed(notes: Notes) -> list[str]:
    wishes = notes["wishes"]
    return [slot for slot in wishes if wishes[slot] != ANY and slot not in notes["unlisted"]]


def _has_asked_back(notes: Notes) -> bool:
    return any(
        e["move"] == Intent.REQUEST and e["slot"] in e["requests"] for e in notes["exchanges"]
    )


def _was_refused(notes: Notes) -> bool:
    return any(e["slot"] == BOOKING and e["reply"] == Intent.DENY for e in notes["exchanges"])


def _has_said_everything(notes: Notes) -> bool:
    return _has_asked_back(notes) or any(
        BOOKING in e["requests"] or (e["reply"] == Intent.THANKS and not e["informs"])
        for e in notes["exchanges"]
        if e["move"] == Intent.INFORM and e["slot"] != BOOKING
    )
