"""Whether a player is getting anywhere."""

from planner_exec.agent.plans.model import SOLVE
from planner_exec.core.environment import Action, Outcome, View
from planner_exec.core.notation import written
from planner_exec.core.text import as_text, find_name


def is_a_look(action: Action) -> bool:
    """Doing something to an object with nothing in hand, in whatever words the world has for it."""
    return len(action.args) == 1 and action.tool != SOLVE.name


class Progress:
    def __init__(self) -> None:
        self.idle_turns = 0
        """Turns since anything new was tried."""
        self.fruitless_turns = 0
        """Turns since anything new worked."""
        self.looked_at: set[str] = set()
        self._tried: set[int] = set()

    def begin_turn(self) -> None:
        self.idle_turns += 1
        self.fruitless_turns += 1

    def observe(self, action: Action, outcome: Outcome, before: View) -> None:
        situation = (before.inventory, before.score) if outcome.ok else None
        reply = hash((written(action), outcome.text))
        attempt = hash((reply, situation))
        # Ruling something out for good is worth a turn; naming what is not there is not.
        if attempt not in self._tried and (outcome.ok or outcome.permanent):
            self.idle_turns = 0
        if outcome.ok and (outcome.changed or reply not in self._tried):
            self.fruitless_turns = 0
        self._tried.update((attempt, reply))
        if outcome.ok and is_a_look(action):
            self.looked_at.add(find_name(as_text(action.args[0]), before.visible) or "")
