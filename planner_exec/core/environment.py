"""The contract between agents and worlds. An agent sees a world only through this."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Generator, Hashable, Iterable, Iterator, Mapping
from dataclasses import dataclass, field, replace
from typing import Any, Literal, NamedTuple

from planner_exec.core.schemas import kinds
from planner_exec.core.text import is_japanese, name_key

_PYTHON_TYPES: dict[str, tuple[type, ...]] = {
    "string": (str,),
    "integer": (int,),
    "number": (int, float),
    "boolean": (bool,),
    "array": (list,),
    "object": (dict,),
}


@dataclass(frozen=True)
class Parameter:
    name: str
    type: Literal["string", "integer", "number", "boolean", "array", "object"] = "string"
    among: Literal["inventory", "visible", "either"] | None = None
    """The list of the view that the argument must be a name from, if any."""
    choices: tuple[str, ...] = ()
    """The only values that a string may take, if they are few and fixed."""
    required: bool = True
    """An argument that is left out is None, or absent if nothing follows it."""

    @property
    def schema(self) -> dict[str, Any]:
        extras = {"enum": [*self.choices]} if self.choices else {}
        return {"type": self.type, **extras, **({"items": {}} if self.type == "array" else {})}

    def accepts(self, value: object) -> bool:
        return type(value) in _PYTHON_TYPES[self.type]


@dataclass(frozen=True)
class Tool:
    name: str
    description: str = ""
    parameters: tuple[Parameter, ...] = ()
    parallel_safe: bool = False
    schema: dict[str, Any] | None = field(default=None, hash=False, repr=False)
    """The whole JSON Schema of its arguments, where `parameters` do not say all of it."""
    returns: dict[str, Any] | None = field(default=None, hash=False, repr=False)
    """The JSON Schema of its value."""

    @property
    def whole_schema(self) -> dict[str, Any]:
        return self.schema or {
            "type": "object",
            "properties": {p.name: p.schema for p in self.parameters},
            "required": [p.name for p in self.parameters if p.required],
        }

    def kinds(self, parameter: Parameter) -> set[str]:
        """The JSON types that the parameter takes."""
        root = self.whole_schema
        return kinds(root.get("properties", {}).get(parameter.name), root)


READ_RESULT = Tool(
    "read_result", "Read a long result.", (Parameter("result"), Parameter("page", "integer"))
)
"""A world that returns data takes this with a value, and gives that page of its text. It is not in
the view, since only a planner, who is shown the start of a long result, has any use for it."""
PAGE_CHARACTERS = 1000
ANSWER = Tool("answer", "Give the final answer, which ends the task.", (Parameter("text"),))


@dataclass(frozen=True)
class Action:
    tool: str
    args: tuple[Any, ...] = ()
    nulls: tuple[str, ...] = field(default=(), repr=False)
    """Optional parameters that were given None on purpose, and not just left out."""

    @classmethod
    def of(cls, tool: Tool, args: Iterable[Any], nulls: Iterable[str] = ()) -> "Action":
        """Without the optional arguments that were left out at the end."""
        given = list(args)
        while given and given[-1] is None and not tool.parameters[len(given) - 1].required:
            given.pop()
        return cls(tool.name, tuple(given), tuple(nulls))

    @classmethod
    def by_name(cls, tool: Tool, arguments: Mapping[str, Any]) -> "Action":
        optional = (p.name for p in tool.parameters if not p.required)
        nulls = [name for name in optional if arguments.get(name, ...) is None]
        return cls.of(tool, (arguments.get(p.name) for p in tool.parameters), nulls)

    def arguments(self, tool: Tool) -> dict[str, Any]:
        """By name, without those that were left out."""
        pairs = zip(tool.parameters, self.args, strict=False)
        given = {p.name: value for p, value in pairs if value is not None or p.required}
        return given | dict.fromkeys(self.nulls)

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
    gimmicks: tuple["GimmickView", ...] = ()
    notes: tuple[str, ...] = ()
    """A few lines that the world keeps for the player about the present place."""
    data: Mapping[str, Any] = field(default_factory=dict, hash=False)
    """For algorithms, as JSON values: what the text has told a player, and nothing more."""
    recap: tuple[str, ...] = ()
    """Those of the notes that only repeat the opening or past outcomes. A player who still has
    the history is not sent them again."""
    choices: tuple[str, ...] = ()
    """In a story, the texts of the choices on offer. `choose(1)` takes the first."""

    @property
    def lone_gimmick(self) -> "GimmickView | None":
        """The gimmick, where working it is all that can be done."""
        return self.gimmicks[0] if len(self.gimmicks) == 1 and not self.tools else None

    def with_gimmick_tools(self) -> "View":
        """For a player who works the gimmicks directly instead of handing them to specialists."""
        tools = (*self.tools, *(tool for gimmick in self.gimmicks for tool in gimmick.tools))
        return replace(self, tools=tuple(dict.fromkeys(tools))) if self.gimmicks else self

    @property
    def callable_tools(self) -> tuple[Tool, ...]:
        """All that such a player may call, macros included."""
        return (*self.with_gimmick_tools().tools, *self.macros)

    def tool(self, name: str) -> Tool | None:
        return next((tool for tool in self.tools if tool.name == name), None)

    @property
    def is_a_game(self) -> bool:
        """Whether it has places, or tools that act on the things that it names."""
        return bool(self.place) or any(p.among for tool in self.tools for p in tool.parameters)

    @property
    def all_names(self) -> tuple[str, ...]:
        return (*self.inventory, *self.visible)

    def names(self, parameter: Parameter) -> tuple[str, ...]:
        """The names that the parameter accepts now."""
        if parameter.among == "either":
            return (*self.visible, *self.inventory)
        return self.inventory if parameter.among == "inventory" else self.visible


@dataclass(frozen=True)
class GimmickView:
    """An unsolved gimmick in view. Its actions are the world's, with its name put first."""

    name: str
    kind: str
    view: View
    lacks: str = ""
    """Why it cannot be worked now."""
    prefix: str = ""

    @property
    def tools(self) -> tuple[Tool, ...]:
        target = Parameter("gimmick", among="visible")
        return tuple(
            replace(
                tool,
                name=self.prefix + tool.name,
                # The mechanism's own lists of names are not the world's.
                parameters=(target, *(replace(p, among=None) for p in tool.parameters)),
            )
            for tool in self.view.tools
        )

    def outer(self, action: Action) -> Action:
        return Action(self.prefix + action.tool, (self.name, *action.args))

    def inner(self, action: Action) -> Action | None:
        """The mechanism's action, if this is one of the world's actions for it."""
        tool = action.tool.removeprefix(self.prefix)
        names_it = action.args and name_key(str(action.args[0])) == name_key(self.name)
        is_its_tool = action.tool.startswith(self.prefix) and self.view.tool(tool)
        return Action(tool, action.args[1:]) if names_it and is_its_tool else None


