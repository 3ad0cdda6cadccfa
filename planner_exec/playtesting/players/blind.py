"""The control: a player that reads nothing, and so shows what a puzzle costs with no hint."""

from collections.abc import Iterator
from contextlib import closing
from itertools import combinations, product
from pathlib import Path
from random import Random

from planner_exec.agent.results.run import Run
from planner_exec.agent.results.stop_reasons import BLIND
from planner_exec.core.environment import Action, View
from planner_exec.trace.events import Assist, End, Start, Step
from planner_exec.trace.writing import Trace
from planner_exec.worlds.escape.engine import EscapeGame
from planner_exec.worlds.escape.rules import SOLVE
from planner_exec.worlds.escape.stage import Stage

MOST_ACTIONS = 20_000


def play_blind(stage: Stage, seed: int, out: Path) -> Run:
    """It examines everything, then tries untried actions at random."""
    rng = Random(seed)
    tried: set[Action] = set()
    tried_since_change: set[Action] = set()
    with closing(EscapeGame(stage)) as game:
        start = Start(game.name, BLIND, BLIND, seed, game.view(), world=game.definition())
        with closing(Trace.begin(out, start)) as trace:
            end = End("max_actions", f"all {MOST_ACTIONS} actions are used")
            for number in range(1, MOST_ACTIONS + 1):
                options = next(filter(None, _options(game.view(), tried, tried_since_change)), None)
                if options is None:
                    end = End("no_progress", "nothing was left to try")
                    break
                action = rng.choice(options)
                if action.tool == SOLVE:  # it cannot work a gimmick, so it is let past
                    trace.add(Assist(number - 1, action))
                outcome = game.step_as_designer(action)
                trace.add(Step(number, 0, action, outcome))
                if outcome.won:
                    end = End("won")
                    break
                if outcome.ok and action not in tried:
                    tried_since_change.clear()
                tried_since_change.add(action)
                if outcome.ok or outcome.permanent:
                    tried.add(action)
            trace.add(end)
    return Run(trace.events, trace.path)


def _options(view: View, tried: set[Action], just_tried: set[Action]) -> Iterator[list[Action]]:
    """In order of preference."""
    looks = [Action("examine", (name,)) for name in view.visible]
    yield [look for look in looks if look not in tried]
    pairs = [
        *(Action("use_item", pair) for pair in product(view.inventory, view.visible)),
        *(Action("combine_item", pair) for pair in combinations(sorted(view.inventory), 2)),
    ]
    yield [pair for pair in pairs if pair not in tried and pair not in just_tried]
    yield [Action(SOLVE, (gimmick.name,)) for gimmick in view.gimmicks if not gimmick.lacks]
    yield [look for look in looks if look not in just_tried]
