"""How one player fared at each puzzle, and why."""

from dataclasses import replace

from planner_exec.core.environment import Action
from planner_exec.playtesting.analysis.clues import first_reading, why_missed
from planner_exec.playtesting.analysis.playthrough import Playthrough, Struggle, can_read
from planner_exec.playtesting.analysis.puzzles import Puzzles
from planner_exec.playtesting.results import Cause, Encounter, How
from planner_exec.worlds.escape.rules import SOLVE

TRIAL = 2
"""So many wrong attempts, and then the right one with no clue cited, is trial and error."""
STALL = 3
"""So many wrong attempts are a stall, whatever the player says."""


def encounters(position: int, play: Playthrough, puzzles: Puzzles) -> dict[Action, Encounter]:
    met = {action: _encounter(position, action, play, puzzles) for action in puzzles.actions}
    # A puzzle that only yields a clue can be passed by. That is a stall if the clue was missed.
    for action in [action for action in met if met[action].stall == "never seen"]:
        for hint in puzzles.hints[action]:
            source = puzzles.noted(hint.source)
            passed_by = source in met and met[source].how == "unsolved"
            if passed_by and not first_reading(hint, play, puzzles):
                met[source] = replace(met[source], stall=_cause(source, play, puzzles))
    return met


def _encounter(position: int, action: Action, play: Playthrough, puzzles: Puzzles) -> Encounter:
    struggle = play.struggles.get(action)
    if struggle is None:
        return Encounter(position, "not reached", None, 0, None)
    how, wasted = _how(struggle, play), len(struggle.wasted)
    stalled = wasted >= STALL or struggle.offered_after or (how == "guessed" and can_read(play.run))
    delay = struggle.solved_by.number - struggle.opened if struggle.solved_by else None
    return Encounter(
        position, how, delay, wasted, _cause(action, play, puzzles) if stalled else None
    )


def _how(struggle: Struggle, play: Playthrough) -> How:
    solution = struggle.solved_by
    if solution is None:
        return "unsolved"
    if struggle.offered_after:
        return "assisted"
    if solution.is_guess or not can_read(play.run):
        return "guessed"
    if clue := play.cited(solution):
        despite_clue = sum(attempt.number > clue.number for attempt in struggle.wasted.values())
        return "guessed" if despite_clue >= STALL else "reasoned"
    return "guessed" if len(struggle.wasted) >= TRIAL else "reasoned"


def _cause(action: Action, play: Playthrough, puzzles: Puzzles) -> Cause:
    struggle, hints = play.struggles[action], puzzles.hints.get(action)
    if not can_read(play.run):
        return "unknown"
    if not hints:
        # A gimmick states its own task, so it may need no hint.
        return "no hint" if puzzles.stage.notes.hints and action.tool != SOLVE else "unknown"
    if struggle.offered_after and not struggle.wasted and struggle.fumbles >= TRIAL:
        return "unknown"  # the agent may have known the answer and failed to say it
    moments = list(struggle.wasted.values())
    if _how(struggle, play) != "reasoned":
        last = next(reversed(play.attempts.values()))
        moments.append(struggle.offered_after or struggle.solved_by or last)
    return why_missed(hints, moments, play, puzzles)
