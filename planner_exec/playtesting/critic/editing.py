"""Edits to a copy of a stage, each kept only if `check` finds that it does no harm."""

import json
import re
from collections import Counter
from collections.abc import Iterable, Iterator
from difflib import unified_diff
from itertools import count
from typing import Any, Literal

from pydantic import BaseModel, ConfigDict

from planner_exec.core.environment import Action
from planner_exec.core.notation import written
from planner_exec.core.text import name_key, sentences
from planner_exec.playtesting.results import Edit
from planner_exec.worlds.escape.checking import Verdict, check
from planner_exec.worlds.escape.checking.notes import stale_notes
from planner_exec.worlds.escape.checking.stateful.transitions import Translation
from planner_exec.worlds.escape.checking.stateful.unreached import defined_names
from planner_exec.worlds.escape.rules import Rules
from planner_exec.worlds.escape.stage import Hint, NotedAction, Notes, Stage

PREMISE = "room_state"
Kind = Literal["reword", "add_reaction", "keep_item", "require", "hide"]
Part = dict[str, Any]
"""A stage, object, reaction or combination, with the keys of its file."""

_VERBS = "use|put|place|pour|insert|apply|combine|attach|tie|give|fit|press|rub|drop|set|try"
_DIRECTIVE = re.compile(
    rf"(?:^|[,:;\"“]|\b(?:you|must|should|to|just|then|and|now|please))\s*(?:{_VERBS})\b"
    r"|\b(?:opens|unlocks)\b"
    r"|使[えうっお]|使用|組み合わせ|入れ[ろよるて]|かけ[ろよるて]|置[けくい]|注[げぐい]|差し込"
    r"|ください|なさい|ましょう|せよ|しろ"
)


class Change(BaseModel):
    """An edit as it is proposed. `at` is the action that the edited part answers."""

    model_config = ConfigDict(frozen=True)

    kind: Kind
    at: NotedAction | None = None
    """None is the premise."""
    old: str = ""
    new: str = ""
    after: NotedAction | None = None
    hints_at: NotedAction | None = None
    why: str = ""


class _Rejected(Exception):
    """Why a change cannot be made."""


class Revision:
    """A stage and the changes made to it so far."""

    def __init__(self, verdict: Verdict) -> None:
        self.original = verdict.stage
        self._verdict = verdict

    @property
    def stage(self) -> Stage:
        return self._verdict.stage

    def attempt(self, change: Change) -> Edit:
        place = _written(change.at) if change.at else PREMISE
        document = self.stage.model_dump()
        try:
            old, new = _apply(change, document)
            edited = Stage.model_validate(document).using(*self.stage.plugins)
            if edited.to_json() == self.stage.to_json():
                raise _Rejected("It changes nothing.")
            verdict = check(_with_notes_in_step(edited, self.stage, change))
            if harm := next(_harms(self._verdict, verdict, change), None):
                raise _Rejected(harm)
        except _Rejected as reason:
            proposed = change.new if change.kind == "reword" else change.new or change.kind
            return Edit(place, change.old, proposed, change.why, rejected=str(reason))
        self._verdict = verdict
        fresh = set(map(str.strip, sentences(new))) - set(map(str.strip, sentences(old)))
        blunt = bool(change.new) and any(states_answer(s, self.stage, change.at) for s in fresh)
        return Edit(place, old, new, change.why, gives_answer=blunt)

    def diff(self) -> str:
        before, after = (
            json.dumps(stage.to_json(), indent=2, ensure_ascii=False).split("\n")
            for stage in (self.original, self.stage)
        )
        lines = unified_diff(before, after, "original", "revised", lineterm="")
        return "".join(f"{line}\n" for line in lines)


def hint_fault(hint: Hint, stage: Stage) -> str:
    """What is wrong with the hint's names or quotation, if anything."""
    translation = Translation(Rules(stage))
    problems = stale_notes(Notes(hints=(hint,)), translation.rules, defined_names(translation))
    return next((p.message.replace("Hint 1 in the notes", "It", 1) for p in problems), "")


