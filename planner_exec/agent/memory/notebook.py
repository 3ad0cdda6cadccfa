"""Steps filed as notes, and which notes are still open.

Every text is shown once, whole. After that it stays only while it is open:

- what a thing said, until something is used on that thing or it is gone;
- how an item was found, until that item is first used;
- a clue, which is a text that gave nothing but words, even after its thing has gone;
- a description or a tool's value, until a later one replaces it;
- once a model has distilled, just what the model kept.
"""

from collections import defaultdict
from collections.abc import Callable, Iterable
from dataclasses import replace

from planner_exec.agent.memory.archive import Archive, Note
from planner_exec.agent.memory.clipping import chunks
from planner_exec.core.scene.passages import Passage, is_current, opening_passages, passages
from planner_exec.core.scene.things import Things, settled_by
from planner_exec.core.scene.transition import Transition
from planner_exec.trace.events import Fact

_VERSIONS_KEPT = 4  # of what one source has said


class Notebook:
    def __init__(self, things: Things, note_tokens: int, record: Callable[[Fact], None]) -> None:
        self.things = things
        self.archive = Archive()
        self.note_tokens = note_tokens
        # Dicts serve as sets that keep their order.
        self.clues: dict[Note, None] = {}
        self.returning: dict[Note, None] = {}
        self.dropped = 0
        self._record = record
        self._versions: dict[tuple[str | None, str], list[list[Note]]] = defaultdict(list)
        self._descriptions: dict[str | None, dict[str, list[Note]]] = defaultdict(dict)
        for passage in opening_passages(things.view):
            self.file_passage(passage, step=0)

    def file(self, step: Transition, text: str) -> None:
        for name in settled_by(step):
            for note in self.archive.about(name):
                if note.passage.kind != "description":
                    self.clues.pop(note, None)
        if step.outcome.ok or (step.target and not step.outcome.permanent):
            for passage in passages(step, text):
                self.file_passage(passage, step.number)
        for place in {None, step.after.place}:
            described = self._descriptions[place]
            for about, notes in [*described.items()]:
                if not is_current(notes[0].passage, step.after):
                    self._close(described.pop(about))

    def restore(self, passage: Passage, facts: Iterable[Fact]) -> list[Note]:
        """A passage that was filed in an earlier message."""
        notes = [self.archive.add(fact, passage) for fact in facts]
        self.clues.update(dict.fromkeys(notes if passage.is_clue else ()))
        self._versions[passage.place, passage.source].append(notes)
        return notes

    def descriptions_here(self) -> list[Note]:
        described = self._descriptions[self.things.view.place].values()
        return [note for notes in (*described, self.archive.of_step(0)) for note in notes]

    def is_open(self, note: Note) -> bool:
        if note.dropped or note.outdated or note.passage.kind == "refusal":
            return False
        passage = note.passage
        return note in self.clues or self.things.still_matters(passage.thing, passage.gained)

    def bring_back(self, notes: Iterable[Note]) -> None:
        """Show these once more, in their original words."""
        self.returning.update(dict.fromkeys(note for note in notes if not note.outdated))

    def keep(self, note: Note) -> None:
        self.dropped -= note.dropped
        note.dropped = False
        if not note.outdated:
            self.clues[note] = None

    def drop(self, note: Note) -> None:
        self.dropped += not note.dropped
        note.dropped = True
        self.clues.pop(note, None)

    def shorten(self, note: Note, text: str) -> None:
        """The original stays in the archive."""
        note.rewritten = self._in_other_words(note, text)

    def annotate(self, note: Note, text: str) -> None:
        """A model's own note, beside the original."""
        if all(other.fact.text != text for other in self.archive.of_step(note.original.step)):
            added = self.archive.add(self._in_other_words(note, text), note.passage)
            if note in self.clues:
                self.clues[added] = None

    def _in_other_words(self, note: Note, text: str) -> Fact:
        fact = replace(note.original, text=text, inferred=text not in note.passage.text)
        self._record(fact)
        return fact

    def file_passage(self, passage: Passage, step: int) -> None:
        versions = self._versions[passage.place, passage.source]
        if versions and not versions[-1][0].outdated and _adds_nothing(passage, versions[-1][0]):
            return
        for age, notes in enumerate(reversed(versions), 1):
            is_repeated = notes[0].passage.text in passage.text
            if passage.kind != "prose" or is_repeated or age >= _VERSIONS_KEPT:
                self._close(notes)
            for note in notes:
                note.earlier = True
        is_revisit = versions and passage.about == passage.place and "\n" not in passage.text
        if is_revisit and versions[-1][0].passage.text.startswith(f"{passage.text}\n"):
            return  # it only names the place
        notes = [
            self._add(Fact(chunk, step, passage.about), passage)
            for chunk in chunks(passage.text, self.note_tokens)
        ]
        versions[:] = [*(old for old in versions if not old[0].outdated), notes]
        if passage.kind == "description":
            self._descriptions[passage.place][passage.about] = notes

    def _add(self, fact: Fact, passage: Passage) -> Note:
        self._record(fact)
        note = self.archive.add(fact, passage)
        if passage.is_clue:
            self.clues[note] = None
        return note

    def _close(self, notes: Iterable[Note]) -> None:
        for note in notes:
            note.outdated = note.earlier = True
            self.clues.pop(note, None)
            self.returning.pop(note, None)


def _adds_nothing(new: Passage, last: Note) -> bool:
    """The same text again, or a thing's description without the find that once ended it."""
    if new.text == last.passage.text:
        return new.is_clue == last.passage.is_clue and not last.dropped
    return bool(last.passage.gained and not new.gained and last.passage.text.startswith(new.text))
