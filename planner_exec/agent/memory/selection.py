"""Which notes the planner is shown, when not all of them fit."""

from collections.abc import Container, Iterable, Iterator, Sequence
from dataclasses import replace
from itertools import chain, groupby, islice, zip_longest

from planner_exec.agent.context import fact_text
from planner_exec.agent.memory.archive import Note, chunks, wording
from planner_exec.agent.memory.notebook import Notebook
from planner_exec.core.text import terms
from planner_exec.models.tokens import count
from planner_exec.trace.events import Fact

HITS_PER_NAME = 2
NAMES_SEARCHED = 24
# A bound on every scan keeps a turn's work the same at any length of run.
_NOTES_SCANNED = 64
_SMALLEST_NOTE = 16  # tokens; a larger budget earns a longer scan
_RECENT_NOTES = 32
_LEADS_PER_QUERY = 4
_DESCRIPTION_WEIGHT = 4  # makes up for the phrases and the setting, which only a name can match
_SETTING_WEIGHT = 0.5


class Selection:
    def __init__(
        self, notebook: Notebook, tokens: int, arrivals: Sequence[str], stuck: int
    ) -> None:
        """`stuck` counts the turns that plans have been getting nowhere."""
        self.notes: dict[Note, Fact] = {}
        self._book = notebook
        self._tokens = self._room = tokens
        self._stuck = stuck
        view, archive = notebook.view, notebook.archive
        scanned = max(_NOTES_SCANNED, tokens // _SMALLEST_NOTE)
        here = dict.fromkeys((*reversed(view.visible), *reversed(view.inventory)))
        newest_first = dict.fromkeys([*(name for name in arrivals if name in here), *here])
        unsolved = [name for name in newest_first if name not in notebook.solved][:NAMES_SEARCHED]
        at_hand = [
            note
            for name in here
            for note in archive.about(name)[-scanned:]
            if notebook.is_open(note)
        ]
        unread = list(islice(reversed(notebook.unread), scanned))
        returning = list(_unseen_pieces_first(notebook.returning))
        leads = self._leads(unsolved, shown_anyway=set(at_hand[:NAMES_SEARCHED]))
        # When plans stop working, the clue may be any at all, or a text that was retired.
        waiting = archive.longest_unseen(notebook.clues, scanned) if stuck else []
        echoes = list(self._echoes(unsolved)) if stuck else []

        # No kind of note may crowd out the rest, so the first three get only a share at first.
        self._take(returning, share=1 / 3)
        self._take((*leads, *echoes), share=1 / 3)
        self._take(waiting, share=1 / 4)
        self._take((*unread, *returning, *at_hand))
        self._take(echoes, share=1 / 10)
        self._take((*filter(notebook.is_open, waiting), *leads, *echoes))
        self._take(filter(notebook.is_open, islice(reversed(notebook.clues), scanned)))
        archive.mark_shown(self.notes)

        clues_left = len(notebook.clues) - sum(note in notebook.clues for note in self.notes)
        others_left = {*at_hand, *unread} - self.notes.keys()
        self.left_out = clues_left + sum(note not in notebook.clues for note in others_left)

    def facts(self) -> tuple[Fact, ...]:
        return tuple(self.notes[note] for note in sorted(self.notes, key=lambda n: n.number))

    def _take(self, notes: Iterable[Note], share: float = 1) -> None:
        """The first note may exceed the share, or a long one would never have its turn."""
        before = self._room
        for note in notes:
            if self._room < _SMALLEST_NOTE / 2:
                return
            if note not in self.notes:
                fact = self._as_shown(note)
                size = count(fact.about) + count(fact_text(fact, cite=True)) + 2
                spent = before - self._room
                if size <= self._room and (not spent or spent + size <= share * self._tokens):
                    self.notes[note] = fact
                    self._room -= size

    def _leads(self, names: Iterable[str], shown_anyway: Container[Note]) -> list[Note]:
        """Open clues that speak of what is here, strongest first."""
        strength: dict[Note, float] = {}
        for scores in self._mentions(names):
            ranked = sorted([(score, n.number, n) for n, score in scores.items()], reverse=True)
            clues = (n for _, _, n in ranked if not (n.dropped or n in shown_anyway))
            # One thing's best clue counts for more than another thing's runner-up.
            for rank, note in enumerate(islice(clues, _LEADS_PER_QUERY), 1):
                strength[note] = max(strength.get(note, 0), scores[note] / rank**2)
        return sorted(strength, key=lambda note: -strength[note])

    def _mentions(self, names: Iterable[str]) -> Iterator[dict[Note, float]]:
        """For each thing, the clues that speak of its name, and those that speak of its look."""
        book, archive, clues = self._book, self._book.archive, self._book.clues.keys()
        by_name = {name: archive.mentions(wording(name), clues) for name in names}
        # Of several clues to a locker, the one that also names this room is the one.
        events = (n.original.text for n in archive.latest(_RECENT_NOTES) if n not in clues)
        words = wording(book.view.place or "").union(*map(wording, events))
        setting = archive.mentions(words, dict.fromkeys(chain(*by_name.values())).keys())
        for name, named in by_name.items():
            yield {n: s * (1 + _SETTING_WEIGHT * setting.get(n, 0)) for n, s in named.items()}
            described = archive.mentions(terms(self._description(name)), clues).items()
            yield {note: score * _DESCRIPTION_WEIGHT for note, score in described}

    def _echoes(self, names: Iterable[str]) -> Iterator[Note]:
        """Any notes, open or not, that resemble what is here: each thing's best, then its next."""
        archive, rankings = self._book.archive, []
        for name in names:
            hits = archive.search(name, self._description(name))
            rankings.append(list(islice((n for n in hits if name not in n.names), HITS_PER_NAME)))
        return (note for rank in zip_longest(*rankings) for note in rank if note)

    def _description(self, name: str) -> str:
        return " ".join(note.original.text for note in self._book.archive.about(name)[:2])

    def _as_shown(self, note: Note) -> Fact:
        view = self._book.view
        fact = note.original if self._stuck or note in self._book.returning else note.fact
        held = [item for item in note.gained if item in view.inventory]
        if len(note.gained) == len(held) == 1 and fact.about not in view.visible:
            return replace(fact, about=held[0])  # the find has outlasted the place of finding
        if count(fact.about) > self._tokens // 2:
            # An action can be as long as the planner cares to write it.
            return replace(fact, about=f"{next(chunks(fact.about, self._tokens // 8))}…")
        return fact


def _unseen_pieces_first(notes: Iterable[Note]) -> Iterator[Note]:
    """Asking again for a text too long to show at once turns the page."""
    for _, pieces in groupby(notes, key=lambda note: note.original.step):
        yield from sorted(pieces, key=lambda note: note.last_shown)
