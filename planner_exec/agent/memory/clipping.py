"""Cutting text to a number of tokens."""

from collections.abc import Iterable, Iterator
from itertools import islice

from planner_exec.agent.state import StepOutcome
from planner_exec.core.text import sentences
from planner_exec.models.tokens import count

_CUT = "… (cut; recall(words) finds the rest)"
_SHORTEST_OUTCOME = 12


def chunks(text: str, most_tokens: int) -> Iterator[str]:
    """Pieces that fit and that join back into the text, cut between sentences where it can be."""
    chunk = ""
    for piece in _fitting(sentences(text), most_tokens):
        if chunk and count(chunk + piece) > most_tokens:
            yield chunk
            chunk = ""
        chunk += piece
    if chunk:
        yield chunk


def first_lines(lines: Iterable[str], tokens: int) -> list[str]:
    kept = []
    for line in lines:
        first, *rest = islice(chunks(line, tokens - 2), 2)
        tokens -= count(first) + 1
        kept.append(f"{first}…" if rest else first)
        if rest or tokens < _SHORTEST_OUTCOME:
            break
    return kept


def clipped_outcomes(outcomes: list[StepOutcome], tokens: int) -> list[StepOutcome]:
    """Whole, unless together they would crowd the model's window. Then the longest are cut."""
    sizes = sorted(count(outcome["text"]) for outcome in outcomes)
    for done, size in enumerate(sizes):
        share = max(tokens // (len(sizes) - done), _SHORTEST_OUTCOME)
        if size > share:
            return [_clipped(outcome, share) for outcome in outcomes]
        tokens -= size
    return outcomes


def _clipped(outcome: StepOutcome, tokens: int) -> StepOutcome:
    if count(outcome["text"]) <= tokens:
        return outcome
    text, entry = (_start_of(whole, tokens) + _CUT for whole in (outcome["text"], outcome["entry"]))
    return {**outcome, "text": text, "entry": entry}


def _start_of(text: str, tokens: int) -> str:
    while (size := count(text)) > tokens:
        text = text[: len(text) * tokens // (size + 1)]
    return text


def _fitting(pieces: Iterable[str], most_tokens: int) -> Iterator[str]:
    for piece in pieces:
        if len(piece) < 2 or count(piece) <= most_tokens:
            yield piece
        else:
            middle = len(piece) // 2
            cut = piece.rfind(" ", middle // 2, middle) + 1 or middle
            yield from _fitting((piece[:cut], piece[cut:]), most_tokens)
