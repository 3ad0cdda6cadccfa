"""The algorithms. Each reads the map that any player is shown, and plays one episode."""

from collections.abc import Callable, Iterable, Iterator
from itertools import islice
from random import Random

from planner_exec import Action, Brief, Moves, Policy
from planner_exec.gimmicks.store import senses
from planner_exec.gimmicks.store.layout import Move
from planner_exec.gimmicks.store.mechanism import OUT_OF_STEPS, language_of, layout_in
from planner_exec.gimmicks.store.routes import nearest_first, shortest


def exact(brief: Brief) -> Moves:
    return _play(brief, shortest(layout_in(brief.view)))


def greedy(brief: Brief) -> Moves:
    return _play(brief, nearest_first(layout_in(brief.view)))


def at_random(brief: Brief) -> Moves:
    rng = Random(" ".join(brief.view.data["map"]))
    return _play(brief, iter(lambda: rng.choice(list(Move)), None))


def guided_by(policy: Policy) -> Callable[[Brief], Moves]:
    """Always the policy's best-scored action, with no mask and no rule to fall back on."""
    policy.require(senses.SIGNATURE, senses.INPUTS, len(Move))

    def choices(brief: Brief) -> Iterator[Move]:
        seen = senses.Senses(layout_in(brief.view))
        while True:
            scores = policy.scores(seen.observe(layout_in(brief.view)))
            yield Move(scores.index(max(scores)))

    return lambda brief: _play(brief, choices(brief))


def _play(brief: Brief, moves: Iterable[Move]) -> Moves:
    # In a stage, another layout follows the last step, and these moves were not meant for it.
    for move in islice(moves, brief.view.data["steps_left"]):
        yield Action(move.tool)
    return OUT_OF_STEPS(language_of(brief.view))
