"""What the traces of a playtest say about a game. No model is asked."""

from collections import Counter, defaultdict
from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from statistics import fmean, median

from planner_exec.agent.results.run import Run
from planner_exec.core.environment import Action
from planner_exec.playtesting.analysis.clues import bare, cited_clues, first_reading
from planner_exec.playtesting.analysis.encounters import STALL, Clues, encounters
from planner_exec.playtesting.analysis.mistakes import shared_mistakes
from planner_exec.playtesting.analysis.playthrough import Attempt, Playthrough, can_read, subject
from planner_exec.playtesting.analysis.puzzles import Puzzles
from planner_exec.playtesting.results import (
    Analysis,
    Critique,
    Encounter,
    Exhibit,
    PuzzleRecord,
    Unread,
)
from planner_exec.trace.events import Fault, Unparsed
from planner_exec.worlds.escape.stage import Hint

_GUESS_DIFFICULTY = 0.5
_MOST_SHOWN = 5  # of one run's wasted attempts at one puzzle

Readers = Mapping[int, Playthrough]
"""By their position among all runs."""


def analyse(
    puzzles: Puzzles,
    runs: Sequence[Run],
    blind_runs: Sequence[Run] = (),
    critique: Critique | None = None,
    *,
    focus: Sequence[Action] | None = None,
    void: Mapping[int, Collection[Action]] | None = None,
) -> Analysis:
    """`void` gives, by a run's position, the puzzles of which it is no evidence."""
    plays, controls = puzzles.follow(runs), puzzles.follow(blind_runs)
    for position, changed in (void or {}).items():
        plays[position].forget(changed)
    readers = {position: play for position, play in enumerate(plays) if can_read(play.run)}
    known = _known_clues(puzzles, critique)
    clueless = critique.clueless if critique else ()
    cited = {
        puzzle: [] if known[puzzle] or puzzle in clueless else cited_clues(puzzle, readers.values())
        for puzzle in puzzles.actions
    }
    clues = {puzzle: known[puzzle] or cited[puzzle] for puzzle in puzzles.actions}
    met = [encounters(position, play, puzzles, clues) for position, play in enumerate(plays)]

    def record(puzzle: Action) -> PuzzleRecord:
        all_met = tuple(of_run[puzzle] for of_run in met)
        blind = _blind_wasted(puzzle, controls)
        hints = tuple(_with_its_text(hint, plays, puzzles) for hint in clues[puzzle])
        return PuzzleRecord(
            puzzle,
            hints,
            all_met,
            blind,
            _difficulty([e for e in all_met if e.run in readers or not readers], blind),
            cited=hints if cited[puzzle] else (),
            settings=(*puzzles.settings(puzzle),),
        )

    mistakes = shared_mistakes(readers)
    is_whole = bool(plays) and focus is None
    return Analysis(
        puzzles.verdict,
        runs,
        blind_runs,
        puzzles=tuple(map(record, puzzles.actions)),
        shared_mistakes=mistakes,
        unread=tuple(_unread([*readers.values()] or plays, puzzles, known)) if is_whole else (),
        skipped_clues=_skipped_clues(readers, puzzles, known) if is_whole else {},
        agent_faults=_agent_faults(plays),
        judges_hints=bool(readers),
        exhibits=_exhibits(readers, [mistake.action for mistake in mistakes]),
        focus=None if focus is None else (*focus,),
        name=puzzles.name,
        language=puzzles.language,
        unjudged=puzzles.unjudged,
        not_understood=tuple(
            _exhibit(position, play, attempt)
            for position, play in readers.items()
            for attempt in {a.action: a for a in play.not_understood}.values()
        ),
    )


def _known_clues(puzzles: Puzzles, critique: Critique | None) -> Clues:
    """The designer's word comes before the critic's."""
    judged: dict[Action, list[Hint]] = defaultdict(list)
    for judgement in critique.judgements if critique else ():
        judged[puzzles.noted(judgement.hint.step)].append(judgement.hint)
    return {puzzle: puzzles.hints.get(puzzle) or judged[puzzle] for puzzle in puzzles.actions}


