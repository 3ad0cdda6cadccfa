"""A playtest from start to finish: check, play, analyse, criticise, and play the revision."""

import json
from collections.abc import Callable, Iterable, Sequence
from concurrent.futures import Executor
from dataclasses import dataclass, replace
from html import escape
from itertools import count
from os import PathLike
from pathlib import Path
from typing import TYPE_CHECKING, Any

from planner_exec.agent.agent import setup_for
from planner_exec.agent.job import Job, Setup
from planner_exec.agent.results.run import Run
from planner_exec.core import blocking
from planner_exec.core.budget import Budget
from planner_exec.core.errors import InputError, unknown
from planner_exec.core.messages import Message
from planner_exec.core.usage import Usage
from planner_exec.evaluation.scheduling import ScheduledRun
from planner_exec.evaluation.sweep import OnEvent, Sweep
from planner_exec.models.base import Prompt
from planner_exec.models.naming import ModelChoice
from planner_exec.playtesting.analysis import analyse
from planner_exec.playtesting.analysis.findings import findings
from planner_exec.playtesting.critic import criticise
from planner_exec.playtesting.players.assisting import Assistant
from planner_exec.playtesting.players.blind import play_blind
from planner_exec.playtesting.players.personas import PERSONAS, Persona, find_persona
from planner_exec.playtesting.players.testers import critic_of, estimate, tester
from planner_exec.playtesting.report import frames, html_report, json_report, markdown_report
from planner_exec.playtesting.results import Critique, Finding, Results
from planner_exec.trace.events import Reply, Start
from planner_exec.worlds import open_world
from planner_exec.worlds.escape.checking import Verdict, check
from planner_exec.worlds.escape.loading import load_stage
from planner_exec.worlds.escape.stage import Stage

if TYPE_CHECKING:
    from pandas import DataFrame

BLIND_RUNS = 10

Source = str | PathLike[str]


@dataclass(frozen=True, repr=False)
class Playtest:
    results: Results

    @property
    def findings(self) -> Sequence[Finding]:
        """The worst first."""
        return self.results.findings

    @property
    def runs(self) -> Sequence[Run]:
        return self.results.analysis.runs

    @property
    def revised(self) -> Stage | None:
        """A copy of the stage with the critic's edits."""
        return self.results.critique.revised if self.results.critique else None

    def to_pandas(self, table: str = "findings") -> "DataFrame":
        """`findings`, `puzzles`, `runs` or `steps`."""
        tables = frames(self.results)
        if table not in tables:
            raise InputError(unknown("table", table, tables))
        return tables[table]

    def summary(self) -> dict[str, Any]:
        return json_report(self.results)

    def save(self, directory: Source) -> list[Path]:
        """The report as HTML, Markdown and JSON, then any revised stage, under a new name."""
        folder = Path(directory)
        texts = {
            folder / "report.html": html_report(self.results),
            folder / "report.md": markdown_report(self.results),
            folder / "report.json": json.dumps(self.summary(), indent=1, ensure_ascii=False),
        }
        if self.revised:
            names = (folder / f"revised-{number}.json" for number in count(1))
            unused = next(path for path in names if not path.exists())
            texts[unused] = json.dumps(self.revised.to_json(), indent=1, ensure_ascii=False)
        try:
            folder.mkdir(parents=True, exist_ok=True)
            for path, text in texts.items():
                path.write_text(f"{text.rstrip()}\n", "utf-8", errors="backslashreplace")
        except OSError as error:
            raise InputError(f"cannot save the report in {folder}: {error.strerror}") from error
        return list(texts)

    def __repr__(self) -> str:
        lines = [f"{f.severity} {f.kind}: {f.message}" for f in self.findings]
        return "\n".join([f"{self.results.analysis.stage.name}: {len(self.runs)} runs", *lines])

    def _repr_html_(self) -> str:
        page = escape(html_report(self.results))
        return f'<iframe sandbox srcdoc="{page}" style="width:100%;height:40em;border:0"></iframe>'


