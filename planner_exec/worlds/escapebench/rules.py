"""A game in play: where everything stands, and what the five actions do to it."""

from collections import deque
from dataclasses import dataclass, field
from typing import Generic, NoReturn, TypeVar

from planner_exec.core.text import find_name, name_key
from planner_exec.worlds.escapebench.game import Game, ItemState, Scene, ToolState, Transition
from planner_exec.worlds.escapebench.script import Trigger, Wait

State = TypeVar("State", ItemState, ToolState)

_WANTS = {"apply": "It needs a tool.", "input": "It needs a code."}


class Refused(Exception):
    """The action changed nothing. The message is for the player."""


@dataclass(eq=False)
class Thing(Generic[State]):
    name: str
    position: str
    states: tuple[State, ...]
    visible: bool
    interactable: bool = True
    state_number: int = 0
    met: set[tuple[int, Wait]] = field(default_factory=set)
    """What it awaited in each state, and has had."""
    used_on: set[tuple[int, str]] = field(default_factory=set)

    @property
    def state(self) -> State:
        return self.states[self.state_number]

    def enter(self, number: int) -> None:
        # Two published games go past the last state of an item as they hide it.
        self.state_number = min(number, len(self.states) - 1)

    def has_had(self, wait: Wait) -> bool:
        return (self.state_number, _keyed(wait)) in self.met

    def receive(self, wait: Wait) -> None:
        self.met.add((self.state_number, _keyed(wait)))


class Play:
    def __init__(self, game: Game) -> None:
        self.scene = game.scenes[0]
        self.bag: list[Thing[ToolState]] = []
        self.won = False
        self._scenes = {name_key(scene.name): scene for scene in game.scenes}
        self._open = {key: scene.visible for key, scene in self._scenes.items()}
        self._items = {
            name_key(item.name): Thing(
                item.name, placed.position, item.states, item.visible, item.interactable
            )
            for scene in game.scenes
            for placed in scene.items
            for item in [placed.item]
        }
        self._tools = {
            name_key(tool.name): Thing(tool.name, placed.position, tool.states, tool.visible)
            for scene in game.scenes
            for placed in scene.tools
            for tool in [placed.tool]
        }
        self._collected: set[Thing[ToolState]] = set()
        self._milestones = _count_milestones(game)

    @property
    def progress(self) -> float:
        """Waits met and tools collected, as a share of all that the game has."""
        met = sum(len(thing.met) for thing in self._items.values())
        crafted = sum(len(thing.met) for thing in self._tools.values())
        return (met + crafted + len(self._collected)) / self._milestones

    def items_here(self) -> list[Thing[ItemState]]:
        items = (self._items[name_key(placed.item.name)] for placed in self.scene.items)
        return [item for item in items if item.visible]

    def tools_here(self) -> list[Thing[ToolState]]:
        tools = (self._tools[name_key(placed.tool.name)] for placed in self.scene.tools)
        return [tool for tool in tools if tool.visible and tool not in self._collected]

    def exits(self, scene: Scene) -> dict[str, Scene]:
        keys = {label: name_key(name) for label, name in scene.scene_relations.items()}
        return {label: self._scenes[key] for label, key in keys.items() if self._open[key]}

    def route(self, name: str) -> list[str] | None:
        """The exits of a shortest way to a scene, if one is open."""
        routes: dict[str, list[str]] = {self.scene.name: []}
        frontier = deque([self.scene])
        while frontier:
            scene = frontier.popleft()
            if name_key(scene.name) == name_key(name):
                return routes[scene.name]
            for label, beyond in self.exits(scene).items():
                if beyond.name not in routes:
                    routes[beyond.name] = [*routes[scene.name], label]
                    frontier.append(beyond)
        return None

    def jump(self, name: str) -> None:
        """To a scene, whether or not a way is open."""
        self.scene = self._scenes[name_key(name)]

    def move(self, label: str) -> str:
        exits = self.exits(self.scene)
        found = find_name(label, exits)
        if found is None:
            raise Refused("There is no such exit here.")
        self.scene = exits[found]
        return f"You are at: {self.scene.name}."

    def click(self, name: str) -> str:
        if tool := _named(name, self.tools_here()):
            self._collect(tool)
            return "Taken."
        return self._offer(self._item(name), Wait("click"))

    def input(self, text: str, name: str) -> str:
        return self._offer(self._item(name), Wait("input", text.strip()))

    def apply(self, tool_name: str, name: str) -> str:
        tool, item = self._held(tool_name), self._item(name)
        wait = Wait("apply", tool.name)
        transition = _awaiting(item, wait)
        if not transition or item.has_had(wait) or name_key(item.name) not in _uses_left(tool):
            _refuse(item)
        item.receive(wait)
        self._use(tool, item.name)
        if all(map(item.has_had, transition.wait_for)):
            return self._fire(item, transition)
        return "It fits, but more is needed."

    def craft(self, first: str, second: str) -> str:
        pair = self._held(first), self._held(second)
        for base, part in (pair, pair[::-1]):
            awaited = name_key(part.name) in _parts_left(base)
            if awaited and name_key(base.name) in _uses_left(part) and base is not part:
                base.receive(Wait("apply", part.name))
                self._use(part, base.name)
                if _parts_left(base):
                    return "They fit, but more is needed."
                base.enter(base.state_number + 1)
                return "They fit."
        raise Refused("They do not fit together.")

    def _item(self, name: str) -> Thing[ItemState]:
        item = _named(name, self.items_here())
        if item is None:
            raise Refused("There is no such item here.")
        if not item.interactable:
            raise Refused("It can only be looked at.")
        return item

    def _held(self, name: str) -> Thing[ToolState]:
        if tool := _named(name, self.bag):
            return tool
        raise Refused(f"You do not hold {name}.")

    def _collect(self, tool: Thing[ToolState]) -> None:
        if tool not in self._collected:
            self._collected.add(tool)
            self.bag.append(tool)

    def _use(self, tool: Thing[ToolState], target: str) -> None:
        tool.used_on.add((tool.state_number, name_key(target)))
        if not _uses_left(tool) and tool.state_number == len(tool.states) - 1:
            self.bag.remove(tool)

    def _offer(self, item: Thing[ItemState], wait: Wait) -> str:
        """A click or an answer, which unlike a tool can be given again."""
        transition = _awaiting(item, wait) or _refuse(item)
        item.receive(wait)
        return self._fire(item, transition)

    def _fire(self, item: Thing[ItemState], transition: Transition) -> str:
        for trigger in transition.trigger:
            self._pull(trigger, item)
        self.won = transition.wins
        return transition.reward or "It works."

    def _pull(self, trigger: Trigger, source: Thing[ItemState]) -> None:
        key = name_key(trigger.name or source.name)
        if trigger.kind == "scene":
            self._open[key] = bool(trigger.value)
            return
        target = self._tools[key] if trigger.kind == "tool" else self._items[key]
        match trigger.verb:
            case "change_state":
                target.enter(trigger.value)
            case "change_visible":
                target.visible = bool(trigger.value)
            case "change_interact":
                target.interactable = bool(trigger.value)
            case "become_tool":
                source.visible = False
                self._collect(self._tools[key])


