"""A game from its file, read as stages are: answers stay text, and a fault names its line."""

from collections import Counter
from collections.abc import Iterator
from pathlib import Path

from planner_exec.core.errors import InputError, nearest
from planner_exec.core.text import find_name, name_key
from planner_exec.files.fitting import fit
from planner_exec.files.reading import read
from planner_exec.files.tree import Entries, fault
from planner_exec.worlds.escapebench.game import ENDING, Game, Item


def load_game(path: Path) -> Game:
    try:
        root = read(path)
    except OSError as error:
        raise InputError(f"cannot read {path}: {error.strerror}") from error
    if not (isinstance(root.value, list) and root.value):
        raise root.fault("not an EscapeBench game: expected a list of scenes")
    game = fit(Game, root._replace(value=Entries([(root._replace(value="scenes"), root)])))
    for place, cause in _problems(game):
        raise fault(str(path), None, cause, place)
    return game


def _problems(game: Game) -> Iterator[tuple[tuple[str, ...], str]]:
    scenes = [scene.name for scene in game.scenes]
    items, tools = [item.name for item in game.items], [tool.name for tool in game.tools]
    names = {"scene": scenes, "item": items, "tool": tools, "item or tool": items + tools}
    for kind in ("scene", "item or tool"):
        for name, uses in Counter(map(name_key, names[kind])).items():
            if uses > 1:
                yield (), f"more than one {kind} is named {name!r}"
    for place, kind, name in _references(game):
        if not find_name(name, names[kind]):
            guess = nearest(name, names[kind])
            hint = f"; did you mean {guess!r}?" if guess else ""
            yield place, f"there is no {kind} named {name!r}{hint}"
    if not any(t.wins for item in game.items for state in item.states for t in state.transitions):
        yield (), f"the game cannot be won: no transition's reward holds {ENDING!r}"


def _references(game: Game) -> Iterator[tuple[tuple[str, ...], str, str]]:
    """Where a name is used, what it must be the name of, and the name."""
    for scene in game.scenes:
        here = f"scene {scene.name!r}"
        for label, destination in scene.scene_relations.items():
            yield (here, f"exit {label!r}"), "scene", destination
        for item in (placed.item for placed in scene.items):
            for kind, name in _named_by(item):
                yield (here, f"item {item.name!r}"), kind, name
        for tool in (placed.tool for placed in scene.tools):
            place = (here, f"tool {tool.name!r}")
            for state in tool.states:
                yield from ((place, "item or tool", name) for name in state.apply_to)
                yield from ((place, "tool", name) for name in state.wait_for)


def _named_by(item: Item) -> Iterator[tuple[str, str]]:
    for state in item.states:
        for transition in state.transitions:
            yield from (("tool", w.argument) for w in transition.wait_for if w.verb == "apply")
            yield from ((t.kind, t.name) for t in transition.trigger if t.name is not None)
