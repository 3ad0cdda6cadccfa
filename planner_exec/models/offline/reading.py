"""What a prompt says about the game, whichever strategy wrote it."""

import json
import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from itertools import product
from typing import NamedTuple

from langchain_core.messages import AIMessage, BaseMessage, ToolMessage

from planner_exec.core.environment import Action
from planner_exec.core.messages import MASKED
from planner_exec.core.notation import (
    ALL_GONE,
    CHANGES,
    EARLIER,
    FAILED,
    FAILED_THIS_TIME,
    GIMMICK_OVER,
    GONE,
    GOT,
    SEARCHED,
    SUGGESTS,
    listed,
)
from planner_exec.core.text import one_line

_STRING = r'"(?:\\.|[^"\\])*"'
_NAME = re.compile(rf'{_STRING}|[^,|\s"][^,|]*')
_ALTERNATIVES = re.compile(rf"(?:{_NAME.pattern})(?:\|(?:{_NAME.pattern}))*")
_ENTRY = re.compile(rf'({_STRING}|[^:"\n]+): (.*)')
_CALL = re.compile(rf'(\w+)\(((?:{_STRING}|[^")])*)\)')
_OUTCOME = re.compile(r"(\w+\(.*?\)): (.*)")
_CHANGE = re.compile(
    rf'\[({"|".join([*CHANGES.values(), GIMMICK_OVER, ALL_GONE])}): ((?:{_STRING}|[^"\]])*)\]'
)
_CITATION = re.compile(r"\[s\d+\] ")
_NUMBERED = re.compile(r"^s\d+ ", re.MULTILINE)
_SECTION = re.compile(r"^# (.+)\n", re.MULTILINE)
_EXITS = re.compile(r"^(?:Exits|出口): (.+?)(?: \[\w+: .*)?$", re.MULTILINE)
_FAR_EXITS = re.compile(r"(?:Exits|出口) in (.+?): (.+)")
_PLACE = re.compile(r" ?\[place: (.+?)\]")
_NOTE = re.compile(rf"(?:{_CALL.pattern}|([^:]+?))(?: in [^:]+)?(?:: (.*)|$)")


class Result(NamedTuple):
    action: Action
    text: str
    ok: bool


@dataclass
class Situation:
    visible: list[str] = field(default_factory=list)
    holding: list[str] = field(default_factory=list)
    examined: set[str] = field(default_factory=set)
    tried: set[Action] = field(default_factory=set)
    worth_retrying: set[Action] = field(default_factory=set)
    """Tried, but not known to fail as things are now."""

    texts: dict[str, str] = field(default_factory=lambda: defaultdict(str))
    """What was read, by the name of the object or item that it came with."""

    suggested: list[Action] = field(default_factory=list)
    gimmicks: dict[str, list[str]] = field(default_factory=dict)
    """The unsolved ones in view, each with its tools if the player has them."""

    is_format_2: bool = False
    verbs: list[str] = field(default_factory=list)
    results: list[Result] = field(default_factory=list)
    """All that the prompt holds, the oldest first."""
    place: str = ""
    exits: dict[str, list[str]] = field(default_factory=dict)
    """Of each room that is known to have been visited."""
    left_behind: dict[str, list[str]] = field(default_factory=dict)

    def move_to(self, place: str) -> None:
        self.left_behind[self.place] = self.visible
        self.place, self.visible = place, self.left_behind.get(place, [])
        self.exits.setdefault(place, [])

    def read_exits(self, text: str) -> None:
        for rooms in _EXITS.findall(text):
            self.exits[self.place] = names_in(rooms)

    def hear(self, text: str, *names: str) -> None:
        for name in names:
            self.texts[name] += f" {text}"


