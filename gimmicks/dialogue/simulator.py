"""The character: an agenda-based simulator that follows TC-Bot's rules."""

from random import Random

from planner_exec.gimmicks.dialogue.acts import ANY, BOOKING, NO_MATCH, Act, Intent, key
from planner_exec.gimmicks.dialogue.domain import Domain, Goal
from planner_exec.gimmicks.dialogue.noise import Noise


class Character:
    def __init__(self, domain: Domain, goal: Goal, noise: Noise, random: Random) -> None:
        self._domain, self._noise, self._random = domain, noise, random
        self._wants, self._asks = goal.wants, goal.asks
        first = [slot for slot in domain.opening_slots if slot in goal.wants]
        first.append(random.choice(list(goal.wants)))
        self._pending = [s for s in (*goal.wants, *goal.asks, BOOKING) if s not in first]
        """The agenda: constraints not yet said, and questions not yet answered."""
        self._voiced = [random.choice(goal.asks) if goal.asks else BOOKING]
        self._record = {slot: goal.wants[slot] for slot in first}
        """The last value that either side gave for each slot."""
        self._accepted: dict[str, str] | None = None
        self._intent = Intent.REQUEST
        self.opening = self._saying(Intent.REQUEST, dict(self._record))

    def reply(self, act: Act) -> Act:
        """To any act but the two that end a dialogue."""
        reply = self._noise.corrupt(self._meant(act), self._domain.vocabulary, self._random)
        self._record.update(reply.informs)
        self._intent = reply.intent
        return reply

    def complaint(self) -> str | None:
        """Why the dialogue is a failure if it ends now."""
        if self._accepted is None:
            return "unserved"
        if any(slot != BOOKING for slot in (*self._pending, *self._voiced)):
            return "pending"
        if NO_MATCH in self._record.values():
            return "no_match"
        if any(not self._is_right(s, v) for s, v in self._record.items() if s in self._wants):
            return "misheard"
        # TC-Bot believes whatever it is told. Here one real entry must bear all of it out.
        answers = {slot: self._record.get(slot, NO_MATCH) for slot in self._asks}
        if not self._domain.knowledge.fitting(self._accepted | answers):
            return "untrue"
        return None

    def _meant(self, act: Act) -> Act:
        match act.intent:
            case Intent.REQUEST:
                return self._on_request(act.requests[0])
            case Intent.INFORM if BOOKING in act.informs:
                return self._on_booking(dict(act.informs))
            case Intent.INFORM:
                [(slot, value)] = act.informs.items()
                return self._on_inform(slot, value)
            case Intent.MULTIPLE_CHOICE:
                return self._on_choice(act.requests[0], act.options)
            case Intent.CONFIRM_ANSWER:
                return self._raise_one_of(self._pending)
        return self._saying(self._intent)

    def _on_request(self, slot: str) -> Act:
        if slot in self._wants:
            self._voiced.clear()
            return self._stating(slot)
        if slot not in self._asks:
            return self._saying(Intent.INFORM, {slot: ANY})
        if slot not in self._pending and slot in self._record:
            self._voiced.clear()
            return self._saying(Intent.INFORM, {slot: self._record[slot]})
        self._voice(slot)
        unsaid = [slot for slot in self._pending if slot in self._wants]
        return self._stating(*unsaid, intent=Intent.REQUEST)

    def _on_inform(self, slot: str, value: str) -> Act:
        self._record[slot] = value
        if slot in self._wants and not self._is_right(slot, value):
            return self._stating(slot)
        self._settle(slot)
        if self._voiced:
            return self._saying(Intent.REQUEST)
        return self._raise_one_of([s for s in self._pending if s != BOOKING] or self._pending)

    def _on_booking(self, booking: dict[str, str]) -> Act:
        self._record[BOOKING] = booking.pop(BOOKING)
        self._settle(BOOKING)
        if all(slot in booking and self._is_right(slot, booking[slot]) for slot in self._wants):
            self._accepted = booking
            return self._saying(Intent.THANKS)
        self._accepted = None
        self._pending.append(BOOKING)
        self._voiced.clear()
        return self._saying(Intent.DENY)

    def _on_choice(self, slot: str, options: tuple[str, ...]) -> Act:
        if slot in self._wants:
            return self._stating(slot)
        self._settle(slot)
        choice = self._random.choice(options or [NO_MATCH]) if slot in self._asks else ANY
        return self._saying(Intent.INFORM, {slot: choice})

    def _raise_one_of(self, slots: list[str]) -> Act:
        if not slots:
            return self._saying(Intent.THANKS)
        slot = self._random.choice(slots)
        if slot in self._wants:
            return self._stating(slot)
        self._voice(slot)
        return self._saying(Intent.REQUEST)

    def _stating(self, *slots: str, intent: Intent = Intent.INFORM) -> Act:
        for slot in slots:
            self._settle(slot)
        return self._saying(intent, {slot: self._wants[slot] for slot in slots})

    def _saying(self, intent: Intent, informs: dict[str, str] | None = None) -> Act:
        return Act(intent, informs or {}, tuple(self._voiced))

    def _voice(self, slot: str) -> None:
        if slot not in self._voiced:
            self._voiced.append(slot)

    def _settle(self, slot: str) -> None:
        for agenda in (self._pending, self._voiced):
            if slot in agenda:
                agenda.remove(slot)

    def _is_right(self, slot: str, value: str) -> bool:
        return key(value) == key(self._wants[slot])
