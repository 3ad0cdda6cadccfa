"""`serve`."""

import os
import signal
import sys
from collections.abc import Callable
from contextlib import ExitStack, closing
from pathlib import Path
from typing import Annotated

from typer import Option

from planner_exec.cli.terminal import StageArgument, stray_output_to_stderr
from planner_exec.core.errors import WorldFailed, needing_extra
from planner_exec.core.text import printable


def serve(
    stage: StageArgument,
    seed: Annotated[int, Option(help="Seeds the world.")] = 0,
    out: Annotated[Path, Option(help="The directory for the trace.")] = Path("runs"),
) -> None:
    """Offer a stage to an MCP client over stdio. The play is saved as a trace."""
    from planner_exec.trace.events import Start
    from planner_exec.trace.session import Session
    from planner_exec.trace.writing import Trace
    from planner_exec.worlds import open_world
    from planner_exec.worlds.mcp.play import Play
    from planner_exec.worlds.places import with_place_notes

    with needing_extra("mcp"):
        from planner_exec.worlds.mcp.server import serve_play

    with ExitStack() as stack:
        with stray_output_to_stderr():
            world = open_world(stage)
            stack.callback(stray_output_to_stderr()(world.close))
            world.reset(seed)
            world = with_place_notes(world)
            start = Start(world.name, "serve", "mcp", seed, world.view(), world=world.definition())
            trace = stack.enter_context(closing(Trace.begin(out, start)))
            play = Play(Session(world, trace))
        stack.callback(play.finish, "interrupted", "the client left")
        _leave_on_signals(stack.close)
        print(printable(f"Trace: {trace.path}"), file=sys.stderr)
        serve_play(play)
    if (end := play.session.end) and end.reason == "error":
        raise WorldFailed(end.detail)


def _leave_on_signals(wind_up: Callable[[], None]) -> None:
    """An ordinary exit would wait for the SDK's thread, which is blocked on standard input."""

    def leave(number: int, _: object) -> None:
        try:
            wind_up()
        finally:
            os._exit(128 + number)

    for number in (signal.SIGINT, signal.SIGTERM):
        signal.signal(number, leave)
