"""`run` and `bench`."""

import sys
from collections.abc import Sequence
from typing import TYPE_CHECKING, Annotated, Any

import typer
from typer import Argument, Option

from planner_exec.cli.agent_options import with_agent_options
from planner_exec.cli.reporting import PriceAsOption, show
from planner_exec.cli.terminal import (
    HOW_TO_GO_ON,
    Exit,
    JsonOption,
    StageArgument,
    Terminal,
    complain,
)
from planner_exec.models.prices import required_pricing

if TYPE_CHECKING:
    from planner_exec.agent.results.run import Run

DEFAULT_STAGES = ["lab", "lab-ja", "lighthouse", "night-train"]
_BOTH = "planner,full-history"

SeedOption = Annotated[
    int, Option(help="Seeds the world and the offline player, and names the sample.")
]
ResumeOption = Annotated[
    bool, Option("--resume", help="Go on from the traces in --out, paying for nothing twice.")
]


@with_agent_options
def run(
    options: dict[str, Any],
    stage: StageArgument,
    strategy: Annotated[
        str, Option(help="planner, full-history, swarm, window, masking, summary or rewoo.")
    ] = "planner",
    seed: SeedOption = 0,
    resume: ResumeOption = False,
    ask: Annotated[
        bool, Option("--ask", help="Ask before each call of an MCP tool that is not read-only.")
    ] = False,
    as_json: JsonOption = False,
) -> None:
    """Play one stage and show what it cost."""
    from planner_exec.agent.agent import Agent
    from planner_exec.agent.results.run import Run
    from planner_exec.trace.events import HandOff, Step
    from planner_exec.worlds import Playable, open_world

    terminal = Terminal(as_json)
    world: Playable = stage
    if ask:
        from planner_exec.cli.asking import asking_about

        world = open_world(stage)
        options["review"] = asking_about(world)
    for event in Agent(strategy=strategy, **options).stream(world, seed=seed, resume=resume):
        if isinstance(event, Step):
            terminal.step(event.number, event.action, event.outcome)
        elif isinstance(event, HandOff):
            verdict = "solved it" if event.solved else f"stopped: {event.report}"
            terminal.say(f"   {event.gimmick}: the {event.specialist} specialist {verdict}")
    assert isinstance(event, Run)
    terminal.say("\n".join(["", repr(event), *event.notes(), f"Trace: {event.trace}"]))
    terminal.result(event.summary())
    exit_if_any_failed([event])
    raise typer.Exit(Exit.SUCCESS if event.won else Exit.NEGATIVE)


@with_agent_options
def bench(
    options: dict[str, Any],
    stages: Annotated[
        list[str] | None, Argument(help=f"Names or paths.  [default: {' '.join(DEFAULT_STAGES)}]")
    ] = None,
    strategies: Annotated[
        str | None,
        Option("--strategies", "--strategy", help=f"Separated by commas.  [default: {_BOTH}]"),
    ] = None,
    runs: Annotated[int, Option(help="Runs of each stage under each strategy.")] = 1,
    workers: Annotated[int, Option(help="Runs at a time.")] = 1,
    seed: SeedOption = 0,
    resume: ResumeOption = False,
    price_as: PriceAsOption = None,
    as_json: JsonOption = False,
) -> None:
    """Compare turns and tokens per stage across strategies."""
    from planner_exec.cli.progress import progress
    from planner_exec.evaluation.comparing import compare
    from planner_exec.worlds import names_a_gimmick

    if price_as:
        required_pricing(price_as, options["prices"])  # before anything is spent
    stages = stages or DEFAULT_STAGES
    if strategies is None:
        # To name a specialist for gimmicks alone is to measure it, and baselines use none.
        is_a_trial = options["specialist"] and all(map(names_a_gimmick, stages))
        strategies = "planner" if is_a_trial else _BOTH
    names = list(dict.fromkeys(filter(None, map(str.strip, strategies.split(",")))))
    with progress(total=len(stages) * len(names) * runs) as on_event:
        comparison = compare(
            stages,
            names,
            runs=runs,
            seed=seed,
            workers=workers,
            resume=resume,
            on_event=on_event,
            **options,
        )
    show(
        comparison.reprice(price_as) if price_as else comparison, options["out"], Terminal(as_json)
    )
    exit_if_any_failed(comparison.runs)


def exit_if_any_failed(runs: Sequence["Run"]) -> None:
    for reason, status in (("model_error", Exit.MODEL_FAILED), ("error", Exit.BAD_INPUT)):
        if failed := [run for run in runs if run.stop_reason == reason]:
            complain(failed[0].stop_detail)
            if len(runs) > 1:
                print(f"{len(failed)} of {len(runs)} runs failed. {HOW_TO_GO_ON}", file=sys.stderr)
            raise typer.Exit(status)