def action_key(action: Iterable[str]) -> tuple[str, ...]:
    """What two spellings of one action share. A combination works in either order."""
    tool, *names = map(name_key, action)
    return (tool, *(sorted(names) if tool == "combine_item" else names))


def states_answer(sentence: str, stage: Stage, at: NotedAction | None = None) -> bool:
    """Whether it names both halves of a step, as an instruction. Its own object goes unsaid."""
    text = name_key(sentence)
    here = name_key(at[-1]) if at and at[0] != "combine_item" else None
    steps = [(recipe.item1, recipe.item2) for recipe in stage.item_combinations]
    steps += (
        (reaction.required_item, thing.name)
        for thing in stage.object_definitions
        for reaction in thing.reactions
        if reaction.required_item and (reaction.id or not reaction.is_only_text)
    )
    return bool(_DIRECTIVE.search(text)) and any(
        _mentions(text, item) and (name_key(target) == here or _mentions(text, target))
        for item, target in steps
    )


def _mentions(text: str, name: str) -> bool:
    """The last word will do: "the locker" is the deck locker, and 鍵 is 銀の鍵."""
    noun = re.split("[ の](?=.)", name_key(name))[-1]
    return bool(re.search(rf"(?<![a-z]){re.escape(noun)}s?(?![a-z])", text))


def _apply(change: Change, stage: Part) -> tuple[str, str]:
    """Change the document, and say what the edited part was and is."""
    match change.kind, change.at:
        case "reword", at:
            return _reword(_texts(stage, at), change.old, change.new)
        case "add_reaction", ("use_item", item, target) as at if change.new:
            if any(action_key(at) == action_key(known) for known, _ in _answers(stage)):
                raise _Rejected(f"{_written(at)} already has a reaction; reword it.")
            reaction = {"required item": _item(stage, item), "message": change.new}
            _object(stage, target)["reactions"] += (reaction | {"keep item": True},)
            return "", change.new
        case "keep_item", ("use_item" | "solve", *_) as at:
            for part in _parts(stage, at):
                part["keep item"] = True
            return "keep item: false", "keep item: true"
        case "keep_item", ("combine_item", item, _) as at:
            _parts(stage, at)[0]["keep"] = kept = _item(stage, item)
            return "", f"keep: {kept}"
        case "require", ("examine" | "use_item" | "solve", *_) as at if change.after:
            event = _event(stage, _parts(stage, change.after)[0])
            for part in _parts(stage, at):
                part["requires"] = tuple(dict.fromkeys((*part["requires"], event)))
                part["not yet message"] = change.new or part["not yet message"]
            return "", f"requires: {_written(change.after)}. {change.new}".removesuffix(". ")
        case "hide", ("examine", target):
            _object(stage, target)["hidden"] = True
            return "hidden: false", "hidden: true"
    raise _Rejected(f"It does not have the form of {change.kind}.")


def _reword(texts: list[tuple[Part, str]], old: str, new: str) -> tuple[str, str]:
    if not old:
        part, key = texts[0]
        before = part[key]
        part[key] = before + " " * (bool(before and new) and new[0].isascii()) + new
        return before, part[key]
    match [(part, key) for part, key in texts for _ in range(part[key].count(old))]:
        case []:
            raise _Rejected(f"The quotation {old!r} is not in that text.")
        case [(part, key)]:
            before = part[key]
            part[key] = before.replace(old, new).strip()
            return before, part[key]
    raise _Rejected(f"The quotation {old!r} is there more than once; quote more of it.")


def _texts(stage: Part, at: NotedAction | None) -> list[tuple[Part, str]]:
    """Where the reply to an action is written, its own message first."""
    if at is None:
        return [(stage, PREMISE)]
    if at[0] == "examine":
        own = (part for known, part in _answers(stage) if action_key(known) == action_key(at))
        parts = [_object(stage, at[-1]), *own]
    else:
        parts = _parts(stage, at)
    return [(part, key) for part in parts for key in ("message", "not yet message") if key in part]


