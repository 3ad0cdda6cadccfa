"""A playtest from start to finish: check, play, analyse, criticise, and play the revision."""

import logging
from collections.abc import Callable, Iterable, Sequence
from concurrent.futures import Executor
from dataclasses import replace
from os import PathLike
from pathlib import Path
from typing import Any

from planner_exec.agent.agent import setup_for
from planner_exec.agent.job import Job, Setup
from planner_exec.agent.results.run import Run
from planner_exec.core import blocking
from planner_exec.core.budget import Budget
from planner_exec.core.errors import InputError
from planner_exec.core.messages import Message
from planner_exec.core.text import printable
from planner_exec.core.usage import Usage
from planner_exec.evaluation.scheduling import ScheduledRun
from planner_exec.evaluation.sweep import OnEvent, Sweep
from planner_exec.models.base import Prompt
from planner_exec.models.naming import ModelChoice
from planner_exec.playtesting.accepting import read_accepted, unmatched, with_accepted
from planner_exec.playtesting.critic import criticise
from planner_exec.playtesting.editions.baseline import Baseline
from planner_exec.playtesting.editions.loading import find_baseline
from planner_exec.playtesting.editions.people import Play, on_this_edition
from planner_exec.playtesting.finished import Playtest
from planner_exec.playtesting.game import Game
from planner_exec.playtesting.players.personas import PERSONAS, Persona, find_persona
from planner_exec.playtesting.players.testers import critic_of, estimate, tester
from planner_exec.playtesting.results import Critique, Results, Shortfall
from planner_exec.playtesting.trial import Player, Trial
from planner_exec.trace.events import Reply
from planner_exec.worlds import Playable, open_world

Source = str | PathLike[str]

_STEPS_A_PUZZLE = 3
_STEPS_IF_UNKNOWN = 100
_log = logging.getLogger("planner_exec")


def playtest(
    stage: Playable,
    *,
    personas: Iterable[Persona | Source] = (*PERSONAS,),
    runs: int = 1,
    traces: Iterable[Source] = (),
    baseline: Playtest | Source | None = None,
    whole: bool = False,
    puzzles: Iterable[str] = (),
    accepted: Source | None = None,
    critic: ModelChoice | bool = True,
    retest: bool = False,
    seed: int = 0,
    workers: int | None = None,
    executor: Executor | None = None,
    resume: bool = False,
    on_estimate: Callable[[Usage], None] | None = None,
    on_event: OnEvent | None = None,
    **options: Any,
) -> Playtest:
    """Have each persona play `runs` times, and say where the game is weak.

    Args:
        stage: A stage or any other world.
        traces: Plays by people, from the `play` command, to analyse with the rest.
        baseline: An earlier playtest, or its directory. Only what the edit can affect is played.
        whole: Play all of the game afresh, even with a baseline or in a retest.
        puzzles: Test only these, each named as in a report or by a thing that it takes.
        accepted: A file of the ids of findings that are meant to be.
        critic: The model that proposes edits. True is the players' model, unless that is offline.
        retest: Playtest the critic's revision too.
        on_estimate: Gets the estimated usage before anything is spent. It may raise to stop.
        workers, executor, resume, on_event: As for `compare`.
        options: Those of `Agent`. The budget's `tokens` and `cost` cover players and critic.
    """
    game = Game.checked(stage)
    cast = [find_persona(persona) for persona in _listed(personas)]
    people = [_played_on(game, Run.load(trace)) for trace in _listed(traces)]
    earlier = Baseline.of(baseline.results) if isinstance(baseline, Playtest) else None
    earlier = (
        find_baseline(Path(baseline), game) if isinstance(baseline, str | PathLike) else earlier
    )
    alone = [puzzle for name in _listed(puzzles) for puzzle in game.puzzles_named(name)]
    accepted_ids = read_accepted(Path(accepted)) if accepted else []
    if runs < 1 or not (cast or people or earlier):
        raise InputError("a playtest needs at least one run of one persona, or a trace")
    if options.get("out", "") is None:
        raise InputError("a playtest writes a report, so out cannot be None")
    if critic is True:
        critic = options.get("model", "offline")
    reviewer = None if critic in (False, "offline") else setup_for(**options | {"model": critic})
    out, budget = Path(options.get("out", "runs")), options.get("budget") or Budget()
    sweep = Sweep(budget, workers=workers, executor=executor, resume=resume, on_event=on_event)
    setups = [(tester(persona, **options), persona.patience) for persona in cast] * runs
    players = [Player(*setup, seed + number) for number, setup in enumerate(setups)]

    def schedule(trial: Trial, out: Path) -> list[ScheduledRun]:
        jobs = trial.jobs(out)
        if on_estimate and not trial.game.cannot_be_won:
            on_estimate(sum((estimate(job.setup, _length(trial)) for job in jobs), Usage()))
        return sweep.schedule(jobs)

    trial = Trial(game, players, people, earlier, alone=alone, afresh=whole)
    scheduled = schedule(trial, out)
    review = _review_directory(scheduled, sweep) if scheduled else out
    trial.finish(sweep.play(scheduled), seed, out)
    results = with_accepted(trial.results(), accepted_ids)
    if reviewer and _is_worth_a_critique(results):
        critique = blocking.wait_for(_critique(replace(reviewer, out=review), results, sweep))
        results = with_accepted(trial.results(critique), accepted_ids)
        if retest and critique.revised:
            again = Trial(
                Game.checked(critique.revised), players, (), Baseline.of(results), afresh=whole
            )
            again.finish(sweep.play(schedule(again, review)), seed, out)
            results = replace(results, after=with_accepted(again.results(), accepted_ids))
    for entry in unmatched(results, accepted_ids):
        _log.warning("no finding has the accepted id %s", printable(entry))
    return Playtest(results)


