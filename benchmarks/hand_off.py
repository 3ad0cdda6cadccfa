"""What handing gimmicks off saves, and how much of that is owed to algorithms.

A script, which is a measuring instrument and not a player, makes the same moves three ways.
"""

import re
from collections.abc import Iterator, Mapping, Sequence
from itertools import groupby
from tempfile import TemporaryDirectory
from typing import Any, NamedTuple

from figures import COLUMNS, Figures, print_table
from langchain_core.messages import AIMessage, BaseMessage
from langchain_core.outputs import ChatResult
from solution_player import PRICES, Batch, SolutionPlayer, batches

from planner_exec import Action, Agent, Run, Stage, Step, load_stage
from planner_exec.core.environment import MODEL
from planner_exec.worlds.escape.machine import configure
from planner_exec.worlds.escape.rules import SOLVE

STAGES = ("assay-office", "signal-box", "dagashi-ja", "observatory")
WAYS = ("full-history", "planner, model", "planner, algorithms")
_LAMP = re.compile(r"Lamp \d+ lights")


class Runs(NamedTuple):
    direct: Run
    by_model: Run
    by_algorithm: Run


class GimmickPlayer(SolutionPlayer):
    solutions: Mapping[str, Batch] = {}
    """By gimmick, what to answer if it is called on because an algorithm gave up."""
    parameters: Mapping[str, list[str]] = {}

    def _generate(
        self, messages: list[BaseMessage], *args: Any, tools: Sequence[Any] = (), **options: Any
    ) -> ChatResult:
        functions = (tool["function"] for tool in tools)
        self.parameters = {f["name"]: list(f["parameters"]["properties"]) for f in functions}
        if tools and self.solutions:
            [gimmick] = self.script[self.batches_sent - 1][-1].args
            self.script.insert(self.batches_sent, self.solutions[gimmick])
        return super()._generate(messages, tools=tools)

    def _as_calls(self, batch: Batch) -> AIMessage:
        calls = [
            {
                "id": f"call_{self.batches_sent}_{position}",
                "name": action.tool,
                "args": dict(zip(self.parameters[action.tool], action.args, strict=True)),
            }
            for position, action in enumerate(batch)
        ]
        return AIMessage("", tool_calls=calls)


def in_turns(steps: Sequence[Step]) -> Iterator[Batch]:
    """One gimmick's moves, cut wherever the next depends on an outcome."""
    turn: Batch = []
    lamps_seen: set[str] = set()
    for step in steps:
        turn.append(step.action)
        # Lighting a lamp again after a reset tells nothing, nor does a move of a known solution.
        lamps = set(_LAMP.findall(step.outcome.text))
        if not (lamps & lamps_seen or step.specialist == MODEL):
            yield turn
            turn = []
        lamps_seen |= lamps
    if turn:
        yield turn


def play(player: GimmickPlayer, **options: Any) -> Run:
    with TemporaryDirectory() as traces:
        run = Agent(player, prices=PRICES, out=traces, **options).run(player.stage)
    if not run.won:
        raise RuntimeError(f"the script did not win: {run}")
    return run


def three_ways(stage: Stage) -> Runs:
    """The algorithms play first, and the other two ways repeat their moves."""
    route = list(batches(stage))
    solutions = {
        thing.name: list(configure(thing, stage.plugins).solution(seed=0))
        for thing in stage.object_definitions
        if thing.gimmick
    }
    by_algorithm = play(GimmickPlayer(stage=stage, script=route, solutions=solutions))
    handed_off = (step for step in by_algorithm.steps if step.specialist)
    moves = {
        gimmick: list(in_turns(list(steps)))
        for gimmick, steps in groupby(handed_off, lambda step: step.action.args[0])
    }

    direct: list[Batch] = []
    delegated: list[Batch] = []
    for plan in route:
        delegated.append(plan)
        if plan[-1].tool == SOLVE:
            first, *rest = turns = moves[plan[-1].args[0]]
            # With the tools in hand, the first move needs no turn of its own.
            direct += [plan[:-1] + first, *rest]
            delegated += [[Action(move.tool, move.args[1:]) for move in turn] for turn in turns]
        else:
            direct.append(plan)

    runs = Runs(
        play(GimmickPlayer(stage=stage, script=direct), strategy="full-history"),
        play(GimmickPlayer(stage=stage, script=delegated), specialist=MODEL),
        by_algorithm,
    )
    if len({tuple(step.action for step in run.steps) for run in runs}) > 1:
        raise RuntimeError(f"the three ways made different moves on {stage.name}")
    return runs


def saving(before: Figures, after: Figures) -> list[str]:
    """Negative where `after` costs more."""
    assert before.dollars and after.dollars
    shares = after.tokens / before.tokens, after.dollars / before.dollars
    return [str(before.turns - after.turns), *(f"{1 - share:.0%}" for share in shares)]


if __name__ == "__main__":
    results = {s: [Figures.of(run.events) for run in three_ways(load_stage(s))] for s in STAGES}
    print("Player: a script that makes the same moves each way.\n")
    print_table(
        ("Stage", "Way", *COLUMNS),
        (
            [stage, way, *figures.cells()]
            for stage in STAGES
            for way, figures in zip(WAYS, results[stage], strict=True)
        ),
    )
    savers = ("the architecture", "algorithms")
    print_table(
        ("Saved by", *(c for s in savers for c in (f"{s}: turns", "tokens", "dollars"))),
        ([stage, *saving(a, b), *saving(b, c)] for stage, (a, b, c) in results.items()),
    )
