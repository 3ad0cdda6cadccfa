"""Whether a player is getting anywhere."""

from planner_exec.core.notation import written
from planner_exec.core.scene.transition import Transition


class Progress:
    def __init__(self, *, is_repeatable: bool) -> None:
        """Where the world is not repeatable, a call that worked may give another result next time,
        as when a job is polled, so making it again is not idle."""
        self.idle_turns = 0
        """Turns since anything new was tried."""
        self.fruitless_turns = 0
        """Turns since anything new worked."""
        self._is_repeatable = is_repeatable
        self._tried: set[int] = set()

    def begin_turn(self) -> None:
        self.idle_turns += 1
        self.fruitless_turns += 1

    def observe(self, step: Transition) -> None:
        outcome = step.outcome
        reply = hash((written(step.action), outcome.text))
        attempt = hash((reply, step.situation if outcome.ok else None))
        # Ruling something out for good is worth a turn; naming what is not there is not.
        is_new = attempt not in self._tried and (outcome.ok or outcome.permanent)
        if is_new or (outcome.ok and not self._is_repeatable):
            self.idle_turns = 0
        if outcome.ok and (outcome.changed or reply not in self._tried):
            self.fruitless_turns = 0
        self._tried.update((attempt, reply))
