"""What a person types: `use key on door`, `鍵を扉に使う`, or a plan's own notation."""

import re
from collections.abc import Iterator
from contextlib import suppress

from planner_exec.agent.plan.calls import CallReader
from planner_exec.agent.plan.model import Unreadable
from planner_exec.environment import Action, View
from planner_exec.text import name_key

_SYNONYMS = {
    "x": "examine",
    "調べる": "examine",
    "使う": "use_item",
    "組み合わせる": "combine_item",
}
_SAY = "say"
_VERB_LAST = re.compile(r"(.+?)[をに]?\s*(調べる|使う|組み合わせる)")
_BETWEEN_NAMES = re.compile(r" (?:on|with|and|in|to) |[をと]|\s+")


def read_command(line: str, view: View) -> Action:
    """Raises `Unreadable` with the reason. A gimmick need be named only if two could be meant."""
    try:
        action = _read(line, view.with_gimmick_tools())
        if view.tool(action.tool) or any(gimmick.inner(action) for gimmick in view.gimmicks):
            return action
    except Unreadable:
        if meant := _for_a_gimmick(line, view):
            return meant
        raise
    return _for_a_gimmick(line, view) or action


def _for_a_gimmick(line: str, view: View) -> Action | None:
    word, _, rest = line.strip().partition(" ")
    actions = []
    for gimmick in view.gimmicks:
        if gimmick.view.tool(_SAY) and word == _SAY:
            actions.append(gimmick.outer(Action(_SAY, (rest,))))
        else:
            with suppress(Unreadable):
                actions.append(gimmick.outer(_read(line, gimmick.view)))
    if not actions:  # what is no command is said aloud
        listeners = (g for g in view.gimmicks if g.view.tool(_SAY) and not g.lacks)
        actions = [gimmick.outer(Action(_SAY, (line.strip(),))) for gimmick in listeners]
    return actions[0] if len(actions) == 1 else None


def _read(line: str, view: View) -> Action:
    reader, names = CallReader(view), {*view.inventory, *view.visible}
    actions, reasons = [], []
    for call in _readings(line.strip(), reader):
        try:
            [[only]] = reader.read(call)
        except Unreadable as reason:
            reasons.append(reason)
        except ValueError:
            reasons.append(Unreadable("one action at a time"))
        else:
            if only.tool in view.tools and not only.references:
                actions.append(Action(only.tool.name, only.args))
    if not actions:
        raise reasons[0] if reasons else Unreadable("that is plan notation, not an action")
    # Names can hold the very words that separate them, so the reading with real names wins.
    return max(actions, key=lambda action: sum(str(arg) in names for arg in action.args))


def _readings(line: str, reader: CallReader) -> Iterator[str]:
    if reader.starts_with_call(line):
        yield line
    if japanese := _VERB_LAST.fullmatch(line):
        rest, verb = japanese.groups()
    else:
        verb, rest = (*line.split(maxsplit=1), "", "")[:2]
    tool = _SYNONYMS.get(name_key(verb), verb)
    yield f"{tool}({rest})"
    yield f"{tool}({', '.join(rest.split())})"
    for gap in _BETWEEN_NAMES.finditer(rest):
        yield f"{tool}({rest[: gap.start()]}, {rest[gap.end() :]})"
