"""The knowledge base, indexed for the lookups that every exchange makes."""

from collections import Counter, defaultdict
from collections.abc import Collection, Mapping, Sequence

from planner_exec.gimmicks.dialogue.acts import ANY, key


class KnowledgeBase:
    """Entries go by their numbers."""

    def __init__(self, entries: Sequence[Mapping[str, str]], unlisted: Collection[str]) -> None:
        self._entries = entries
        self._everything = frozenset(range(len(entries)))
        self.unlisted = unlisted
        """Slots that no entry has and any entry can meet, such as a number of tickets."""
        holders = defaultdict(set)
        for number, entry in enumerate(entries):
            for slot, value in entry.items():
                holders[slot, key(value)].add(number)
        self._holders = dict(holders)

    def fitting(self, constraints: Mapping[str, str]) -> frozenset[int]:
        """The entries that have every constrained slot, with an equal value."""
        smallest_first = sorted(self._meeting(constraints).values(), key=len)
        if not smallest_first:
            return self._everything
        return frozenset(smallest_first[0].intersection(*smallest_first[1:]))

    def values(self, slot: str, constraints: Mapping[str, str]) -> list[str]:
        """What the fitting entries have in that slot, the commonest first."""
        entries = (self._entries[number] for number in sorted(self.fitting(constraints)))
        found = [entry[slot] for entry in entries if slot in entry]
        spelling = {key(value): value for value in reversed(found)}
        return [spelling[value] for value, _ in Counter(map(key, found)).most_common()]

    def misfits(self, constraints: Mapping[str, str], given: Mapping[str, str]) -> list[str]:
        """Among the entries that fit `given`, the constraints that the nearest ones fail."""
        candidates = self.fitting(given)
        meeting = {slot: met & candidates for slot, met in self._meeting(constraints).items()}
        scores = Counter(number for met in meeting.values() for number in met)
        best = max(scores.values(), default=0)
        nearest = {number for number, score in scores.items() if score == best}
        return [slot for slot, met in meeting.items() if not (nearest and nearest <= met)]

    def _meeting(self, constraints: Mapping[str, str]) -> dict[str, set[int]]:
        return {
            slot: self._holders.get((slot, key(value)), set())
            for slot, value in constraints.items()
            if value != ANY and slot not in self.unlisted
        }
