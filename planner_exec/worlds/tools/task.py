"""A task and your own tools, as a world."""

import inspect
import re
from collections.abc import Callable, Collection, Iterable
from concurrent.futures import wait
from dataclasses import replace
from itertools import count
from typing import Any

from planner_exec.core import blocking
from planner_exec.core.environment import Action, Environment, Outcome, Parameter, Tool, View
from planner_exec.core.errors import InputError, WorldFailed, unknown
from planner_exec.core.text import as_text, one_line
from planner_exec.core.threads import Detached
from planner_exec.worlds.tools.functions import Function, as_function

__all__ = ["Function", "Task"]

_PAGE = 1000  # characters
_PREVIEW = 300
_HANDLE = re.compile(r"@result\d+")
_ANSWER = Tool(
    "answer",
    "Give the final answer, which ends the task. If you must read results first, leave it out.",
    (Parameter("text"),),
)
_READ = Tool(
    "read_result", "Read a long result.", (Parameter("result"), Parameter("page", "integer"))
)


class Task(Environment):
    """A question, and the tools to answer it with.

    Args:
        tools: Plain functions or LangChain tools, sync or async.
        parallel: The tools, or their names, that are safe to run at the same time. True is all.
        timeout: Seconds that one call may take.
        accept: Judges the answer. Without it, a run is won by giving any answer.
    """

    slow = True

    def __init__(
        self,
        task: str,
        tools: Iterable[Any],
        *,
        parallel: bool | Collection[Any] = False,
        timeout: float = 60.0,
        accept: Callable[[str], bool] | None = None,
        name: str = "task",
    ) -> None:
        if not timeout > 0:
            raise InputError(f"the timeout must be more than 0 seconds, not {timeout}")
        self.name = name
        self._task = task
        self._parallel = parallel
        self._timeout = timeout
        self._accept = accept
        self._long_results: dict[str, Any] = {}
        self.offer(tools)

    def offer(self, tools: Iterable[Any]) -> None:
        """Set the tools. A subclass that learns them from a server calls this in `reset`."""
        self._functions: dict[str, Function] = {}
        for function in map(as_function, tools):
            if function.tool.name in (*self._functions, _ANSWER.name, _READ.name):
                raise InputError(f"the tool name {function.tool.name!r} is taken")
            self._functions[function.tool.name] = function
        safe: Iterable[Any] = self._functions if self._parallel is True else self._parallel or ()
        for entry in safe:
            name = entry if isinstance(entry, str) else as_function(entry).tool.name
            if name not in self._functions:
                raise InputError(unknown("tool", name, self._functions))
            function = self._functions[name]
            self._functions[name] = replace(
                function, tool=replace(function.tool, parallel_safe=True)
            )

    def reset(self, seed: int = 0) -> None:
        self._long_results = {}

    def view(self) -> View:
        tools = [function.tool for function in self._functions.values()]
        return View(self._task, (*tools, _ANSWER, *([_READ] if self._long_results else [])))

    def step(self, action: Action) -> Outcome:
        match action.as_list():
            case [_ANSWER.name, value]:
                answer = as_text(self._resolved(value))
                won = self._accept(answer) if self._accept else True
                return Outcome(True, "Answered.", answer, done=True, won=bool(won))
            case [_READ.name, str(handle), int(page)] if handle in self._long_results:
                text = as_text(self._long_results[handle])[(page - 1) * _PAGE : page * _PAGE]
                return Outcome(bool(text), text or "There is no such page.")
            case [str(name), *arguments] if name in self._functions:
                return self._call(self._functions[name], arguments)
        return Outcome(False, f"{action.tool} cannot be called with those arguments.")

    def restore(self, action: Action, outcome: Outcome) -> None:
        handle = _HANDLE.match(outcome.text)
        if handle and outcome.value not in (None, outcome.text):
            self._long_results[handle[0]] = outcome.value

    def definition(self) -> dict[str, Any]:
        return {"task": self._task, "tools": [_signature(f.tool) for f in self._functions.values()]}

    def _call(self, function: Function, values: list[Any]) -> Outcome:
        pairs = zip(function.tool.parameters, values, strict=False)
        arguments = {p.name: self._resolved(v) for p, v in pairs if v is not None or p.required}
        if inspect.iscoroutinefunction(function.call):
            running = blocking.start_tool(function.call(**arguments))
        else:
            running = Detached(lambda: function.call(**arguments))
        if not wait([running], self._timeout).done:
            running.cancel()
            return Outcome(False, f"{function.tool.name} took more than {self._timeout:g} s.")
        if isinstance(error := running.exception(), WorldFailed):
            raise error
        if error:
            return Outcome(False, one_line(f"{type(error).__name__}: {error}")[:_PREVIEW])
        return Outcome(True, self._shown(running.result()), running.result())

    def _shown(self, value: Any) -> str:
        text = as_text(value)
        if len(text) <= _PAGE:
            return text or "(empty)"
        # setdefault is one step, so calls that end together cannot take the same handle.
        handles = (f"@result{number}" for number in count(1))
        handle = next(h for h in handles if self._long_results.setdefault(h, value) is value)
        pages = -(-len(text) // _PAGE)
        return f"{handle} ({pages} pages; write {handle} to pass it on whole): {text[:_PREVIEW]}…"

    def _resolved(self, value: Any) -> Any:
        if not isinstance(value, str):
            return value
        if value in self._long_results:
            return self._long_results[value]
        return _HANDLE.sub(lambda m: as_text(self._long_results.get(m[0], m[0])), value)


def _signature(tool: Tool) -> dict[str, Any]:
    """Traces are found by these fields, so one more would lose every earlier run to resuming."""
    fields = ("name", "type", "among", "choices", "required")
    return {
        "name": tool.name,
        "description": tool.description,
        "parameters": [{field: getattr(p, field) for field in fields} for p in tool.parameters],
        "parallel_safe": tool.parallel_safe,
    }
