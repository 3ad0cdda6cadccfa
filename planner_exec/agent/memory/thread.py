"""A conversation's memory between messages, as plain data for a checkpointer.

Only the texts that the prompt holds are filed again. The rest wait in a list, and one is filed when
a search finds it, so that a message takes about as long however many came before it.
"""

import math
from collections import Counter
from collections.abc import Collection, Iterable, Sequence
from itertools import groupby
from operator import itemgetter
from typing import Any, TypedDict

from planner_exec.agent.memory.archive import Note
from planner_exec.agent.memory.clipping import chunks
from planner_exec.agent.memory.notebook import Notebook
from planner_exec.core.scene.passages import Passage
from planner_exec.core.text import terms
from planner_exec.trace.events import Fact

_RARE = 3  # texts that a word is in


class SavedText(TypedDict):
    step: int
    passage: dict[str, Any]
    pieces: list[list[Any]]
    """Each as [text, inferred, its rewriting, dropped]."""


def saved_texts(notes: Iterable[Note]) -> list[SavedText]:
    texts: list[SavedText] = []
    for _, group in groupby(notes, key=lambda note: id(note.passage)):
        first, *_ = pieces = [*group]
        if not first.outdated:
            passage = {key: getattr(first.passage, key) for key in ("about", "source", "kind")}
            saved = [
                [n.original.text, n.original.inferred, n.rewritten and n.rewritten.text, n.dropped]
                for n in pieces
            ]
            passage["text"] = first.passage.text
            texts.append({"step": first.original.step, "passage": passage, "pieces": saved})
    return texts


def refile(book: Notebook, text: SavedText) -> list[Note]:
    passage = Passage(place=None, is_clue=text["passage"]["kind"] != "refusal", **text["passage"])
    pieces = text["pieces"] or [
        [piece, False, None, True] for piece in chunks(passage.text, book.note_tokens)
    ]
    facts = (Fact(words, text["step"], passage.about, inferred) for words, inferred, *_ in pieces)
    notes = book.restore(passage, facts)
    for note, (words, _, rewritten, dropped) in zip(notes, pieces, strict=True):
        if rewritten:
            note.rewritten = Fact(rewritten, text["step"], passage.about, rewritten not in words)
        if dropped:
            book.drop(note)
    return notes


def shelved(earlier: Sequence[SavedText], leaving: Sequence[SavedText]) -> list[SavedText]:
    """With those that have left the prompt, each once."""
    steps = {text["step"] for text in leaving}
    known = [text["passage"] for text in earlier if text["step"] in steps]
    new: list[SavedText] = [{**t, "pieces": []} for t in leaving if t["passage"] not in known]
    return sorted([*earlier, *new], key=itemgetter("step"))


def search(
    texts: Sequence[SavedText], words: str, most: int, filed: Collection[str], *, rare: bool
) -> list[SavedText]:
    """Those that share words with the query, best first, other than from the sources `filed`."""
    wanted, latest = terms(words), {text["passage"]["source"]: text for text in texts}
    shared = {
        source: common
        for source, text in latest.items()
        if (common := wanted & terms(_words_of(text))) and source not in filed
    }
    spread = Counter(word for common in shared.values() for word in common)
    scores = {
        source: sum(math.log(1 + len(latest) / spread[word]) for word in sorted(common))
        for source, common in shared.items()
        if not rare or min(spread[word] for word in common) <= _RARE
    }
    best = sorted(scores, key=lambda source: (-scores[source], -latest[source]["step"]))
    return [latest[source] for source in best[:most]]


def _words_of(text: SavedText) -> str:
    passage = text["passage"]
    is_said = passage["kind"] == "prose"
    return str(passage["text"]) if is_said else f"{passage['about']} {passage['text']}"
