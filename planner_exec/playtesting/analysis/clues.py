"""Which text is a puzzle's clue, whether a player had read it, and whether it was still in view."""

import re
from collections import Counter
from collections.abc import Iterable, Sequence
from functools import lru_cache

from planner_exec.core.environment import Action
from planner_exec.core.text import name_key, sentences
from planner_exec.playtesting.analysis.playthrough import Attempt, Playthrough, subject
from planner_exec.playtesting.analysis.puzzles import Puzzles
from planner_exec.playtesting.results import Cause
from planner_exec.worlds.escape.stage import Hint

_MARKS_AND_SPACES = re.compile(r"\[s\d+\]|\s")


@lru_cache(maxsize=1024)
def bare(text: str) -> str:
    """What is left of a text however a prompt wraps, splits and marks it."""
    return _MARKS_AND_SPACES.sub("", name_key(text))


def cited_clues(puzzle: Action, readers: Iterable[Playthrough]) -> list[Hint]:
    """The text that most unaided solvers relied on, or else most who staked an answer on one."""
    solved: Counter[Action] = Counter()
    failed: Counter[Action] = Counter()
    for play in readers:
        if struggle := play.struggles.get(puzzle):
            solutions = [] if struggle.offered_after else filter(None, [struggle.solved_by])
            answers = (a for a in struggle.wasted.values() if a.is_an_answer or a.is_fatal)
            solved.update(clue.action for clue in map(play.cited, solutions) if clue)
            failed.update(clue.action for clue in map(play.cited, answers) if clue)
    return [
        Hint.model_construct(step=(*puzzle.as_list(),), source=(*source.as_list(),), quote="")
        for source, _ in (solved or failed).most_common(1)
    ]


def first_reading(hint: Hint, play: Playthrough, puzzles: Puzzles) -> Attempt | None:
    source = puzzles.noted(hint.source)
    for attempt in play.replies.get(subject(source), ()):
        outcome = attempt.step.outcome
        # An object's description also opens its other replies, so a quotation is sought in all.
        if hint.quote and bare(hint.quote) in bare(outcome.text):
            return attempt
        if not hint.quote and attempt.action == source and outcome.ok:
            return attempt
    return None


def why_missed(
    hints: Sequence[Hint], moments: Sequence[Attempt], play: Playthrough, puzzles: Puzzles
) -> Cause:
    """Hints may only make sense together, so they are blamed only if the player had them all."""
    readings = {hint: r for hint in hints if (r := first_reading(hint, play, puzzles))}
    informed = [m for m in moments if all(_precedes(r, m) for r in readings.values())]
    if len(readings) < len(hints) or not informed:
        return "never seen"
    for moment in informed:
        if all(_in_prompt(hint, reading, moment) for hint, reading in readings.items()):
            return "not acted on"
    return "forgotten"


def _precedes(reading: Attempt, moment: Attempt) -> bool:
    """A model writes a whole plan before it reads any of the replies."""
    same_plan = moment.request is not None and moment.request is reading.request
    return reading.number < moment.number and not same_plan


def _in_prompt(hint: Hint, reading: Attempt, moment: Attempt) -> bool:
    if moment.request is None:
        return True
    prompt = "".join(bare(message.text) for message in moment.request.messages)
    kept = [bare(piece) in prompt for piece in sentences(hint.quote or reading.step.outcome.text)]
    return all(kept) if hint.quote else 2 * sum(kept) > len(kept)
