"""Which texts are still open, and which of them the planner is shown.

Every text is shown once. After that it stays only while it is open:

- what an object said, until something is used on that object or it leaves view;
- how an item was found, until that item is first used;
- a clue, which is a text that gave nothing but words, even after its object has left view.
"""

from collections import deque
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import replace
from itertools import chain, islice, zip_longest

from planner_exec.agent.memory.archive import Archive, Note, chunks
from planner_exec.agent.memory.context import ContextVariables, fact_text
from planner_exec.agent.memory.failures import Failures
from planner_exec.agent.plan.model import Rewrite
from planner_exec.environment import View
from planner_exec.models.tokens import count
from planner_exec.notation import listed, written
from planner_exec.text import find_name, one_line, sentences, terms
from planner_exec.trace.events import Fact, Step

_HITS_PER_RECALL = 4
_HITS_PER_NAME = 2
_NAMES_SEARCHED = 24
_CLUES_SCANNED = 64


class Memory:
    def __init__(self, view: View, tokens: int, record: Callable[[Fact], None]) -> None:
        self._view = view
        self._tokens = tokens
        self._note_tokens = min(150, tokens // 4)
        self._record = record
        self._archive = Archive()
        self._failures = Failures()
        self._visible = set(view.visible)
        self._heard: set[tuple[str, str]] = set()
        self._looked_at: set[str] = set()
        self._solved: set[str] = set()
        self._used: set[str] = set()
        self._clues: dict[Note, None] = {}
        self._unread: dict[Note, None] = {}
        self._returning: dict[Note, None] = {}
        self._arrivals: deque[str] = deque(maxlen=_NAMES_SEARCHED)
        self._feedback: list[str] = []
        self._stalls = 0

    def observe(self, steps: Sequence[Step], view: View) -> None:
        """Take in what a plan did."""
        self._view = view
        for step in steps:
            self._failures.observe(step, view)
            self._file(step)
        self._visible = set(view.visible)
        if steps:
            self._failures.settle(view, steps[0].number)
        for step in steps:
            if not step.outcome.ok:
                self._learn_from_failure(step)
            for name in (*step.outcome.gained, *step.outcome.revealed):
                self._notice_arrival(name)
        self._stalls = 0 if any(step.outcome.changed for step in steps) else self._stalls + 1

    def recall(self, words: str) -> None:
        hits = self._archive.search(words)[:_HITS_PER_RECALL]
        self._bring_back([*self._archive.about(words), *hits])
        if not hits:
            self._feedback.append(f"Nothing to recall about {words}.")

    def rewrite(self, rewrite: Rewrite) -> None:
        """Take a model's note on a step. The original stays in the archive."""
        if rewrite.step is None:
            notes = self._archive.search(rewrite.text)[:1]
        else:
            notes = self._archive.of_step(rewrite.step)
        text = next(chunks(one_line(rewrite.text), self._note_tokens), "")
        if not notes:
            self._feedback.append("A note that cites no step was not kept.")
        elif not text:
            for note in notes:
                note.dropped = True
        else:
            source = notes[0]
            fact = replace(source.original, text=text, inferred=text not in source.original.text)
            self._record(fact)
            # Only a shorter text on the same subject may stand in for the original.
            shorter = count(text) < count(source.original.text)
            if rewrite.step and len(notes) == 1 and shorter and terms(text) & source.terms:
                source.rewritten = fact
            else:
                self._keep(fact, source.target, source.gained, is_clue=source in self._clues)

    def context(self, feedback: Sequence[str] = ()) -> ContextVariables:
        """The context variables for the next plan."""
        view = self._view
        shown, archived = self._select()
        facts = tuple(self._as_shown(note) for note in sorted(shown, key=lambda n: n.number))
        self._unread = {note: None for note in self._unread if note not in shown}
        self._returning = {}
        feedback, self._feedback = [*feedback, *self._feedback], []
        return ContextVariables(
            task=view.task,
            place=view.place,
            score=view.score,
            inventory=view.inventory,
            visible=view.visible,
            new=tuple(name for name in view.visible if name not in self._looked_at),
            facts=facts,
            failed=self._first_lines(self._failures.lines(view), self._tokens // 2),
            feedback=self._first_lines(dict.fromkeys(feedback), self._tokens // 5),
            archived=archived,
        )

    # Filing

    def _file(self, step: Step) -> None:
        action, outcome = step.action, step.outcome
        names = [arg for arg in action.args if isinstance(arg, str)]
        target = next((name for name in reversed(names) if name in self._visible), None)
        self._visible = self._visible.difference(outcome.removed).union(outcome.revealed)
        is_look = target is not None and len(action.args) == 1
        if not outcome.ok and (outcome.permanent or not self._names_are_present(step)):
            return
        if outcome.ok and is_look and target:
            self._looked_at.add(target)
        if outcome.changed and not is_look:
            self._used.update(names)
            self._solve(target)
        self._used.difference_update(outcome.gained)

        about = target if is_look and target else written(action)
        text = self._unheard(target or about, outcome.text)
        if not text and (is_look or not target):
            self._bring_back(self._archive.about(about))  # looking again is asking to see it again
        if outcome.gained:
            text = f"{text} [got: {listed(outcome.gained)}]"
        for chunk in chunks(text, self._note_tokens):
            fact = Fact(chunk, step.number, about)
            self._record(fact)
            self._keep(fact, target, outcome.gained, is_clue=outcome.ok and not outcome.changed)

    def _keep(self, fact: Fact, target: str | None, gained: tuple[str, ...], is_clue: bool) -> None:
        note = self._archive.add(fact, target, gained)
        self._unread[note] = None
        if is_clue:
            self._clues[note] = None

    def _solve(self, target: str | None) -> None:
        if target is not None:
            self._solved.add(target)
            for note in self._archive.about(target):
                self._clues.pop(note, None)

    def _unheard(self, source: str, text: str) -> str:
        """An object repeats its description with every reply; one hearing is enough."""
        pieces = sentences(one_line(text))
        fresh = [piece for piece in pieces if (source, piece.strip()) not in self._heard]
        self._heard.update((source, piece.strip()) for piece in fresh)
        return "".join(fresh).strip()

    def _names_are_present(self, step: Step) -> bool:
        tool = self._view.tool(step.action.tool)
        return tool is not None and all(
            parameter.among and find_name(str(arg), self._view.names(parameter))
            for parameter, arg in zip(tool.parameters, step.action.args, strict=False)
        )

    # Bringing old text back

    def _learn_from_failure(self, step: Step) -> None:
        if not self._failures.is_listed_with_reason(step) and (
            not step.outcome.permanent or self._unheard("", step.outcome.text)
        ):
            self._feedback.append(f"{written(step.action)}: {step.outcome.text}")
        for name in map(str, step.action.args):
            relied_on = (note for note in self._archive.search(name) if note.rewritten)
            self._bring_back([*self._archive.about(name), *islice(relied_on, _HITS_PER_NAME)])

    def _notice_arrival(self, name: str) -> None:
        self._arrivals.appendleft(name)
        if name in self._visible or name in self._view.inventory:
            self._bring_back(self._archive.mentioning(name)[-_HITS_PER_NAME:])

    def _bring_back(self, notes: Iterable[Note]) -> None:
        self._returning.update(dict.fromkeys(notes))

    # Choosing what to show

    def _select(self) -> tuple[set[Note], int]:
        """The notes that fit, and the number of open ones that do not."""
        at_hand = [
            note
            for name in (*reversed(self._view.visible), *reversed(self._view.inventory))
            for note in self._archive.about(name)[-_CLUES_SCANNED:]
            if self._is_open(note)
        ]
        related = list(self._related())
        shown: set[Note] = set()
        spent = 0

        def take(notes: Iterable[Note], share: float) -> None:
            nonlocal spent
            limit = min(self._tokens, spent + share * self._tokens)
            for note in notes:
                if note not in shown and spent + (size := self._size(note)) <= limit:
                    shown.add(note)
                    spent += size

        # The shares only matter when not everything fits: no kind of note may crowd out the rest.
        take(self._returning, 1 / 3)
        take(related, 1 / 4)
        if self._stalls > 1:
            take(self._older_clues(), 1 / 4)
        take(list(self._unread)[-_CLUES_SCANNED:], 1)
        latest_clues = islice(reversed(self._clues), _CLUES_SCANNED)
        take(chain(self._returning, at_hand, related, filter(self._is_open, latest_clues)), 1)

        left_out = {*at_hand, *self._unread} - shown
        clues_left_out = len(self._clues) - sum(n in self._clues for n in (*shown, *left_out))
        return shown, len(left_out) + clues_left_out

    def _is_open(self, note: Note) -> bool:
        return not note.dropped and (
            note in self._clues
            or (note.target in self._visible and note.target not in self._solved)
            or any(item in self._view.inventory and item not in self._used for item in note.gained)
        )

    def _related(self) -> Iterator[Note]:
        """Clues that share words with what is here: each thing's best, then each one's next."""
        here = dict.fromkeys((*reversed(self._view.visible), *reversed(self._view.inventory)))
        names = dict.fromkeys([*(name for name in self._arrivals if name in here), *here])
        unsolved = (name for name in names if name not in self._solved)
        rankings = []
        for name in islice(unsolved, _NAMES_SEARCHED):
            own = self._archive.about(name)
            hits = self._archive.search(name, " ".join(note.original.text for note in own[:2]))
            # When plans stop working, what was retired may have been a clue after all.
            wanted = (n for n in hits if n not in own and (self._stalls > 1 or n in self._clues))
            rankings.append(list(islice(wanted, _HITS_PER_NAME)))
        return (note for rank in zip_longest(*rankings) for note in rank if note)

    def _older_clues(self) -> Iterator[Note]:
        """While plans get nowhere, each turn shows another stretch of the clues, oldest first."""
        clues = list(self._clues)
        per_turn = max(1, self._tokens // 4 // 50)
        start = (self._stalls - 2) * per_turn % max(1, len(clues))
        return iter(clues[start : start + per_turn])

    def _as_shown(self, note: Note) -> Fact:
        fact = note.original if note in self._returning or self._stalls > 1 else note.fact
        held = [item for item in note.gained if item in self._view.inventory]
        if len(note.gained) == len(held) == 1 and fact.about not in self._visible:
            # Filed under the item, the fact need not name the action or the item again.
            text = fact.text.removesuffix(f"[got: {listed(held)}]").strip()
            return replace(fact, about=held[0], text=text)
        return fact

    def _size(self, note: Note) -> int:
        fact = self._as_shown(note)
        return count(fact.about) + count(fact_text(fact, cite=True)) + 2

    def _first_lines(self, lines: Iterable[str], tokens: int) -> tuple[str, ...]:
        kept = []
        for line in lines:
            first, *rest = islice(chunks(one_line(line), tokens - 2), 2)
            tokens -= count(first) + 1
            kept.append(f"{first}…" if rest else first)
            if rest or tokens < 12:
                break
        return tuple(kept)
