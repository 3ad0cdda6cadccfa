"""Whether a designer's notes still describe the stage."""

from collections.abc import Iterator

from planner_exec.core.environment import Action
from planner_exec.core.text import find_name, name_key
from planner_exec.worlds.escape.checking.definitions import suggestion
from planner_exec.worlds.escape.checking.verdict import Problem
from planner_exec.worlds.escape.rules import SOLVE, Rules
from planner_exec.worlds.escape.script import COMBINE, GO
from planner_exec.worlds.escape.stage import Notes
from planner_exec.worlds.messages import joined, named, say

_KINDS = {"inventory": "item", "visible": "object", "either": "thing", None: ""}


def noted_route(notes: Notes) -> list[Action]:
    return [_action(step) for step in notes.route]


def stale_notes(notes: Notes, rules: Rules, known: dict[str, list[str]]) -> Iterator[Problem]:
    return (Problem("notes", "warning", message) for message in _faults(notes, rules, known))


def _faults(notes: Notes, rules: Rules, known: dict[str, list[str]]) -> Iterator[str]:
    spellings = {kind: {*map(name_key, names)} for kind, names in known.items()}
    things = [*known["object"], *known["item"]]
    for name in notes.red_herrings:
        if not find_name(name, things):
            yield say("stale herring", name=name, guess=suggestion(name, things))
    if notes.route and (fault := _route_fault(noted_route(notes), rules)):
        yield say("stale route", fault=fault)
    for number, hint in enumerate(notes.hints, 1):
        step, source = _action(hint.step), _action(hint.source)
        if fault := next(_naming_faults([step, source], rules, known, spellings), None):
            yield say("stale hint", n=number, fault=fault)
        elif not any(name_key(hint.quote) in name_key(r) for r in _replies(source, rules)):
            yield say(
                "stale hint", n=number, fault=say("misquotes", text=hint.quote, action=source)
            )


def _action(noted: tuple[str, ...]) -> Action:
    return Action(noted[0], noted[1:])


def _route_fault(route: list[Action], rules: Rules) -> str | None:
    state = rules.start
    for number, action in enumerate(route, 1):
        state, outcome = rules.apply(state, action)
        if not (outcome.ok or outcome.won):
            return say("step fails", n=number, action=action, text=outcome.text)
    return None if state.won else say("ends early")


def _naming_faults(
    actions: list[Action], rules: Rules, known: dict[str, list[str]], spellings: dict[str, set[str]]
) -> Iterator[str]:
    kinds = {tool.name: [_KINDS[p.among] for p in tool.parameters] for tool in rules.tools}
    kinds |= {SOLVE: ["gimmick"]} | ({GO: ["room"]} if GO in kinds else {})
    for action in actions:
        if len(kinds.get(action.tool, ())) != len(action.args):
            words = joined(map(named, action.as_list()), "space")
            yield say("no such action", words=words, action=action)
            continue
        for kind, name in zip(kinds[action.tool], action.args, strict=True):
            if kind and name_key(name) not in spellings[kind]:
                what = say("the", kind=say(kind), name=name)
                yield say("no such name", what=what, guess=suggestion(name, known[kind]))


def _replies(action: Action, rules: Rules) -> list[str]:
    """Every text that the action can be answered with."""
    script, keys = rules.script, [name_key(name) for name in action.args]
    if action.tool == COMBINE:
        if recipe := rules.combinations.get(frozenset(action.args)):
            return [recipe.message]
        recipes = rules.combinations.items()
        return ["", *(r.message for pair, r in recipes if set(map(name_key, pair)) == set(keys))]
    if action.tool == GO:
        room = find_name(action.args[0], script.ways) or ""
        ways = [ways[room].exit for ways in script.ways.values() if room in ways]
        said = (text for way in ways for text in (way.message, way.not_yet_message))
        return [*said, *(look.message for look in script.room_looks[room])]
    target = action.args[-1]
    name = target if target in script.things else find_name(target, script.things) or ""
    texts = [""]
    for response in script.responses.get((name, action.tool), ()):
        if len(keys) == 1 or response.answers(find_name(keys[0], response.words) or keys[0]):
            texts += [response.effects.message, response.effects.not_yet_message]
    if action.tool == SOLVE:
        return texts
    looks = [
        rules.joined(look.message, look.picture.alt if look.picture else "")
        for look in script.looks.get(name, ())
    ]
    return [look + rules.phrases.space + text for look in looks or [""] for text in texts]
