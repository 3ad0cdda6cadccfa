"""A task and your own tools, as a world."""

import inspect
from collections.abc import Callable, Collection, Iterable, Iterator
from concurrent.futures import wait
from dataclasses import replace
from typing import Any

from planner_exec.core import blocking
from planner_exec.core.environment import (
    ANSWER,
    PAGE_CHARACTERS,
    READ_RESULT,
    Action,
    Environment,
    Outcome,
    View,
)
from planner_exec.core.errors import InputError, WorldFailed, unknown
from planner_exec.core.host import HOST, Suspended
from planner_exec.core.text import as_text
from planner_exec.core.threads import Detached
from planner_exec.worlds.tools.aliases import aliases
from planner_exec.worlds.tools.answers import AnswerFormat
from planner_exec.worlds.tools.arguments import arguments_for
from planner_exec.worlds.tools.fingerprint import fingerprint
from planner_exec.worlds.tools.functions import Function, Result

__all__ = ["Function", "Task"]

_LONGEST_ERROR = 2000


class Task(Environment):
    """A question, and the tools to answer it with.

    Args:
        tools: Plain functions or LangChain tools, sync or async.
        parallel: The tools, or their names, that are safe to run at the same time. True is all.
        timeout: Seconds that one call may take.
        accept: Judges the answer. Without it, a run is won by giving any answer.
        response_format: The answer's type or JSON Schema. One that does not fit is sent back.
        specialists: Others that a plan can call like tools, on the run's meter and budget.
    """

    slow = True
    returns_data = True
    _alias_prefix = "tool_"
    _answering = ANSWER.description

    def __init__(
        self,
        task: str,
        tools: Iterable[Any],
        *,
        parallel: bool | Collection[Any] = False,
        timeout: float = 60.0,
        accept: Callable[[Any], bool] | None = None,
        response_format: Any = None,
        specialists: Iterable[Any] = (),
        name: str = "task",
    ) -> None:
        if not timeout > 0:
            raise InputError(f"the timeout must be more than 0 seconds, not {timeout}")
        self.name = name
        self._task = task
        self._parallel = parallel
        self._timeout = timeout
        self._accept = accept
        self.answer_format = AnswerFormat(response_format, self._answering)
        self._specialists = [_as_specialist(each, timeout) for each in specialists]
        self.offer(tools)

    def offer(self, tools: Iterable[Any]) -> None:
        """Set the tools. A subclass that learns them from a server calls this in `reset`."""
        sources, functions = {}, {}
        for source in (*tools, *self._specialists):
            function = _as_function(source, in_a_graph=self.is_chat)
            if function.tool.name in functions:
                raise InputError(f"the tool name {function.tool.name!r} is taken")
            sources[function.tool.name], functions[function.tool.name] = source, function
        names = aliases(functions, self._alias_prefix)
        for name in self._parallel_safe(names):
            if not (function := functions[name]).delegate:  # its turns share the run's one trace
                functions[name] = replace(function, tool=replace(function.tool, parallel_safe=True))
        self._declared = [(sources[name], f.tool) for name, f in functions.items()]
        self._functions = {names[name]: renamed(f, names[name]) for name, f in functions.items()}
        self._own_names = {alias: name for name, alias in names.items()}
        self.delegates = {n: f.delegate for n, f in self._functions.items() if f.delegate}
        offered = (*(f.tool for f in self._functions.values()), self.answer_format.tool)
        self._view = View(self._task, offered)

    @property
    def own_names(self) -> frozenset[str]:
        """Those that the user gave to its tools, its specialists and their tools."""
        inner = (function.own_tools for function in self._functions.values())
        return frozenset(self._own_names.values()).union(*inner)

    def call_of(self, action: Action) -> dict[str, Any]:
        if not (function := self._functions.get(action.tool)):
            return super().call_of(action)
        return {"name": self._own_names[action.tool], "args": arguments_for(function, action)}

    def reset(self, seed: int = 0) -> None:
        """A task keeps nothing between steps."""

    def view(self) -> View:
        return self._view

    def step(self, action: Action) -> Outcome:
        match action.as_list():
            case [ANSWER.name, value]:
                try:
                    answer = self.answer_format.checked(value)
                except ValueError as fault:
                    return Outcome(False, f"The answer was not sent; mend it. {fault}")
                won = self._accept(answer) if self._accept else True
                return Outcome(True, "Answered.", answer, done=True, won=bool(won))
            case [READ_RESULT.name, value, int(page)]:
                start = (page - 1) * PAGE_CHARACTERS
                text = as_text(value)[start : start + PAGE_CHARACTERS] if page > 0 else ""
                return Outcome(bool(text), text or "There is no such page.")
            case [str(name), *_] if name in self._functions:
                return self._call(self._functions[name], action)
        return Outcome(False, f"{action.tool} cannot be called with those arguments.")

    def definition(self) -> dict[str, Any]:
        definition = {"task": self._task, "tools": [fingerprint(*each) for each in self._declared]}
        schema = self.answer_format.schema
        return definition if schema is None else {**definition, "answer": schema}

    def _parallel_safe(self, names: dict[str, str]) -> Iterator[str]:
        """The tools' own names, whether they were given by those or by their aliases."""
        known = {alias: name for name, alias in names.items()} | {name: name for name in names}
        entries: Iterable[Any] = names if self._parallel is True else self._parallel or ()
        for entry in entries:
            name = _name(entry)
            if name not in known:
                raise InputError(unknown("tool", name, known))
            yield known[name]

    def _call(self, function: Function, action: Action) -> Outcome:
        arguments, host = arguments_for(function, action), HOST.get()
        loop = host.loop if host else None
        call = function.acall if loop and function.acall else function.call
        if inspect.iscoroutinefunction(call):
            running = blocking.start_tool(call(**arguments), loop)
        else:
            running = Detached(lambda: call(**arguments))
        is_timed = self._timeout < function.timeout
        if not wait([running], self._timeout if is_timed else None).done:
            running.cancel()
            return Outcome(False, f"{action.tool} took more than {self._timeout:g} s.")
        if running.cancelled():
            return Outcome(False, f"{action.tool} was cancelled.")
        if isinstance(error := running.exception(), WorldFailed):
            raise error
        if host and error and _is_an_interrupt(error):
            raise Suspended(error)
        if error is not None:
            text = f"{type(error).__name__}: {as_text(error)}".strip()
            too_long = len(text) > _LONGEST_ERROR
            return Outcome(False, f"{text[: _LONGEST_ERROR - 1]}…" if too_long else text)
        value = running.result()
        result = value if isinstance(value, Result) else Result(value, as_text(value))
        is_last = bool(host and (function.returns_directly or host.is_handed_over))
        return Outcome(True, result.text or "(empty)", result.value, done=is_last, won=is_last)


def _is_an_interrupt(error: BaseException) -> bool:
    from langgraph.errors import GraphBubbleUp

    return isinstance(error, GraphBubbleUp)


def _as_specialist(source: Any, timeout: float) -> Function:
    from planner_exec.worlds.tools.specialists import as_specialist

    return as_specialist(source, timeout)


def _as_function(source: Any, *, in_a_graph: bool) -> Function:
    if isinstance(source, Function):
        return source
    # LangChain is slow to import, and commands that need no model load this module too.
    from planner_exec.worlds.tools.sources import as_function

    return as_function(source, in_a_graph=in_a_graph)


def _name(entry: Any) -> str:
    """Of a tool of any kind, without the cost of converting it again."""
    named = entry.tool if isinstance(entry, Function) else entry
    return str(getattr(named, "__name__", None) or getattr(named, "name", named))


def renamed(function: Function, alias: str) -> Function:
    tool = function.tool
    description = tool.description if tool.name in alias else f"({tool.name}) {tool.description}"
    return replace(function, tool=replace(tool, name=alias, description=description.strip()))
