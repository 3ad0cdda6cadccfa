"""Which notes the planner is shown, when not all of them fit."""

from collections.abc import Callable, Container, Iterable, Iterator, Mapping
from itertools import chain, groupby, islice, zip_longest
from typing import Self

from planner_exec.agent.memory.archive import Note, wording
from planner_exec.agent.memory.clipping import chunks
from planner_exec.agent.memory.notebook import Notebook
from planner_exec.agent.state import ShownFact
from planner_exec.core.text import terms
from planner_exec.models.tokens import count
from planner_exec.trace.events import Fact

HITS_PER_NAME = 2
NAMES_SEARCHED = 24
# A bound on every scan keeps a turn's work the same at any length of run.
_NOTES_SCANNED = 64
_SMALLEST_NOTE = 16  # tokens; a larger budget earns a longer scan
_TOKENS_AROUND_A_FACT = 6
_RECENT_NOTES = 32
_LEADS_PER_QUERY = 4
_DESCRIPTION_WEIGHT = 4  # makes up for the phrases and the setting, which only a name can match
_SETTING_WEIGHT = 0.5


class Selection:
    def __init__(
        self,
        notebook: Notebook,
        tokens: int,
        is_said_already: Callable[[Note], bool],
        returning: Mapping[Note, None],
    ) -> None:
        """`returning` holds the notes that are to be shown again in their original words."""
        self.notes: dict[Note, Fact] = {}
        self.left_out = 0
        self._book = notebook
        self._tokens = self._room = tokens
        self._is_said_already = is_said_already
        self._returning = returning
        self._shows_originals = False
        self._scanned = max(_NOTES_SCANNED, tokens // _SMALLEST_NOTE)
        self._here = notebook.things.at_hand
        self._unsolved = [n for n in self._here if n not in notebook.things.solved][:NAMES_SEARCHED]

    def fill(self, stuck: int) -> Self:
        """All that is open, as far as it fits. `stuck` counts the turns that got nowhere."""
        book, scanned, is_said = self._book, self._scanned, self._is_said_already
        self._shows_originals = bool(stuck)
        about_here = (note for name in self._here for note in book.archive.about(name)[-scanned:])
        at_hand = [note for note in about_here if book.is_open(note)]
        returning = list(_unseen_pieces_first(self._returning))
        leads = self._leads(self._unsolved, shown_anyway=set(at_hand[:NAMES_SEARCHED]))
        # When plans stop working, the clue may be any at all, or a text that was retired.
        waiting = book.archive.longest_unseen(book.clues, scanned) if stuck else []
        echoes = list(self._echoes(self._unsolved)) if stuck else []
        recent = filter(book.is_open, reversed(book.archive.latest(scanned)))

        # No kind of note may crowd out the rest, so the first three get only a share at first.
        self._take(returning, share=1 / 3)
        self._take((*leads, *echoes), share=1 / 3)
        self._take(waiting, share=1 / 4)
        self._take((*returning, *at_hand))
        self._take(leads, share=1 / 4)
        # A clue may share no word with its target, and then nothing here will lead to it.
        self._take(book.archive.distinctive(book.clues, scanned), share=1 / 3)
        self._take(echoes, share=1 / 10)
        self._take((*waiting, *leads, *echoes))
        self._take(chain(recent, islice(reversed(book.clues), scanned)))
        book.archive.mark_shown(self.notes)

        listed = {*at_hand, *islice(reversed(book.clues), scanned)}
        unlisted = max(0, len(book.clues) - scanned)
        self.left_out = unlisted + sum(not (n in self.notes or is_said(n)) for n in listed)
        return self

    def remind(self, stuck: int) -> Self:
        """Only what is returning and, when plans stop working, what resembles the things here."""
        self._shows_originals = True
        self._take(_unseen_pieces_first(self._returning))
        self._take(self._echoes(self._unsolved) if stuck else (), share=1 / 2)
        self._book.archive.mark_shown(self.notes)
        return self

    def facts(self) -> list[ShownFact]:
        """In the order in which they were read, with the pieces of a long text joined again."""
        facts: list[ShownFact] = []
        last = None
        for note in sorted(self.notes, key=lambda note: (note.original.step, note.number)):
            fact = self.notes[note]
            if (
                last
                and last.passage is note.passage
                and not (fact.inferred or facts[-1]["inferred"])
            ):
                facts[-1]["text"] += ("" if last.number + 1 == note.number else "… ") + fact.text
            else:
                facts.append(
                    ShownFact(
                        about=self._heading(note),
                        text=fact.text,
                        step=fact.step,
                        inferred=fact.inferred,
                        earlier=note.earlier,
                    )
                )
            last = note
        for shown in facts:  # a part of a value must not pass for the whole
            shown["text"] += "…" * self._is_cut_short(shown)
        return facts

    def _is_cut_short(self, shown: ShownFact) -> bool:
        notes = self._book.archive.of_step(shown["step"])
        wholes = [note.passage.text for note in notes if note.original.text in shown["text"]]
        return not shown["inferred"] and bool(wholes) and shown["text"] not in wholes

    def _take(self, notes: Iterable[Note], share: float = 1) -> None:
        """The first note may exceed the share, or a long one would never have its turn."""
        before = self._room
        for note in notes:
            if self._room < _SMALLEST_NOTE / 2:
                return
            if note not in self.notes and not self._is_said_already(note):
                is_original = self._shows_originals or note in self._returning
                fact = note.original if is_original else note.fact
                size = count(self._heading(note)) + count(fact.text) + _TOKENS_AROUND_A_FACT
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
        words = wording(book.things.setting).union(*map(wording, events))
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
            others = (note for note in hits if name not in note.names and not note.outdated)
            rankings.append(list(islice(others, HITS_PER_NAME)))
        return (note for rank in zip_longest(*rankings) for note in rank if note)

    def _description(self, name: str) -> str:
        return " ".join(note.original.text for note in self._book.archive.about(name)[:2])

    def _heading(self, note: Note) -> str:
        passage = note.passage
        heading = self._book.things.heading(passage.about, passage.place, passage.gained)
        if count(heading) > self._tokens // 2:  # an action can be as long as it was written
            return f"{next(chunks(heading, self._tokens // 8))}…"
        return heading


def _unseen_pieces_first(notes: Iterable[Note]) -> Iterator[Note]:
    """Asking again for a text too long to show at once turns the page."""
    for _, pieces in groupby(notes, key=lambda note: note.original.step):
        yield from sorted(pieces, key=lambda note: note.last_shown)
