"""The rules of an escape game, as a pure function from state and action to state and outcome."""

from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass, replace

from planner_exec.core.environment import Action, Outcome, Parameter, Tool
from planner_exec.core.notation import signature
from planner_exec.core.text import find_name
from planner_exec.worlds.escape.phrases import PHRASES
from planner_exec.worlds.escape.stage import (
    GOAL,
    Area,
    Combination,
    Effects,
    Reaction,
    Stage,
    StageObject,
)

# A gimmick's whole play as one step, won or ruined. No player has these.
SOLVE, FAIL = "solve", "fail"

_TARGET = Parameter("target", among="visible")
TOOLS = (
    Tool("examine", "Look at a visible object.", (_TARGET,)),
    Tool(
        "use_item",
        "Use a held item on a visible object.",
        (Parameter("item", among="inventory"), _TARGET),
    ),
    Tool(
        "combine_item",
        "Combine two held items.",
        (Parameter("item_1", among="inventory"), Parameter("item_2", among="inventory")),
    ),
)


@dataclass(frozen=True)
class State:
    visible: tuple[str, ...]
    """In order of appearance. It follows from the two sets below."""
    hidden_objects: frozenset[str]
    hidden_areas: frozenset[str]
    inventory: tuple[str, ...] = ()
    fired: frozenset[tuple[str, int]] = frozenset()
    """Reactions, each as its object's name and its position there."""
    happened: frozenset[str] = frozenset()
    """The ids of reactions and combinations."""
    solved: frozenset[str] = frozenset()
    ruined: frozenset[str] = frozenset()
    """`solved` and `ruined` name objects whose gimmick is over."""

    @property
    def won(self) -> bool:
        return GOAL in self.inventory


class _Refused(Exception):
    def __init__(self, text: str, *, permanent: bool = False) -> None:
        self.outcome = Outcome(False, text, permanent=permanent)


