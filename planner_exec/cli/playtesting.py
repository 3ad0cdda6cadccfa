"""`playtest`."""

import sys
from enum import StrEnum
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer
from typer import Option

from planner_exec.cli.agent_options import with_agent_options
from planner_exec.cli.playing import ResumeOption, SeedOption, exit_if_any_failed
from planner_exec.cli.terminal import HOW_TO_GO_ON, Exit, JsonOption, StageArgument, Terminal
from planner_exec.core.errors import InputError
from planner_exec.core.usage import Usage

if TYPE_CHECKING:
    from planner_exec.playtesting.results import Results


class Severity(StrEnum):
    HIGH = "high"
    MEDIUM = "medium"
    LOW = "low"


@with_agent_options
def playtest(
    options: dict[str, Any],
    stage: StageArgument,
    personas: Annotated[
        str, Option(help="Names or YAML files, separated by commas.")
    ] = "novice,careful,hasty,forgetful,expert",
    strategies: Annotated[
        str, Option("--strategies", "--strategy", help="Personas are limits on the planner.")
    ] = "planner",
    runs: Annotated[int, Option(help="Runs of each persona.")] = 1,
    trace: Annotated[list[Path] | None, Option(help="A person's play to add. Repeatable.")] = None,
    baseline: Annotated[
        Path | None,
        Option(help="An earlier playtest's --out. Plays only what the edit can affect."),
    ] = None,
    whole: Annotated[bool, Option("--whole", help="Reuse nothing of the baseline.")] = False,
    puzzle: Annotated[list[str] | None, Option(help="Test only this puzzle. Repeatable.")] = None,
    accepted: Annotated[
        Path | None, Option(help="A file of findings that are meant to be.")
    ] = None,
    critic: Annotated[str | None, Option(help="Proposes edits.  [default: the model]")] = None,
    no_critic: Annotated[bool, Option("--no-critic", help="Propose no edits.")] = False,
    retest: Annotated[bool, Option("--retest", help="Play the revised stage too.")] = False,
    apply: Annotated[
        bool, Option("--apply", help="Write the critic's edits to your file.")
    ] = False,
    estimate: Annotated[bool, Option("--estimate", help="Only estimate the cost.")] = False,
    fail_on: Annotated[
        Severity | None,
        Option(help="Exit with 1 for a finding this severe or worse; with a baseline, a new one."),
    ] = None,
    workers: Annotated[int, Option(help="Runs at a time.")] = 1,
    seed: SeedOption = 0,
    resume: ResumeOption = False,
    as_json: JsonOption = False,
) -> None:
    """Have players try a game, and report where it is weak."""
    from planner_exec.agent.results.display import dollars
    from planner_exec.cli.progress import progress
    from planner_exec.playtesting.playtest import playtest

    terminal = Terminal(as_json)
    cast = list(filter(None, map(str.strip, personas.split(","))))
    if strategies != "planner":
        raise InputError("playtests use the planner strategy; the report shows full history's cost")
    if Path(stage).resolve() == (options["out"] / "report.json").resolve():
        raise InputError(f"the report would overwrite {stage}; choose another --out")
    if apply and not Path(stage).is_file():
        raise InputError(f"--apply edits a stage file of your own, and {stage} is none")

    def announce(usage: Usage) -> None:
        if usage.cost != 0 or estimate:
            line = f"Rough estimate for the players: {usage.tokens:,} tokens, {dollars(usage.cost)}"
            print(line, file=sys.stderr)
        if estimate:
            terminal.result({"estimated_tokens": usage.tokens, "estimated_cost": usage.cost})
            raise typer.Exit

    with progress(total=len(cast) * runs * (2 if retest else 1)) as on_event:
        result = playtest(
            stage,
            personas=cast,
            runs=runs,
            traces=trace or (),
            baseline=baseline,
            whole=whole,
            puzzles=puzzle or (),
            accepted=accepted,
            critic=not no_critic and (critic or True),
            retest=retest,
            seed=seed,
            workers=workers,
            resume=resume,
            on_estimate=announce,
            on_event=on_event,
            **options,
        )
    results, paths = result.results, result.save(options["out"])
    _tell(results, terminal)
    if retest and not result.revised:
        terminal.say("There is no revision, so nothing was retested.")
    if apply:
        terminal.say(_applied(results, Path(stage)))
    terminal.say(f"Saved {', '.join(map(str, paths))}")
    terminal.result({"report": str(paths[0]), **result.summary()})
    exit_if_any_failed([*result.runs, *(results.after.analysis.runs if results.after else ())])
    if not result.complete:
        print(f"The playtest was cut short. {HOW_TO_GO_ON}", file=sys.stderr)
        raise typer.Exit(Exit.CUT_SHORT)
    failing = list(Severity)[: list(Severity).index(fail_on) + 1] if fail_on else []
    counted = (f for f in result.findings if f.is_uncompared or (f.is_open and f.status == "new"))
    is_unsolvable = any(f.kind == "unsolvable" and not f.is_earlier for f in result.findings)
    fails = is_unsolvable or any(finding.severity in failing for finding in counted)
    raise typer.Exit(Exit.NEGATIVE if fails else Exit.SUCCESS)


def _tell(results: "Results", terminal: Terminal) -> None:
    for shortfall in (*results.shortfalls, *(results.after.shortfalls if results.after else ())):
        terminal.say(f"Cut short, in {shortfall.runs} of the runs: {shortfall.detail}")
    if results.critique and results.critique.stopped:
        terminal.say(f"The critic was cut short: {results.critique.stopped.detail}")
    current = [finding for finding in results.findings if finding.is_open]
    for finding in current[:3]:
        status = f" ({finding.status})" if finding.status else ""
        terminal.say(
            f"{finding.severity} {finding.kind}{status}: {finding.message}\n  {finding.fix}"
        )
    if results.critique and results.critique.revised:
        terminal.say(results.critique.diff)
    for finding in (*results.findings, *(results.after.findings if results.after else ())):
        if finding.status == "fixed":
            terminal.say(f"fixed: {finding.message}")
    terminal.say(f"Findings: {len(current)}." if results.complete else "No verdict.")


def _applied(results: "Results", path: Path) -> str:
    from planner_exec.playtesting.critic import apply_edits

    stage, revised = results.analysis.stage, results.critique and results.critique.revised
    if not (stage and revised):
        return f"There is no edit, so {path} is as it was."
    apply_edits(path, stage, revised)
    return f"Applied the edits to {path}."
