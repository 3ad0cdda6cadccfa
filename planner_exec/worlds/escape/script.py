"""A stage with its shorthand spelt out and its conditions parsed, for the rules and for `check`."""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, replace
from typing import NamedTuple

from planner_exec.core.environment import Action
from planner_exec.core.errors import InputError, unknown
from planner_exec.core.text import name_key
from planner_exec.worlds.escape.answers import answer_key, is_sequence
from planner_exec.worlds.escape.conditions import ALWAYS, All, Condition, Is, Not, Parser
from planner_exec.worlds.escape.phrases import PHRASES
from planner_exec.worlds.escape.stage import (
    GOAL,
    Effects,
    Ending,
    Exit,
    Lock,
    Picture,
    Reaction,
    Room,
    Stage,
    StageObject,
    Thing,
)
from planner_exec.worlds.escape.variables import ROOM, Change, Mistake, Variable, Vocabulary

EXAMINE, USE, COMBINE = "examine", "use_item", "combine_item"
DO, ENTER, TALK, GO, HINT = "do", "enter", "talk", "go", "hint"
# A gimmick's whole play as one step, won or ruined. No player has these.
SOLVE, FAIL = "solve", "fail"
WRONG = "?"
"""Stands for any wrong answer."""

Place = tuple[str | int, ...]
"""In a stage, by fields' names and positions."""


class StageFault(InputError):
    def __init__(self, place: Place, cause: str) -> None:
        steps = (str(step + 1) if isinstance(step, int) else step for step in place)
        super().__init__(f"{' '.join(steps)}: {cause}")
        self.place, self.cause = place, cause


@dataclass(frozen=True, eq=False)
class Response:
    """What a thing does about one action. The first that is ready answers."""

    tool: str
    thing: str
    words: tuple[str, ...]
    """Any of the items, verbs, answers or topics that it answers to. None is every one."""
    effects: Effects
    key: tuple[str, int]
    """By which it is remembered to have happened."""
    place: Place
    when: Condition = ALWAYS
    """Besides the ids that its effects require."""
    changes: tuple[Change, ...] = ()
    repeats: bool = False
    clues: tuple[str, ...] = ()

    @property
    def items(self) -> tuple[str, ...]:
        """All must be held."""
        return self.words if self.tool == USE else ()

    @property
    def action(self) -> Action:
        word = self.words[:1] or ((WRONG,) if self.tool == ENTER else ())
        return Action(self.tool, (*word, self.thing))

    def answers(self, word: str) -> bool:
        if isinstance(lock := self.effects, Lock) and lock.sequence:
            return is_sequence(word, lock.sequence, lock.choices)
        if self.tool == ENTER:
            return not self.words or answer_key(word) in map(answer_key, self.words)
        if self.tool == USE:
            return word in self.words
        return not self.words or name_key(word) in map(name_key, self.words)


class Look(NamedTuple):
    when: Condition
    message: str
    picture: Picture | None
    place: Place


class Way(NamedTuple):
    to: str
    when: Condition
    exit: Exit


