"""The contract between agents and worlds. An agent sees a world only through this."""

from abc import ABC, abstractmethod
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any, Literal


@dataclass(frozen=True)
class Parameter:
    name: str
    type: Literal["string", "integer", "number", "boolean", "array", "object"] = "string"
    among: Literal["inventory", "visible"] | None = None
    """The list of the view that the argument must be a name from, if any."""


@dataclass(frozen=True)
class Tool:
    name: str
    description: str = ""
    parameters: tuple[Parameter, ...] = ()
    parallel_safe: bool = False


@dataclass(frozen=True)
class Action:
    tool: str
    args: tuple[Any, ...] = ()

    def as_list(self) -> list[Any]:
        return [self.tool, *self.args]


@dataclass(frozen=True)
class View:
    """What a player can see now."""

    task: str
    tools: tuple[Tool, ...]
    macros: tuple[Tool, ...] = ()
    """Plan steps that `Environment.expand` turns into any number of actions."""
    inventory: tuple[str, ...] = ()
    visible: tuple[str, ...] = ()
    place: str | None = None
    score: float | None = None

    def tool(self, name: str) -> Tool | None:
        return next((tool for tool in self.tools if tool.name == name), None)

    def names(self, parameter: Parameter) -> tuple[str, ...]:
        """The names that the parameter accepts now."""
        return self.inventory if parameter.among == "inventory" else self.visible


@dataclass(frozen=True)
class Outcome:
    """What came of one action."""

    ok: bool
    text: str
    value: Any = None
    """What a reference to this step passes on, if not an item or an object."""
    gained: tuple[str, ...] = ()
    lost: tuple[str, ...] = ()
    revealed: tuple[str, ...] = ()
    removed: tuple[str, ...] = ()
    permanent: bool = False
    """The action failed, and would fail again whatever else had changed."""
    done: bool = False
    won: bool = False

    @property
    def changed(self) -> bool:
        return bool(self.gained or self.lost or self.revealed or self.removed)


class Environment(ABC):
    """A world, written as plain synchronous code."""

    name: str = "world"
    deterministic: bool = False
    """Whether the same seed and actions always give the same outcomes."""

    @abstractmethod
    def reset(self, seed: int = 0) -> None:
        """Go back to the start."""

    @abstractmethod
    def view(self) -> View:
        """What a player can see now."""

    @abstractmethod
    def step(self, action: Action) -> Outcome:
        """Do one action. A bad action is a failed outcome, not an exception."""

    def expand(self, macro: Action) -> Iterator[Action]:
        """The actions of one of the view's macros. Each is done before the next is asked for."""
        raise NotImplementedError(f"{self.name} offers the macro {macro.tool} but has no expand()")

    def definition(self) -> dict[str, Any] | None:
        """JSON that describes the world, for the trace. No player sees it."""
        return None

    def close(self) -> None:
        """Release whatever the world holds."""
        return
