"""What a check found, in any world."""

from collections.abc import Iterable
from dataclasses import dataclass, field
from typing import Any, Literal

from planner_exec.core.environment import Action
from planner_exec.core.notation import written
from planner_exec.core.text import one_line, printable

Severity = Literal["error", "warning", "note"]


def _as_lists(path: Iterable[Action]) -> list[list[Any]]:
    return [action.as_list() for action in path]


def _length(path: list[Action]) -> str:
    return f"{len(path)} action{'s' * (len(path) != 1)}"


def _given(**fields: object) -> dict[str, Any]:
    return {name: value for name, value in fields.items() if value}


@dataclass(frozen=True)
class _Traced:
    """Where a thing is written, in a world that knows, and the seed that its path needs."""

    file: str = field(default="", kw_only=True)
    line: int | None = field(default=None, kw_only=True)
    seed: int = field(default=0, kw_only=True)

    def _traces(self) -> dict[str, Any]:
        return _given(file=self.file, line=self.line, seed=self.seed)


@dataclass(frozen=True)
class Problem(_Traced):
    kind: str
    severity: Severity
    message: str
    """From `check` it is a `Message`, which a report can word in another language."""
    path: list[Action] = field(default_factory=list, hash=False)
    """From the start, where play can reach it."""

    def summary(self) -> dict[str, Any]:
        fields = {"kind": self.kind, "severity": self.severity, "message": str(self.message)}
        return fields | _given(path=_as_lists(self.path)) | self._traces()


@dataclass(frozen=True)
class EndingVerdict(_Traced):
    name: str
    kind: str
    reachable: bool | None
    """None if the search was cut short before it was found."""
    shortest: int | None
    path: list[Action]

    def summary(self) -> dict[str, Any]:
        fields = {name: getattr(self, name) for name in ("name", "kind", "reachable", "shortest")}
        return fields | {"path": _as_lists(self.path)} | self._traces()

    def __str__(self) -> str:
        ways = {True: f"in {_length(self.path)}", False: "unreachable", None: "not found"}
        return f"Ending {self.name!r} ({self.kind}): {ways[self.reachable]}"


@dataclass(frozen=True)
class Softlock(_Traced):
    path: list[Action]
    """The game can be won, or a story ended, before the last action and not after it."""

    def summary(self) -> dict[str, Any]:
        return {"path": _as_lists(self.path)} | self._traces()


@dataclass(frozen=True, repr=False)
class Verdict:
    name: str = field(default="", kw_only=True)
    solvable: bool | None
    """None if neither was proved."""
    shortest: int | None
    """The length of `solution`, if it was proved that none is shorter."""
    solution: list[Action]
    softlocks: list[Softlock]
    exhaustive: bool
    """Whether `solvable`, `shortest` and the presence or absence of softlocks are all proved."""
    problems: list[Problem]
    endings: list[EndingVerdict] = field(default_factory=list)
    seed: int = field(default=0, kw_only=True)
    """The seed that `solution` needs."""
    searched: dict[str, int] = field(default_factory=dict, kw_only=True)
    """How many `states`, and in a story how many `passages` there are and were `shown`."""

    @property
    def has_errors(self) -> bool:
        return any(problem.severity == "error" for problem in self.problems)

    def summary(self) -> dict[str, Any]:
        return {
            "stage": self.name,
            "solvable": self.solvable,
            "shortest": self.shortest,
            "solution": _as_lists(self.solution),
            "softlocks": [softlock.summary() for softlock in self.softlocks],
            "exhaustive": self.exhaustive,
            "problems": [problem.summary() for problem in self.problems],
            "endings": [ending.summary() for ending in self.endings],
            **_given(seed=self.seed, searched=self.searched),
        }

    def __repr__(self) -> str:
        lines = (f"{self.name}: {self._headline()}", *self._details())
        return "\n".join(printable(one_line(line)) for line in lines)

    def _details(self) -> Iterable[str]:
        if "passages" in self.searched:
            yield "Text shown: {shown:,} of {passages:,} passages.".format(**self.searched)
        yield from map(str, self.endings)
        for problem in self.problems:
            yield f"{problem.severity}: {problem.message}"
            if problem.path:
                seed = f" with seed {problem.seed}" * bool(problem.seed)
                yield f"Path{seed}: {' → '.join(map(written, problem.path))}"

    def _headline(self) -> str:
        if not self.solvable:
            return "not known to be solvable." if self.solvable is None else "cannot be won."
        length = _length(self.solution)
        bound = "or fewer" if self.shortest is None else "at best"
        if self.softlocks:
            return f"solvable in {length} {bound}, but a player can ruin it."
        return f"solvable in {length} {bound}; no softlock{'' if self.exhaustive else ' found'}."
