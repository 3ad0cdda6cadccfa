"""Every original text, searchable in a time that does not grow with the run."""

import math
import re
from collections import Counter, OrderedDict, defaultdict
from collections.abc import Container, Iterable, KeysView
from dataclasses import dataclass
from functools import lru_cache
from itertools import islice, pairwise

from planner_exec.core.environment import View
from planner_exec.core.scene.passages import Passage, is_in_view
from planner_exec.core.text import is_japanese, name_key, one_line, sentences, terms
from planner_exec.trace.events import Fact

_POSTINGS_READ = 24  # a word that is in more notes than this says little about any of them
_RARE = 2  # notes that a word is in
_MENTIONS_READ = 64
_LONE_CHARACTER = 0.25  # one kanji is shared by many unrelated words


@dataclass(eq=False)
class Note:
    """A piece of one step's text."""

    number: int
    original: Fact
    passage: Passage
    rewritten: Fact | None = None
    dropped: bool = False
    """A model took it for scenery, or for spent."""
    earlier: bool = False
    """Its source has said something else since."""
    outdated: bool = False
    """It is no longer so, or is said again in a later note."""
    last_shown: int = 0
    """The number of the latest prompt that held it."""

    @property
    def fact(self) -> Fact:
        return self.rewritten or self.original

    @property
    def names(self) -> set[str]:
        """What it is filed under."""
        return {self.passage.thing or self.original.about, *self.passage.gained}

    @property
    def terms(self) -> frozenset[str]:
        return terms(f"{self.original.about} {self.original.text}")

    def is_in_view(self, view: View) -> bool:
        return is_in_view(self.passage, view)


class Archive:
    def __init__(self) -> None:
        self._notes: list[Note] = []
        self._prompts = 0
        self._by_showing: OrderedDict[Note, None] = OrderedDict()
        self._by_name: dict[str, list[Note]] = defaultdict(list)
        self._by_step: dict[int, list[Note]] = defaultdict(list)
        self._terms: dict[str, list[Note]] = defaultdict(list)
        self._mentions: dict[str, list[Note]] = defaultdict(list)
        self._indexed = 0
        self._distinctive: dict[Note, None] = {}
        self._by_text: dict[str, Note] = {}
        self._sentences: set[str] = set()

    def __len__(self) -> int:
        return len(self._notes)

    def add(self, fact: Fact, passage: Passage) -> Note:
        note = Note(len(self._notes), fact, passage)
        self._notes.append(note)
        self._by_showing[note] = self._distinctive[note] = None
        self._by_text[one_line(fact.text)] = note
        self._by_step[fact.step].append(note)
        for name in note.names:
            self._by_name[name].append(note)
        return note

    @property
    def _by_term(self) -> dict[str, list[Note]]:
        if self._indexed < len(self._notes):
            self._index()
        return self._terms

    @property
    def _by_mention(self) -> dict[str, list[Note]]:
        if self._indexed < len(self._notes):
            self._index()
        return self._mentions

    def _index(self) -> None:
        """At the first search, since most of a conversation's messages make none."""
        for note in self._notes[self._indexed :]:
            for term in note.terms:
                self._terms[term].append(note)
            if not note.passage.gained:
                self._index_mentions(note)
        self._indexed = len(self._notes)

    def latest(self, most: int) -> list[Note]:
        return self._notes[-most:]

    def since(self, number: int) -> list[Note]:
        return self._notes[number:]

    def mark_shown(self, notes: Iterable[Note]) -> None:
        self._prompts += 1
        for note in notes:
            note.last_shown = self._prompts
            if note in self._by_showing:
                self._by_showing.move_to_end(note)

    def longest_unseen(self, clues: Container[Note], scanned: int) -> list[Note]:
        """The clues that have waited longest to be shown. What is no clue leaves the queue."""
        waiting = list(islice(self._by_showing, scanned))
        for note in waiting:
            if note not in clues:
                del self._by_showing[note]
        return [note for note in waiting if note in clues]

    def distinctive(self, clues: Container[Note], scanned: int) -> list[Note]:
        """The oldest clues whose words are rare. Scenery repeats itself, and leaves the list."""
        found = []
        for note in list(islice(self._distinctive, 2 * scanned)):
            rare = sum(len(self._by_term[term]) <= _RARE for term in note.terms)
            if note in clues and 3 * rare >= len(note.terms):
                found.append(note)
            else:
                del self._distinctive[note]
        return found

    def about(self, name: str) -> list[Note]:
        """Notes from acting on that object, or from finding that item."""
        return self._by_name.get(name, [])

    def saying(self, line: str) -> Note | None:
        return self._by_text.get(line)

    def of_step(self, step: int) -> list[Note]:
        return self._by_step.get(step, [])

    def search(self, name: str, description: str = "") -> list[Note]:
        """Notes that share words with the query, best first. Rare words and the name count most."""
        scores: dict[Note, float] = defaultdict(float)
        weights = Counter([*terms(name), *terms(name), *terms(description)])
        for term in sorted(weights):  # a fixed order of addition, so that ties are repeatable
            postings = self._by_term.get(term, [])
            for note in postings[-_POSTINGS_READ:]:
                scores[note] += weights[term] * math.log(1 + len(self._notes) / len(postings))
        return sorted(scores, key=lambda note: (-scores[note], -note.number))

    def mentions(self, words: Iterable[str], among: KeysView[Note]) -> dict[Note, float]:
        """How strongly those notes speak of these words, whatever each is filed under."""
        scores: dict[Note, float] = {}
        for term in sorted(self._by_mention.keys() & words):
            postings = self._by_mention[term]
            weight = (_LONE_CHARACTER if len(term) == 1 else 1) / math.sqrt(len(postings))
            for note in among & postings[-_MENTIONS_READ:]:
                scores[note] = scores.get(note, 0) + weight
        return scores

    def mentioning(self, name: str) -> list[Note]:
        """Notes on other things that hold every word of the name."""
        wanted = terms(name)
        rarest = min((self._by_term.get(term, []) for term in sorted(wanted)), key=len, default=[])
        return [
            note
            for note in rarest[-_POSTINGS_READ:]
            if wanted <= terms(note.original.text) and name not in note.names
        ]

    def _index_mentions(self, note: Note) -> None:
        """Only new sentences: look-alikes repeat one description, which would bury any clue."""
        pieces = {piece.strip() for piece in sentences(note.original.text)}
        for term in frozenset().union(*map(wording, pieces - self._sentences)):
            self._mentions[term].append(note)
        self._sentences |= pieces


@lru_cache(maxsize=8192)
def wording(text: str) -> frozenset[str]:
    """Words and short phrases: `red locker` says more than `red` and `locker` apart."""
    key = name_key(text)
    if is_japanese(key):
        runs = re.findall(r"\w+", key)
        return terms(text) | {run[i : i + 3] for run in runs for i in range(len(run) - 2)}
    pairs = pairwise(re.findall(r"\w+", key))
    return terms(text) | {f"{a} {b}" for a, b in pairs if terms(a) and terms(b)}
