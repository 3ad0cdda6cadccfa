"""Taking a model's notes into the notebook. Nothing that it writes may alter a value."""

import re
from collections import defaultdict
from collections.abc import Collection, Iterable, Iterator, Sequence

from planner_exec.agent.memory.archive import Note
from planner_exec.agent.memory.clipping import chunks
from planner_exec.agent.memory.notebook import Notebook
from planner_exec.agent.plans.arguments import plain
from planner_exec.agent.plans.model import Rewrite
from planner_exec.core.text import name_key, one_line, terms
from planner_exec.models.tokens import count

_CITATION = re.compile(r"[\[(]?\b(?:s|step )(\d{1,9})(?![0-9A-Za-z])[\])]?", re.IGNORECASE)
_OPENING = re.compile(r"[-*•`\s]*(?:(keep|drop|note)\b:?\s*)?", re.IGNORECASE)
_VALUE = re.compile(r"[0-9a-z]*\d[0-9a-z]*")
_WORDS_IN_COMMON = 2


def distil(book: Notebook, offered: Collection[Note], reply: str) -> None:
    """Keep what the reply notes or names, and drop the rest of what was offered.

    A reply that cites nothing usable changes nothing, so quotation goes on.
    """
    kept: dict[Note, None] = {}
    shortened: dict[Note, list[str]] = defaultdict(list)
    is_usable = False
    for steps, text in _lines(reply):
        cited = [note for step in steps for note in book.archive.of_step(step)]
        if not text:
            for step in steps:
                notes = book.archive.of_step(step)
                kept.update(dict.fromkeys([note for note in notes if note in offered] or notes))
            is_usable |= bool(cited)
        elif source := _closest(text, cited) if steps else _quoted_in(text, offered, book):
            is_brief = count(text) <= book.note_tokens + count(source.passage.text)
            if is_brief and _is_faithful(text, cited or [source]):
                shortened[source].append(_without_name(text, source))
                is_usable = True
            else:
                kept.update(dict.fromkeys(cited or [source]))
    if not is_usable:
        return
    for note in offered:
        book.drop(note)
    for note in (*kept, *shortened):
        book.keep(note)
    for note, texts in shortened.items():
        text = " ".join(dict.fromkeys(texts))
        if text != note.fact.text and note not in kept:
            book.shorten(note, text)


def take_notes(book: Notebook, rewrites: Iterable[Rewrite]) -> Iterator[str]:
    """The planner's own `note` and `drop` lines. Yields why one was not kept."""
    for rewrite in rewrites:
        if rewrite.step is None:
            notes = book.archive.search(rewrite.text)[:1]
        else:
            notes = [n for n in book.archive.of_step(rewrite.step) if not n.original.inferred]
        text = next(chunks(one_line(rewrite.text), book.note_tokens), "").strip()
        if not notes:
            yield "A note that cites no step was not kept."
        elif not text:
            for note in notes:
                book.drop(note)
        elif rewrite.step and len(notes) == 1 and _can_stand_in(text, notes[0]):
            book.shorten(notes[0], text)
        else:
            book.annotate(notes[0], text)


def _lines(reply: str) -> Iterator[tuple[list[int], str]]:
    """The steps that each line cites, and its words. `keep s3 s9` has none."""
    for line in reply.splitlines():
        opening = _OPENING.match(plain(line))
        assert opening
        if (opening[1] or "").lower() == "drop":
            continue
        body = line[opening.end() :]
        citations = [*_CITATION.finditer(plain(body))]
        for citation in reversed(citations):
            body = body[: citation.start()] + body[citation.end() :]
        text = one_line(body.replace("(inferred)", "")).lstrip(":：,、 ").rstrip("`, ")
        has_words = bool(re.search(r"\w", text))
        yield [int(citation[1]) for citation in citations], text if has_words else ""


def _closest(text: str, notes: Sequence[Note]) -> Note | None:
    def likeness(note: Note) -> tuple[bool, bool, int]:
        is_named = name_key(text).startswith(name_key(note.original.about))
        return not note.outdated, is_named, len(terms(text) & note.terms)

    return max(notes, key=likeness, default=None)


def _quoted_in(text: str, offered: Iterable[Note], book: Notebook) -> Note | None:
    """For a line that cites no step, the note that has most of its words."""
    if quoted := book.archive.saying(text):
        return quoted
    words = terms(text)
    best = max(
        offered, key=lambda n: len(words & n.terms) / len(words | n.terms | {""}), default=None
    )
    return best if best and 2 * len(words & best.terms) > len(words) else None


def _is_faithful(text: str, sources: Sequence[Note]) -> bool:
    """It speaks of what its sources say, and has no number or code that they do not."""
    said = " ".join(f"{note.original.about} {note.passage.text}" for note in sources)
    shared = (terms(text) & terms(said)) - terms(sources[0].original.about)
    values = {*_VALUE.findall(name_key(text))} - {*_VALUE.findall(name_key(said))}
    return bool(shared) and not values


def _can_stand_in(text: str, note: Note) -> bool:
    shared = (terms(text) & terms(note.original.text)) - terms(note.original.about)
    is_shorter = count(text) < count(note.original.text)
    return is_shorter and len(shared) >= _WORDS_IN_COMMON and _is_faithful(text, [note])


def _without_name(text: str, note: Note) -> str:
    name, colon, _ = plain(text).partition(":")
    is_named = colon and name_key(name) == name_key(note.original.about)
    return text[len(name) + 1 :].strip() if is_named else text