def _with_its_text(hint: Hint, plays: Sequence[Playthrough], puzzles: Puzzles) -> Hint:
    readings = () if hint.quote else (first_reading(hint, play, puzzles) for play in plays)
    reading = next(filter(None, readings), None)
    return hint.model_copy(update={"quote": reading.step.outcome.text}) if reading else hint


def _blind_wasted(action: Action, controls: Sequence[Playthrough]) -> float | None:
    struggles = (play.struggles.get(action) for play in controls)
    wasted = [len(s.wasted) for s in struggles if s and s.solved_by and not s.offered_after]
    return median(wasted) if wasted else None


def _difficulty(met: Sequence[Encounter], blind: float | None) -> float | None:
    # In a small room even the blind player wastes little, and one stray try must not look hard.
    worst = max(blind or 0, STALL)

    def of(encounter: Encounter) -> float:
        if encounter.how == "assisted" or (encounter.how == "unsolved" and encounter.stall):
            return 1
        guessed = encounter.how == "guessed" and encounter.stall
        return min(1, max(encounter.wasted / worst, _GUESS_DIFFICULTY if guessed else 0))

    scores = [of(e) for e in met if e.delay is not None or e.stall]
    return fmean(scores) if scores else None


def _exhibits(readers: Readers, mistakes: Iterable[Action]) -> dict[Action, tuple[Exhibit, ...]]:
    found: dict[Action, list[Exhibit]] = defaultdict(list)
    for position, play in readers.items():
        for puzzle, struggle in play.struggles.items():
            shown = [*struggle.wasted.values()][:_MOST_SHOWN]
            shown += [struggle.solved_by] if struggle.solved_by else []
            found[puzzle] += (_exhibit(position, play, attempt) for attempt in shown)
    for mistake in mistakes:
        made = ((n, play) for n, play in readers.items() if mistake in play.mistakes)
        found[mistake] = [_exhibit(n, play, play.mistakes[mistake][0]) for n, play in made]
    return {action: (*exhibits,) for action, exhibits in found.items()}


def _exhibit(position: int, play: Playthrough, attempt: Attempt) -> Exhibit:
    step, clue = attempt.step, play.cited(attempt)
    return Exhibit(
        position,
        step.number,
        play.run.persona or play.run.model,
        attempt.action,
        step.outcome.text,
        step.reason,
        clue.action if clue else None,
        clue.step.outcome.text if clue else "",
    )


def _unread(plays: Sequence[Playthrough], puzzles: Puzzles, clues: Clues) -> Iterator[Unread]:
    read: dict[str, set[str]] = defaultdict(set)
    for play in plays:
        for name, attempts in play.replies.items():
            read[name].update(attempt.step.outcome.text for attempt in attempts)
    quotes: dict[Action, list[str]] = defaultdict(list)
    for source, hint in _sources(puzzles, clues):
        quotes[source].append(bare(hint.quote))
    for source, text in dict.fromkeys(puzzles.texts()):
        if text and not any(text in reply for reply in read[subject(source)]):
            is_clue = any(quote in bare(text) or bare(text) in quote for quote in quotes[source])
            yield Unread(source, text, is_clue)


def _skipped_clues(
    readers: Readers, puzzles: Puzzles, clues: Clues
) -> dict[Action, tuple[int, ...]]:
    skipped: dict[Action, set[int]] = defaultdict(set)
    for source, hint in _sources(puzzles, clues):
        for position, play in readers.items():
            if play.run.won and not first_reading(hint, play, puzzles):
                skipped[source].add(position)
    return {source: tuple(sorted(positions)) for source, positions in skipped.items()}


def _sources(puzzles: Puzzles, clues: Clues) -> list[tuple[Action, Hint]]:
    return [(puzzles.noted(hint.source), hint) for hints in clues.values() for hint in hints]


def _agent_faults(plays: Sequence[Playthrough]) -> dict[str, int]:
    faults: Counter[str] = Counter()
    for play in plays:
        kinds = Counter(map(type, play.run.events))
        faults["parse failures"] += kinds[Unparsed]
        faults["stale names"] += play.stale_names
        faults["budget stops"] += play.run.stop_reason.startswith("max")
        faults["service errors"] += kinds[Fault]
    return dict(+faults)
