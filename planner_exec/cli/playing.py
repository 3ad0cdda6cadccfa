"""`run` and `bench`."""

from collections.abc import Sequence
from typing import TYPE_CHECKING, Annotated, Any

import typer
from typer import Argument, Option

from planner_exec.cli.agent_options import with_agent_options
from planner_exec.cli.terminal import Exit, JsonOption, StageArgument, Terminal, complain

if TYPE_CHECKING:
    from planner_exec.reports.run import Run

DEFAULT_STAGES = ["lab", "lab-ja", "lighthouse", "night-train"]

SeedOption = Annotated[int, Option(help="Seeds the world and the offline player.")]


@with_agent_options
def run(
    options: dict[str, Any],
    stage: StageArgument,
    strategy: Annotated[
        str, Option(help="planner, or a baseline such as full-history.")
    ] = "planner",
    seed: SeedOption = 0,
    as_json: JsonOption = False,
) -> None:
    """Play one stage and show what it cost."""
    from planner_exec.reports.display import player_note
    from planner_exec.reports.run import Run
    from planner_exec.runner import Agent
    from planner_exec.trace.events import Step

    terminal = Terminal(as_json)
    for event in Agent(strategy=strategy, **options).stream(stage, seed=seed):
        if isinstance(event, Step):
            terminal.step(event.number, event.action, event.outcome)
    assert isinstance(event, Run)
    terminal.say(f"\n{event}\n{player_note(event.model, event.usage.counted_by)}")
    terminal.say(f"Trace: {event.trace}")
    terminal.result(event.summary())
    _exit_if_the_model_failed([event])
    raise typer.Exit(Exit.SUCCESS if event.won else Exit.NEGATIVE)


@with_agent_options
def bench(
    options: dict[str, Any],
    stages: Annotated[
        list[str] | None, Argument(help=f"Names or paths.  [default: {' '.join(DEFAULT_STAGES)}]")
    ] = None,
    strategies: Annotated[
        str, Option("--strategies", "--strategy", help="Separated by commas.")
    ] = "planner,full-history",
    runs: Annotated[int, Option(help="Runs of each stage under each strategy.")] = 1,
    workers: Annotated[int, Option(help="Runs at a time.")] = 1,
    seed: SeedOption = 0,
    as_json: JsonOption = False,
) -> None:
    """Compare turns and tokens per stage across strategies."""
    from planner_exec.cli.progress import progress
    from planner_exec.sweep import compare

    stages = stages or DEFAULT_STAGES
    names = list(dict.fromkeys(filter(None, map(str.strip, strategies.split(",")))))
    with progress(total=len(stages) * len(names) * runs) as on_event:
        comparison = compare(
            stages, names, runs=runs, seed=seed, workers=workers, on_event=on_event, **options
        )
    terminal = Terminal(as_json)
    terminal.table(comparison.table())
    terminal.say("\n".join(["", *comparison.notes()]))
    terminal.say(f"Saved {', '.join(map(str, comparison.save(options['out'])))} and the traces.")
    terminal.result(comparison.summary())
    _exit_if_the_model_failed(comparison.runs)


def _exit_if_the_model_failed(runs: Sequence["Run"]) -> None:
    for run in runs:
        if run.stop_reason == "model_error":
            complain(run.stop_detail)
            raise typer.Exit(Exit.MODEL_FAILED)