def playtest(
    stage: Stage | Source,
    *,
    personas: Iterable[Persona | Source] = (*PERSONAS,),
    runs: int = 1,
    traces: Iterable[Source] = (),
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
    """Have each persona play `runs` times, and say where the stage is weak.

    Args:
        traces: Plays by people, from the `play` command, to analyse with the rest.
        critic: The model that proposes edits. True is the players' model, unless that is offline.
        retest: Playtest the critic's revision too.
        on_estimate: Gets the estimated usage before anything is spent. It may raise to stop.
        workers, executor, resume, on_event: As for `compare`.
        options: Those of `Agent`. The budget's `tokens` and `cost` cover players and critic.
    """
    stage = stage if isinstance(stage, Stage) else load_stage(stage)
    cast = [find_persona(p) for p in ([personas] if isinstance(personas, str) else personas)]
    people = [_played_on(stage, Run.load(trace)) for trace in traces]
    if runs < 1 or not (cast or people):
        raise InputError("a playtest needs at least one run of one persona, or a trace")
    if critic is True:
        critic = options.get("model", "offline")
    reviewer = None if critic in (False, "offline") else setup_for(**options | {"model": critic})
    if options.get("out", "") is None:
        raise InputError("a playtest writes a report, so out cannot be None")
    out = Path(options.get("out", "runs"))
    budget = options.get("budget") or Budget()
    sweep = Sweep(budget, workers=workers, executor=executor, resume=resume, on_event=on_event)

    def schedule(edition: Stage, verdict: Verdict, out: Path) -> list[ScheduledRun]:
        if verdict.solvable is False:
            return []
        assistant, world = Assistant(edition), open_world(edition)
        testers = [tester(persona, assistant, **options | {"out": out}) for persona in cast] * runs
        if on_estimate:
            length = len(verdict.solution) or len(edition.object_definitions)
            on_estimate(sum((estimate(setup, length) for setup in testers), Usage()))
        return sweep.schedule([Job(setup, world, seed + n) for n, setup in enumerate(testers)])

    def test(edition: Stage, verdict: Verdict, runs: Sequence[Run]) -> Results:
        if verdict.solvable is False:
            analysis = analyse(verdict, [], [])
        else:
            blind = [play_blind(edition, seed + n, out / "blind") for n in range(BLIND_RUNS)]
            analysis = analyse(verdict, runs, blind)
        return Results(analysis, findings(analysis))

    verdict = check(stage)
    players = schedule(stage, verdict, out)
    review = _review_directory(players, sweep) if players else out
    results = test(stage, verdict, [*sweep.play(players), *people])
    if reviewer and _is_worth_a_critique(results):
        critique = blocking.wait_for(_critique(replace(reviewer, out=review), results, sweep))
        results = _with_judgements(results, critique)
        if retest and (revised := critique.revised):
            verdict = check(revised)
            after = test(revised, verdict, sweep.play(schedule(revised, verdict, review)))
            results = replace(results, after=after)
    return Playtest(results)


def _review_directory(players: Sequence[ScheduledRun], sweep: Sweep) -> Path:
    """For the critic and the retest. What they spent before a resume counts, even if now moot."""
    first = players[0].path
    directory = first.with_name(f"review-{first.stem.rpartition('-')[2]}")
    for trace in directory.glob("*.jsonl"):
        sweep.account_for(trace)
    return directory


def _played_on(stage: Stage, run: Run) -> Run:
    def rules(definition: dict[str, Any]) -> dict[str, Any]:
        return {key: value for key, value in definition.items() if key not in ("name", "notes")}

    start = run.events[0]
    if not isinstance(start, Start) or rules(start.world or {}) != rules(stage.to_json()):
        raise InputError(
            f"{run.trace} was played on another edition; replay shows where they differ"
        )
    return run


def _is_worth_a_critique(results: Results) -> bool:
    runs = results.analysis.runs
    service_works = not all(run.stop_reason == "model_error" for run in runs)
    return service_works and any(finding.severity != "low" for finding in results.findings)


async def _critique(reviewer: Setup, results: Results, sweep: Sweep) -> Critique:
    job = Job(critic_of(results.analysis.runs, reviewer), open_world(results.analysis.stage), 0)
    [scheduled] = sweep.schedule([job])
    with job.episode(scheduled.path, sweep.account) as episode:

        async def ask(messages: Sequence[Message]) -> Reply | None:
            return await episode.caller.decide("critic", Prompt((*messages,)))

        critique = await criticise(
            results.analysis, results.findings, ask, episode.caller.models["main"].name
        )
        if episode.end:
            critique = replace(critique, problems=(*critique.problems, episode.end.detail))
        episode.session.stop("done")
    return critique


def _with_judgements(results: Results, critique: Critique) -> Results:
    """Where the notes named no clue, the critic's proposal lets a stall's cause be found."""
    analysis = results.analysis
    if hints := [judgement.hint for judgement in critique.judgements]:
        analysis = analyse(analysis.verdict, analysis.runs, analysis.blind_runs, hints)
    return Results(analysis, findings(analysis), critique)
