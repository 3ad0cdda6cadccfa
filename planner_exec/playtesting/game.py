"""One edition of a game, as a playtest takes it."""

from dataclasses import dataclass
from typing import Self

from planner_exec.core.environment import Action, Environment
from planner_exec.core.errors import InputError, unknown
from planner_exec.core.notation import written
from planner_exec.core.text import name_key
from planner_exec.playtesting.analysis.milestones import Milestones
from planner_exec.playtesting.analysis.puzzles import Puzzles
from planner_exec.playtesting.players.routes import Routes
from planner_exec.playtesting.players.tested_game import TestedGame
from planner_exec.playtesting.wording import in_words
from planner_exec.worlds import Playable, open_world
from planner_exec.worlds.checking import can_be_checked, check_world
from planner_exec.worlds.escape.checking import check
from planner_exec.worlds.escape.engine import EscapeGame


@dataclass(frozen=True)
class Game:
    world: Environment
    puzzles: Puzzles
    routes: Routes | None = None
    """Only a stage has them."""

    @classmethod
    def checked(cls, source: Playable) -> Self:
        world = open_world(source)
        if isinstance(world, EscapeGame):
            world.close()
            routes = Routes(check(world.stage))
            return cls(TestedGame(world.stage), routes.puzzles, routes)
        return cls(world, Milestones(world, check_world(world) if can_be_checked(world) else None))

    @property
    def cannot_be_won(self) -> bool:
        verdict = self.puzzles.verdict
        return verdict is not None and verdict.solvable is False

    def puzzles_named(self, name: str) -> list[Action]:
        """As a report names one, or by a thing that it takes."""
        if not self.routes:
            raise InputError(
                f"only a stage can be tested puzzle by puzzle, and {self.world.name} is none"
            )
        key, spellings = name_key(name), {}
        for puzzle in self.puzzles.actions:
            spellings[in_words(puzzle, self.puzzles.language)] = spellings[written(puzzle)] = puzzle
        for found in (
            [puzzle for spelling, puzzle in spellings.items() if name_key(spelling) == key][:1],
            [puzzle for puzzle in self.puzzles.actions if name_key(puzzle.args[-1]) == key],
            [puzzle for puzzle in self.puzzles.actions if key in map(name_key, puzzle.args)],
        ):
            if found:
                return found
        raise InputError(unknown("puzzle", name, [*spellings][::2]))