def _listed(values: Iterable[Any] | str) -> list[Any]:
    return [values] if isinstance(values, str | PathLike) else [*values]


def _length(trial: Trial) -> int:
    verdict = trial.game.puzzles.verdict
    whole = len(verdict.solution) if verdict and verdict.solution else _STEPS_IF_UNKNOWN
    return whole if trial.focus is None else min(whole, _STEPS_A_PUZZLE * len(trial.focus))


def _review_directory(players: Sequence[ScheduledRun], sweep: Sweep) -> Path:
    """For the critic and the retest. What they spent before a resume counts, even if now moot."""
    first = players[0].path
    directory = first.with_name(f"review-{first.stem.rpartition('-')[2]}")
    for trace in directory.glob("*.jsonl"):
        sweep.account_for(trace)
    return directory


def _played_on(game: Game, run: Run) -> Play:
    if (play := on_this_edition(run, game)) is None:
        raise InputError(
            f"{run.trace} was played on another edition or game, and not a step of it replays"
        )
    return play


def _is_worth_a_critique(results: Results) -> bool:
    """A finding that is carried over has had its critique."""
    runs, fresh = results.analysis.runs, (f for f in results.findings if not f.carried_over)
    service_works = not all(run.stop_reason == "model_error" for run in runs)
    is_grave = any(finding.is_open and finding.severity != "low" for finding in fresh)
    return service_works and is_grave and results.analysis.stage is not None


async def _critique(reviewer: Setup, results: Results, sweep: Sweep) -> Critique:
    analysis, findings = results.analysis, [f for f in results.findings if f.is_open]
    assert analysis.stage
    job = Job(critic_of(analysis.runs, reviewer), open_world(analysis.stage), 0)
    [scheduled] = sweep.schedule([job])
    with job.episode(scheduled.path, sweep.account) as episode:

        async def ask(messages: Sequence[Message]) -> Reply | None:
            return await episode.caller.decide("critic", Prompt((*messages,)))

        critique = await criticise(analysis, findings, ask, episode.caller.models["main"].name)
        if episode.end:
            stopped = Shortfall(episode.end.reason, episode.end.detail, 1)
            problems = (*critique.problems, stopped.detail)
            critique = replace(critique, problems=problems, stopped=stopped)
        episode.session.stop("done")
    return critique
