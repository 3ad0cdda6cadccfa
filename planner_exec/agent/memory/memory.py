"""From what plans did to the context variables for the next plan."""

from collections import deque
from collections.abc import Callable, Iterable, Sequence
from dataclasses import replace
from itertools import islice

from planner_exec.agent.context import ContextVariables
from planner_exec.agent.memory.archive import Note, chunks
from planner_exec.agent.memory.failures import Failures
from planner_exec.agent.memory.notebook import Notebook
from planner_exec.agent.memory.selection import HITS_PER_NAME, NAMES_SEARCHED, Selection
from planner_exec.agent.plans.model import Rewrite
from planner_exec.core.environment import View
from planner_exec.core.notation import abridged
from planner_exec.core.text import one_line
from planner_exec.models.tokens import count
from planner_exec.trace.events import Fact, Step

_HITS_PER_RECALL = 4
_HITS_PER_BRIEFING = 12
_NOTES_PER_FAILURE = 8
_WORTH_DISTILLING = 200  # tokens; fewer would not repay the call


class Memory:
    def __init__(self, view: View, tokens: int, record: Callable[[Fact], None]) -> None:
        self._tokens = tokens
        self._book = Notebook(view, min(150, tokens // 4), record)
        self._failures = Failures()
        self._arrivals: deque[str] = deque(maxlen=NAMES_SEARCHED)
        self._last_shown: Iterable[Note] = ()
        self._distilled: set[Note] = set()
        self._feedback: list[str] = []

    def observe(self, steps: Sequence[Step], view: View) -> None:
        self._book.file(steps, view)
        self._failures.observe(steps, view)
        for step in steps:
            if not step.outcome.ok:
                self._learn_from_failure(step)
            for name in (*step.outcome.gained, *step.outcome.revealed):
                self._notice_arrival(name)

    def recall(self, words: str) -> None:
        archive = self._book.archive
        hits = [*archive.about(words), *archive.search(words)[:_HITS_PER_RECALL]]
        self._book.bring_back(hits)
        if not hits:
            self._feedback.append(f"Nothing to recall about {words}.")

    def note(self, rewrites: Iterable[Rewrite]) -> None:
        """Take the planner's own notes."""
        for rewrite in rewrites:
            if not self._book.rewrite(rewrite, may_add=True):
                self._feedback.append("A note that cites no step was not kept.")

    def briefing(self, goal: str) -> tuple[Fact, ...]:
        """Facts for a specialist: first any that speak of its goal, since a retired one may."""
        book = self._book
        planners, book.returning = book.returning, {}
        book.bring_back(book.archive.search(goal)[:_HITS_PER_BRIEFING])
        facts = Selection(book, self._tokens, self._arrivals, stuck=1).facts()
        book.returning = planners
        return facts

    def to_distil(self) -> list[Fact]:
        """Quotations that have outlived a plan and are still open. Each is offered once."""
        notes = [
            note
            for note in self._last_shown
            if self._book.is_open(note) and note not in self._distilled and not note.fact.inferred
        ]
        if sum(count(note.fact.text) for note in notes) < min(_WORTH_DISTILLING, self._tokens / 2):
            return []
        self._distilled.update(notes)
        return [note.original for note in sorted(notes, key=lambda note: note.number)]

    def distil(self, offered: Sequence[Fact], rewrites: Iterable[Rewrite]) -> None:
        """A distiller may shorten what it was offered. It can neither add nor drop."""
        steps = {fact.step for fact in offered}
        for rewrite in rewrites:
            if rewrite.step in steps and rewrite.text:
                self._book.rewrite(rewrite, may_add=False)

    def context(
        self, state: ContextVariables, feedback: Iterable[str], stuck: int
    ) -> ContextVariables:
        book = self._book
        selection = Selection(book, self._tokens, self._arrivals, stuck)
        self._last_shown = selection.notes
        for note in selection.notes:
            book.unread.pop(note, None)
        book.returning.clear()
        feedback, self._feedback = dict.fromkeys([*feedback, *self._feedback]), []
        return replace(
            state,
            facts=selection.facts(),
            archived=selection.left_out,
            failed=_first_lines(self._failures.lines(book.view), self._tokens // 2),
            feedback=_first_lines(feedback, self._tokens // 5),
        )

    def _learn_from_failure(self, step: Step) -> None:
        book, outcome = self._book, step.outcome
        is_news = not outcome.permanent or book.unheard("", outcome.text)
        if is_news and not self._failures.is_listed_with_reason(step):
            self._feedback.append(f"{abridged(step.action)}: {outcome.text}")
        # The step may have relied on a note that lost something in the shortening.
        here = (*book.view.visible, *book.view.inventory)
        for name in (arg for arg in step.action.args if arg in here):
            altered = (n for n in book.archive.search(name) if n.rewritten or n.dropped)
            book.bring_back(
                [*book.archive.about(name)[-_NOTES_PER_FAILURE:], *islice(altered, HITS_PER_NAME)]
            )

    def _notice_arrival(self, name: str) -> None:
        book = self._book
        self._arrivals.appendleft(name)
        if name in book.view.visible or name in book.view.inventory:
            book.bring_back(book.archive.mentioning(name)[-HITS_PER_NAME:])


def _first_lines(lines: Iterable[str], tokens: int) -> tuple[str, ...]:
    kept = []
    for line in lines:
        first, *rest = islice(chunks(one_line(line), tokens - 2), 2)
        tokens -= count(first) + 1
        kept.append(f"{first}…" if rest else first)
        if rest or tokens < 12:
            break
    return tuple(kept)
