"""The control: a player that reads nothing, and so shows what a puzzle costs with no hint."""

from collections.abc import Iterator
from contextlib import closing
from itertools import combinations, product
from pathlib import Path
from random import Random

from planner_exec.agent.results.run import Run
from planner_exec.agent.results.stop_reasons import BLIND
from planner_exec.core.environment import Action
from planner_exec.trace.events import Assist, End, Start, Step
from planner_exec.trace.writing import Trace
from planner_exec.worlds.escape.engine import EscapeGame
from planner_exec.worlds.escape.rules import Rules, State
from planner_exec.worlds.escape.script import COMBINE, DO, ENTER, EXAMINE, GO, SOLVE, TALK, USE
from planner_exec.worlds.escape.stage import Stage

MOST_ACTIONS = 20_000
MOST_WANDERING = 300
"""Switches and exits never run out, so it stops after so many steps with nothing new."""


def play_blind(stage: Stage, seed: int, out: Path) -> Run:
    """It examines everything, then tries untried actions at random. It cannot work a lock or a
    gimmick, so it is let past them, and it keeps from verbs that end the game badly."""
    rng, rules = Random(seed), Rules(stage)
    tried: set[Action] = set()
    tried_since_change: set[Action] = set()
    with closing(EscapeGame(stage)) as game:
        start = Start(game.name, BLIND, BLIND, seed, game.view(), world=game.definition())
        with closing(Trace.begin(out, start)) as trace:
            end, last_new = End("max_actions", f"all {MOST_ACTIONS} actions are used"), 0
            for number in range(1, MOST_ACTIONS + 1):
                options = _options(rules, game.state, tried, tried_since_change)
                choices = next(filter(None, options), None)
                if choices is None or number - last_new > MOST_WANDERING:
                    end = End("no_progress", "nothing was left to try")
                    break
                action = rng.choice(choices)
                if action.tool in (SOLVE, ENTER):
                    trace.add(Assist(number - 1, action))
                outcome = game.step_as_designer(action)
                trace.add(Step(number, 0, action, outcome))
                if outcome.done:
                    end = End("won" if outcome.won else "lost")
                    break
                if action not in tried and action not in tried_since_change:
                    last_new = number
                if outcome.ok and action not in tried:
                    tried_since_change.clear()
                tried_since_change.add(action)
                if outcome.ok or outcome.permanent:
                    tried.add(action)
            trace.add(end)
    return Run(trace.events, trace.path)


def _options(
    rules: Rules, state: State, tried: set[Action], just_tried: set[Action]
) -> Iterator[list[Action]]:
    """In order of preference."""
    looks = [Action(EXAMINE, (name,)) for name in state.visible]
    yield [look for look in looks if look not in tried]
    pairs = [
        *(Action(USE, pair) for pair in product(state.inventory, state.visible)),
        *(Action(COMBINE, pair) for pair in combinations(sorted(state.inventory), 2)),
    ]
    yield [pair for pair in pairs if pair not in tried and pair not in just_tried]
    yield [*_working(rules, state, SOLVE, ENTER)]
    exits = (Action(GO, (room,)) for room in rules.script.ways.get(rules.room(state) or "", ()))
    wandering = [*exits, *_working(rules, state, DO, TALK)]
    yield [action for action in wandering if action not in tried and action not in just_tried]
    yield [*wandering, *(look for look in looks if look not in just_tried)]


def _working(rules: Rules, state: State, *tools: str) -> Iterator[Action]:
    near = dict.fromkeys([*state.visible, *state.inventory])
    for name, tool in product(near, tools):
        responses = rules.script.responses.get((name, tool), ())
        for response in responses[:1] if tool == ENTER else responses:
            outcome = rules.apply(state, response.action)[1]
            if outcome.ok and (outcome.won or not outcome.done):
                yield response.action
