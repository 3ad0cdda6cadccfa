"""The command line. Commands import what they need when they run, to start quickly."""

import sys
from contextlib import nullcontext
from typing import Annotated

import typer

from planner_exec.cli import (
    auditing,
    checking,
    generating,
    person,
    playing,
    playtesting,
    plugins,
    replaying,
    reporting,
    serving,
    training,
)
from planner_exec.cli.terminal import Exit, complain, stray_output_to_stderr
from planner_exec.core.errors import InputError

app = typer.Typer(
    help="Cost-aware planner/executor agents, for your own tools and for playtesting games.",
    no_args_is_help=True,
    add_completion=False,
    rich_markup_mode=None,
    pretty_exceptions_enable=False,
)
app.command()(playing.run)
app.command()(playing.bench)
app.command()(playtesting.playtest)
app.command()(reporting.report)
app.command()(auditing.audit)
app.command()(replaying.replay)
app.command()(checking.check)
app.command()(generating.generate)
app.command()(person.play)
app.command()(serving.serve)
app.command()(training.train)
app.command()(plugins.gimmicks)
app.command()(plugins.new_gimmick)


def _show_version(is_asked: bool) -> None:
    if is_asked:
        from importlib.metadata import version

        print(f"planner-exec {version('planner-exec')}")
        raise typer.Exit


@app.callback()
def _options(
    version: Annotated[
        bool, typer.Option("--version", callback=_show_version, help="Show the version and exit.")
    ] = False,
) -> None:
    pass


def main(arguments: list[str] | None = None) -> None:
    for stream in (sys.stdout, sys.stderr):
        if hasattr(stream, "reconfigure"):  # a console that lacks Japanese must not end a run
            stream.reconfigure(errors="backslashreplace")
    words = sys.argv[1:] if arguments is None else arguments
    wants_json = "--json" in words and "--help" not in words
    try:
        with stray_output_to_stderr() if wants_json else nullcontext():
            app(arguments, prog_name="planner-exec")
    except InputError as error:
        complain(str(error))
        sys.exit(Exit.BAD_INPUT)