def _answers(stage: Part) -> Iterator[tuple[NotedAction, Part]]:
    """Each reaction, gimmick and combination, with the action that it answers."""
    for thing in stage["object_definitions"]:
        name = thing["name"]
        for reaction in thing["reactions"]:
            item = reaction["required item"]
            yield (("use_item", item, name) if item else ("examine", name)), reaction
        if thing["gimmick"]:
            yield ("solve", name), thing["gimmick"]
    for recipe in stage["item_combinations"]:
        yield ("combine_item", recipe["item1"], recipe["item2"]), recipe


def _parts(stage: Part, at: NotedAction) -> list[Part]:
    if parts := [part for known, part in _answers(stage) if action_key(known) == action_key(at)]:
        return parts
    raise _Rejected(f"The stage has no reaction to {_written(at)}.")


def _object(stage: Part, name: str) -> Part:
    things: list[Part] = stage["object_definitions"]
    for thing in things:
        if name_key(thing["name"]) == name_key(name):
            return thing
    raise _Rejected(f"The stage has no object {name!r}.")


def _item(stage: Part, name: str) -> str:
    for _, part in _answers(stage):
        given = part.get("resultItem") or part["item to retrieve"]
        for item in [given] if isinstance(given, str) else given:
            if name_key(item) == name_key(name):
                return str(item)
    raise _Rejected(f"The stage has no item {name!r}.")


def _event(stage: Part, part: Part) -> str:
    """The part's id. It is given one if it has none."""
    taken = {other["id"] for _, other in _answers(stage)}
    unused = (name for number in count(1) if (name := f"step {number}") not in taken)
    part["id"] = part["id"] or next(unused)
    return str(part["id"])


def _with_notes_in_step(edited: Stage, before: Stage, change: Change) -> Stage:
    """Quotations follow a rewording, and a new hint is noted so that a playtest can judge it."""
    hints = []
    for hint in before.notes.hints:
        if change.kind != "reword" or not hint_fault(hint, edited) or hint_fault(hint, before):
            hints.append(hint)
            continue
        quotes = filter(None, (hint.quote.replace(change.old, change.new).strip(), change.new))
        requoted = (hint.model_copy(update={"quote": quote}) for quote in quotes)
        hints += [candidate for candidate in requoted if not hint_fault(candidate, edited)][:1]
    if change.hints_at and change.at and change.new:
        added = Hint(step=change.hints_at, source=change.at, quote=change.new)
        if fault := hint_fault(added, edited):
            raise _Rejected(fault)
        if not any(_same_link(hint, added) and added.quote in hint.quote for hint in hints):
            hints.append(added)
    notes = edited.notes.model_copy(update={"hints": tuple(hints)})
    return edited.model_copy(update={"notes": notes})


def _same_link(a: Hint, b: Hint) -> bool:
    return action_key(a.step) == action_key(b.step) and action_key(a.source) == action_key(b.source)


def _harms(before: Verdict, after: Verdict, change: Change) -> Iterator[str]:
    if not after.solvable:
        yield "With it, the stage is not proved solvable."
    # A rewording cannot alter what is possible, so it needs no proof that the original lacks.
    if not after.exhaustive and change.kind != "reword":
        yield "With it, the stage is too large to be proved free of new softlocks."
    fatal = {softlock.path[-1] for softlock in before.softlocks}
    for softlock in after.softlocks:
        if softlock.path[-1] not in fatal:
            yield f"With it, {written(softlock.path[-1])} can leave the stage unwinnable."
    # A warning's wording shifts as its cause is partly mended, so warnings are only counted.
    grown = Counter(p.kind for p in after.problems) - Counter(p.kind for p in before.problems)
    for problem in after.problems:
        counts = problem.severity == "error" or problem.kind in grown
        if counts and problem.kind != "softlock" and problem not in before.problems:
            yield f"With it, check finds: {problem.message}"


def _written(action: NotedAction) -> str:
    return written(Action(action[0], action[1:]))