class Script:
    """Raises `StageFault`. Where a stage defines a thing twice, the first definition holds."""

    def __init__(self, stage: Stage) -> None:
        self.stage, self.phrases = stage, PHRASES[stage.spoken_language]
        self.is_format_1 = stage.format_version == 1
        if self.is_format_1 and (place := next(stage.newer_fields(), None)):
            raise StageFault(place, "this needs format_version 2")
        self.things: dict[str, Thing] = {}
        self._places: dict[str, Place] = {}
        for field in ("object_definitions", "items"):
            for position, thing in enumerate(getattr(stage, field)):
                if field == "items" and thing.name in self.things:
                    cause = f"{thing.name!r} is defined already; an item needs a name of its own"
                    raise StageFault((field, position, "name"), cause)
                self.things.setdefault(thing.name, thing)
                self._places.setdefault(thing.name, (field, position))
        self.objects = {n: t for n, t in self.things.items() if isinstance(t, StageObject)}
        self.vocabulary = Vocabulary()
        self.conditions: list[tuple[Place, Condition]] = []
        """Each that the designer wrote."""
        self._parser = Parser(self.vocabulary)
        self.endings = self._endings()
        if not self.is_format_1:
            self._learn_names()

        self.responses: dict[tuple[str, str], list[Response]] = defaultdict(list)
        """By thing and tool."""
        self.looks: dict[str, list[Look]] = {}
        self.visible_when: dict[str, Condition] = {}
        for name, thing in self.things.items():
            for response in self._responses(thing, self._places[name]):
                self.responses[name, response.tool].append(response)
            self.looks[name] = [*self._looks(thing, self._places[name])]
            if isinstance(thing, StageObject) and (thing.visible_when or stage.rooms or thing.room):
                self.visible_when[name] = self._visibility(thing, self._places[name])
        self.responses = dict(self.responses)
        self.room_looks = {
            room.name: [*self._looks(room, ("rooms", n))] for n, room in enumerate(stage.rooms)
        }
        self.ways = self._ways()
        self.automatic = [
            (ending, self._when(ending.when, ("endings", n, "when")))
            for n, ending in enumerate(stage.endings)
            if ending.when
        ]
        self.hints = [
            All(
                (
                    self._when(hint.when, ("hints", n, "when")),
                    Not(self._when(hint.until, ("hints", n, "until"))) if hint.until else ALWAYS,
                )
            )
            for n, hint in enumerate(stage.hints)
        ]

    @property
    def all_responses(self) -> Iterator[Response]:
        return (response for responses in self.responses.values() for response in responses)

    @property
    def verbs(self) -> tuple[str, ...]:
        return tuple(
            {name_key(w): w for r in self.all_responses if r.tool == DO for w in r.words}.values()
        )

    def place_of(self, thing: str) -> Place:
        return self._places[thing]

    def _endings(self) -> dict[str, Ending]:
        endings: dict[str, Ending] = {}
        for position, ending in enumerate(self.stage.endings):
            if endings.setdefault(ending.name, ending) is not ending:
                raise StageFault(("endings", position), f"{ending.name!r} is defined twice")
        if not endings or GOAL in self._item_names():
            endings.setdefault(GOAL, Ending(name=GOAL, kind="good"))
        self.out_of_moves = ""
        if limit := self.stage.move_limit:
            self.out_of_moves = limit.ending or self.phrases.out_of_moves
            if limit.ending:
                _must_be("ending", limit.ending, endings, ("move_limit", "ending"))
            timed_out = Ending(name=self.out_of_moves, kind="bad", message=self.phrases.time_is_up)
            if endings.setdefault(self.out_of_moves, timed_out).wins:
                raise StageFault(("move_limit", "ending"), "running out of moves is a bad ending")
        return endings

    def _all_effects(self) -> Iterator[Effects]:
        for thing in self.things.values():
            topics = getattr(thing, "topics", ())
            choices = (choice for topic in topics for choice in topic.choices)
            locks = (thing.lock, thing.lock and thing.lock.wrong, getattr(thing, "gimmick", None))
            yield from filter(None, (*thing.reactions, *topics, *choices, *locks))

    def _item_names(self) -> list[str]:
        given = (item for effects in self._all_effects() for item in effects.items_to_retrieve)
        return [*dict.fromkeys([*given, *(c.result_item for c in self.stage.item_combinations)])]

    def _learn_names(self) -> None:
        stage, words = self.stage, self.vocabulary
        words.items = {name_key(name): name for name in reversed(self._item_names())}
        ids = [effects.id for effects in self._all_effects()]
        ids += [recipe.id for recipe in stage.item_combinations]
        for event in dict.fromkeys(filter(None, ids)):
            words.named.setdefault(name_key(event), Variable("event", event))
        for position, flag in enumerate(stage.flags):
            with _at("flags", position):
                words.add(Variable("flag", flag), ("off", "on"))
        for position, counter in enumerate(stage.counters):
            with _at("counters", position):
                words.add(Variable("counter", counter.name), (*map(str, range(counter.top + 1)),))
        for name, thing in self.things.items():
            if thing.states:
                with _at(*self._places[name], "states"):
                    _must_differ("state", thing.states)
                    if len(thing.states) < 2:
                        raise Mistake("give two states or more, as in `states: [on, off]`")
                    words.add(Variable("state", name), (*thing.states,))
            if topics := [topic.name for topic in getattr(thing, "topics", ()) if topic.choices]:
                words.labels[Variable("topic", name)] = ("", *topics)
        if stage.rooms:
            with _at("rooms"):
                _must_differ("room", [room.name for room in stage.rooms])
            words.labels[ROOM] = tuple(room.name for room in stage.rooms)

    def _responses(self, thing: Thing, place: Place) -> Iterator[Response]:
        numbers = iter(range(len(thing.reactions), 10**9))

        def response(tool: str, words: Iterable[str], effects: Effects, at: Place) -> Response:
            position = at[-1] if at[-2] == "reactions" else next(numbers)
            found = Response(tool, thing.name, (*words,), effects, (thing.name, int(position)), at)
            return found if self.is_format_1 else self._with_conditions(found)

        for position, reaction in live_reactions(thing):
            at = (*place, "reactions", position)
            if reaction.answer and not thing.lock:
                raise StageFault((*at, "answer"), f"{thing.name!r} has no lock to answer")
            if not reaction.answer:
                tool, words = _trigger(reaction)
                if tool == USE and not isinstance(thing, StageObject):
                    raise StageFault(at, "to use one item on another, write a combination")
                yield response(tool, words, reaction, at)
        if thing.verb:
            if not thing.states:
                raise StageFault(
                    (*place, "verb"),
                    "this moves a thing on to its next state, and "
                    "it has no states; put the verb in a reaction instead",
                )
            turning = Reaction(verb=thing.verb)
            size = len(thing.states)
            change = Variable("state", thing.name), tuple((n + 1) % size for n in range(size))
            yield replace(response(DO, [thing.verb], turning, (*place, "verb")), changes=(change,))
        if lock := thing.lock:
            right = response(ENTER, _answers(lock, (*place, "lock")), lock, (*place, "lock"))
            yield replace(right, clues=lock.clues)
            wrong = [
                response(ENTER, reaction.answer, reaction, (*place, "reactions", position))
                for position, reaction in live_reactions(thing)
                if reaction.answer
            ]
            if lock.wrong:
                last = response(ENTER, (), lock.wrong, (*place, "lock", "wrong"))
                wrong.append(replace(last, repeats=True))
            yield from wrong
        if isinstance(thing, StageObject):
            if gimmick := thing.gimmick:
                solving = response(SOLVE, (), gimmick, (*place, "gimmick"))
                yield replace(solving, clues=gimmick.clues)
            number = 0
            for position, topic in enumerate(thing.topics):
                number += bool(topic.choices)
                at = (*place, "topics", position)
                asking = response(TALK, [topic.name], topic, at)
                choices = [
                    response(TALK, [choice.name], choice, (*at, "choices", n))
                    for n, choice in enumerate(topic.choices)
                ]
                yield from self._conversation(asking, number, choices)

    def _conversation(
        self, asking: Response, number: int, choices: list[Response]
    ) -> Iterator[Response]:
        """A topic opens its choices, and making one closes them."""
        if not choices:
            yield asking
            return
        variable = Variable("topic", asking.thing)
        labels = self.vocabulary.labels[variable]
        yield replace(asking, changes=(*asking.changes, (variable, (number,) * len(labels))))
        for choice in choices:
            yield replace(
                choice,
                when=All((Is(variable, frozenset([number])), choice.when)),
                changes=(*choice.changes, (variable, (0,) * len(labels))),
            )

    def _with_conditions(self, response: Response) -> Response:
        effects, place = response.effects, response.place
        if response.tool == EXAMINE and (effects.operates or GOAL in effects.items_to_retrieve):
            cause = "looking may not change a state, take an item away, move or end the game; "
            raise StageFault(place, f"{cause}give this reaction a verb, such as `verb: press`")
        changes = []
        for name, word in effects.sets.items():
            with _at(*place, "sets", name):
                changes.append(self.vocabulary.change(name, word))
        with _at(*place, "sets"):
            _must_differ("name", effects.sets)
        if effects.go_to:
            with _at(*place, "go_to"):
                room = self.vocabulary.value(ROOM, effects.go_to)
            changes.append((ROOM, (room,) * len(self.stage.rooms)))
        if effects.ending:
            _must_be("ending", effects.ending, self.endings, (*place, "ending"))
        repeats = getattr(effects, "repeat", None)
        if repeats is None:
            can_repeat = response.tool in (DO, TALK) or (
                isinstance(effects, Reaction) and effects.answer
            )
            repeats = bool(can_repeat) and not effects.items_to_retrieve
        when = self._when(effects.when, (*place, "when"))
        return replace(response, when=when, changes=(*changes,), repeats=repeats)

    def _looks(self, part: Thing | Room, place: Place) -> Iterator[Look]:
        """The first that holds is shown."""
        picture = getattr(part, "picture", None)
        for position, description in enumerate(part.descriptions):
            at = (*place, "descriptions", position)
            if isinstance(part, Room) and description.picture:
                raise StageFault((*at, "picture"), "put a room's picture on an object in it")
            when = self._when(description.when, (*at, "when"))
            yield Look(when, description.message, description.picture, at)
        if isinstance(part, Thing):
            for number, (state, text) in enumerate(part.states.items()):
                if text or part.verb:
                    plain = self.phrases.space.join([part.message, self.phrases.now.format(state)])
                    when = Is(Variable("state", part.name), frozenset([number]))
                    yield Look(when, text or plain.strip(), picture, (*place, "states", state))
        yield Look(ALWAYS, part.message, picture, place)

    def _visibility(self, thing: StageObject, place: Place) -> Condition:
        when = self._when(thing.visible_when, (*place, "visible_when"))
        if not (self.stage.rooms or thing.room):
            return when
        if not thing.room:
            raise StageFault(place, f"say which room {thing.name!r} is in, with `room`")
        with _at(*place, "room"):
            return All((Is(ROOM, frozenset([self.vocabulary.value(ROOM, thing.room)])), when))

    def _ways(self) -> dict[str, dict[str, Way]]:
        rooms = self.stage.rooms
        ways: dict[str, dict[str, Way]] = {room.name: {} for room in rooms}
        for number, room in enumerate(rooms):
            for position, way in enumerate(room.exits):
                at: Place = ("rooms", number, "exits", position)
                with _at(*at):
                    to = rooms[self.vocabulary.value(ROOM, way.to)].name
                    if to == room.name or to in ways[room.name]:
                        raise Mistake(f"{room.name!r} cannot have another exit to {to!r}")
                ways[room.name][to] = Way(to, self._when(way.when, (*at, "when")), way)
        two_way = [(a, b) for a in ways for b in ways[a] if not ways[a][b].exit.one_way]
        for start, end in two_way:
            ways[end].setdefault(start, Way(start, ALWAYS, Exit(to=start)))
        return ways

    def _when(self, texts: tuple[str, ...], place: Place) -> Condition:
        if not texts:
            return ALWAYS
        parts = []
        for position, text in enumerate(texts):
            with _at(*place, position):
                parts.append(self._parser.parse(text))
        self.conditions.append((place, parts[0] if len(parts) == 1 else All((*parts,))))
        return self.conditions[-1][1]


