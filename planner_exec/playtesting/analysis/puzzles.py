"""A stage's puzzles, and the hints that point at each."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from functools import cache
from typing import Any

from planner_exec.core.environment import Action
from planner_exec.core.text import name_key
from planner_exec.worlds.escape.rules import SOLVE, TOOLS, Rules, State, live_reactions
from planner_exec.worlds.escape.stage import Hint, Stage

EXAMINE, USE, COMBINE = ROOM_TOOLS = tuple(tool.name for tool in TOOLS)


def is_at_hand(action: Action, state: State) -> bool:
    """Whether what a canonical action names is held or in view, as its tool needs."""
    names = action.args
    if action.tool in (EXAMINE, SOLVE):
        return len(names) == 1 and names[0] in state.visible
    if len(names) != 2 or names[0] not in state.inventory:
        return False
    if action.tool == COMBINE:
        return state.inventory.count(names[1]) >= names.count(names[1])
    return names[1] in state.visible


class Puzzles:
    """The uses, combinations and gimmicks that change something or that a hint points at."""

    def __init__(self, stage: Stage, extra_hints: Iterable[Hint] = ()) -> None:
        self.stage = stage
        self.rules = Rules(stage)
        moves = dict(self._moves())
        self._items = {name_key(name): name for name in self._item_names()}
        self._objects = {name_key(name): name for name in self.rules.objects}
        self._spelled = cache(self._spell)
        self.hints: dict[Action, list[Hint]] = defaultdict(list)
        for hint in dict.fromkeys((*stage.notes.hints, *extra_hints)):
            self.hints[self.noted(hint.step)].append(hint)
        self.actions = [move for move, changes in moves.items() if changes or move in self.hints]
        sources = (self.noted(hint.source) for hints in self.hints.values() for hint in hints)
        self._right = {*self.actions, *sources}

    def canonical(self, action: Action) -> Action:
        """One spelling for each attempt. Any move inside a gimmick is `solve(object)`."""
        return self._spelled(action.tool, *map(str, action.args))

    def noted(self, action: Sequence[Any]) -> Action:
        return self.canonical(Action(action[0], tuple(action[1:])))

    def is_wrong(self, action: Action) -> bool:
        """The right thing at the wrong time is not wrong, and nor is a way to a clue."""
        return action not in self._right

    def possible(self, state: State, among: Iterable[Action]) -> list[Action]:
        visible = set(state.visible)
        near = (a for a in among if a.tool == COMBINE or a.args[-1] in visible)
        return [a for a in near if is_at_hand(a, state) and self._is_ready(a, state)]

    def texts(self) -> Iterator[tuple[Action, str]]:
        """All that a player can read, with the action that shows it."""
        for name, thing in self.rules.objects.items():
            yield Action(EXAMINE, (name,)), thing.message
            for _, reaction in live_reactions(thing):
                item = reaction.required_item
                yield (
                    Action(USE, (item, name)) if item else Action(EXAMINE, (name,)),
                    reaction.message,
                )
            if thing.gimmick:
                yield Action(SOLVE, (name,)), thing.gimmick.message
        for recipe in self.rules.combinations.values():
            yield Action(COMBINE, (recipe.item1, recipe.item2)), recipe.message

    def _spell(self, tool: str, *names: str) -> Action:
        items = [self._items.get(name_key(name), name) for name in names]
        objects = [self._objects.get(name_key(name), name) for name in names]
        if tool == COMBINE:
            recipe = self.rules.combinations.get(frozenset(items)) if len(items) == 2 else None
            return Action(tool, (recipe.item1, recipe.item2) if recipe else tuple(sorted(items)))
        if tool in ROOM_TOOLS:
            return Action(tool, (*items[:-1], *objects[-1:]))
        return Action(SOLVE, tuple(objects[:1]))

    def _is_ready(self, action: Action, state: State) -> bool:
        if action.tool == COMBINE:
            return True
        # Applying an action is slow, and most objects wait for nothing.
        thing = self.rules.objects[action.args[-1]]
        may_wait = thing.gimmick or any(reaction.requires for reaction in thing.reactions)
        return not may_wait or self.rules.apply(state, action)[1].ok

    def _moves(self) -> Iterator[tuple[Action, bool]]:
        """Each use, combination and gimmick, and whether it changes anything."""
        for name, thing in self.rules.objects.items():
            for item in dict.fromkeys(filter(None, (r.required_item for r in thing.reactions))):
                reactions = live_reactions(thing, item)
                changes = any(r.id or not r.is_only_text for _, r in reactions)
                yield Action(USE, (item, name)), changes
            if thing.gimmick:
                yield Action(SOLVE, (name,)), True
        for recipe in self.rules.combinations.values():
            yield Action(COMBINE, (recipe.item1, recipe.item2)), True

    def _item_names(self) -> Iterator[str]:
        for thing in self.rules.objects.values():
            for effects in filter(None, (*thing.reactions, thing.gimmick)):
                yield from effects.items_to_retrieve
        for recipe in self.rules.combinations.values():
            yield recipe.result_item
