"""A stage without its prose: variables, and guarded changes to them.

The property tests hold these to the rules.
"""

from collections import Counter
from collections.abc import Collection, Iterable, Iterator
from dataclasses import dataclass

from planner_exec.core.environment import Action
from planner_exec.worlds.escape.conditions import (
    ALWAYS,
    All,
    AnyOf,
    Condition,
    Is,
    Not,
    happened,
    held,
)
from planner_exec.worlds.escape.rules import MOST_COMBINED, Rules
from planner_exec.worlds.escape.script import (
    COMBINE,
    ENTER,
    EXAMINE,
    FAIL,
    GO,
    SOLVE,
    USE,
    Response,
)
from planner_exec.worlds.escape.stage import GOAL, Combination, Effects
from planner_exec.worlds.escape.state import State
from planner_exec.worlds.escape.variables import ROOM, Change, Variable

NEVER = AnyOf(())
_TO_FALSE, _TO_TRUE = (0, 0), (1, 1)
_ENDLESS = 10**6


@dataclass(frozen=True, eq=False)
class Transition:
    action: Action
    guard: Condition
    changes: tuple[Change, ...]
    ending: str = ""
    items: tuple[str, ...] = ()
    response: Response | None = None

    @property
    def is_look(self) -> bool:
        return self.action.tool == EXAMINE


def _set(kind: str, name: str) -> Is:
    return Is(Variable(kind, name), frozenset([1]))