def live_reactions(thing: Thing, item: str | None = None) -> list[tuple[int, Reaction]]:
    """With their positions. One with the action and conditions of an earlier one never fires."""
    first: dict[object, tuple[int, Reaction]] = {}
    for position, reaction in enumerate(thing.reactions):
        if item in (None, reaction.required_item):
            # A designer who asks for one that does not repeat wants the next to follow it.
            is_in_turn = reaction.verb or reaction.repeat is False
            trigger = (_trigger(reaction), frozenset(reaction.requires), reaction.when)
            first.setdefault(position if is_in_turn else trigger, (position, reaction))
    return list(first.values())


def _trigger(reaction: Reaction) -> tuple[str, tuple[str, ...]]:
    if items := (*filter(None, [reaction.required_item]), *reaction.required_items):
        return USE, tuple(dict.fromkeys(items))
    if reaction.answer:
        return ENTER, reaction.answer
    return (DO, (reaction.verb,)) if reaction.verb else (EXAMINE, ())


def _answers(lock: Lock, place: Place) -> tuple[str, ...]:
    if not all(map(answer_key, lock.answer)):
        raise StageFault((*place, "answer"), "punctuation does not count; make this a sequence")
    return lock.answer or (" ".join(lock.sequence),)


def _must_be(kind: str, name: str, known: Iterable[str], place: Place) -> None:
    if name not in known:
        raise StageFault(place, unknown(kind, name, known))


def _must_differ(kind: str, names: Iterable[str]) -> None:
    seen: set[str] = set()
    for name in names:
        if name_key(name) in seen:
            raise Mistake(f"the {kind} {name!r} is given twice")
        seen.add(name_key(name))


@contextmanager
def _at(*place: str | int) -> Iterator[None]:
    try:
        yield
    except Mistake as mistake:
        raise StageFault(place, str(mistake)) from None
