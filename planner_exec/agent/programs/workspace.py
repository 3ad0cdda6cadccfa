"""What outlives a plan: programs' variables, long results, and the calls that have been made."""

import ast
import json
from collections.abc import Callable, Iterator, Mapping
from dataclasses import replace
from datetime import datetime
from functools import cache, cached_property, partial
from importlib.metadata import version
from typing import TYPE_CHECKING, Any

from planner_exec.agent.programs.binding import DONE_CALLS
from planner_exec.agent.programs.checking import Scope, names_bound
from planner_exec.core.environment import PAGE_CHARACTERS, READ_RESULT, Action
from planner_exec.core.scene.transition import Transition
from planner_exec.core.text import as_text
from planner_exec.core.values import packed, unpacked
from planner_exec.trace.encoding import encoded

if TYPE_CHECKING:
    from planner_exec.agent.programs.sandbox import Sandbox

_PREVIEW = 300  # characters
_WHOLE_FOR_PROGRAMS = 4000  # there, to read the rest would take a turn
_SAMPLE = 60
_MOST_LISTED = 20  # variables, the latest; older ones can still be used
_NOT_DATA = ("function", "module", "type", "builtin_function_or_method")


class Workspace:
    def __init__(self, seed: int) -> None:
        self.results: dict[str, Any] = {}
        self._earlier_results: dict[str, str] = {}
        """Of earlier messages, as JSON."""
        self.done: list[Action] = []
        self.variables: dict[str, str] = {}
        """Each as its type, size and a short sample."""
        self.described: set[str] = set()
        """The tools of a catalogue that the planner has asked about."""
        self.clock: datetime | None = None
        """If set, the time that programs see, so that a replay makes the same calls."""
        self._seed, self._saved = seed, b""
        self._scope = Scope()

    @cached_property
    def sandbox(self) -> "Sandbox":
        from planner_exec.agent.programs.sandbox import Sandbox  # games never need it

        return Sandbox(self._seed, self.clock, self._saved)

    @property
    def scope(self) -> Scope:
        results = (handle.removeprefix("@") for handle in self.results)
        return replace(self._scope, variables=self._scope.variables.union(results, [DONE_CALLS]))

    @property
    def values(self) -> dict[str, Callable[[], Any]]:
        """What a program can name without having set it."""
        return {handle[1:]: partial(self.result, handle) for handle in self.results}

    def shortened(self, step: Transition, *, for_programs: bool) -> Transition:
        """A step's long result gets a name, and only its start is shown."""
        outcome = step.outcome
        if not outcome.ok or outcome.value is None or step.action.tool == READ_RESULT.name:
            return step
        text = as_text(outcome.value)
        if len(text) <= PAGE_CHARACTERS:
            return step
        handle = f"@result{len(self.results) + 1}"
        self.results[handle] = outcome.value
        if not for_programs:
            pages = -(-len(text) // PAGE_CHARACTERS)
            shown = (
                f"{handle} ({pages} pages; write {handle} to pass it on whole): {text[:_PREVIEW]}…"
            )
        elif len(text) <= _WHOLE_FOR_PROGRAMS:
            shown = f"{handle[1:]} = {text}"
        else:
            shown = f"{handle[1:]} ({len(text):,} characters; a variable) = {text[:_PREVIEW]}…"
        return replace(step, outcome=replace(outcome, text=shown))

    def after_program(self, tree: ast.Module, callers: set[str], *, is_lost: bool) -> list[str]:
        """Take stock of the variables. Gives a line for each that is new or has changed."""
        if is_lost:
            self.variables, self._scope = {}, Scope(has_run_programs=True)
            return []
        found = self.sandbox.summaries(dict.fromkeys([*self.variables, *names_bound(tree)]))
        names = self._scope.variables.union(found)
        self._scope = Scope(names, frozenset(callers & names), has_run_programs=True)
        assigned, before = {*_assigned(tree)}, self.variables
        kept = [name for name in found if name in before and name not in assigned]
        kept += [name for name in found if name in assigned]
        listed = [name for name in kept if found[name][0] not in _NOT_DATA][-_MOST_LISTED:]
        self.variables = {name: _summary(name, *found[name]) for name in listed}
        return [line for name, line in self.variables.items() if before.get(name) != line]

    def saved(self) -> dict[str, Any]:
        """As plain data, for a conversation's next message."""
        scope = self._scope
        return {
            "sandbox": self.sandbox.dump() if "sandbox" in vars(self) else self._saved,
            "version": _sandbox_version(),
            "results": {name: encoded(packed(value)) for name, value in self._new_results.items()}
            | self._earlier_results,
            "variables": self.variables,
            "described": sorted(self.described),
            "scope": [sorted(scope.variables), sorted(scope.callers), scope.has_run_programs],
        }

    def restore(self, saved: Mapping[str, Any]) -> bool:
        """False if the variables are lost, as another version of the sandbox made them."""
        self._earlier_results = dict(saved["results"])
        self.results = dict.fromkeys(saved["results"])
        self.described = {*saved["described"]}
        if saved["sandbox"] and saved["version"] != _sandbox_version():
            return False
        names, callers, has_run_programs = saved["scope"]
        self._scope = Scope(frozenset(names), frozenset(callers), has_run_programs)
        self._saved, self.variables = saved["sandbox"], dict(saved["variables"])
        return True

    def result(self, handle: str) -> Any:
        earlier = self._earlier_results.get(handle)
        return unpacked(json.loads(earlier)) if earlier else self.results[handle]

    @property
    def _new_results(self) -> dict[str, Any]:
        return {k: value for k, value in self.results.items() if k not in self._earlier_results}

    def close(self) -> None:
        if "sandbox" in vars(self):
            self.sandbox.close()


@cache
def _sandbox_version() -> str:
    return version("pydantic-monty")


def _assigned(block: ast.AST) -> Iterator[str]:
    """Those set outside any loop or function. The rest are mostly temporary, and go unlisted."""
    for node in ast.iter_child_nodes(block):
        if isinstance(node, ast.Assign | ast.AnnAssign | ast.AugAssign):
            for target in node.targets if isinstance(node, ast.Assign) else [node.target]:
                yield from names_bound(target)
        elif isinstance(node, ast.If | ast.Try | ast.ExceptHandler):
            yield from _assigned(node)


def _summary(name: str, kind: str, size: int | None, sample: str) -> str:
    sample = sample if len(sample) <= _SAMPLE else f"{sample[:_SAMPLE]}…"
    if size is None:
        return f"{name}: {kind} = {sample}"
    is_whole = kind in ("str", "bytes") or size == 1
    return f"{name}: {kind} of {size:,}, {'' if is_whole else 'first '}{sample}"
