"""The rules of an escape game, as a pure function from state and action to state and outcome."""

from collections.abc import Iterable
from dataclasses import dataclass, replace

from planner_exec.environment import Action, Outcome, Parameter, Tool
from planner_exec.notation import signature
from planner_exec.text import find_name
from planner_exec.worlds.escape.phrases import PHRASES
from planner_exec.worlds.escape.stage import GOAL, Combination, Reaction, Stage, StageObject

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
    inventory: tuple[str, ...] = ()
    fired: frozenset[tuple[str, int]] = frozenset()
    """Reactions, each as its object's name and its position there."""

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
        self.start = State(tuple(name for name, o in self.objects.items() if not o.hidden))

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
            raise _Refused(self.phrases.bad_action.format(", ".join(map(signature, TOOLS))))
        except _Refused as refusal:
            return state, refusal.outcome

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
        position = _reaction_to("", thing)
        if position is None:
            return state, Outcome(True, thing.message)
        if (thing.name, position) not in state.fired:
            return self._fire(state, thing, position)
        # Plain writing can be read again; the account of a find cannot happen twice.
        reaction = thing.reactions[position]
        again = "" if _has_effect(reaction) else reaction.message
        return state, Outcome(True, self._joined(thing.message, again))

    def _use(self, state: State, item: str, thing: StageObject) -> tuple[State, Outcome]:
        position = _reaction_to(item, thing)
        if position is None or (thing.name, position) in state.fired:
            raise _Refused(self.phrases.no_effect, permanent=True)
        return self._fire(state, thing, position)

    def _combine(self, state: State, first: str, second: str) -> tuple[State, Outcome]:
        if first == second and state.inventory.count(first) < 2:
            raise _Refused(self.phrases.held_once.format(first))
        recipe = self.combinations.get(frozenset((first, second)))
        if recipe is None:
            raise _Refused(self.phrases.do_not_combine, permanent=True)
        return self._change(state, self.phrases.combined, (first, second), (recipe.result_item,))

    def _fire(self, state: State, thing: StageObject, position: int) -> tuple[State, Outcome]:
        reaction = thing.reactions[position]
        consumed = reaction.required_item and not reaction.keep_item
        return self._change(
            replace(state, fired=state.fired | {(thing.name, position)}),
            self._joined(thing.message, reaction.message),
            lost=(reaction.required_item,) if consumed else (),
            gained=(reaction.item_to_retrieve,) if reaction.item_to_retrieve else (),
            hide=reaction.objects_to_hide,
            show=reaction.objects_to_show,
        )

    def _change(
        self,
        state: State,
        text: str,
        lost: tuple[str, ...],
        gained: tuple[str, ...],
        hide: Iterable[str] = (),
        show: Iterable[str] = (),
    ) -> tuple[State, Outcome]:
        inventory = list(state.inventory)
        for item in lost:
            inventory.remove(item)
        shown = dict.fromkeys(name for name in show if name in self.objects)
        hidden = set(hide) - shown.keys()
        revealed = tuple(name for name in shown if name not in state.visible)
        after = replace(
            state,
            visible=(*(name for name in state.visible if name not in hidden), *revealed),
            inventory=(*inventory, *gained),
        )
        return after, Outcome(
            True,
            text,
            gained=gained,
            lost=lost,
            revealed=revealed,
            removed=tuple(name for name in state.visible if name in hidden),
            done=after.won,
            won=after.won,
        )

    def _joined(self, *texts: str) -> str:
        return self.phrases.space.join(filter(None, texts))


def _reaction_to(item: str, thing: StageObject) -> int | None:
    return next((i for i, r in enumerate(thing.reactions) if r.required_item == item), None)


def _has_effect(reaction: Reaction) -> bool:
    return bool(reaction.item_to_retrieve or reaction.objects_to_show or reaction.objects_to_hide)