class Rules:
    def __init__(self, stage: Stage) -> None:
        self.phrases = PHRASES[stage.spoken_language]
        # Where a stage defines something twice, the first definition holds.
        self.objects: dict[str, StageObject] = {}
        for thing in stage.object_definitions:
            self.objects.setdefault(thing.name, thing)
        self.combinations: dict[frozenset[str], Combination] = {}
        for recipe in stage.item_combinations:
            self.combinations.setdefault(frozenset((recipe.item1, recipe.item2)), recipe)
        self.areas: dict[str, Area] = {}
        for area in stage.areas:
            self.areas.setdefault(area.name, area)
        self._members: dict[str, list[str]] = defaultdict(list)
        for thing in self.objects.values():
            self._members[thing.area].append(thing.name)
        unseen = State(
            visible=(),
            hidden_objects=frozenset(name for name, o in self.objects.items() if o.hidden),
            hidden_areas=frozenset(name for name, area in self.areas.items() if area.hidden),
        )
        self.start = self._with_visible(unseen, self.objects)

    def apply(self, state: State, action: Action) -> tuple[State, Outcome]:
        try:
            match action.as_list():
                case _ if state.won:
                    raise _Refused(self.phrases.over, permanent=True)
                case ["examine", str(target)]:
                    return self._examine(state, self._visible(state, target))
                case ["use_item", str(item), str(target)]:
                    return self._use(state, self._held(state, item), self._visible(state, target))
                case ["combine_item", str(first), str(second)]:
                    return self._combine(state, self._held(state, first), self._held(state, second))
                case ["solve" | "fail" as ending, str(target)]:
                    return self._end_gimmick(state, self._visible(state, target), ending == SOLVE)
            raise _Refused(self.bad_action(TOOLS))
        except _Refused as refusal:
            return state, refusal.outcome

    def obstacle(self, state: State, name: str) -> str:
        """Why the object's gimmick cannot be worked, if it cannot. Missing items go unnamed."""
        gimmick = self.objects[name].gimmick
        if gimmick is None or name in state.solved:
            return self.phrases.no_effect
        if name in state.ruined:
            return self.phrases.ruined
        if missing := len(set(gimmick.needs).difference(state.inventory)):
            return gimmick.not_yet_message or self.phrases.missing.format(missing)
        if not state.happened.issuperset(gimmick.requires):
            return gimmick.not_yet_message or self.phrases.not_yet
        return ""

    def bad_action(self, tools: Iterable[Tool]) -> str:
        return self.phrases.bad_action.format(", ".join(map(signature, tools)))

    def joined(self, *texts: str) -> str:
        return self.phrases.space.join(filter(None, texts))

    def _visible(self, state: State, name: str) -> StageObject:
        if found := find_name(name, state.visible):
            return self.objects[found]
        held = find_name(name, state.inventory)
        phrase = self.phrases.only_an_item if held else self.phrases.no_such_object
        raise _Refused(phrase.format(name))

    def _held(self, state: State, name: str) -> str:
        if found := find_name(name, state.inventory):
            return found
        raise _Refused(self.phrases.not_held.format(name))

    def _examine(self, state: State, thing: StageObject) -> tuple[State, Outcome]:
        ready, waiting = _unfired(state, thing, "")
        if ready is not None:
            return self._fire(state, thing, ready)
        # Plain writing can be read again; the account of a find cannot happen twice.
        writing = (
            reaction.message
            for position, reaction in live_reactions(thing, "")
            if (thing.name, position) in state.fired and reaction.is_only_text
        )
        not_yet = waiting.not_yet_message if waiting else ""
        return state, Outcome(True, self.joined(thing.message, *writing, not_yet))

    def _use(self, state: State, item: str, thing: StageObject) -> tuple[State, Outcome]:
        ready, waiting = _unfired(state, thing, item)
        if ready is not None:
            return self._fire(state, thing, ready)
        if waiting:
            raise _Refused(waiting.not_yet_message or self.phrases.not_yet)
        raise _Refused(self.phrases.no_effect, permanent=True)

    def _combine(self, state: State, first: str, second: str) -> tuple[State, Outcome]:
        if first == second and state.inventory.count(first) < 2:
            raise _Refused(self.phrases.held_once.format(first))
        recipe = self.combinations.get(frozenset((first, second)))
        if recipe is None:
            raise _Refused(self.phrases.do_not_combine, permanent=True)
        text = recipe.message or self.phrases.combined
        return _transition(state, state, text, recipe.id, recipe.consumed, (recipe.result_item,))

    def _end_gimmick(self, state: State, thing: StageObject, won: bool) -> tuple[State, Outcome]:
        if obstacle := self.obstacle(state, thing.name):
            raise _Refused(obstacle)
        if not won:
            ruined = replace(state, ruined=state.ruined | {thing.name})
            return ruined, Outcome(True, self.phrases.ruined)
        assert thing.gimmick
        solved = replace(state, solved=state.solved | {thing.name})
        return self._take_effect(solved, thing.gimmick, thing.gimmick.needs, "")

    def _fire(self, state: State, thing: StageObject, position: int) -> tuple[State, Outcome]:
        reaction = thing.reactions[position]
        fired = replace(state, fired=state.fired | {(thing.name, position)})
        return self._take_effect(fired, reaction, [reaction.required_item], thing.message)

    def _take_effect(
        self, state: State, effects: Effects, items: Iterable[str], description: str
    ) -> tuple[State, Outcome]:
        hidden_objects = state.hidden_objects.union(effects.objects_to_hide)
        hidden_areas = state.hidden_areas.union(effects.areas_to_hide)
        after = replace(
            state,
            hidden_objects=hidden_objects.difference(effects.objects_to_show),
            hidden_areas=hidden_areas.difference(effects.areas_to_show),
        )
        entered = (name for area in effects.areas_to_show for name in self._members.get(area, []))
        after = self._with_visible(after, (*state.visible, *effects.objects_to_show, *entered))
        lost = () if effects.keep_item else tuple(dict.fromkeys(filter(None, items)))
        text = self.joined(description, effects.message)
        return _transition(state, after, text, effects.id, lost, effects.items_to_retrieve)

    def _with_visible(self, state: State, candidates: Iterable[str]) -> State:
        visible = (
            name
            for name in dict.fromkeys(candidates)
            if name in self.objects
            and name not in state.hidden_objects
            and self.objects[name].area not in state.hidden_areas
        )
        return replace(state, visible=tuple(visible))


def live_reactions(thing: StageObject, item: str | None = None) -> list[tuple[int, Reaction]]:
    """With their positions. One with the item and requirements of an earlier one never fires."""
    first: dict[object, tuple[int, Reaction]] = {}
    for position, reaction in enumerate(thing.reactions):
        if item in (None, reaction.required_item):
            trigger = (reaction.required_item, frozenset(reaction.requires))
            first.setdefault(trigger, (position, reaction))
    return list(first.values())


def _unfired(state: State, thing: StageObject, item: str) -> tuple[int | None, Reaction | None]:
    """The position of the first reaction that is ready, and the first that is still waiting."""
    unfired = [(p, r) for p, r in live_reactions(thing, item) if (thing.name, p) not in state.fired]
    ready = (position for position, r in unfired if state.happened.issuperset(r.requires))
    waiting = (r for _, r in unfired if not state.happened.issuperset(r.requires))
    return next(ready, None), next(waiting, None)


def _transition(
    before: State,
    after: State,
    text: str,
    event: str,
    lost: tuple[str, ...],
    gained: tuple[str, ...],
) -> tuple[State, Outcome]:
    inventory = list(before.inventory)
    for item in lost:
        inventory.remove(item)
    happened = before.happened | {event} if event else before.happened
    after = replace(after, inventory=(*inventory, *gained), happened=happened)
    was_visible, is_visible = set(before.visible), set(after.visible)
    return after, Outcome(
        True,
        text,
        gained=gained,
        lost=lost,
        revealed=tuple(name for name in after.visible if name not in was_visible),
        removed=tuple(name for name in before.visible if name not in is_visible),
        done=after.won,
        won=after.won,
    )
