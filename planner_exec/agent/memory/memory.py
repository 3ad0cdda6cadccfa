"""Every text of a run, and the context variables that are drawn from them."""

from collections.abc import Callable, Container, Iterable, Mapping, Sequence
from dataclasses import replace
from itertools import islice
from typing import Any, NamedTuple

from planner_exec.agent.memory import distilling, thread
from planner_exec.agent.memory.archive import Note
from planner_exec.agent.memory.clipping import first_lines
from planner_exec.agent.memory.notebook import Notebook
from planner_exec.agent.memory.selection import HITS_PER_NAME, Selection
from planner_exec.agent.plans.model import Rewrite
from planner_exec.agent.state import ContextVariables, ShownFact, StepOutcome, remark
from planner_exec.core.environment import Outcome, Tool
from planner_exec.core.notation import abridged, headline, observation
from planner_exec.core.scene.failures import Failures
from planner_exec.core.scene.journal import JournalWriter
from planner_exec.core.scene.news import arrival, labelled
from planner_exec.core.scene.passages import Passage
from planner_exec.core.scene.state import exact_state
from planner_exec.core.scene.things import Things
from planner_exec.core.scene.transition import Transition
from planner_exec.models.tokens import count
from planner_exec.trace.events import Fact

_HITS_PER_RECALL = 4
_HITS_PER_MESSAGE = 2
_HITS_PER_BRIEFING = 12
_NOTES_PER_FAILURE = 8
_MOST_REMARKS = 5
_MOST_FAILED_TOKENS = 1000
_WORTH_DISTILLING = 100  # tokens


class _Mark(NamedTuple):
    step: int
    note: int


