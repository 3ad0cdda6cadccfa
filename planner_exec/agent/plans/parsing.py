"""Steps, in lines or as JSON. Tolerant of form, and never silent about what it leaves out."""

import ast
import re
from collections.abc import Iterable, Sequence
from dataclasses import replace
from itertools import groupby
from typing import Any

from planner_exec.agent.plans.arguments import plain
from planner_exec.agent.plans.calls import CallReader
from planner_exec.agent.plans.document import Document, find_document
from planner_exec.agent.plans.model import (
    RECALL,
    Call,
    Handle,
    Null,
    Plan,
    PlanStep,
    Reference,
    Rewrite,
    Template,
    Unreadable,
)
from planner_exec.core.notation import quoted
from planner_exec.core.text import one_line

_LONGEST_LINE = 20_000  # characters
_FENCE = re.compile(r"```\w*|[-=_*~]{3,}")
_BULLET = re.compile(r"(?:[-+•・>]\s*|\*\s+)*")
_NUMBER = re.compile(r"[*`]*(?:step\s*|#)?(\d{1,9})(?!\d)[\s*`]*[.):=]?[\s*`]*", re.IGNORECASE)
_REWOO_LABEL = re.compile(r"(?:#|^)E(\d{1,9})[\s*`]*(?:=|:(?=\s*\w+[(\[]))[\s*`]*", re.IGNORECASE)
_HEADING = re.compile(r"[*#\s]*(?:plan|steps|thought|reasoning)\**:\**\s*", re.IGNORECASE)
# Before a step there may be its number, or ReWOO's `Plan: ... #E2 =`, but no condition.
_PLAIN_LEAD = re.compile(r"(?:[*\s]*plan\b.*?|[\d\W]*)(?:step|#?E)?[\d\W]*", re.IGNORECASE)
_NOTE = re.compile(r"[*`]*note\s*\[?(?:s(\d{1,9}))?\]?[*`]*\s*:[*`]*\s*(?=\S)", re.IGNORECASE)
_COMMENT = re.compile(
    r"[)\]][\s*`]*(?://|#(?!E?\d))\s*(?:\[?s(\d{1,9})\b\]?(?:[ ,]+s\d+\b)*[\s:,]*)?"
)
_DROP = re.compile(r"[*`]*drop:?((?:[\s,]*s\d{1,9}\b)+)[*`.\s]*", re.IGNORECASE)


def listing(steps: Iterable[PlanStep]) -> str:
    """The steps as a plan that reads the same, with a number only where the line's would not do."""
    lines, last = [], 0
    for (label, source), _ in groupby(steps, key=lambda step: (step.label, step.source)):
        lines.append(source if label == last + 1 else f"{label} {source}")
        last = label
    return "\n".join(lines)


def excerpt(text: str, length: int = 100) -> str:
    line = one_line(text)
    return line if len(line) <= length else f"{line[:length]}…"


