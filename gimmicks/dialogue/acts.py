"""Dialogue acts: what either side means, apart from the words for it."""

import unicodedata
from collections.abc import Mapping
from dataclasses import dataclass, field
from enum import StrEnum
from functools import lru_cache
from typing import NamedTuple


class Intent(StrEnum):
    REQUEST = "request"
    INFORM = "inform"
    CONFIRM_QUESTION = "confirm_question"
    CONFIRM_ANSWER = "confirm_answer"
    GREETING = "greeting"
    CLOSING = "closing"
    MULTIPLE_CHOICE = "multiple_choice"
    THANKS = "thanks"
    WELCOME = "welcome"
    DENY = "deny"
    NOT_SURE = "not_sure"


# A domain's slots and values cannot begin with this mark, so none is taken for one of these.
RESERVED = "<"
BOOKING = "<booking>"
"""The slot that every character asks for, and that the player informs to serve them."""
ANY = "<any>"
NO_MATCH = "<no match>"
FOUND = "<found>"


class Move(NamedTuple):
    """What a player chooses. The tracker turns it into an act."""

    intent: Intent
    slot: str = ""
    value: str = ""
    """Which of the fitting entries' values to inform, if not the commonest."""


BOOK = Move(Intent.INFORM, BOOKING)
GO_ON = Move(Intent.CONFIRM_ANSWER)
THANK = Move(Intent.THANKS)
LEAVE = Move(Intent.CLOSING)


@dataclass(frozen=True)
class Act:
    intent: Intent
    informs: Mapping[str, str] = field(default_factory=dict)
    requests: tuple[str, ...] = ()
    options: tuple[str, ...] = ()
    """In a multiple choice, the values offered for the requested slot."""


@lru_cache(maxsize=16384)
def key(text: str) -> str:
    """What two spellings share: case, width and spacing do not count."""
    return " ".join(unicodedata.normalize("NFKC", text).split()).casefold()