def _keyed(wait: Wait) -> Wait:
    """A tool's name matches in any case, and an answer does not."""
    return Wait(wait.verb, name_key(wait.argument)) if wait.verb == "apply" else wait


def _named(name: str, things: list[Thing[State]]) -> Thing[State] | None:
    return next((thing for thing in things if name_key(thing.name) == name_key(name)), None)


def _awaiting(item: Thing[ItemState], wait: Wait) -> Transition | None:
    transitions = item.state.transitions
    return next((t for t in transitions if _keyed(wait) in map(_keyed, t.wait_for)), None)


def _uses_left(tool: Thing[ToolState]) -> list[str]:
    targets = map(name_key, tool.state.apply_to)
    return [target for target in targets if (tool.state_number, target) not in tool.used_on]


def _parts_left(tool: Thing[ToolState]) -> list[str]:
    return [name_key(part) for part in tool.state.wait_for if not tool.has_had(Wait("apply", part))]


def _refuse(item: Thing[ItemState]) -> NoReturn:
    verbs = {transition.wait_for[0].verb for transition in item.state.transitions}
    hints = (hint for verb, hint in _WANTS.items() if verb in verbs)
    raise Refused(" ".join([item.state.neg_reward or "Nothing happens.", *hints]))


def _count_milestones(game: Game) -> int:
    waits = sum(
        len({_keyed(wait) for transition in state.transitions for wait in transition.wait_for})
        for item in game.items
        for state in item.states
    )
    parts = sum(len(state.wait_for) for tool in game.tools for state in tool.states)
    return waits + parts + len(game.tools)
