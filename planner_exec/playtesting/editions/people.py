"""People's plays, of this edition or an earlier one."""

from collections.abc import Collection
from typing import Any, NamedTuple

from planner_exec.agent.results.run import Run
from planner_exec.core.environment import Action
from planner_exec.playtesting.editions.difference import Difference
from planner_exec.playtesting.editions.renaming import are_of_one_game
from planner_exec.playtesting.editions.replaying import as_far_as_it_replays, renamed_action
from planner_exec.playtesting.game import Game
from planner_exec.worlds.escape.engine import EscapeGame


class Play(NamedTuple):
    run: Run
    void: Collection[Action] = ()
    """The puzzles that have changed since, of which it says nothing."""


def on_this_edition(run: Run, game: Game) -> Play | None:
    """None if not a step of it replays."""
    then, now = run.start.world, game.world.definition()
    # A world that cannot say what it is, or be played again, can only be known by its name.
    is_taken_on_trust = not (now or game.world.deterministic) and run.stage == game.world.name
    if is_taken_on_trust or (now and _rules(then) == _rules(now)):
        return Play(run)
    if not game.routes:
        if not game.world.deterministic:
            return None
        play = Play(as_far_as_it_replays(run, game.world, {}, word_for_word=True))
    elif then and "object_definitions" in then and are_of_one_game(then, now):
        difference = Difference(then, game.routes.puzzles)
        [old] = difference.old.follow([run])
        hard = (puzzle for puzzle, met in old.struggles.items() if met.wasted or met.offered_after)
        troubled = [renamed_action(puzzle, difference.renames) for puzzle in hard]
        world = EscapeGame(game.routes.puzzles.stage)
        replayed = as_far_as_it_replays(run, world, difference.renames, word_for_word=False)
        play = Play(replayed, difference.affected({}, troubled))
    else:
        return None
    return play if play.run.steps else None


def _rules(definition: dict[str, Any] | None) -> dict[str, Any]:
    return {key: part for key, part in (definition or {}).items() if key not in ("name", "notes")}