@dataclass(frozen=True)
class Image:
    alt: str
    url: str = field(repr=False)
    """A data URL."""

    @property
    def in_words(self) -> str:
        """What stands for it in an outcome's text."""
        return f"[{'絵' if is_japanese(self.alt) else 'Picture'}: {self.alt}]"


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
    interrupts: bool = False
    """The player is not where a plan would expect, so the rest of it must not run."""
    done: bool = False
    won: bool = False
    assist: Action | None = None
    """A step of the solution that the text gives away, which the trace records as an assist."""
    images: tuple[Image, ...] = ()
    """For a player who can see them. The text holds each in words."""
    ending: str = ""
    """The name of the ending reached. No player is shown it."""
    understood: bool = True
    """False if the game could not read what the player typed."""

    @property
    def changed(self) -> bool:
        return bool(self.gained or self.lost or self.revealed or self.removed)


@dataclass
class Brief:
    """All that an algorithm may know. It is never given the mechanism or its configuration."""

    view: View
    """The mechanism's view, which is brought up to date after every move."""
    facts: tuple[str, ...] = ()
    """What the player has read that may bear on it."""


Moves = Generator[Action, Outcome, str | None]
"""Yields actions and is sent their outcomes. To give up, it returns what it lacks."""
Algorithm = Callable[[Brief], Moves]
MODEL = "model"
"""The specialist that every gimmick has."""


class Specialist(NamedTuple):
    name: str
    algorithm: Algorithm


@dataclass(frozen=True)
class Delegate:
    """A specialist that is called like a tool. The agent plays its world, on the same meter."""

    world: Callable[[Action], "Environment"]
    instructions: str = ""
    model: Any = None
    """None is the agent's own."""


class Environment(ABC):
    """A world, written as plain synchronous code."""

    name: str = "world"
    deterministic: bool = False
    """Whether the same seed and actions always give the same outcomes."""
    slow: bool = False
    """Its steps may take long, so they are called from other threads, and other runs go on."""
    returns_data: bool = False
    """Its outcomes' values are what counts, as with `Task`. Plans are then programs by default."""
    is_chat: bool = False
    """Its task is a user's latest message, and a reply in plain words is the answer."""
    delegates: Mapping[str, Delegate] = {}
    """By the name of the tool that stands for each."""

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

    def restore(self, action: Action, outcome: Outcome) -> None:
        """In a resumed run, a world that is not deterministic is told each recorded step."""
        return

    def valid_actions(self) -> Iterable[Action] | None:
        """All the actions that are worth trying now, if the world can list them."""
        return None

    def save_state(self) -> Hashable:
        """The present state, for `check`, which takes equal values to have the same future."""
        raise NotImplementedError(f"{self.name} has no save_state()")

    def load_state(self, state: Any) -> None:
        """Go back to a state that `save_state` gave."""
        raise NotImplementedError(f"{self.name} has no load_state()")

    def call_of(self, action: Action) -> dict[str, Any]:
        """The `name` and `args` of an action, as whoever approves it knows them."""
        tool = self.view().with_gimmick_tools().tool(action.tool)
        return {"name": action.tool, "args": action.arguments(tool) if tool else {}}

    def specialists(self, choices: Mapping[str, str]) -> Mapping[str, Specialist]:
        """Who plays each gimmick, given the user's choices by kind. The model plays the rest."""
        return {}

    def definition(self) -> dict[str, Any] | None:
        """JSON that describes the world, for the trace. No player sees it."""
        return None

    def close(self) -> None:
        """Release whatever the world holds."""
        return
