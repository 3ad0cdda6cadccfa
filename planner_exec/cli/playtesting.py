"""`playtest`."""

import sys
from enum import StrEnum
from pathlib import Path
from typing import Annotated, Any

import typer
from typer import Option

from planner_exec.cli.agent_options import with_agent_options
from planner_exec.cli.playing import ResumeOption, SeedOption, exit_if_any_failed
from planner_exec.cli.terminal import Exit, JsonOption, StageArgument, Terminal
from planner_exec.core.errors import InputError
from planner_exec.core.usage import Usage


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
    critic: Annotated[str | None, Option(help="Proposes edits.  [default: the model]")] = None,
    no_critic: Annotated[bool, Option("--no-critic", help="Propose no edits.")] = False,
    retest: Annotated[bool, Option("--retest", help="Play the revised stage too.")] = False,
    estimate: Annotated[bool, Option("--estimate", help="Only estimate the cost.")] = False,
    fail_on: Annotated[
        Severity | None, Option(help="Exit with 1 for a finding this severe or worse.")
    ] = None,
    workers: Annotated[int, Option(help="Runs at a time.")] = 1,
    seed: SeedOption = 0,
    resume: ResumeOption = False,
    as_json: JsonOption = False,
) -> None:
    """Have players try a stage, and report where it is weak."""
    from planner_exec.agent.results.display import dollars
    from planner_exec.cli.progress import progress
    from planner_exec.playtesting.playtest import playtest

    terminal = Terminal(as_json)
    cast = list(filter(None, map(str.strip, personas.split(","))))
    if strategies != "planner":
        raise InputError("playtests use the planner strategy; the report shows full history's cost")
    if Path(stage).resolve() == (options["out"] / "report.json").resolve():
        raise InputError(f"the report would overwrite {stage}; choose another --out")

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
            critic=not no_critic and (critic or True),
            retest=retest,
            seed=seed,
            workers=workers,
            resume=resume,
            on_estimate=announce,
            on_event=on_event,
            **options,
        )
    paths = result.save(options["out"])
    for finding in result.findings[:3]:
        terminal.say(f"{finding.severity} {finding.kind}: {finding.message}\n  {finding.fix}")
    if result.results.critique and result.revised:
        terminal.say(result.results.critique.diff)
    elif retest:
        terminal.say("There is no revision, so nothing was retested.")
    terminal.say(f"Findings: {len(result.findings)}. Saved {', '.join(map(str, paths))}")
    terminal.result({"report": str(paths[0]), **result.summary()})
    exit_if_any_failed(result.runs)
    failing = list(Severity)[: list(Severity).index(fail_on) + 1] if fail_on else []
    fails = any(f.severity in failing or f.kind == "unsolvable" for f in result.findings)
    raise typer.Exit(Exit.NEGATIVE if fails else Exit.SUCCESS)