def read_situation(messages: Sequence[BaseMessage], verbs: list[str] | None = None) -> Situation:
    """`verbs` is None unless the stage is of format 2."""
    situation = Situation(is_format_2=verbs is not None, verbs=verbs or [])
    calls: dict[str | None, Action] = {}
    blocked: set[Action] = set()
    planned: list[Action] | None = None
    # A state in the system prompt is the current one, so it has the last word.
    for message in sorted(messages, key=lambda message: message.type == "system"):
        text = str(message.content)
        if isinstance(message, AIMessage):
            for call in message.tool_calls:
                calls[call["id"]] = Action(call["name"], tuple(call["args"].values()))
            planned = None if message.tool_calls else _actions(text.splitlines())
        elif isinstance(message, ToolMessage):
            _read_result(situation, calls[message.tool_call_id], text, blocked)
        elif planned:
            _read_journal(situation, planned, text, blocked)
        else:
            _read_state(situation, text, blocked)
    situation.tried |= blocked
    return situation


def _actions(lines: list[str]) -> list[Action]:
    return [Action(call[1], tuple(names_in(call[2]))) for call in map(_CALL.match, lines) if call]


def _sections(text: str) -> dict[str, list[str]]:
    _, *parts = _SECTION.split(_CITATION.sub("", text))
    return dict(zip(parts[::2], map(str.splitlines, parts[1::2]), strict=True))


def _read_journal(
    situation: Situation, planned: list[Action], text: str, blocked: set[Action]
) -> None:
    """This player's plans have no fallback or macro, so each step has one numbered result."""
    results = _NUMBERED.split(text.partition("\n# Notes\n")[0])[1:]
    for action, result in zip(planned, results, strict=False):
        said = _OUTCOME.match(result) or _ENTRY.match(result)
        said = None if action.tool == "go" and _EXITS.match(result) else said
        result = result[said.start(2) :] if said else result
        for mark in (GOT, GONE):
            result = result.replace(mark, f"{mark[:-1]}: {listed(action.args[-1:])}]")
        _read_result(situation, action, result, blocked)
    situation.suggested = _actions(_sections(text).get(SUGGESTS, []))


def names_in(text: str) -> list[str]:
    return [json.loads(name) if name[0] == '"' else name.strip() for name in _NAME.findall(text)]


def _read_result(situation: Situation, action: Action, text: str, blocked: set[Action]) -> None:
    text, _, gimmicks = text.partition("\n# Gimmicks\n")
    _read_gimmicks(situation, gimmicks.splitlines())
    if situation.is_format_2 and text != MASKED:
        _log(situation, action, text)
    situation.worth_retrying.discard(action)
    if text.startswith(FAILED_THIS_TIME):
        blocked.add(action)
        return
    situation.tried.add(action)
    if text.startswith(FAILED):
        return
    if action.tool == "examine":
        situation.examined.update(action.args)
        situation.visible += [name for name in action.args if name not in situation.visible]
    changes = {label: names_in(names) for label, names in _CHANGE.findall(text)}
    situation.hear(_CHANGE.sub("", text), *action.args[-1:], *changes.get("got", []))
    for name in changes.get(GIMMICK_OVER, []):
        situation.gimmicks.pop(name, None)
    if changes:
        situation.worth_retrying |= blocked
        blocked.clear()
    if ALL_GONE in changes:
        situation.visible = [name for name in situation.visible if name in changes[ALL_GONE]]
    for names, gone, came in (
        (situation.holding, "not held", "got"),
        (situation.visible, "gone", "appeared"),
    ):
        for name in changes.get(gone, []):
            if name in names:
                names.remove(name)
        names += changes.get(came, [])
    situation.visible = [*dict.fromkeys(situation.visible)]


def _log(situation: Situation, action: Action, text: str) -> None:
    said = text.removeprefix(FAILED).removeprefix(FAILED_THIS_TIME)
    ok, arrived = said == text, _PLACE.search(text)
    if ok and (arrived or action.tool == "go"):
        situation.move_to(arrived[1] if arrived else action.args[0])
    situation.read_exits(said)
    said = _PLACE.sub("", _CHANGE.sub("", _EXITS.sub("", said)))
    situation.results.append(Result(action, one_line(said), ok))


