"""Names that refer to nothing, and the parts of a stage that no play reaches."""

from collections.abc import Iterator, Sequence
from typing import Any

from planner_exec.core.environment import Action
from planner_exec.worlds.escape.checking.definitions import dangling_name, listings
from planner_exec.worlds.escape.checking.moves import Fact, Kind
from planner_exec.worlds.escape.checking.stateful.space import Space
from planner_exec.worlds.escape.checking.stateful.transitions import Translation
from planner_exec.worlds.escape.checking.verdict import Problem
from planner_exec.worlds.escape.conditions import ALWAYS, All, Condition, Not
from planner_exec.worlds.escape.script import Look, Place
from planner_exec.worlds.escape.spellings import KEYS
from planner_exec.worlds.escape.stage import GOAL, Stage
from planner_exec.worlds.messages import Message, joined, named, say

_IN_JAPANESE = {key: word for word, key in KEYS.items()} | {"gimmick": "ギミック"}


def defined_names(translation: Translation) -> dict[str, list[str]]:
    script, events = translation.script, sorted(translation.ids)
    items = [*dict.fromkeys(item for t in translation.transitions for item in t.items)]
    return {
        "item": items,
        "event": events,
        "clue": [*script.things, *events],
        "gimmick": [name for name, thing in script.objects.items() if thing.gimmick],
        "object": [*script.objects],
        "thing": [*script.objects, *items],
        "room": [*script.ways],
        "area": [*translation.rules.areas],
    }


def dangling(translation: Translation, known: dict[str, list[str]]) -> Iterator[Problem]:
    script = translation.script
    uses: list[tuple[Message | Action, Kind, str]] = []
    by: Message | Action
    for response in script.all_responses:
        effects, by = response.effects, response.action
        lists: dict[Kind, Sequence[str]] = {
            "item": (*response.items, *getattr(effects, "needs", ()), *effects.items_to_lose),
            "object": (*effects.objects_to_show, *effects.objects_to_hide),
            "area": (*effects.areas_to_show, *effects.areas_to_hide),
            "event": effects.requires,
            "clue": response.clues,
        }
        uses += ((by, kind, name) for kind, names in lists.items() for name in names)
    for recipe in translation.rules.combinations.values():
        by = say("combination for", name=recipe.result_item)
        uses += ((by, "item", item) for item in (recipe.item1, recipe.item2))
    uses += ((say("list of items"), "item", item.name) for item in script.stage.items)
    uses += ((named(o.name), "area", o.area) for o in script.objects.values() if o.area)
    existing = {(kind, name) for kind, names in known.items() for name in names}
    for by, kind, name in dict.fromkeys(uses):
        if (kind, name) not in existing:
            yield dangling_name(by, Fact(kind, name), known)


def unreached(space: Space, items: list[str]) -> Iterator[Problem]:
    translation, script = space.translation, space.translation.script

    def is_never(condition: Condition) -> bool:
        return not (space.reached & space.sets.where(condition)).satisfiable()

    def unseen(looks: list[Look], at_hand: Condition) -> Iterator[Message]:
        for n, look in enumerate(looks):
            first = All((at_hand, look.when, *(Not(other.when) for other in looks[:n])))
            # A plain message need not show where every state has a description of its own.
            if look.when is not ALWAYS and is_never(first) and not is_never(at_hand):
                yield spoken(script.stage, look.place)

    happening = [t for t in translation.transitions if not is_never(t.guard)]
    happens, given = {t.response or t for t in happening}, {i for t in happening for i in t.items}
    idle = [t for t in translation.transitions if (t.response or t) not in happens]
    idle = [t for t in idle if t.response or t.items]
    lists: dict[str, Sequence[Message | Action]] = {
        "unentered rooms": [
            named(room) for room in script.ways if is_never(translation.in_room(room))
        ],
        "unseen objects": [
            named(name) for name in script.objects if is_never(translation.at_hand(name))
        ],
        "unobtained items": [named(i) for i in items if i not in (*given, GOAL)],
        "idle reactions": [t.action for t in idle],
        "unshown texts": [
            *(
                t
                for n, looks in script.looks.items()
                for t in unseen(looks, translation.at_hand(n))
            ),
            *(t for n, ls in script.room_looks.items() for t in unseen(ls, translation.in_room(n))),
            *(
                spoken(script.stage, ("hints", n))
                for n, when in enumerate(script.hints)
                if is_never(All((when, *map(Not, script.hints[:n]))))
            ),
        ],
    }
    yield from listings("unreachable", lists)
    # An ending's condition holds only once the game is over, and a hint's may end with it.
    never = [
        p for p, c in script.conditions if p[0] != "endings" and p[-1] != "until" and is_never(c)
    ]
    places = [spoken(script.stage, place) for place in never]
    yield from listings("never-holds", {"false conditions": places})


def spoken(stage: Stage, place: Place) -> Message:
    """Such as `'stove' reactions 2 when`."""
    words: list[str] = []
    part: Any = stage
    for step in place:
        is_key = isinstance(step, int) or isinstance(part, dict)
        part = part[step] if is_key else getattr(part, str(step))
        if isinstance(step, int) and (name := getattr(part, "name", None)):
            words[-1] = named(name)
        elif isinstance(step, int):
            words.append(str(step + 1))
        else:
            key = step.replace("_", " ")
            words.append(say("key", en=key, ja=step if is_key else _IN_JAPANESE.get(key, key)))
    if isinstance(part, tuple) and (text := joined(part, "and also")):
        words.append(say("condition", text=text))
    return joined(words, "space")
