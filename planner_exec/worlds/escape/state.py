"""Where a game stands."""

from collections.abc import Mapping
from dataclasses import dataclass

from planner_exec.worlds.escape.variables import Variable


@dataclass(frozen=True)
class State:
    visible: tuple[str, ...]
    """In order of appearance. It follows from the rest."""
    hidden_objects: frozenset[str]
    hidden_areas: frozenset[str]
    inventory: tuple[str, ...] = ()
    fired: frozenset[tuple[str, int]] = frozenset()
    """The keys of the responses that have happened, and do not repeat."""
    happened: frozenset[str] = frozenset()
    """The ids of reactions and combinations."""
    solved: frozenset[str] = frozenset()
    ruined: frozenset[str] = frozenset()
    """`solved` and `ruined` name objects whose gimmick is over."""
    values: tuple[int, ...] = ()
    """Of the flags, states, counters, open topics and the room."""
    moves: int = 0
    """Counted only where there is a limit."""
    ending: str = ""
    won: bool = False

    def value_of(self, variable: Variable, positions: Mapping[Variable, int]) -> int:
        match variable.kind:
            case "item":
                return self.inventory.count(variable.name)
            case "event":
                return int(variable.name in self.happened)
        return self.values[positions[variable]]
