"""Faults that show without playing: things defined twice, and names that refer to nothing."""

from collections import Counter, defaultdict
from collections.abc import Collection, Iterator, Mapping

from planner_exec.core.errors import nearest
from planner_exec.core.notation import written
from planner_exec.core.text import name_key
from planner_exec.worlds.escape.checking.moves import Fact, members
from planner_exec.worlds.escape.checking.puzzle import Puzzle
from planner_exec.worlds.escape.checking.verdict import Problem, some
from planner_exec.worlds.escape.rules import Rules, live_reactions
from planner_exec.worlds.escape.stage import Stage

LACK = {
    "item": "which nothing gives",
    "object": "which is not defined",
    "area": "which is not defined",
    "event": "which is no reaction's or combination's id",
    "clue": "which is neither an object nor an id",
}


def suggestion(name: str, known: Collection[str]) -> str:
    guess = nearest(name, known)
    return f"; did you mean {guess!r}?" if guess else "."


def defined_names(puzzle: Puzzle) -> dict[str, list[str]]:
    """The names that exist, by kind."""
    rules = puzzle.rules
    given = [fact for fact, givers in zip(puzzle.facts, puzzle.givers, strict=True) if givers]
    events = [fact.name for fact in given if fact.kind == "event"]
    return {
        "item": [fact.name for fact in given if fact.kind == "item"],
        "event": events,
        "clue": [*rules.objects, *events],
        "gimmick": [name for name, thing in rules.objects.items() if thing.gimmick],
        "object": list(rules.objects),
        "area": [*rules.areas, *(thing.area for thing in rules.objects.values() if thing.area)],
    }


def duplicates(stage: Stage, rules: Rules, known: Mapping[str, list[str]]) -> Iterator[Problem]:
    defined = {
        "object": [repr(thing.name) for thing in stage.object_definitions],
        "area": [repr(area.name) for area in stage.areas],
        "combination of": [
            " and ".join(map(repr, sorted((recipe.item1, recipe.item2))))
            for recipe in stage.item_combinations
        ],
    }
    for kind, names in defined.items():
        for name, times in Counter(names).items():
            if times > 1:
                message = f"The {kind} {name} is defined {times} times; only the first counts."
                yield Problem("duplicate", "error", message)
    for thing in rules.script.things.values():
        live = dict(live_reactions(thing))
        for position, reaction in enumerate(thing.reactions):
            if position not in live:
                item = reaction.required_item
                message = (
                    f"Reaction {position + 1} of {thing.name!r} never fires: it duplicates "
                    f"an earlier reaction to {repr(item) if item else 'examine'}."
                )
                yield Problem("duplicate", "error", message)
    for kind in ("object", "item"):
        spellings = defaultdict(list)
        for name in known[kind]:
            spellings[name_key(name)].append(repr(name))
        for alike in spellings.values():
            if len(alike) > 1:
                message = f"The {kind}s {some(alike)} differ only in case, width or spacing."
                yield Problem("duplicate", "warning", message)


def dangling(puzzle: Puzzle) -> Iterator[Problem]:
    known = defined_names(puzzle)
    existing = {(kind, name) for kind, names in known.items() for name in names}
    for number, fact in enumerate(puzzle.facts):
        if fact not in existing:
            users = puzzle.needers[number] | puzzle.givers[number] | puzzle.takers[number]
            actions = some(written(puzzle.moves[index].action) for index in members(users))
            message = f"{actions} names {described(fact)}, {LACK[fact.kind]}"
            yield Problem("dangling", "error", message + suggestion(fact.name, known[fact.kind]))
    declared = puzzle.rules.areas
    for thing in puzzle.rules.objects.values():
        if thing.area and thing.area not in declared:
            message = f"{thing.name!r} is in the area {thing.area!r}, which is not under areas"
            yield Problem("dangling", "error", message + suggestion(thing.area, declared))


def described(fact: Fact) -> str:
    return f"the {'gimmick of' if fact.kind == 'gimmick' else fact.kind} {fact.name!r}"
