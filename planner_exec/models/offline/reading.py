"""What a prompt says about the game, whichever strategy wrote it."""

import json
import re
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, field
from itertools import product

from langchain_core.messages import AIMessage, BaseMessage, ToolMessage

from planner_exec.core.environment import Action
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

    def hear(self, text: str, *names: str) -> None:
        for name in names:
            self.texts[name] += f" {text}"


def read_situation(messages: Sequence[BaseMessage]) -> Situation:
    situation = Situation()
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
    return [Action(call[1], tuple(_names(call[2]))) for call in map(_CALL.match, lines) if call]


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
        result = result[said.start(2) :] if said else result
        for mark in (GOT, GONE):
            result = result.replace(mark, f"{mark[:-1]}: {listed(action.args[-1:])}]")
        _read_result(situation, action, result, blocked)
    situation.suggested = _actions(_sections(text).get(SUGGESTS, []))


def _names(text: str) -> list[str]:
    return [json.loads(name) if name[0] == '"' else name.strip() for name in _NAME.findall(text)]


def _read_result(situation: Situation, action: Action, text: str, blocked: set[Action]) -> None:
    text, _, gimmicks = text.partition("\n# Gimmicks\n")
    _read_gimmicks(situation, gimmicks.splitlines())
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
    changes = {label: _names(names) for label, names in _CHANGE.findall(text)}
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


def _read_state(situation: Situation, text: str, blocked: set[Action]) -> None:
    sections = _sections(_NUMBERED.sub("", text))
    if not sections:
        return
    for line in sections.get("Last plan", []):
        if result := _OUTCOME.match(line.removeprefix(FAILED)):
            # One that would fail again is listed as such further on.
            verdict = FAILED_THIS_TIME if line.startswith(FAILED) else ""
            _read_result(situation, _actions([result[1]])[0], verdict + result[2], blocked)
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
        situation.hear(note, *(_names(call[2])[-1:] if call else [about]))
        if call:
            noted = Action(call[1], tuple(_names(call[2])))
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
        situation.gimmicks[_names(entry[1])[0]] = _names(tools) if has_tools else []


def _read_entries(situation: Situation, lines: list[str]) -> list[str]:
    names = []
    for line in (line.removeprefix(SEARCHED) for line in lines):
        if entry := _ENTRY.match(line):
            found = [name for _, listed in _CHANGE.findall(entry[2]) for name in _names(listed)]
            situation.hear(_CHANGE.sub("", entry[2]), *_names(entry[1]), *found)
        names += _names(entry[1] if entry else line)
    return names


def _failed_actions(situation: Situation, tool: str, arguments: str) -> list[Action]:
    """Spell out `tool(a|b, c)`, `tool(a, b|c)`, `tool(a, *)` and `tool(a, * but b)`."""
    first = _ALTERNATIVES.match(arguments)
    if first is None:
        return []
    rest = arguments[first.end() :].removeprefix(", ")
    others = _names(rest.removeprefix("*").removeprefix(" but "))
    if rest.startswith("*"):
        everything = situation.visible if tool == "use_item" else situation.holding
        others = [name for name in everything if name not in others]
    return [Action(tool, pair) for pair in product(_names(first[0]), others)]
