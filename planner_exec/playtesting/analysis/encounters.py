"""How one player fared at each puzzle, and why."""

from collections.abc import Mapping, Sequence
from dataclasses import replace

from planner_exec.core.environment import Action
from planner_exec.playtesting.analysis.clues import first_reading, why_missed
from planner_exec.playtesting.analysis.playthrough import Playthrough, Struggle, can_read
from planner_exec.playtesting.analysis.puzzles import Puzzles
from planner_exec.playtesting.results import Cause, Encounter, How, player_of
from planner_exec.worlds.escape.stage import Hint

TRIAL = 2
"""So many wrong attempts, and then the right one with no clue cited, is trial and error."""
STALL = 3
"""So many wrong attempts are a stall, whatever the player says."""

Clues = Mapping[Action, Sequence[Hint]]


def encounters(
    position: int, play: Playthrough, puzzles: Puzzles, clues: Clues
) -> dict[Action, Encounter]:
    player = player_of(play.run.start)

    def cause(puzzle: Action) -> Cause:
        return _cause(puzzle, play, puzzles, clues[puzzle])

    def encounter(puzzle: Action) -> Encounter:
        if (struggle := play.struggles.get(puzzle)) is None:
            return Encounter(position, "not reached", None, 0, None, player=player)
        how, wasted = _how(struggle, play), len(struggle.wasted)
        misread = any(a.is_an_answer and play.cited(a) for a in struggle.wasted.values())
        groped = (
            how == "guessed" and can_read(play.run) and (wasted or puzzles.takes_a_reason(puzzle))
        )
        stalled = wasted >= STALL or struggle.offered_after or struggle.ended_here
        stall = cause(puzzle) if stalled or groped or misread else None
        delay = struggle.solved_by.number - struggle.opened if struggle.solved_by else None
        return Encounter(position, how, delay, wasted, stall, struggle.tiers, player, misread)

    met = {puzzle: encounter(puzzle) for puzzle in puzzles.actions}
    # A puzzle that only yields a clue can be passed by. That is a stall if the clue was missed.
    for puzzle in [puzzle for puzzle in met if met[puzzle].stall == "never seen"]:
        for hint in clues[puzzle]:
            source = puzzles.noted(hint.source)
            passed_by = source in met and met[source].how == "unsolved"
            if passed_by and not first_reading(hint, play, puzzles):
                met[source] = replace(met[source], stall=cause(source))
    return met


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


def _cause(puzzle: Action, play: Playthrough, puzzles: Puzzles, hints: Sequence[Hint]) -> Cause:
    struggle = play.struggles[puzzle]
    if not can_read(play.run):
        return "unknown"
    if struggle.offered_after and not struggle.wasted and struggle.fumbles >= TRIAL:
        return "unknown"  # the agent may have known the answer and failed to say it
    if not hints:
        return "unknown" if puzzles.needs_no_clue(puzzle) else "no hint"
    moments = list(struggle.wasted.values())
    if _how(struggle, play) != "reasoned":
        moments.append(struggle.offered_after or struggle.solved_by or play.last)
    return why_missed(hints, moments, play, puzzles)
