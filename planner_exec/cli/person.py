"""`play`."""

import sys
from collections.abc import Iterator
from contextlib import closing, suppress
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer
from typer import Option

from planner_exec.cli.terminal import Exit, JsonOption, StageArgument, Terminal
from planner_exec.core.environment import Environment

if TYPE_CHECKING:
    from planner_exec.cli.surroundings import Surroundings


def play(
    stage: StageArgument,
    seed: Annotated[int, Option(help="Seeds the world.")] = 0,
    out: Annotated[Path, Option(help="The directory for the trace.")] = Path("runs"),
    as_json: JsonOption = False,
) -> None:
    """Play a stage yourself. The play is saved as a trace."""
    from planner_exec.agent.results.run import Run
    from planner_exec.cli.console_play import ConsolePlay
    from planner_exec.trace.events import Start
    from planner_exec.trace.session import Session
    from planner_exec.trace.writing import Trace
    from planner_exec.worlds import open_world

    terminal = Terminal(as_json)
    with closing(open_world(stage)) as world:
        world.reset(seed)
        start = Start(world.name, "play", "human", seed, world.view(), world=world.definition())
        with closing(Trace.begin(out, start)) as trace:
            console = ConsolePlay(Session(world, trace), terminal)
            console.play(_typed_lines(world, console.around))
    run = Run(trace.events, trace.path)
    terminal.say(f"Trace: {run.trace}")
    terminal.result(run.summary())
    raise typer.Exit(Exit.SUCCESS if run.won else Exit.NEGATIVE)


def _typed_lines(world: Environment, around: "Surroundings") -> Iterator[str]:
    with suppress(EOFError, KeyboardInterrupt):
        if not sys.stdin.isatty():
            yield from sys.stdin
            return

        from prompt_toolkit import PromptSession
        from prompt_toolkit.output import create_output

        from planner_exec.cli.completion import NameCompleter
        from planner_exec.cli.console_play import COMMANDS

        prompt = PromptSession[str](
            "> ",
            completer=NameCompleter(lambda: world.view().with_gimmick_tools(), COMMANDS, around),
            output=create_output(always_prefer_tty=True),
        )
        while True:
            yield prompt.prompt()
