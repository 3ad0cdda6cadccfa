"""Wrong attempts that several players share, and the text that led them there."""

from collections import defaultdict
from collections.abc import Mapping

from planner_exec.core.environment import Action
from planner_exec.core.text import terms
from planner_exec.playtesting.analysis.playthrough import Attempt, Playthrough
from planner_exec.playtesting.results import SharedMistake

_FEWEST_RUNS = 2
_SHARE_OF_RUNS = 1 / 3


def shared_mistakes(readers: Mapping[int, Playthrough]) -> tuple[SharedMistake, ...]:
    """The commonest first. `readers` are keyed by their position among all runs."""
    made: dict[Action, dict[int, Playthrough]] = defaultdict(dict)
    for position, play in readers.items():
        for action in play.mistakes:
            made[action][position] = play
    enough = max(_FEWEST_RUNS, _SHARE_OF_RUNS * len(readers))
    shared = (_mistake(action, plays) for action, plays in made.items() if len(plays) >= enough)
    return tuple(sorted(shared, key=lambda mistake: -len(mistake.runs)))


def _mistake(action: Action, plays: Mapping[int, Playthrough]) -> SharedMistake:
    firsts = {position: play.mistakes[action][0] for position, play in plays.items()}
    citing: dict[Action, dict[int, Attempt]] = defaultdict(dict)
    for position, attempt in firsts.items():
        if clue := plays[position].cited(attempt):
            citing[clue.action][position] = clue
    misled = max(citing.values(), key=len, default={})
    is_an_answer = any(attempt.is_an_answer for attempt in firsts.values())
    if is_an_answer:  # a code is often made from several texts, of which each player cites one
        misled = {run: clue for clues in (misled, *citing.values()) for run, clue in clues.items()}
    if len(misled) < _FEWEST_RUNS or 2 * len(misled) <= len(plays):
        misled = {}
    clue = next(iter(misled.values()), None)
    return SharedMistake(
        action,
        runs=tuple(plays),
        reasons=tuple(dict.fromkeys(a.step.reason for a in firsts.values() if a.step.reason)),
        relied_on=clue.action if clue else None,
        misled=tuple(misled),
        clue_text=clue.step.outcome.text if clue else "",
        explicitness=_explicitness(clue, action) if clue else 0,
        aimed_at=tuple(dict.fromkeys(aim for first in firsts.values() for aim in first.aims)),
        during=tuple(dict.fromkeys(p for first in firsts.values() for p in first.open_puzzles)),
        answered=any(attempt.step.outcome.ok for attempt in firsts.values()),
        is_an_answer=is_an_answer,
        is_fatal=any(attempt.is_fatal for attempt in firsts.values()),
    )


def _explicitness(clue: Attempt, action: Action) -> float:
    """A text is about its own object and what it yields. Does it name the rest of the attempt?"""
    outcome = clue.step.outcome
    own = {*clue.action.args, *outcome.gained}
    others = [terms(str(name)) for name in action.args if name not in own]
    words = terms(outcome.text)
    return min((len(name & words) / max(len(name), 1) for name in others), default=0)
