"""Every original text, searchable in a time that does not grow with the run."""

import math
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import dataclass

from planner_exec.models.tokens import count
from planner_exec.text import sentences, terms
from planner_exec.trace.events import Fact

_POSTINGS_READ = 24  # a word that is in more notes than this says little about any of them


@dataclass(eq=False)
class Note:
    """A piece of one step's text."""

    number: int
    original: Fact
    target: str | None
    """The visible object that the step acted on."""
    gained: tuple[str, ...]
    rewritten: Fact | None = None
    dropped: bool = False

    @property
    def fact(self) -> Fact:
        return self.rewritten or self.original

    @property
    def terms(self) -> frozenset[str]:
        return terms(f"{self.original.about} {self.original.text}")


class Archive:
    def __init__(self) -> None:
        self._size = 0
        self._by_name: dict[str, list[Note]] = defaultdict(list)
        self._by_step: dict[int, list[Note]] = defaultdict(list)
        self._by_term: dict[str, list[Note]] = defaultdict(list)

    def add(self, fact: Fact, target: str | None, gained: tuple[str, ...]) -> Note:
        note = Note(self._size, fact, target, gained)
        self._size += 1
        self._by_step[fact.step].append(note)
        for name in {target or fact.about, *gained}:
            self._by_name[name].append(note)
        for term in note.terms:
            self._by_term[term].append(note)
        return note

    def about(self, name: str) -> list[Note]:
        """Notes from acting on that object, or from finding that item."""
        return self._by_name.get(name, [])

    def of_step(self, step: int) -> list[Note]:
        return self._by_step.get(step, [])

    def search(self, name: str, description: str = "") -> list[Note]:
        """Notes that share words with the query, best first. Rare words and the name count most."""
        scores: dict[Note, float] = defaultdict(float)
        weights = Counter([*terms(name), *terms(name), *terms(description)])
        for term in sorted(weights):  # a fixed order of addition, so that ties are repeatable
            postings = self._by_term.get(term, [])
            for note in postings[-_POSTINGS_READ:]:
                scores[note] += weights[term] * math.log(1 + self._size / len(postings))
        return sorted(scores, key=lambda note: (-scores[note], -note.number))

    def mentioning(self, name: str) -> list[Note]:
        """Notes on other things that hold every word of the name."""
        wanted = terms(name)
        rarest = min((self._by_term.get(term, []) for term in sorted(wanted)), key=len, default=[])
        return [
            note
            for note in rarest[-_POSTINGS_READ:]
            if wanted <= terms(note.original.text) and name not in (note.target, *note.gained)
        ]


def chunks(text: str, most_tokens: int) -> Iterator[str]:
    """The text in pieces that fit, cut between sentences where it can be."""
    chunk = ""
    for piece in _fitting(sentences(text), most_tokens):
        if chunk and count(chunk + piece) > most_tokens:
            yield chunk.strip()
            chunk = ""
        chunk += piece
    if chunk.strip():
        yield chunk.strip()


def _fitting(pieces: Iterable[str], most_tokens: int) -> Iterator[str]:
    for piece in pieces:
        if len(piece) < 2 or count(piece) <= most_tokens:
            yield piece
        else:
            middle = len(piece) // 2
            cut = piece.rfind(" ", middle // 2, middle) + 1 or middle
            yield from _fitting((piece[:cut], piece[cut:]), most_tokens)