def _recalled(situation: Situation, sections: dict[str, list[str]]) -> Iterator[Result]:
    """What a state says of the turns before the last."""
    for title in ("Notes", "Failed", "Visible", "Holding"):
        for line in sections.get(title, []):
            if far := _FAR_EXITS.fullmatch(line):
                situation.exits[far[1]] = names_in(far[2])
            elif note := _NOTE.fullmatch(line.removeprefix(EARLIER)):
                tool, arguments, name, said = note.groups("")
                text = _CHANGE.sub("", said).removeprefix(EARLIER).strip()
                if title == "Failed" and tool:
                    failed = _failed_actions(situation, tool, arguments) or _actions([note[0]])
                    yield from (Result(action, text, ok=False) for action in failed)
                elif tool or text:
                    args = names_in(arguments) if tool else names_in(name)[:1]
                    yield Result(Action(tool or "examine", (*args,)), text, title != "Failed")


def _read_state(situation: Situation, text: str, blocked: set[Action]) -> None:
    sections = _sections(_NUMBERED.sub("", text))
    if not sections:
        return
    if situation.is_format_2:
        known = {*situation.results}
        situation.results += [r for r in _recalled(situation, sections) if r not in known]
    for line in sections.get("Last plan", []):
        if result := _OUTCOME.match(line.removeprefix(FAILED)):
            # One that would fail again is listed as such further on.
            verdict = FAILED_THIS_TIME if line.startswith(FAILED) else ""
            _read_result(situation, _actions([result[1]])[0], verdict + result[2], blocked)
    if situation.is_format_2 and "Place" in sections:
        situation.move_to(sections["Place"][0])
        situation.read_exits("\n".join(sections.get("Here", [])))
    situation.holding = _read_entries(situation, sections.get("Holding", []))
    situation.visible = _read_entries(situation, sections.get("Visible", []))
    situation.examined.update(situation.visible)
    situation.visible += _read_entries(situation, sections.get("Newly visible", []))
    situation.suggested = _actions(sections.get(SUGGESTS, []))
    situation.gimmicks.clear()
    _read_gimmicks(situation, sections.get("Gimmicks", []))
    for line in sections.get("Notes", []):
        about, _, note = line.partition(": ")
        call = _CALL.match(line)
        situation.hear(note, *(names_in(call[2])[-1:] if call else [about]))
        if call:
            noted = Action(call[1], tuple(names_in(call[2])))
            situation.tried.add(noted)
            situation.worth_retrying.add(noted)
    for line in sections.get("Failed", []):
        if call := _CALL.match(line.removeprefix(EARLIER)):
            failed = _failed_actions(situation, call[1], call[2])
            situation.tried.update(failed)
            if line.startswith(EARLIER):
                situation.worth_retrying.update(failed)
            else:
                situation.worth_retrying.difference_update(failed)


def _read_gimmicks(situation: Situation, lines: list[str]) -> None:
    for entry in filter(None, map(_ENTRY.match, lines)):
        _, has_tools, tools = entry[2].rpartition(" Tools: ")
        situation.gimmicks[names_in(entry[1])[0]] = names_in(tools) if has_tools else []


def _read_entries(situation: Situation, lines: list[str]) -> list[str]:
    names = []
    for line in (line.removeprefix(SEARCHED) for line in lines):
        if entry := _ENTRY.match(line):
            found = [name for _, listed in _CHANGE.findall(entry[2]) for name in names_in(listed)]
            situation.hear(_CHANGE.sub("", entry[2]), *names_in(entry[1]), *found)
        names += names_in(entry[1] if entry else line)
    return names


def _failed_actions(situation: Situation, tool: str, arguments: str) -> list[Action]:
    """Spell out `tool(a|b, c)`, `tool(a, b|c)`, `tool(a, *)` and `tool(a, * but b)`."""
    first = _ALTERNATIVES.match(arguments)
    if first is None:
        return []
    rest = arguments[first.end() :].removeprefix(", ")
    others = names_in(rest.removeprefix("*").removeprefix(" but "))
    if rest.startswith("*"):
        everything = situation.visible if tool == "use_item" else situation.holding
        others = [name for name in everything if name not in others]
    return [Action(tool, pair) for pair in product(names_in(first[0]), others)]
