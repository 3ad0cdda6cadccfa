"""Our strategies beside LangChain's `create_agent`: the cost of one play, and time per action."""

import gc
from itertools import pairwise
from statistics import median

import langchain_peer
from figures import Figures, print_table
from solution_player import SolutionPlayer, follow

from planner_exec import Stage, generate_stage
from planner_exec.trace.events import Event

PLAIN, SUMMARISING = "create_agent", "create_agent, summarising"
TIMED_TURNS = 1000
WINDOW = 100
REPEATS = 3


def measure(stage: Stage, agent: str) -> Figures:
    player = SolutionPlayer.of(stage)
    if agent not in (PLAIN, SUMMARISING):
        return Figures.of(follow(player, agent).events)
    steps = langchain_peer.play(player, summarising=agent == SUMMARISING)
    events: list[Event] = [*steps, *langchain_peer.metered(player)]
    return Figures.of(events)


def milliseconds_per_action(agent: str) -> list[float]:
    """CPU time in each `WINDOW` of turns, at one action a turn."""
    stage = generate_stage(TIMED_TURNS)
    actions = SolutionPlayer.of(stage).actions[: TIMED_TURNS + 1]  # the last only stops the clock
    player = SolutionPlayer(stage=stage, script=[[action] for action in actions])
    gc.collect()  # so that no run pays for the one before
    if agent == PLAIN:
        langchain_peer.play(player)
    else:
        follow(player, agent)
    clock = [exchange.cpu_seconds for exchange in player.exchanges[::WINDOW]]
    return [1000 * (end - start) / WINDOW for start, end in pairwise(clock)]


def timing_cells(agent: str) -> list[str]:
    repeats = [milliseconds_per_action(agent) for _ in range(REPEATS)]
    windows = [median(times) for times in zip(*repeats, strict=True)]
    first, middle, last = windows[0], windows[len(windows) // 2 - 1], windows[-1]
    return [f"{first:.2f}", f"{middle:.2f}", f"{last:.2f}", f"{last / first:.1f}x"]


if __name__ == "__main__":
    spans = (f"Turns {end - WINDOW + 1}-{end:,}" for end in (WINDOW, TIMED_TURNS // 2, TIMED_TURNS))
    print_table(
        ("Milliseconds per action", *spans, "Last against first"),
        ([agent, *timing_cells(agent)] for agent in ("planner", "full-history", PLAIN)),
    )