class StepParser:
    def __init__(self, calls: CallReader, *, strict: bool) -> None:
        self.plan = Plan()
        self._calls = calls
        self._strict = strict
        self._labels = calls.labels
        self._last_label = 0
        self._explains_ahead = False
        self._is_rewoo = False

    def read_calls(self, calls: Sequence[ast.Call], code: str) -> Plan:
        """Calls with literal arguments, as Python reads them, so that a string may span lines."""
        lines = [line.encode(errors="surrogatepass") for line in code.strip().split("\n")]

        def source(node: ast.expr) -> str:
            spanned = lines[node.lineno - 1 : node.end_lineno]
            spanned[-1] = spanned[-1][: node.end_col_offset]
            return b"\n".join(spanned)[node.col_offset :].decode(errors="surrogatepass")

        def given(node: ast.expr) -> tuple[Any, str]:
            return ast.literal_eval(node), source(node)

        for call in calls:
            assert isinstance(call.func, ast.Name)
            named = {str(keyword.arg): given(keyword.value) for keyword in call.keywords}
            try:
                options = self._calls.read_literals(call.func.id, [*map(given, call.args)], named)
                self._add_line(None, source(call), [options])
                rest = lines[(call.end_lineno or 1) - 1][call.end_col_offset :]
                self._explain_last(rest.decode(errors="surrogatepass"))
            except Unreadable as reason:
                self._note_unreadable(None, source(call), reason)
        return self.plan

    def read(self, reply: str) -> Plan:
        self._is_rewoo = bool(_REWOO_LABEL.search(plain(reply)))
        try:
            found = find_document(reply)
        except Unreadable as reason:
            self.plan.problems.append(f"Cannot read the JSON: {excerpt(str(reason), 200)}")
            return self.plan
        if found:
            self._read_document(found.document)
            lines = map(str.strip, found.around.splitlines())
            prose = (line for line in lines if line and not _FENCE.fullmatch(line))
            self.plan.remarks += [excerpt(line) for line in prose if not self._is_comment(line)]
        else:
            for line in reply.splitlines():
                self._read_line(line.strip())
        return self.plan

    def _is_comment(self, line: str) -> bool:
        """Where calls have side effects, a line that ends in a colon may be a condition."""
        heading = _HEADING.match(plain(line))
        if line.startswith(("#", "//")) or (heading and heading.end() == len(line)):
            return True
        if self._strict:
            return bool(heading and self._is_rewoo)
        return bool(heading) or plain(line).rstrip("*").endswith(":")

    def _note_unreadable(self, label: int | None, line: str, reason: Exception) -> None:
        self._last_label = label or self._last_label + 1
        self.plan.problems.append(f"Cannot read `{excerpt(line)}`: {excerpt(str(reason), 200)}")

    def _read_document(self, document: Document) -> None:
        self.plan.rewrites += [Rewrite(note.step, one_line(note.text)) for note in document.notes]
        for label, step in enumerate(document.steps, 1):
            try:
                options = self._calls.read_values(step.tool, step.args)
                reason = excerpt(step.reason or "", 200)
                self._add(PlanStep(label, (*options,), _as_line(options), reason, step.clue))
            except (Unreadable, RecursionError) as error:
                self.plan.problems.append(f"Cannot read step {label}: {excerpt(str(error), 200)}")

    def _read_line(self, line: str) -> None:
        if not line or _FENCE.fullmatch(line):
            return
        if len(line) > _LONGEST_LINE:
            too_long = Unreadable(f"a line may have at most {_LONGEST_LINE:,} characters")
            self._note_unreadable(None, line[:200], too_long)
            return
        bullet = _BULLET.match(plain(line))
        assert bullet
        label, body = _labelled(line[bullet.end() :])
        if self._read_rewrite(body):
            return
        lead = line[bullet.end() : len(line) - len(body)]
        if self._strict and not _PLAIN_LEAD.fullmatch(plain(lead)):
            self.plan.remarks.append(excerpt(line))
            return
        whole, heading = body, _HEADING.match(plain(body))
        is_a_thought = heading and self._strict and not heading[0].lower().count("plan")
        if heading and not (is_a_thought or (self._strict and self._is_rewoo)):
            body = body[heading.end() :]
        try:
            if self._calls.starts_with_call(body):
                self._add_line(label, body, self._calls.read(body))
            elif options := self._calls.read_bare(body):
                self._add_line(label, body, [options])
            elif self._is_comment(whole):
                self._explains_ahead |= not self.plan.steps
                self._explain_last(whole if whole.startswith("//") else "")
            elif label is not None or self._calls.mentions_tool(body):
                raise Unreadable("write it as tool(arguments)")
            else:
                self.plan.remarks.append(excerpt(line))
        except Unreadable as reason:
            self._note_unreadable(label, line, reason)

    def _explain_last(self, comment: str) -> None:
        """A reason may stand under its step, unless the reply's comments stand over theirs."""
        steps, (reason, clue) = self.plan.steps, reason_in(f") {comment}")
        if steps and not (steps[-1].reason or steps[-1].clue or self._explains_ahead):
            steps[-1] = replace(steps[-1], reason=reason, clue=clue)

    def _read_rewrite(self, body: str) -> bool:
        if note := _NOTE.match(plain(body)):
            step = int(note[1]) if note[1] else None
            self.plan.rewrites.append(Rewrite(step, body[note.end() :]))
        elif drop := _DROP.fullmatch(plain(body)):
            self.plan.rewrites += [Rewrite(int(step), "") for step in re.findall(r"\d+", drop[1])]
        else:
            return False
        return True

    def _add_line(self, label: int | None, source: str, steps: list[list[Call]]) -> None:
        reason, clue = reason_in(source)
        label = self._last_label + 1 if label is None else label
        # Steps that share a line share its label, which then names the last of them.
        for options in steps:
            self._add(PlanStep(label, tuple(options), source, reason, clue))
        self._last_label = label

    def _add(self, step: PlanStep) -> None:
        for reference in (r for call in step.options for r in call.references):
            if reference.label not in self._labels:
                raise Unreadable(f"#{reference.label} is not an earlier step of this plan")
        if step.options[0].tool is RECALL:
            self.plan.recalls += [c.args[0] for c in step.options if isinstance(c.args[0], str)]
        else:
            self.plan.steps.append(step)
            self._labels.add(step.label)


def _as_line(options: Iterable[Call]) -> str:
    return " or ".join(f"{call.tool.name}({', '.join(_arguments(call))})" for call in options)


def _arguments(call: Call) -> Iterable[str]:
    is_in_order = True
    for parameter, arg in zip(call.tool.parameters, call.args, strict=True):
        is_in_order &= arg is not None
        if arg is not None:
            bare = isinstance(arg, Reference | Handle)
            text = (
                "None" if isinstance(arg, Null) else _unread(arg) if bare else quoted(_unread(arg))
            )
            yield text if is_in_order else f"{parameter.name}={text}"


def _unread(value: Any) -> Any:
    """With its references as they were written."""
    match value:
        case Reference(label=label):
            return f"#E{label}"
        case Handle(name=name):
            return name
        case Template(parts=parts):
            return "".join(map(_unread, parts))
        case list():
            return [*map(_unread, value)]
        case dict():
            return {key: _unread(item) for key, item in value.items()}
    return value


def _labelled(line: str) -> tuple[int | None, str]:
    """ReWOO's `#E2 =` may follow prose or a list number, and then it is the label that counts."""
    match = _REWOO_LABEL.search(plain(line)) or _NUMBER.match(plain(line))
    return (int(match[1]), line[match.end() :]) if match else (None, line)


def reason_in(line: str) -> tuple[str, int | None]:
    """The comment that follows a call, and the step that it cites."""
    if not (comment := _COMMENT.search(plain(line))):
        return "", None
    return excerpt(line[comment.end() :], 200), int(comment[1]) if comment[1] else None
