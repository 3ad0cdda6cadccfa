"""Mistakes that a user can mend, said in one line."""

from collections.abc import Iterable
from difflib import get_close_matches


class InputError(ValueError):
    """Bad input or settings. The message names the cause."""


def nearest(name: str, known: Iterable[str]) -> str | None:
    """The known name that `name` is most likely a slip for."""
    by_lower = {candidate.lower(): candidate for candidate in known}
    matches = get_close_matches(name.lower(), by_lower, n=1)
    return by_lower[matches[0]] if matches else None


def unknown(kind: str, name: str, known: Iterable[str]) -> str:
    """A message for a name that is not one of `known`."""
    choices = list(known)
    guess = nearest(name, choices)
    hint = f"did you mean {guess!r}?" if guess else f"choose from {', '.join(choices)}"
    return f"unknown {kind} {name!r}; {hint}"
