"""One step, with the views before and after it."""

from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass, replace
from functools import cached_property

from planner_exec.core.environment import Action, Outcome, View
from planner_exec.core.text import find_name


@dataclass(frozen=True)
class Transition:
    number: int
    action: Action
    outcome: Outcome
    before: View
    after: View
    is_hand_off: bool = False
    """It stands for all that a specialist did, and has the number of its last step."""
    planned: Action | None = None
    """The call as it was planned, if a reviewer edited it."""

    @property
    def moved(self) -> bool:
        return self.after.place != self.before.place

    @property
    def situation(self) -> object:
        """What makes the same action another attempt."""
        return self.before.inventory, self.before.score

    @cached_property
    def effect(self) -> Outcome:
        """The outcome, with its changes read off the views if the world did not list them."""
        before, after = self.before, self.after
        is_unchanged = (before.inventory, before.visible) == (after.inventory, after.visible)
        if self.outcome.changed or is_unchanged:
            return self.outcome
        return replace(
            self.outcome,
            gained=_without(after.inventory, before.inventory),
            lost=_without(before.inventory, after.inventory),
            revealed=_without(after.visible, before.visible),
            removed=_without(before.visible, after.visible),
        )

    @cached_property
    def target(self) -> str | None:
        """The thing in view that was acted on."""
        texts = (arg for arg in reversed(self.action.args) if isinstance(arg, str))
        return next(filter(None, (find_name(text, self.before.visible) for text in texts)), None)

    @property
    def is_look(self) -> bool:
        """Doing something to a thing with nothing in hand, in whatever words the world has."""
        is_bare = len(self.action.args) == 1 and self.target is not None
        return is_bare and not (self.moved or self.is_hand_off)


def _without(names: Iterable[str], others: Iterable[str]) -> tuple[str, ...]:
    return tuple((Counter(names) - Counter(others)).elements())
