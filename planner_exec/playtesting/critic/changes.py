"""The kinds of edit that the critic can make."""

from itertools import count
from typing import Any, Literal, NamedTuple

from planner_exec.core.environment import Action
from planner_exec.core.text import find_name
from planner_exec.playtesting.critic.phrases import Refusal, say
from planner_exec.playtesting.critic.places import Places
from planner_exec.worlds.escape.script import ENTER, HINT, WRONG

Kind = Literal["reword", "add_reaction", "keep_item", "require", "hide"]


class Change(NamedTuple):
    kind: Kind
    at: Action
    """The action that the edited part answers."""
    old: str = ""
    new: str = ""
    after: Action | None = None
    hints_at: Action | None = None

    def in_words(self, language: str) -> str:
        """What it proposes."""
        if self.kind in ("keep_item", "hide"):
            return say(language, self.kind)
        if self.kind == "require" and self.after:
            return f"{say(language, self.kind, self.after)} {self.new}".strip()
        return self.new


def make(change: Change, places: Places) -> tuple[str, str]:
    """Change the places' document, and say what the edited part was and is."""
    at = change.at
    if change.kind == "reword":
        return _reword(change, places)
    match change.kind, at.as_list():
        case "add_reaction", ["use_item" | "do" | "enter" | "solve", *_] if change.new:
            _add_reaction(at, change.new, places)
        case "keep_item", ["use_item" | "solve", *_]:
            for place in places.parts(at):
                places[place]["keep_item"] = True
        case "keep_item", ["combine_item", item, _]:
            places[places.parts(at)[0]]["keep"] = places.item(item)
        case "require", [tool, *_] if change.after and tool != "combine_item":
            event = _event(places[places.parts(change.after)[0]], places)
            for place in places.parts(at):
                part = places[place]
                part["requires"] = [*dict.fromkeys((*part["requires"], event))]
                part["not_yet_message"] = change.new or part["not_yet_message"]
        case "hide", ["examine", thing] if thing in places.script.objects:
            places[places.script.place_of(thing)]["hidden"] = True
        case _:
            raise Refusal("misplaced", detail=f"See the form of {change.kind}.")
    return "", change.in_words(places.stage.spoken_language)


def _reword(change: Change, places: Places) -> tuple[str, str]:
    old, new, texts = change.old, change.new, places.texts(change.at)
    if not old and change.at.tool == HINT:
        raise Refusal("no quote", detail='"old" must say which tier is meant.')
    texts = [place for place in texts if old in places[place]] if old else texts[:1]
    if not texts:
        raise Refusal("misquoted", old)
    before = places[texts[0]]
    # Texts that are the same throughout cannot be told apart, and change together.
    if old and (before.count(old) > 1 or any(places[place] != before for place in texts)):
        raise Refusal("ambiguous", old, detail="Quote more of it.")
    space = " " * (new.isascii() or places.stage.spoken_language == "en")
    after = (before.replace(old, new) if old else before + space + new).strip()
    for place in texts:
        places[place[:-1]][place[-1]] = after
    return before, after


def _add_reaction(at: Action, message: str, places: Places) -> None:
    if places.responses(at):
        raise Refusal("answered", at, detail="Reword it.")
    script = places.script
    reaction: dict[str, Any]
    match at.as_list():
        case ["use_item", item, name] if name in script.objects:
            reaction = {"required_item": places.item(item), "keep_item": True}
            reaction |= {} if script.is_format_1 else {"repeat": True}
        case ["do", verb, name]:
            if not (known := find_name(verb, script.verbs)):
                raise Refusal("no verb", verb)
            reaction = {"verb": known}
        case ["enter", answer, name]:
            if not (lock := places[script.place_of(name)]["lock"]):
                raise Refusal("no lock", name)
            if answer == WRONG:
                lock["wrong"] = {"message": message}
                return
            # It answers in place of the lock, and must cost what any wrong answer does.
            reaction = {**(lock["wrong"] or {}), "answer": answer}
            reaction |= {"repeat": True} if reaction.get("items_to_retrieve") else {}
        case _:
            raise Refusal("misplaced", detail=f"A wrong answer is [{ENTER!r}, answer, thing].")
    places[script.place_of(name)]["reactions"].append(reaction | {"message": message})


def _event(part: dict[str, Any], places: Places) -> str:
    """The part's id. It is given one if it has none."""
    taken = {response.effects.id for response in places.script.all_responses}
    taken |= {recipe.id for recipe in places.stage.item_combinations}
    taken |= {*places.script.vocabulary.named}
    names = (say(places.stage.spoken_language, "event", number) for number in count(1))
    part["id"] = part["id"] or next(name for name in names if name not in taken)
    return str(part["id"])