class Translation:
    def __init__(
        self, rules: Rules, unworkable: Collection[str] = (), ruinable: Collection[str] = ()
    ) -> None:
        """`unworkable` and `ruinable` name objects, for what was found of their gimmicks."""
        self.rules, self.script = rules, rules.script
        responses = [*self.script.all_responses]
        self.ids = {v.name for v in self.script.vocabulary.named.values() if v.kind == "event"}
        self.ids |= {response.effects.id for response in responses} - {""}
        self._clues = {clue for response in responses for clue in response.clues} - self.ids
        self._unworkable = unworkable
        self._most_held = _most_held(responses, rules.combinations.values())
        self.transitions = [
            *(t for thing in self.script.things for t in self._looks(thing)),
            *(t for response in responses for t in self._acts(response)),
            *(self._failure(r) for r in responses if r.tool == SOLVE and r.thing in ruinable),
            *map(self._combination, rules.combinations.values()),
            *self._walks(),
        ]

    def size(self, variable: Variable) -> int:
        if variable.kind == "item":
            return self._most_held[variable.name] + 1
        return len(self.script.vocabulary.labels.get(variable, _TO_TRUE))

    def value(self, variable: Variable, state: State, examined: Collection[str] = ()) -> int:
        match variable:
            case ("shown", name):
                return name not in state.hidden_objects
            case ("area", name):
                return name not in state.hidden_areas
            case ("fired", key):
                thing, _, position = key.rpartition(" ")
                return (thing, int(position)) in state.fired
            case ("ruined", name):
                return name in state.ruined
            case ("clue", name):
                return name in examined
        return state.value_of(variable, self.rules.positions)

    def at_hand(self, name: str) -> Condition:
        if (thing := self.script.objects.get(name)) is None:
            return held(name)
        area = _set("area", thing.area) if thing.area else ALWAYS
        return All((_set("shown", name), area, self.script.visible_when.get(name, ALWAYS)))

    def in_room(self, name: str) -> Is:
        return Is(ROOM, frozenset([self.script.vocabulary.labels[ROOM].index(name)]))

    def _rivals(self, response: Response) -> list[Response]:
        return self.script.responses[response.thing, response.tool]

    def _is_remembered(self, response: Response) -> bool:
        """Whether anything can tell that it has happened, other than by its effects."""
        is_idle = response.effects.is_only_text and not (response.effects.id or response.changes)
        is_last = response is self._rivals(response)[-1] and response.tool != ENTER
        may_end = response.tool != EXAMINE and self.script.automatic
        is_free = response.tool != SOLVE and (response.tool != USE or response.effects.keep_item)
        return not (response.repeats or (is_idle and is_last and is_free and not may_end))

    def _fired(self, response: Response) -> Variable:
        return Variable("fired", "{} {}".format(*response.key))

    def _ready(self, response: Response) -> Condition:
        unfired = Is(self._fired(response), frozenset([0]))
        return All(
            (
                unfired if self._is_remembered(response) else ALWAYS,
                *map(happened, response.effects.requires),
                *map(held, self._needed(response)),
                response.when,
            )
        )

    def _needed(self, response: Response) -> tuple[str, ...]:
        return getattr(response.effects, "needs", response.items)

    def _looks(self, thing: str) -> Iterator[Transition]:
        read = [(Variable("clue", thing), _TO_TRUE)] if thing in self._clues else []
        earlier: list[Condition] = []
        for response in self.script.responses.get((thing, EXAMINE), ()):
            guard = All((self.at_hand(thing), *earlier, self._ready(response)))
            yield self._responding(response, response.action, guard, read)
            earlier.append(Not(self._ready(response)))
        if read:
            yield Transition(
                Action(EXAMINE, (thing,)), All((self.at_hand(thing), *earlier)), (*read,)
            )

    def _acts(self, response: Response) -> Iterator[Transition]:
        if response.tool == EXAMINE:
            return
        rivals = self._rivals(response)
        guard = [self.at_hand(response.thing), self._ready(response)]
        guard += (happened(c) if c in self.ids else _set("clue", c) for c in response.clues)
        if response.tool == ENTER:
            guard.append(self._ready(rivals[0]))
        if response.tool == SOLVE:
            is_broken = response.thing in self._unworkable
            guard.append(NEVER if is_broken else Not(_set("ruined", response.thing)))
        if response.tool == USE and response.thing not in self.script.objects:
            guard.append(NEVER)
        ahead = rivals[: rivals.index(response)]
        # One word is enough, unless earlier responses answer to some of them.
        for word in (response.words if ahead else response.words[:1]) or ("",):
            first = (Not(self._ready(rival)) for rival in ahead if rival.answers(word))
            action = Action(response.tool, (word, response.thing)) if word else response.action
            yield self._responding(response, action, All((*guard, *first)))

    def _failure(self, response: Response) -> Transition:
        """It takes no clue to get it wrong."""
        name = response.thing
        workable = NEVER if name in self._unworkable else Not(_set("ruined", name))
        guard = All((self.at_hand(name), self._ready(response), workable))
        return Transition(Action(FAIL, (name,)), guard, ((Variable("ruined", name), _TO_TRUE),))

    def _responding(
        self, response: Response, action: Action, guard: Condition, more: Iterable[Change] = ()
    ) -> Transition:
        effects = response.effects
        used = () if effects.keep_item else self._needed(response)
        lost, gained = [*dict.fromkeys((*used, *effects.items_to_lose))], effects.items_to_retrieve
        changes = dict([*response.changes, *more, *_showing(effects)])
        changes |= self._trade(lost, gained, effects.id, tops_up=response.repeats)
        if self._is_remembered(response):
            changes[self._fired(response)] = _TO_TRUE
        ending = effects.ending or GOAL * (GOAL in gained)
        return Transition(action, guard, (*changes.items(),), ending, gained, response)

    def _combination(self, recipe: Combination) -> Transition:
        pair, result = (recipe.item1, recipe.item2), recipe.result_item
        guard = [Is(Variable("item", i), range(n, _ENDLESS)) for i, n in Counter(pair).items()]
        guard.append(Is(Variable("item", result), range(MOST_COMBINED)))
        changes = self._trade(recipe.consumed, (result,), recipe.id, tops_up=False)
        ending = GOAL * (result == GOAL)
        return Transition(
            Action(COMBINE, pair), All((*guard,)), (*changes.items(),), ending, (result,)
        )

    def _trade(
        self, lost: Iterable[str], gained: Iterable[str], event: str, *, tops_up: bool
    ) -> dict[Variable, tuple[int, ...]]:
        losses, gains = Counter(lost), Counter(gained)
        changes: dict[Variable, tuple[int, ...]] = (
            {Variable("event", event): _TO_TRUE} if event else {}
        )
        for item in {**losses, **gains}:
            most = self._most_held[item]
            left = (max(0, count - losses[item]) for count in range(most + 1))
            after = (max(n, bool(gains[item])) if tops_up else n + gains[item] for n in left)
            changes[Variable("item", item)] = tuple(min(int(count), most) for count in after)
        return changes

    def _walks(self) -> Iterator[Transition]:
        rooms = self.script.vocabulary.labels.get(ROOM, ())
        for room, ways in self.script.ways.items():
            for way in ways.values():
                change = ROOM, (rooms.index(way.to),) * len(rooms)
                yield Transition(
                    Action(GO, (way.to,)), All((self.in_room(room), way.when)), (change,)
                )


def _showing(effects: Effects) -> Iterator[Change]:
    """What is both hidden and shown is shown, so that comes last."""
    for kind, hidden, shown in (
        ("shown", effects.objects_to_hide, effects.objects_to_show),
        ("area", effects.areas_to_hide, effects.areas_to_show),
    ):
        yield from ((Variable(kind, name), _TO_FALSE) for name in hidden)
        yield from ((Variable(kind, name), _TO_TRUE) for name in shown)


def _most_held(responses: Iterable[Response], recipes: Collection[Combination]) -> Counter[str]:
    """A bound on the copies of each item that a player can hold at once."""
    once: Counter[str] = Counter()
    renewed: Counter[str] = Counter()
    for response in responses:
        (renewed if response.repeats else once).update(response.effects.items_to_retrieve)
    made: Counter[str] = Counter()
    while True:
        more: Counter[str] = Counter()
        for recipe in recipes:
            is_endless = (i for i in recipe.consumed if renewed[i] or made[i] >= MOST_COMBINED)
            limited = {*recipe.consumed} - {*is_endless}
            more[recipe.result_item] += min((once[i] + made[i] for i in limited), default=_ENDLESS)
        more = Counter({item: min(count, MOST_COMBINED) for item, count in more.items()})
        if +more == +made:
            return once + made + Counter(dict.fromkeys(renewed, 1))
        made = more
