"""Which notes the planner is shown, when not all of them fit."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from itertools import islice, zip_longest

from planner_exec.agent.context import fact_text
from planner_exec.agent.memory.archive import Note
from planner_exec.agent.memory.notebook import Notebook
from planner_exec.models.tokens import count
from planner_exec.notation import listed
from planner_exec.trace.events import Fact

HITS_PER_NAME = 2
NAMES_SEARCHED = 24
# A bound on every scan keeps a turn's work the same at any length of run.
_NOTES_SCANNED = 64
_TYPICAL_NOTE = 50


class Selection:
    def __init__(
        self, notebook: Notebook, tokens: int, arrivals: Sequence[str], stuck: int
    ) -> None:
        """`stuck` counts the turns that plans have been getting nowhere."""
        self.notes: dict[Note, Fact] = {}
        self._book = notebook
        self._tokens = self._room = tokens
        self._stuck = stuck
        view = notebook.view
        here = dict.fromkeys((*reversed(view.visible), *reversed(view.inventory)))
        at_hand = [
            note
            for name in here
            for note in notebook.archive.about(name)[-_NOTES_SCANNED:]
            if notebook.is_open(note)
        ]
        related = list(self._related(dict.fromkeys([*(n for n in arrivals if n in here), *here])))

        # No kind of note may crowd out the rest, so the first three get only a share at first.
        self._take(notebook.returning, share=1 / 3)
        self._take(related, share=1 / 4)
        self._take(self._older_clues(), share=1 / 4)
        self._take(islice(reversed(notebook.unread), _NOTES_SCANNED))
        self._take((*notebook.returning, *at_hand, *related))
        self._take(filter(notebook.is_open, islice(reversed(notebook.clues), _NOTES_SCANNED)))

        clues_left = len(notebook.clues) - sum(note in notebook.clues for note in self.notes)
        others_left = {*at_hand, *notebook.unread} - self.notes.keys()
        self.left_out = clues_left + sum(note not in notebook.clues for note in others_left)

    def facts(self) -> tuple[Fact, ...]:
        return tuple(self.notes[note] for note in sorted(self.notes, key=lambda n: n.number))

    def _take(self, notes: Iterable[Note], share: float = 1) -> None:
        floor = max(0, self._room - share * self._tokens)
        for note in notes:
            if note not in self.notes:
                fact = self._as_shown(note)
                size = count(fact.about) + count(fact_text(fact, cite=True)) + 2
                if self._room - size >= floor:
                    self.notes[note] = fact
                    self._room -= size

    def _related(self, names: Iterable[str]) -> Iterator[Note]:
        """Clues that share words with what is here: each thing's best, then each one's next."""
        book, rankings = self._book, []
        for name in islice((name for name in names if name not in book.solved), NAMES_SEARCHED):
            own = book.archive.about(name)
            hits = book.archive.search(name, " ".join(note.original.text for note in own[:2]))
            # When plans stop working, what was retired may have been a clue after all.
            wanted = (
                note
                for note in hits
                if note not in own and (self._stuck or (note in book.clues and not note.dropped))
            )
            rankings.append(list(islice(wanted, HITS_PER_NAME)))
        return (note for rank in zip_longest(*rankings) for note in rank if note)

    def _older_clues(self) -> list[Note]:
        """While plans get nowhere, each turn shows another stretch of the clues, oldest first."""
        clues = list(self._book.clues) if self._stuck else []
        per_turn = max(1, self._tokens // 4 // _TYPICAL_NOTE)
        start = (self._stuck - 1) * per_turn % max(1, len(clues))
        return clues[start : start + per_turn]

    def _as_shown(self, note: Note) -> Fact:
        view = self._book.view
        fact = note.original if self._stuck or note in self._book.returning else note.fact
        held = [item for item in note.gained if item in view.inventory]
        if len(note.gained) == len(held) == 1 and fact.about not in view.visible:
            # Filed under the item, the fact need not name the action or the item again.
            text = fact.text.removesuffix(f"[got: {listed(held)}]").strip()
            return replace(fact, about=held[0], text=text)
        return fact
