"""Mistakes that a user can mend, said in one line."""

from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from difflib import get_close_matches


class InputError(ValueError):
    """Bad input or settings. The message names the cause."""


class WorldFailed(InputError):
    """A world's engine or server hung, died or could not read its file."""


class CannotResume(InputError):
    """A trace does not go with the run that was to go on from it."""


@contextmanager
def needing_extra(extra: str) -> Iterator[None]:
    """Turns a failed import into the command that mends it."""
    try:
        yield
    except ImportError as error:
        raise InputError(
            f"{error.name or extra} is missing; in the planner-exec checkout, run: "
            f'pip install -e ".[{extra}]"'
        ) from error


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
