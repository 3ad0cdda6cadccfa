"""Completion of verbs, and of the names that fit where the cursor is."""

import re
from collections.abc import Callable, Iterable, Iterator

from prompt_toolkit.completion import CompleteEvent, Completer, Completion
from prompt_toolkit.document import Document

from planner_exec.cli.surroundings import Surroundings
from planner_exec.cli.typed_sentences import verbs_of
from planner_exec.core.environment import View
from planner_exec.core.text import name_key, printable


class NameCompleter(Completer):
    def __init__(
        self, view: Callable[[], View], commands: Iterable[str], around: Surroundings | None = None
    ) -> None:
        self._around = around or Surroundings()
        self._view = view
        self._commands = list(commands)

    def get_completions(self, document: Document, event: CompleteEvent) -> Iterator[Completion]:
        view, line = self._view(), document.text_before_cursor.lstrip()
        verb, space, rest = line.partition(" ")
        tools = [tool for tool in view.tools if tool.name.startswith(verb.lower())]
        verbs, rooms = verbs_of(view), self._around.rooms(view)
        topics = [topic for topic, _ in self._around.topics_here(view)]
        if not space:
            words = [
                *(tool.name for tool in view.tools),
                *verbs,
                *["ask"] * bool(view.tool("talk")),
            ]
            yield from _matching(line, [*words, *self._commands], " ")
        slots = {
            r"go (?:to )?": rooms,
            r"(?:ask|talk) .*about ": topics,
            r"(?:ask|talk to|talk with) ": view.visible,
            r"enter .+ (?:in|into|on) ": view.all_names,
            **{f"{re.escape(own)} ": view.all_names for own in verbs},
        }
        for lead, names in slots.items():
            if names and (before := re.match(f"{lead}(?:the )?", line, re.IGNORECASE)):
                yield from _matching(line[before.end() :], names, "")
                return
        if space and len(tools) == 1:
            *done, typed = re.split(r", *| on | with ", rest)
            for parameter in tools[0].parameters[len(done) :][:1]:
                is_last = len(done) + 1 == len(tools[0].parameters)
                choices = view.names(parameter) if parameter.among else parameter.choices
                yield from _matching(typed, choices, "" if is_last else ", ")
        else:
            # Japanese puts the names first, and a name can hold the particles that separate them.
            for start in re.finditer(r"(?:^|(?<=[\sをとに]))(?=\S)", line):
                known = (*view.all_names, *rooms, *topics, *(verbs if start.end() else ()))
                yield from _matching(line[start.end() :], known, "")


def _matching(typed: str, choices: Iterable[str], then: str) -> Iterator[Completion]:
    for choice in dict.fromkeys(choices):
        if f" {name_key(typed)}" in f" {name_key(choice)}":
            yield Completion(choice + then, -len(typed), display=printable(choice))
