"""What a person types: `use key on door`, `鍵を扉に使う`, or a plan's own notation."""

import re
from collections.abc import Iterator
from contextlib import suppress
from functools import partial
from typing import Any

from planner_exec.agent.plans.calls import CallReader
from planner_exec.agent.plans.model import Unreadable
from planner_exec.cli.surroundings import Surroundings
from planner_exec.cli.typed_sentences import (
    ARTICLE,
    names_by_key,
    read_sentence,
    verbs_of,
    without_full_stop,
)
from planner_exec.core.environment import Action, Parameter, Tool, View
from planner_exec.core.errors import nearest
from planner_exec.core.notation import signature
from planner_exec.core.text import find_name, is_japanese, name_key

_SYNONYMS = {
    "x": "examine",
    "look": "examine",
    "read": "examine",
    "search": "examine",
    "give": "use_item",
    "調べる": "examine",
    "読む": "examine",
    "見る": "examine",
    "使う": "use_item",
    "渡す": "use_item",
    "あげる": "use_item",
    "組み合わせる": "combine_item",
}
_FORMS = {
    "examine": ("examine OBJECT", "○○を調べる"),
    "use_item": ("use ITEM on OBJECT", "○○を△△に使う"),
    "combine_item": ("combine ITEM with ITEM", "○○と△△を組み合わせる"),
    "do": ("{verb} OBJECT", "○○を{verb}"),
    "enter": ("enter ANSWER in OBJECT", "○○に△△と入力する"),
    "talk": ("ask CHARACTER about TOPIC", "○○に△△について聞く"),
    "go": ("go to ROOM", "○○へ行く"),
    "hint": ("hint", "ヒント"),
}
_SAY = "say"
_VERB_LAST = re.compile(r"(.+?)[をに]?\s*(調べる|見る|読む|使う|渡す|あげる|組み合わせる)")
_BETWEEN_NAMES = re.compile(r" (?:on|with|and|in|to) |[をと]、?|\s+")
_AFTER_TARGET = re.compile("に、?")


def read_command(line: str, view: View, around: Surroundings | None = None) -> Action:
    """Raises `Unreadable` with the reason. A gimmick need be named only if two could be meant."""
    if choice := _choice_meant(line, view):
        return choice
    if sentence := read_sentence(line, view, around or Surroundings()):
        return sentence
    try:
        action = _read(line, view.with_gimmick_tools())
        if view.tool(action.tool) or any(gimmick.inner(action) for gimmick in view.gimmicks):
            return action
    except Unreadable:
        if meant := _for_a_gimmick(line, view):
            return meant
        raise
    return _for_a_gimmick(line, view) or action


def _choice_meant(line: str, view: View) -> Action | None:
    """In a story, a choice's number or its text is enough."""
    typed, *texts = (name_key(without_full_stop(text)) for text in (line, *view.choices))
    if texts and re.fullmatch("[0-9]{1,9}", typed):
        return Action("choose", (int(typed),))
    return Action("choose", (texts.index(typed) + 1,)) if texts.count(typed) == 1 else None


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
        characters = [gimmick for gimmick in view.gimmicks if gimmick.view.tool(_SAY)]
        listeners = [gimmick for gimmick in characters if not gimmick.lacks]
        if not listeners and not _tool_meant(line, view.with_gimmick_tools()):
            listeners = characters[:1]  # who will answer that it is too early
        actions = [gimmick.outer(Action(_SAY, (line.strip(),))) for gimmick in listeners]
    return actions[0] if len(actions) == 1 else None


def _read(line: str, view: View) -> Action:
    reader, names = CallReader(view), {*view.inventory, *view.visible}
    actions = []
    for call in _readings(line.strip(), reader, view):
        with suppress(ValueError):  # unreadable, or more than one action
            [[only]] = reader.read(call)
            if only.tool in view.tools and not only.references:
                args = map(partial(_name_meant, view), only.tool.parameters, only.args)
                actions.append(Action(only.tool.name, tuple(args)))
    if not actions:
        raise Unreadable(_advice(line, view))
    # Names can hold the very words that separate them, so the reading with real names wins.
    return max(actions, key=lambda action: sum(str(arg) in names for arg in action.args))


def _readings(line: str, reader: CallReader, view: View) -> Iterator[str]:
    if reader.starts_with_call(line):
        yield line
    tool, rest = _verb_and_rest(line, view)
    yield f"{tool}({rest})"
    if not ARTICLE.match(rest):
        yield f"{tool}({', '.join(without_full_stop(rest).split())})"
    for gap in _BETWEEN_NAMES.finditer(rest):
        if not ARTICLE.fullmatch(rest[: gap.end()]):
            yield f"{tool}({rest[: gap.start()]}, {rest[gap.end() :]})"
    for gap in _AFTER_TARGET.finditer(rest):
        yield f"{tool}({rest[gap.end() :]}, {rest[: gap.start()]})"


def _verb_and_rest(line: str, view: View) -> tuple[str, str]:
    own_verbs = "|".join(map(re.escape, verbs_of(view))) or "(?!)"
    if japanese := _VERB_LAST.fullmatch(without_full_stop(line)) or re.fullmatch(
        rf"(.+?)を\s*({own_verbs})", without_full_stop(line)
    ):
        rest, verb = japanese.groups()
    else:
        verb, rest = (*line.split(maxsplit=1), "", "")[:2]
    verb = name_key(without_full_stop(verb))
    if own := find_name(verb, (tool.name for tool in view.tools)):
        return own, rest
    if verb == "look":
        rest = re.sub(r"(?i)^at\s+", "", rest)
    return _SYNONYMS.get(verb, verb), rest


def forms_of(tool: Tool, view: View) -> list[str]:
    """How a person types it."""
    if view.choices and tool.name == "choose":
        return ["1"]
    form = _FORMS[tool.name][is_japanese(view.task)] if tool.name in _FORMS else ""
    if not (form and view.tool("use_item")):  # another world's `go` may be of another kind
        return []
    return [form.format(verb=verb) for verb in verbs_of(view)] if "{" in form else [form]


def _name_meant(view: View, parameter: Parameter, typed: Any) -> Any:
    """Without an article or a full stop, unless the name has it."""
    if not (parameter.among and isinstance(typed, str)):
        return typed
    forms = [f for text in (typed, without_full_stop(typed)) for f in (text, ARTICLE.sub("", text))]
    known = (find_name(form, (*view.inventory, *view.visible)) for form in forms)
    short = names_by_key(view).get(name_key(forms[-1]))
    return next(filter(None, known), short or forms[-1] or typed)


def _tool_meant(line: str, view: View) -> Tool | None:
    verb = _verb_and_rest(line.strip(), view)[0].partition("(")[0]
    verb = "do" if find_name(verb, verbs_of(view)) else {"ask": "talk"}.get(verb, verb)
    return view.tool(verb) or next((t for t in view.tools if t.name.startswith(f"{verb}_")), None)


def _advice(line: str, view: View) -> str:
    """The plan reader's own reasons are for a model, and name steps that a person cannot take."""
    japanese = is_japanese(view.task)
    if tool := _tool_meant(line, view):
        form = " / ".join(forms_of(tool, view)) or signature(tool)
        return f"書き方: {form}" if japanese else f"type it as: {form}"
    verb = _verb_and_rest(line.strip(), view)[0]
    if japanese:
        return f"「{verb}」という操作はない"
    guess = nearest(verb, (*(tool.name for tool in view.tools), *verbs_of(view)))
    return f"unknown action {verb!r}" + (f"; did you mean {guess!r}?" if guess else "")
