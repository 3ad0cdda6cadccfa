"""Whether a designer's notes still describe the stage."""

from collections.abc import Iterator

from planner_exec.core.environment import Action
from planner_exec.core.notation import written
from planner_exec.core.text import find_name, name_key
from planner_exec.worlds.escape.checking.definitions import defined_names, suggestion
from planner_exec.worlds.escape.checking.puzzle import Puzzle
from planner_exec.worlds.escape.checking.verdict import Problem
from planner_exec.worlds.escape.rules import SOLVE, TOOLS, Rules
from planner_exec.worlds.escape.stage import Notes

_ARGUMENT_KINDS = {
    tool.name: ["item" if p.among == "inventory" else "object" for p in tool.parameters]
    for tool in TOOLS
} | {SOLVE: ["gimmick"]}


def noted_route(notes: Notes) -> list[Action]:
    return [_action(step) for step in notes.route]


def stale_notes(notes: Notes, puzzle: Puzzle) -> Iterator[Problem]:
    return (Problem("notes", "warning", message) for message in _faults(notes, puzzle))


def _faults(notes: Notes, puzzle: Puzzle) -> Iterator[str]:
    known = defined_names(puzzle)
    things = [*known["object"], *known["item"]]
    for name in notes.red_herrings:
        if not find_name(name, things):
            yield f"The red herring {name!r} is no object or item{suggestion(name, things)}"
    if notes.route and (fault := _route_fault(noted_route(notes), puzzle.rules)):
        yield f"The route in the notes does not win: {fault}"
    for number, hint in enumerate(notes.hints, 1):
        step, source = _action(hint.step), _action(hint.source)
        if fault := _naming_fault(step, known) or _naming_fault(source, known):
            yield f"Hint {number} in the notes {fault}"
        elif not any(name_key(hint.quote) in name_key(r) for r in _replies(source, puzzle.rules)):
            yield f"Hint {number} in the notes quotes {hint.quote!r}, not in {written(source)}."


def _action(noted: tuple[str, ...]) -> Action:
    return Action(noted[0], noted[1:])


def _route_fault(route: list[Action], rules: Rules) -> str | None:
    state = rules.start
    for number, action in enumerate(route, 1):
        state, outcome = rules.apply(state, action)
        if not outcome.ok:
            return f"step {number}, {written(action)}, fails. {outcome.text}"
    return None if state.won else "it ends before the goal."


def _naming_fault(action: Action, known: dict[str, list[str]]) -> str | None:
    kinds = _ARGUMENT_KINDS.get(action.tool, [])
    if len(kinds) != len(action.args):
        return f"has {written(action)}, which is not an action of the game."
    for kind, name in zip(kinds, action.args, strict=True):
        if not find_name(name, known[kind]):
            return f"names the {kind} {name!r}, which does not exist{suggestion(name, known[kind])}"
    return None


def _replies(action: Action, rules: Rules) -> list[str]:
    """Every text that the action can be answered with."""
    keys = [name_key(name) for name in action.args]
    if action.tool == "combine_item":
        recipes = rules.combinations.items()
        return ["", *(r.message for pair, r in recipes if set(map(name_key, pair)) == set(keys))]
    thing = rules.objects[find_name(action.args[-1], rules.objects) or ""]
    if action.tool == SOLVE and thing.gimmick:
        return [thing.gimmick.message, thing.gimmick.not_yet_message]
    item = keys[0] if action.tool == "use_item" else ""
    reactions = [r for r in thing.reactions if name_key(r.required_item) == item]
    texts = ["", *(text for r in reactions for text in (r.message, r.not_yet_message))]
    return [thing.message + rules.phrases.space + text for text in texts]
