"""What the planner would have sent for the same calls. In doubt, it keeps the turn and reads."""

import json
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from contextlib import suppress
from typing import Any

from planner_exec.agent.context import bare_variables, variables_text
from planner_exec.agent.programs import catalogue
from planner_exec.agent.prompts import PROGRAMS
from planner_exec.agent.results.repricing import Turn
from planner_exec.core.messages import Message, ToolCall
from planner_exec.core.text import as_text, terms
from planner_exec.evaluation.audit.baselines import Outline
from planner_exec.models.replies import parsed_arguments
from planner_exec.models.tokens import count, count_message, count_request
from planner_exec.worlds.tools.task import Function, Task

_LONGEST_VALUE = 100  # characters; longer text has to be read to be understood
_PRINTED_WHOLE = 4000  # characters from one tool; a model would not trouble to filter fewer
_CODE_PER_TOOL = 10  # tokens, for an assignment, a loop or a print around its calls
_VARIABLE_TOKENS = 25  # the line by which memory lists a variable


def planner(outline: Outline, *, reads_all: bool = False) -> Iterator[Turn]:
    """`reads_all` keeps every turn and prints every result, as a cautious model might."""
    messages, first = outline.messages, outline.starts[0]
    opening = _opening(outline)
    reader, prompt = _Reader(outline, opening), count_request(opening) + outline.unlogged
    began, sent, repeated, output = first, prompt, 0, 0
    written: set[str] = set()
    is_spoken_to = False
    for at, message in enumerate(messages[first : outline.starts[-1] + 1], first):
        if message.role == "tool":
            reader.receive(message)
        elif at not in outline.usages:
            prompt, is_spoken_to = prompt + count_message(message), True
            reader.seen |= terms(message.text)
        else:
            if at > first and (reads_all or is_spoken_to or not reader.can_foresee(message)):
                yield outline.turn(began, sent, repeated, output)
                prompt += output + 2 * count_message(Message("user", ""))
                prompt += reader.read(began, reads_all) + _VARIABLE_TOKENS * len(written)
                began, sent, repeated, output = at, prompt, sent, 0
                written, is_spoken_to = set(), False
            output += 0 if message.calls else count(f"answer({message.text!r})")
            for call in message.calls:
                if call.name not in written or not reader.is_looped(call):
                    output += count(call.name) + count(call.arguments)
                output += _CODE_PER_TOOL * (call.name not in written)
                written.add(call.name)
                reader.called(call)
    yield outline.turn(began, sent, repeated, output)


def _opening(outline: Outline) -> list[Message]:
    earlier = outline.messages[: outline.starts[0]]
    own = [m.text for m in earlier if m.role == "system"]
    task = "\n".join(m.text for m in earlier if m.role != "system")
    tools = {tool.name: Function(tool, print) for tool in outline.tools}
    view = Task(task, tools.values()).view()
    instructions = "\n".join([PROGRAMS, *catalogue.declared(view.tools, task, ()), *own])
    return [Message("system", instructions), Message("user", variables_text(bare_variables(view)))]


class _Reader:
    """What the planner has seen, and what only its program holds."""

    def __init__(self, outline: Outline, opening: Sequence[Message]) -> None:
        self.seen = {term for message in opening for term in terms(message.text)}
        self._tools: dict[str | None, str] = {}
        self._last_call: dict[str, list[str]] = {}
        self._unread: dict[str, list[str]] = defaultdict(list)
        self._held: set[str] = set()
        """Values that a program can pass on without printing them."""
        self._must_read = False
        returns = ((tool.name, str(tool.returns)) for tool in outline.tools)
        self._known_shapes = {name for name, shape in returns if "'properties'" in shape}
        self._last_said = {
            term: at
            for at in outline.starts
            for text in _said(outline.messages[at])
            for term in terms(text)
        }

    def called(self, call: ToolCall) -> None:
        self._tools[call.id], self._last_call[call.name] = call.name, _arguments(call)

    def receive(self, result: Message) -> None:
        tool, value = self._tools.get(result.answers, ""), _parsed(result.text)
        self._unread[tool].append(result.text)
        self._held.add(result.text)
        items = value if isinstance(value, list) else [value]
        if tool in self._known_shapes or not any(isinstance(item, dict) for item in items):
            self._held.update(_leaves(value))
        has_failed = "error" in result.text[:40].lower()
        self._must_read |= has_failed or _has_prose(value)

    def can_foresee(self, reply: Message) -> bool:
        """Whether the program that is under way could have done this too."""
        if self._must_read:
            return False
        if not reply.calls:
            return reply.text in self._held
        return all(
            value in self._held or self._is_next(call, value) or terms(value) <= self.seen
            for call in reply.calls
            for value in _arguments(call)
        )

    def is_looped(self, call: ToolCall) -> bool:
        """Whether the line that made this tool's last call could make this one."""
        last = self._last_call[call.name]
        return all(v in last or v in self._held or self._is_next(call, v) for v in _arguments(call))

    def read(self, at: int, is_whole: bool) -> int:
        """Print what the replies from this position on need. Gives its size."""
        size = 0
        for tool, texts in self._unread.items():
            self._known_shapes.add(tool)
            values = [*map(_parsed, texts)]
            self._held.update(_leaves(values))
            is_short = sum(map(len, texts)) <= _PRINTED_WHOLE
            whole = is_whole or is_short or _has_prose(values)
            for text in texts if whole else self._quoted(values, at):
                size += count(text) + 1
                self.seen |= terms(text)
        self._unread.clear()
        self._must_read = False
        return size

    def _quoted(self, values: Sequence[Any], at: int) -> Iterator[str]:
        """The first record, to show the shape, and each that a later reply singles out."""
        records = [(record, {*_leaves(record)}) for value in values for record in _records(value)]
        spread = Counter(leaf for _, leaves in records for leaf in leaves)
        for number, (record, leaves) in enumerate(records):
            own = filter(None, (terms(leaf) for leaf in leaves if spread[leaf] == 1))
            if not number or any(all(self._last_said.get(t, -1) >= at for t in ts) for ts in own):
                yield as_text(record)

    def _is_next(self, call: ToolCall, value: str) -> bool:
        """As when pages are counted."""
        earlier = self._last_call.get(call.name, ())
        return value.isdecimal() and len(value) < 6 and str(int(value) - 1) in ("-1", "0", *earlier)


def _said(reply: Message) -> list[str]:
    return [reply.text, *(value for call in reply.calls for value in _arguments(call))]


def _arguments(call: ToolCall) -> list[str]:
    arguments = parsed_arguments(call.arguments)
    return [call.arguments] if arguments is None else [*_leaves(arguments)]


def _parsed(text: str) -> Any:
    with suppress(ValueError, RecursionError):
        return json.loads(text)
    return text


def _leaves(value: Any) -> Iterator[str]:
    pending = [value]
    while pending:
        if isinstance(part := pending.pop(), dict | list):
            pending += part.values() if isinstance(part, dict) else part
        elif not isinstance(part, bool | None):
            yield str(part)


def _has_prose(value: Any) -> bool:
    return any(len(leaf) > _LONGEST_VALUE for leaf in _leaves(value))


def _records(value: Any) -> list[Any]:
    """The rows of a list or of a page that holds one. Anything else is one record."""
    parts = value.values() if isinstance(value, dict) else [value]
    rows = (
        p for p in parts if isinstance(p, list) and p and (p is value or isinstance(p[0], dict))
    )
    return max(rows, key=len, default=[value])