class Memory:
    def __init__(self, things: Things, note_tokens: int, record: Callable[[Fact], None]) -> None:
        self.writer = JournalWriter(things.view)
        self._things = things
        self._book = Notebook(things, note_tokens, record)
        self._failures = Failures(things)
        self._asked_for: dict[Note, None] = {}
        self._tools_told: dict[Tool, None] = {}
        self._last_step = 0
        self._shown: dict[Note, Fact] = {}
        """The facts of the context variables."""
        self._in_state: set[Note] = set()
        """Those that the world's own notes gave there."""
        self._turn_began = _Mark(step=0, note=len(self._book.archive))
        self._verbatim = self._turn_began
        """The prompt holds all that has been said since, word for word."""
        self._distilled_notes = 0
        """How many notes there were when a model was last asked to distil."""
        self.first_step = 0
        """In a conversation, steps are numbered on from the messages before."""
        self.request: StepOutcome | None = None
        """The user's latest message, which the prompt always holds whole."""
        self._request_notes: list[Note] = []
        self._shelved: list[thread.SavedText] = []
        self._returned: set[Note] = set()
        """From `_shelved`, so they are older than their numbers say."""

    def observe(self, step: Transition, label: str) -> StepOutcome:
        """File a step that `things` has seen. `label` stands for its call in the journal."""
        step = replace(step, number=self.first_step + step.number) if self.first_step else step
        book, text = self._book, self._things.without_description(step)
        self._last_step = step.number
        book.file(step, text)
        self._failures.observe(step, text)
        if not step.outcome.ok:
            self._bring_back_originals(step)
        for name in (*step.effect.gained, *step.effect.revealed):
            book.bring_back(book.archive.mentioning(name)[-HITS_PER_NAME:])
        line = self.writer.line(step, text)
        return {
            "step": step.number,
            "call": abridged(step.action),
            "looked_at": step.target if step.is_look and step.outcome.ok else None,
            "ok": step.outcome.ok,
            "text": observation(Outcome(True, text, gained=step.effect.gained))
            + arrival(step, text),
            "entry": labelled(label, line.text),
            "appeared": [*line.appeared],
        }

    def hear(self, speaker: str, text: str, number: int) -> StepOutcome:
        """File what was said in a conversation, as step `number` of this message."""
        number += self.first_step
        self._book.file_passage(Passage(text, speaker, f"{speaker} {number}", None), number)
        self._last_step = number
        said: StepOutcome = {**remark(text), "step": number, "call": speaker}
        return {**said, "entry": labelled(speaker, text)}

    def hear_request(self, speaker: str, text: str) -> StepOutcome:
        """Old texts that share a rare word with it come back."""
        self._book.bring_back(self._unshelved(text, _HITS_PER_MESSAGE, rare=True))
        first = len(self._book.archive)
        self.first_step = self._last_step + 1
        self.request = self.hear(speaker, text, 0)
        self._request_notes = self._book.archive.since(first)
        return self.request

    def saved(self) -> dict[str, Any]:
        shown = {id(note.passage) for note in self._shown}
        parts: dict[str, list[Note]] = {"shelved": [], "shown": [], "journal": [], "latest": []}
        for note in self._book.archive.since(0):
            if self._is_verbatim(note):
                parts["latest" if note.number >= self._turn_began.note else "journal"].append(note)
            elif id(note.passage) in shown:
                parts["shown"].append(note)
            else:
                parts["shelved"].append(note)
        saved = {name: thread.saved_texts(notes) for name, notes in parts.items()}
        shelved = thread.shelved(self._shelved, saved["shelved"])
        return {**saved, "shelved": shelved, "last_step": self._last_step}

    def restore(self, saved: Mapping[str, Any]) -> None:
        book, self._shelved, self._last_step = self._book, saved["shelved"], saved["last_step"]
        book.dropped += len(self._shelved)
        shown = (note for text in saved["shown"] for note in thread.refile(book, text))
        self._shown = {note: note.fact for note in shown if not note.dropped}
        self._distilled_notes = len(book.archive)
        marks = []
        for part in ("journal", "latest"):
            marks.append(_Mark(self._last_step, len(book.archive)))
            for text in saved[part]:
                thread.refile(book, text)
        self._verbatim, self._turn_began = marks

    def _unshelved(self, words: str, most: int, *, rare: bool) -> list[Note]:
        filed = {note.passage.source for note in self._book.archive.since(0) if self._shelved}
        found = thread.search(self._shelved, words, most, filed, rare=rare)
        notes = [note for text in found for note in thread.refile(self._book, text)]
        self._returned.update(notes)
        return notes

    def recall(self, queries: Iterable[str]) -> list[str]:
        """Have matching texts shown next turn. Returns a remark on each query that found none."""
        archive, unfound = self._book.archive, []
        for words in queries:
            self._unshelved(words, _HITS_PER_RECALL, rare=False)
            hits = [*archive.about(words), *archive.search(words)[:_HITS_PER_RECALL]]
            self._asked_for.update(dict.fromkeys(hits))
            unfound += [] if hits else [f"Nothing to recall about {words[:100]}."]
        return unfound[:_MOST_REMARKS]

    def note(self, rewrites: Iterable[Rewrite]) -> list[str]:
        return [*distilling.take_notes(self._book, rewrites)]

    def untold(self, tools: Iterable[Tool]) -> list[Tool]:
        """Those that were not on offer when this was last asked."""
        told, self._tools_told = self._tools_told, dict.fromkeys(tools)
        return [tool for tool in self._tools_told if tool not in told]

    def has_enough_to_distil(self) -> bool:
        """Where there is no journal: once the new quotations outweigh what a model has kept."""
        book = self._book
        new = filter(book.is_open, book.archive.since(self._distilled_notes))
        old = (note for note in self._shown if note.number < self._distilled_notes)
        return _tokens(new) >= max(_WORTH_DISTILLING, _tokens(old))

    def distil(self, reply: str, unread_steps: Container[int] = ()) -> None:
        """Take a model's notes on all that the prompt holds. What it could not read stays."""
        archive = self._book.archive
        notes = [*self._shown, *archive.since(self._verbatim.note)]
        offered = dict.fromkeys(n for n in notes if n.original.step not in unread_steps)
        distilling.distil(self._book, offered, reply)
        self._distilled_notes = len(archive)

    def variables(
        self, outcomes: list[StepOutcome], tokens: int, stuck: int = 0, *, is_preview: bool = False
    ) -> ContextVariables:
        """For a prompt that starts afresh. `stuck` counts the turns in which nothing new worked."""
        book, view = self._book, self._things.view
        self._verbatim = self._turn_began
        # The outcomes come whole, and take up to half of the room for facts.
        room = max(tokens // 2, tokens - sum(count(outcome["text"]) for outcome in outcomes))
        returning = {} if is_preview else self._take_returning()
        selection = Selection(book, room, self._is_said_already, returning).fill(stuck)
        self._shown = selection.notes | {note: note.original for note in self._request_notes}
        self._in_state = {n for n in book.descriptions_here() if n.is_in_view(view)}
        self.writer = JournalWriter(view)
        failed = self._failures.lines(up_to=self._verbatim.step)
        return {
            "task": view.task,
            "facts": selection.facts(),
            "archived": selection.left_out + book.dropped,
            "failed": first_lines(failed, min(tokens // 2, _MOST_FAILED_TOKENS)),
            "outcomes": outcomes,
            "state": exact_state(view, self._things.new, headline),
            "program_variables": [],
            "remarks": [],
        }

    def reminders(self, tokens: int, stuck: int) -> list[ShownFact]:
        """For a prompt that goes on: what was asked for, or may be needed and is not in it."""
        asked_for = {*self._asked_for}

        def is_in_prompt(note: Note) -> bool:
            is_quoted = note in self._shown and self._shown[note] is note.original
            is_there = is_quoted or self._is_verbatim(note)
            return note not in asked_for and (is_there or note in self._in_state)

        selection = Selection(self._book, tokens // 2, is_in_prompt, self._take_returning())
        self._shown |= selection.remind(stuck).notes
        return selection.facts()

    def briefing(self, goal: str, tokens: int) -> list[ShownFact]:
        """Facts for a specialist: first any that speak of its goal, since a retired one may."""
        hits = self._book.archive.search(goal)[:_HITS_PER_BRIEFING]
        current = dict.fromkeys(note for note in hits if not note.outdated)
        return Selection(self._book, tokens, lambda note: False, current).fill(stuck=1).facts()

    def end_turn(self) -> None:
        self._turn_began = _Mark(self._last_step, len(self._book.archive))

    def _is_verbatim(self, note: Note) -> bool:
        return note.number >= self._verbatim.note and note not in self._returned

    def _is_said_already(self, note: Note) -> bool:
        is_an_outcome = self._is_verbatim(note) or note in self._request_notes
        return not note.fact.inferred and (is_an_outcome or note.is_in_view(self._things.view))

    def _take_returning(self) -> dict[Note, None]:
        returning = self._asked_for | self._book.returning
        self._asked_for, self._book.returning = {}, {}
        return returning

    def _bring_back_originals(self, failed: Transition) -> None:
        """The step may have relied on a note that lost something in the shortening."""
        archive = self._book.archive
        names: Sequence[object] = self._things.at_hand
        for name in (arg for arg in failed.action.args if arg in names):
            own = [
                n for n in archive.about(name)[-_NOTES_PER_FAILURE:] if n.passage.kind != "refusal"
            ]
            altered = (note for note in archive.search(name) if note.rewritten or note.dropped)
            self._book.bring_back([*own, *islice(altered, HITS_PER_NAME)])


def _tokens(notes: Iterable[Note]) -> int:
    return sum(count(note.fact.text) for note in notes)
