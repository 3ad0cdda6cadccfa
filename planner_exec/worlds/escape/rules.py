"""The rules of an escape game, as a pure function from state and action to state and outcome."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import replace

from planner_exec.core.environment import Action, Image, Outcome, Tool
from planner_exec.core.notation import listed, signature
from planner_exec.core.text import find_name
from planner_exec.worlds.escape.conditions import ALWAYS, Condition, holds
from planner_exec.worlds.escape.script import (
    DO,
    ENTER,
    EXAMINE,
    FAIL,
    SOLVE,
    TALK,
    USE,
    Look,
    Response,
    Script,
    live_reactions,
)
from planner_exec.worlds.escape.stage import GOAL, Area, Combination, Stage, Thing
from planner_exec.worlds.escape.state import State
from planner_exec.worlds.escape.tools import TOOLS, tools_for
from planner_exec.worlds.escape.variables import ROOM, Change, Variable

__all__ = ["FAIL", "MOST_COMBINED", "SOLVE", "TOOLS", "Rules", "State", "live_reactions"]

MOST_COMBINED = 9
"""In format 2, where items can be renewed: how many of one result a player can make and hold."""

Result = tuple[State, Outcome]


class _Refused(Exception):
    def __init__(self, text: str, *, permanent: bool = False, interrupts: bool = False) -> None:
        self.outcome = Outcome(False, text, permanent=permanent, interrupts=interrupts)


class Rules:
    def __init__(self, stage: Stage) -> None:
        self.script = script = Script(stage)
        self.phrases, self.objects, self.tools = script.phrases, script.objects, tools_for(script)
        # Where a stage defines something twice, the first definition holds.
        self.combinations: dict[frozenset[str], Combination] = {}
        for recipe in stage.item_combinations:
            self.combinations.setdefault(frozenset((recipe.item1, recipe.item2)), recipe)
        self.areas: dict[str, Area] = {}
        for area in stage.areas:
            self.areas.setdefault(area.name, area)
        self._members: dict[str, list[str]] = defaultdict(list)
        for thing in self.objects.values():
            self._members[thing.area].append(thing.name)
        self.positions = {variable: n for n, variable in enumerate(script.vocabulary.labels)}
        starts = {Variable("counter", counter.name): counter.start for counter in stage.counters}
        unseen = State(
            visible=(),
            hidden_objects=frozenset(name for name, o in self.objects.items() if o.hidden),
            hidden_areas=frozenset(name for name, area in self.areas.items() if area.hidden),
            values=tuple(starts.get(variable, 0) for variable in self.positions),
        )
        self.start = self._with_visible(unseen, self.objects)

    def apply(self, state: State, action: Action) -> Result:
        if state.ending:
            return state, Outcome(False, self.phrases.over, permanent=True)
        try:
            after, outcome = self._answer(state, action)
        except _Refused as refusal:
            return self.counted(state, refusal.outcome)
        if after is state and action.tool == EXAMINE:
            return self.counted(state, outcome)
        return self.counted(*self._concluded(state, after, outcome, action))

    def counted(self, state: State, outcome: Outcome) -> Result:
        """As one move, where there is a limit."""
        limit = self.script.stage.move_limit
        if limit is None or state.ending:
            return state, outcome
        state = replace(state, moves=state.moves + 1)
        is_last = state.moves >= limit.moves
        return (
            self._ended(state, outcome, self.script.out_of_moves) if is_last else (state, outcome)
        )

    def holds(self, state: State, condition: Condition) -> bool:
        return condition is ALWAYS or holds(condition, lambda v: state.value_of(v, self.positions))

    def room(self, state: State) -> str | None:
        rooms = self.script.stage.rooms
        return rooms[state.values[self.positions[ROOM]]].name if rooms else None

    def surroundings(self, state: State) -> list[str]:
        """The room's description and its exits."""
        if (room := self.room(state)) is None:
            return []
        text, ways = self._look(state, self.script.room_looks[room]).message, self.script.ways[room]
        exits = self.phrases.exits.format(listed(ways)) if ways else ""
        return [*filter(None, [text, exits])]

    def is_ready(self, state: State, response: Response) -> bool:
        return (
            response.key not in state.fired
            and state.happened.issuperset(response.effects.requires)
            and all(item in state.inventory for item in response.items)
            and self.holds(state, response.when)
        )

    def obstacle(self, state: State, name: str) -> str:
        """Why the object's gimmick cannot be worked, if it cannot. Missing items go unnamed."""
        gimmick = self.objects[name].gimmick
        if gimmick is None or name in state.solved:
            return self.phrases.no_effect
        if name in state.ruined:
            return self.phrases.ruined
        if missing := len(set(gimmick.needs).difference(state.inventory)):
            return gimmick.not_yet_message or self.phrases.missing.format(missing)
        if not self.is_ready(state, self.script.responses[name, SOLVE][0]):
            return gimmick.not_yet_message or self.phrases.not_yet
        return ""

    def bad_action(self, tools: Iterable[Tool]) -> str:
        return self.phrases.bad_action.format(", ".join(map(signature, tools)))

    def joined(self, *texts: str) -> str:
        return self.phrases.space.join(filter(None, texts))

    def _answer(self, state: State, action: Action) -> Result:
        is_offered = any(tool.name == action.tool for tool in self.tools)
        match action.as_list():
            case ["examine", str(target)]:
                return self._examine(state, self._at_hand(state, target))
            case ["use_item", str(item), str(target)]:
                held = self._held(state, item)
                return self._respond(state, USE, held, self._visible(state, target))
            case ["combine_item", str(first), str(second)]:
                return self._combine(state, self._held(state, first), self._held(state, second))
            case ["solve" | "fail" as ending, str(target)]:
                return self._end_gimmick(state, self._visible(state, target), ending == SOLVE)
            case ["do" | "talk" as tool, str(word), str(target)] if is_offered:
                return self._respond(state, tool, word, self._at_hand(state, target))
            case ["enter", str() | int() as answer, str(target)] if is_offered:
                return self._enter(state, str(answer), self._at_hand(state, target))
            case ["go", str(room)] if is_offered:
                return self._go(state, room)
        raise _Refused(self.bad_action(self.tools))

    def _visible(self, state: State, name: str) -> Thing:
        if found := find_name(name, state.visible):
            return self.objects[found]
        held = find_name(name, state.inventory)
        phrase = self.phrases.only_an_item if held else self.phrases.no_such_object
        raise _Refused(phrase.format(name))

    def _at_hand(self, state: State, name: str) -> Thing:
        held = None if find_name(name, state.visible) else find_name(name, state.inventory)
        if held is None or self.script.is_format_1:
            return self._visible(state, name)
        # An object that it was picked up as says nothing of it now.
        return (
            Thing(name=held)
            if held in self.objects
            else self.script.things.get(held, Thing(name=held))
        )

    def _held(self, state: State, name: str) -> str:
        if found := find_name(name, state.inventory):
            return found
        raise _Refused(self.phrases.not_held.format(name))

    def _responses(self, thing: Thing, tool: str) -> Sequence[Response]:
        is_defined = self.script.things.get(thing.name) is thing
        return self.script.responses.get((thing.name, tool), ()) if is_defined else ()

    def _look(self, state: State, looks: Iterable[Look]) -> Look:
        return next(look for look in looks if self.holds(state, look.when))

    def _described(self, state: State, thing: Thing) -> Outcome:
        if self.script.things.get(thing.name) is not thing:
            return Outcome(True, "")
        look = self._look(state, self.script.looks[thing.name])
        if look.picture is None:
            return Outcome(True, look.message)
        image = Image(look.picture.alt, look.picture.data)
        return Outcome(
            True, self.joined(look.message, image.in_words), images=(image,) * bool(image.url)
        )

    def _examine(self, state: State, thing: Thing) -> Result:
        look, responses = self._described(state, thing), self._responses(thing, EXAMINE)
        if ready := next((r for r in responses if self.is_ready(state, r)), None):
            after, outcome = self._take_effect(state, ready, ())
            texts = [outcome.text]
        else:
            # Plain writing can be read again; the account of a find cannot happen twice.
            after, outcome = state, look
            texts = [
                response.effects.message
                for response in responses
                if response.key in state.fired
                and response.effects.is_only_text
                and self.holds(state, response.when)
            ]
            texts += [r.effects.not_yet_message for r in responses if r.key not in state.fired][:1]
        text = self.joined(look.text, *texts, *self._offers(after, thing))
        return after, replace(outcome, text=text, images=look.images)

    def _offers(self, state: State, thing: Thing) -> list[str]:
        """What a player cannot guess can be done with it."""
        offers = []
        if thing.lock and self._responses(thing, ENTER)[0].key not in state.fired:
            choices = thing.lock.choices or sorted({*thing.lock.sequence})
            sequence = self.phrases.takes_sequence.format(listed(choices))
            offers.append(sequence if thing.lock.sequence else self.phrases.takes_answer)
        topics = [r.words[0] for r in self._responses(thing, TALK) if self.is_ready(state, r)]
        return [
            *offers,
            self.phrases.topics.format(listed(dict.fromkeys(topics))) if topics else "",
        ]

    def _respond(self, state: State, tool: str, word: str, thing: Thing) -> Result:
        answering = [r for r in self._responses(thing, tool) if r.answers(word)]
        ready = next((r for r in answering if self.is_ready(state, r)), None)
        if ready is None:
            raise self._refusal(
                state, tool, thing, [r for r in answering if r.key not in state.fired]
            )
        after, outcome = self._take_effect(state, ready, ready.items)
        if self.script.is_format_1:
            text = self.joined(thing.message, outcome.text)
        else:
            # A thing that only moves on says how it is now.
            look = self._described(after, thing) if tool == DO and not outcome.text else outcome
            outcome = replace(outcome, images=look.images)
            text = self.joined(
                look.text, *(self._offers(after, thing)[-1:] if tool == TALK else ())
            )
        return after, replace(outcome, text=text)

    def _refusal(self, state: State, tool: str, thing: Thing, waiting: list[Response]) -> _Refused:
        if tool == TALK:
            said = "".join(r.effects.not_yet_message for r in waiting[:1]) or self.phrases.no_topic
            return _Refused(self.joined(said, *self._offers(state, thing)[-1:]))
        if not waiting:
            return _Refused(self.phrases.no_effect, permanent=True)
        is_short = not {*waiting[0].items} <= {*state.inventory}
        plain = self.phrases.lacks_items if is_short else self.phrases.not_yet
        return _Refused(waiting[0].effects.not_yet_message or plain)

    def _enter(self, state: State, answer: str, thing: Thing) -> Result:
        responses = self._responses(thing, ENTER)
        if not responses or (right := responses[0]).key in state.fired:
            raise _Refused(self.phrases.no_lock, permanent=True)
        if not self.is_ready(state, right):
            raise _Refused(right.effects.not_yet_message or self.phrases.not_yet)
        answering = (response for response in responses if response.answers(answer))
        if (ready := next((r for r in answering if self.is_ready(state, r)), None)) is None:
            raise _Refused(self.phrases.wrong)
        after, outcome = self._take_effect(state, ready, ())
        plain = self.phrases.opened if ready is right else self.phrases.wrong
        return after, replace(outcome, ok=ready is right, text=outcome.text or plain)

    def _go(self, state: State, name: str) -> Result:
        ways = self.script.ways[self.room(state) or ""]
        if (to := find_name(name, ways)) is None:
            raise _Refused(self.phrases.no_exit.format(name), interrupts=True)
        way = ways[to]
        if not self.holds(state, way.when):
            raise _Refused(way.exit.not_yet_message or self.phrases.blocked, interrupts=True)
        rooms = self.script.vocabulary.labels[ROOM]
        after = self._changed(state, [(ROOM, (rooms.index(to),) * len(rooms))])
        return self._with_visible(after, ()), Outcome(True, way.exit.message)

    def _combine(self, state: State, first: str, second: str) -> Result:
        if first == second and state.inventory.count(first) < 2:
            raise _Refused(self.phrases.held_once.format(first))
        recipe = self.combinations.get(frozenset((first, second)))
        if recipe is None:
            raise _Refused(self.phrases.do_not_combine, permanent=True)
        is_full = state.inventory.count(recipe.result_item) >= MOST_COMBINED
        if is_full and not self.script.is_format_1:
            raise _Refused(self.phrases.too_many)
        lost, gained = recipe.consumed, (recipe.result_item,)
        after = self._with_visible(_traded(state, recipe.id, lost, gained), state.visible)
        text = recipe.message or self.phrases.combined
        return after, Outcome(True, text, gained=gained, lost=lost)

    def _end_gimmick(self, state: State, thing: Thing, won: bool) -> Result:
        if obstacle := self.obstacle(state, thing.name):
            raise _Refused(obstacle)
        if not won:
            ruined = replace(state, ruined=state.ruined | {thing.name})
            return ruined, Outcome(True, self.phrases.ruined)
        [response], gimmick = self._responses(thing, SOLVE), self.objects[thing.name].gimmick
        assert gimmick
        solved = replace(state, solved=state.solved | {thing.name})
        return self._take_effect(solved, response, gimmick.needs)

    def _take_effect(self, state: State, response: Response, used: Iterable[str]) -> Result:
        effects = response.effects
        lost = [] if effects.keep_item else [*used]
        lost = [
            *dict.fromkeys([*lost, *filter(state.inventory.__contains__, effects.items_to_lose)])
        ]
        gained = effects.items_to_retrieve
        if response.repeats:  # it gives no second copy
            kept = _traded(state, "", lost, ()).inventory
            gained = tuple(item for item in dict.fromkeys(gained) if item not in kept)
        after = replace(
            self._changed(_traded(state, effects.id, lost, gained), response.changes),
            hidden_objects=_hiding(
                state.hidden_objects, effects.objects_to_hide, effects.objects_to_show
            ),
            hidden_areas=_hiding(state.hidden_areas, effects.areas_to_hide, effects.areas_to_show),
            fired=state.fired if response.repeats else state.fired | {response.key},
            ending=effects.ending,
        )
        entered = (name for area in effects.areas_to_show for name in self._members.get(area, []))
        after = self._with_visible(after, (*state.visible, *effects.objects_to_show, *entered))
        return after, Outcome(True, effects.message, gained=gained, lost=(*lost,))

    def _changed(self, state: State, changes: Sequence[Change]) -> State:
        values = [*state.values]
        for variable, becomes in changes:
            values[self.positions[variable]] = becomes[values[self.positions[variable]]]
        return replace(state, values=(*values,)) if changes else state

    def _with_visible(self, state: State, candidates: Iterable[str]) -> State:
        conditions = self.script.visible_when
        visible = (
            name
            for name in dict.fromkeys([*candidates, *conditions])
            if name in self.objects
            and name not in state.hidden_objects
            and self.objects[name].area not in state.hidden_areas
            and self.holds(state, conditions.get(name, ALWAYS))
        )
        return replace(state, visible=tuple(visible))

    def _concluded(self, before: State, after: State, outcome: Outcome, action: Action) -> Result:
        """With what has come into view, and any ending."""
        was_visible, is_visible = set(before.visible), set(after.visible)
        has_moved = self.room(after) != self.room(before)
        had = () if has_moved else self.surroundings(before)
        news = [line for line in self.surroundings(after) if line not in had]
        outcome = replace(
            outcome,
            text="\n".join(filter(None, [outcome.text, *news])) if news else outcome.text,
            revealed=tuple(name for name in after.visible if name not in was_visible),
            removed=tuple(name for name in before.visible if name not in is_visible),
            interrupts=has_moved and action.tool != "go",
        )
        automatic = () if action.tool == EXAMINE else self.script.automatic
        following = (ending.name for ending, when in automatic if self.holds(after, when))
        ending = after.ending or GOAL * (GOAL in after.inventory) or next(following, "")
        return self._ended(after, outcome, ending) if ending else (after, outcome)

    def _ended(self, state: State, outcome: Outcome, name: str) -> Result:
        ending = self.script.endings[name]
        label = "" if name == GOAL else self.phrases.ending.format(name)
        text = self.joined(outcome.text, ending.message, label)
        over = replace(outcome, text=text, done=True, won=ending.wins, ending=name)
        return replace(state, ending=name, won=ending.wins), over


def _hiding(hidden: frozenset[str], hide: Sequence[str], show: Sequence[str]) -> frozenset[str]:
    """A copy costs as much as the stage is long, so none is made for nothing."""
    hidden = hidden.union(hide) if hide else hidden
    return hidden.difference(show) if show else hidden


def _traded(state: State, event: str, lost: Iterable[str], gained: Iterable[str]) -> State:
    inventory = list(state.inventory)
    for item in lost:
        inventory.remove(item)
    happened = state.happened | {event} if event else state.happened
    return replace(state, inventory=(*inventory, *gained), happened=happened)
