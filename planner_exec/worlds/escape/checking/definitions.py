"""Faults that show without playing: things defined twice, and names that refer to nothing."""

from collections import Counter, defaultdict
from collections.abc import Collection, Iterator, Mapping, Sequence

from planner_exec.core.environment import Action
from planner_exec.core.errors import nearest
from planner_exec.core.text import name_key
from planner_exec.worlds.escape.checking.moves import Fact, members
from planner_exec.worlds.escape.checking.puzzle import Puzzle
from planner_exec.worlds.escape.checking.verdict import Problem
from planner_exec.worlds.escape.rules import Rules, live_reactions
from planner_exec.worlds.escape.stage import Stage
from planner_exec.worlds.messages import Message, joined, named, say, some


def suggestion(name: str, known: Collection[str], phrase: str = "guess") -> Message:
    """The end of a sentence about a name that refers to nothing."""
    guess = nearest(name, known)
    return say(phrase, name=guess) if guess else say("no guess")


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
        "object": [named(thing.name) for thing in stage.object_definitions],
        "area": [named(area.name) for area in stage.areas],
        "combination": [
            joined(map(named, sorted((recipe.item1, recipe.item2))), "and")
            for recipe in stage.item_combinations
        ],
    }
    for kind, names in defined.items():
        for name, times in Counter(names).items():
            if times > 1:
                message = say("defined again", kind=say(kind), name=name, n=times)
                yield Problem("duplicate", "error", message)
    for thing in rules.script.things.values():
        live = dict(live_reactions(thing))
        for position, reaction in enumerate(thing.reactions):
            if position not in live:
                item = reaction.required_item
                trigger = named(item) if item else say("examine")
                message = say("never fires", n=position + 1, name=thing.name, trigger=trigger)
                yield Problem("duplicate", "error", message)
    for kind in ("object", "item"):
        spellings = defaultdict(list)
        for spelling in known[kind]:
            spellings[name_key(spelling)].append(named(spelling))
        for alike in spellings.values():
            if len(alike) > 1:
                message = say("alike", kind=say(kind), names=some(alike))
                yield Problem("duplicate", "warning", message)


def dangling(puzzle: Puzzle) -> Iterator[Problem]:
    known = defined_names(puzzle)
    existing = {(kind, name) for kind, names in known.items() for name in names}
    for number, fact in enumerate(puzzle.facts):
        if fact not in existing:
            users = puzzle.needers[number] | puzzle.givers[number] | puzzle.takers[number]
            actions = some(puzzle.moves[index].action for index in members(users))
            yield dangling_name(actions, fact, known)
    declared = puzzle.rules.areas
    for thing in puzzle.rules.objects.values():
        if thing.area and thing.area not in declared:
            guess = suggestion(thing.area, declared)
            message = say("undeclared area", name=thing.name, area=thing.area, guess=guess)
            yield Problem("dangling", "error", message)


def dangling_name(by: Message | Action, fact: Fact, known: Mapping[str, list[str]]) -> Problem:
    lack, guess = say(f"no {fact.kind}"), suggestion(fact.name, known[fact.kind])
    message = say("dangling", by=by, what=described(fact), lack=lack, guess=guess)
    return Problem("dangling", "error", message)


def listings(kind: str, lists: Mapping[str, Sequence[Message | Action]]) -> Iterator[Problem]:
    """A warning for each list that is not empty, under the phrase that is its key."""
    for what, names in lists.items():
        if names:
            yield Problem(kind, "warning", say("listing", what=say(what), names=some(names, 50)))


def described(fact: Fact) -> Message:
    if fact.kind == "gimmick":
        return say("gimmick of", name=fact.name)
    return say("the", kind=say(fact.kind), name=fact.name)
