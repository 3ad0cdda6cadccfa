"""What the traces of a playtest say about a stage. No model is asked."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from statistics import fmean, median

from planner_exec.agent.results.run import Run
from planner_exec.core.environment import Action
from planner_exec.playtesting.analysis.clues import bare, first_reading
from planner_exec.playtesting.analysis.encounters import STALL, encounters
from planner_exec.playtesting.analysis.mistakes import shared_mistakes
from planner_exec.playtesting.analysis.playthrough import Playthrough, can_read
from planner_exec.playtesting.analysis.puzzles import Puzzles
from planner_exec.playtesting.results import Analysis, Encounter, PuzzleRecord, Unread
from planner_exec.trace.events import Fault, Unparsed
from planner_exec.worlds.escape.checking import Verdict
from planner_exec.worlds.escape.stage import Hint

_GUESS_DIFFICULTY = 0.5


def analyse(
    verdict: Verdict,
    runs: Sequence[Run],
    blind_runs: Sequence[Run],
    extra_hints: Iterable[Hint] = (),
) -> Analysis:
    """`extra_hints`, such as a critic proposes, count like those of the stage's notes."""
    puzzles = Puzzles(verdict.stage, extra_hints)
    plays = [Playthrough(run, puzzles) for run in runs]
    controls = [Playthrough(run, puzzles) for run in blind_runs]
    readers = {position: play for position, play in enumerate(plays) if can_read(play.run)}
    met = [encounters(position, play, puzzles) for position, play in enumerate(plays)]
    records = []
    for action in _in_order_of_play(puzzles, verdict):
        all_met = tuple(of_run[action] for of_run in met)
        blind = _blind_wasted(action, controls)
        difficulty = _difficulty([e for e in all_met if e.run in readers or not readers], blind)
        hints = tuple(puzzles.hints.get(action, ()))
        records.append(PuzzleRecord(action, hints, all_met, blind, difficulty))
    return Analysis(
        verdict,
        runs,
        blind_runs,
        puzzles=tuple(records),
        shared_mistakes=shared_mistakes(readers),
        unread=tuple(_unread([*readers.values()] or plays, puzzles)) if plays else (),
        skipped_clues=_skipped_clues(readers, puzzles),
        agent_faults=_agent_faults(plays),
        judges_hints=bool(readers),
        name=verdict.stage.name,
        language=verdict.stage.spoken_language,
    )


def _in_order_of_play(puzzles: Puzzles, verdict: Verdict) -> list[Action]:
    route = [*map(puzzles.noted, verdict.stage.notes.route)] or verdict.solution
    order = {puzzles.canonical(action): place for place, action in enumerate(route)}
    return sorted(puzzles.actions, key=lambda action: order.get(action, len(route)))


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


def _unread(plays: Sequence[Playthrough], puzzles: Puzzles) -> Iterator[Unread]:
    read: dict[str, set[str]] = defaultdict(set)
    for play in plays:
        for name, attempts in play.replies.items():
            read[name].update(attempt.step.outcome.text for attempt in attempts)
    quotes: dict[Action, list[str]] = defaultdict(list)
    for source, hint in _sources(puzzles):
        quotes[source].append(bare(hint.quote))
    for source, text in puzzles.texts():
        if text and not any(text in reply for reply in read[source.args[-1]]):
            is_clue = any(quote in bare(text) or bare(text) in quote for quote in quotes[source])
            yield Unread(source, text, is_clue)


def _skipped_clues(
    readers: Mapping[int, Playthrough], puzzles: Puzzles
) -> dict[Action, tuple[int, ...]]:
    skipped: dict[Action, set[int]] = defaultdict(set)
    for source, hint in _sources(puzzles):
        for position, play in readers.items():
            if play.run.won and not first_reading(hint, play, puzzles):
                skipped[source].add(position)
    return {source: tuple(sorted(positions)) for source, positions in skipped.items()}


def _sources(puzzles: Puzzles) -> list[tuple[Action, Hint]]:
    return [(puzzles.noted(h.source), h) for hints in puzzles.hints.values() for h in hints]


def _agent_faults(plays: Sequence[Playthrough]) -> dict[str, int]:
    faults: Counter[str] = Counter()
    for play in plays:
        kinds = Counter(map(type, play.run.events))
        faults["parse failures"] += kinds[Unparsed]
        faults["stale names"] += play.stale_names
        faults["budget stops"] += play.run.stop_reason.startswith("max")
        faults["service errors"] += kinds[Fault]
    return dict(+faults)
