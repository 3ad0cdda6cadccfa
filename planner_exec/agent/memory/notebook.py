"""Steps filed as notes, and which notes are still open.

Every text is shown once. After that it stays only while it is open:

- what an object said, until something is used on that object or it leaves view;
- how an item was found, until that item is first used (or its next form: a pipe, once repaired);
- a clue, which is a text that gave nothing but words, even after its object has left view.
"""

from collections.abc import Callable, Iterable
from dataclasses import replace
from itertools import product

from planner_exec.agent.memory.archive import Archive, Note, chunks
from planner_exec.agent.plans.model import Rewrite
from planner_exec.agent.progress import is_a_look
from planner_exec.core.environment import Outcome, View
from planner_exec.core.notation import abridged
from planner_exec.core.text import one_line, sentences, terms
from planner_exec.models.tokens import count
from planner_exec.trace.events import Fact, Step

_WORDS_A_REWRITE_KEEPS = 2


class Notebook:
    def __init__(self, view: View, note_tokens: int, record: Callable[[Fact], None]) -> None:
        self.view = view
        self.archive = Archive()
        self.solved: set[str] = set()
        # Dicts serve as sets that keep their order.
        self.clues: dict[Note, None] = {}
        self.unread: dict[Note, None] = {}
        self.returning: dict[Note, None] = {}
        self._note_tokens = note_tokens
        self._record = record
        self._visible = set(view.visible)
        self._heard: set[tuple[str, str]] = set()
        self._used: set[str] = set()
        self._next_form: dict[str, str] = {}

    def file(self, steps: Iterable[Step], view: View) -> None:
        self.view = view
        for step in steps:
            self._file(step)
        self._visible = set(view.visible)

    def is_open(self, note: Note) -> bool:
        if note.dropped or note in self.clues:
            return not note.dropped
        unsolved = note.target in self._visible and note.target not in self.solved
        if not note.gained:
            return unsolved
        # The object that an item came from may want it back in another form.
        forms = (self._next_form.get(item, item) if unsolved else item for item in note.gained)
        return any(item in self.view.inventory and item not in self._used for item in forms)

    def bring_back(self, notes: Iterable[Note]) -> None:
        """Show these once more, in their original words."""
        self.returning.update(dict.fromkeys(notes))

    def unheard(self, source: str, text: str) -> str:
        """An object repeats its description with every reply; one hearing is enough."""
        pieces = sentences(one_line(text))
        fresh = [piece for piece in pieces if (source, piece.strip()) not in self._heard]
        self._heard.update((source, piece.strip()) for piece in fresh)
        return "".join(fresh).strip()

    def rewrite(self, rewrite: Rewrite, *, may_add: bool) -> bool:
        """Take a model's note on a step, if it cites one. The original stays in the archive."""
        if rewrite.step is None:
            notes = self.archive.search(rewrite.text)[:1]
        else:
            notes = [n for n in self.archive.of_step(rewrite.step) if not n.original.inferred]
        if not notes:
            return False
        text = next(chunks(one_line(rewrite.text), self._note_tokens), "")
        if not text:
            for note in notes:
                note.dropped = True
            return True
        source = notes[0]
        fact = replace(source.original, text=text, inferred=text not in source.original.text)
        # Only a shorter text on the same subject may stand in for the original.
        shorter = count(text) < count(source.original.text)
        kept = (terms(text) & terms(source.original.text)) - terms(fact.about)
        if rewrite.step and len(notes) == 1 and shorter and len(kept) >= _WORDS_A_REWRITE_KEEPS:
            self._record(fact)
            source.rewritten = fact
        elif may_add and self.unheard(fact.about, text):
            self._keep(fact, source.target, source.gained, is_clue=source in self.clues)
        return True

    def _file(self, step: Step) -> None:
        action, outcome = step.action, step.outcome
        names = [arg for arg in action.args if isinstance(arg, str)]
        target = next((name for name in reversed(names) if name in self._visible), None)
        self._visible = self._visible.difference(outcome.removed).union(outcome.revealed)
        if not outcome.ok and (outcome.permanent or not self._was_turned_down(step, target)):
            return
        is_look = target is not None and is_a_look(action)
        if outcome.changed and not is_look:
            self._note_use(names, target, outcome)
        self._used.difference_update(outcome.gained)

        about = abridged(action)
        if is_look or outcome.changed:
            about = (target if is_look else next(iter(outcome.gained), target)) or about
        text = self.unheard(target or (action.tool if outcome.changed else about), outcome.text)
        if not text and not outcome.changed and (is_look or not target):
            self.bring_back(self.archive.about(about))  # to look again is to ask for it again
        for chunk in chunks(text, self._note_tokens):
            fact = Fact(chunk, step.number, about)
            self._keep(fact, target, outcome.gained, is_clue=outcome.ok and not outcome.changed)

    def _note_use(self, names: list[str], target: str | None, outcome: Outcome) -> None:
        self._used.update(names)
        # One object that goes was dealt with. Many that go were left behind, clues and all.
        dealt_with = outcome.removed if len(outcome.removed) == 1 else ()
        for name in filter(None, (target, *dealt_with)):
            self.solved.add(name)
            for note in self.archive.about(name):
                self.clues.pop(note, None)
        for old, new in product(outcome.lost, outcome.gained):
            if terms(old) & terms(new):
                self._next_form[old] = new

    def _was_turned_down(self, step: Step, target: str | None) -> bool:
        """Whether an object itself refused, which is a hint, unlike a slip in a name."""
        here = self._visible.union(self.view.inventory)
        return target is not None and all(str(arg) in here for arg in step.action.args)

    def _keep(self, fact: Fact, target: str | None, gained: tuple[str, ...], is_clue: bool) -> None:
        self._record(fact)
        note = self.archive.add(fact, target, gained)
        self.unread[note] = None
        if is_clue:
            self.clues[note] = None
