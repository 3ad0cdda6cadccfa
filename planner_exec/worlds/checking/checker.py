"""Search a world, and say what was found."""

from collections.abc import Iterator
from itertools import groupby, islice
from typing import Any

from planner_exec.core.environment import Environment
from planner_exec.core.errors import InputError
from planner_exec.files.tree import excerpt
from planner_exec.worlds.checking.outline import Ending, Fault, Source
from planner_exec.worlds.checking.routes import Route, Routes
from planner_exec.worlds.checking.search import Search
from planner_exec.worlds.checking.verdict import (
    EndingVerdict,
    Problem,
    Severity,
    Softlock,
    Verdict,
)
from planner_exec.worlds.messages import Message, joined, say, some

_HOOKS = ("save_state", "load_state", "valid_actions")
_MOST_TRAPS = 10
_NO_ROUTE = Route(0, [])


def can_be_checked(environment: Environment) -> bool:
    return not _lacking(environment)


def check_world(
    environment: Environment, *, max_states: int | None = None, seconds: float | None = None
) -> Verdict:
    """It leaves the world in any state, so reset it before playing."""
    if lacking := _lacking(environment):
        raise InputError(f"{environment.name} cannot be checked: it has no {some(lacking)}")
    for name, limit in (("max_states", max_states), ("seconds", seconds)):
        if limit is not None and not limit > 0:
            raise InputError(f"{name} must be more than 0, not {limit}")
    search = Search(environment)
    stopped = search.run(max_states, seconds)
    routes, outline = Routes(search), search.outline
    exhaustive = not (stopped or outline.is_random)
    endings = _endings(search, routes, exhaustive)
    wins = [
        routes.to(node)
        for end, node in search.finals.items()
        if isinstance(end, Ending) and end.kind != "bad"
    ]
    solution = min(wins, key=lambda route: route.rank, default=_NO_ROUTE)
    is_hopeless = not any(search.nodes[start].can_end for start in search.starts)
    solvable = bool(wins) or (False if exhaustive or is_hopeless else None)
    traps = [*islice(routes.traps(), _MOST_TRAPS)]
    problems = [*_faults(search, routes)]
    for route, source in traps:
        message = say("trap", action=route.path[-1])
        problems.append(_problem("softlock", "error", message, source, route))
    if solvable is False:
        message = say("no good ending" if any(e.reachable for e in endings) else "no ending")
        problems.append(Problem("unsolvable", "error", message))
    problems += (*_missed(endings), *_unseen(search, exhaustive))
    for name, source in outline.stubs.items():
        problems.append(_problem("external", "note", say("no fallback", name=name), source))
    if not exhaustive:
        problems.append(Problem("cut-short", "warning", _why_not_exhaustive(search, stopped)))
    text = {"passages": len(outline.passages), "shown": len(search.shown)}
    return Verdict(
        name=environment.name,
        solvable=solvable,
        shortest=routes.shortest(solution) if wins else None,
        solution=solution.path,
        seed=solution.seed,
        softlocks=[Softlock(route.path, **_traces(source, route)) for route, source in traps],
        exhaustive=exhaustive,
        problems=sorted(problems, key=lambda p: ("error", "warning", "note").index(p.severity)),
        endings=endings,
        searched={"states": len(search.nodes) - len(search.finals)}
        | (text if outline.passages else {}),
    )


def _lacking(world: Environment) -> list[str]:
    return [f"{hook}()" for hook in _HOOKS if getattr(type(world), hook) is vars(Environment)[hook]]


def _traces(source: Source, route: Route) -> dict[str, Any]:
    return {"file": source.file, "line": source.line, "seed": route.seed}


def _problem(
    kind: str, severity: Severity, message: str, source: Source, route: Route = _NO_ROUTE
) -> Problem:
    return Problem(kind, severity, source.says(message), route.path, **_traces(source, route))


def _endings(search: Search, routes: Routes, exhaustive: bool) -> list[EndingVerdict]:
    reached = [(end, routes.to(n)) for end, n in search.finals.items() if isinstance(end, Ending)]
    found: dict[tuple[str, str], EndingVerdict] = {}
    for end, route in sorted(reached, key=lambda each: each[1].rank):
        fields = (end.name, end.kind, True, routes.shortest(route), route.path)
        found.setdefault(end[:2], EndingVerdict(*fields, **_traces(end.source, route)))
    names = {name for name, _ in found}
    for end in (end for end in search.outline.endings if end.name not in names):
        reachable = None if end.is_linked and not exhaustive else False
        traces = _traces(end.source, _NO_ROUTE)
        found.setdefault(end[:2], EndingVerdict(end.name, end.kind, reachable, None, [], **traces))
    return [*found.values()]


def _faults(search: Search, routes: Routes) -> Iterator[Problem]:
    found = [(end, routes.to(n)) for end, n in search.finals.items() if isinstance(end, Fault)]
    told = set()
    for fault, route in sorted(found, key=lambda each: each[1].rank):
        if (fault.kind, fault.source) not in told:  # its message may hold any value
            told.add((fault.kind, fault.source))
            is_ours = isinstance(fault.message, Message)
            message = fault.message if is_ours else say(fault.kind, text=fault.message)
            yield _problem(fault.kind, "error", message, fault.source, route)


def _missed(endings: list[EndingVerdict]) -> Iterator[Problem]:
    for ending in endings:
        if not ending.reachable:
            is_proved = ending.reachable is False
            severity: Severity = "error" if is_proved and ending.kind != "bad" else "warning"
            message = say(
                "ending out of reach" if is_proved else "ending not reached", name=ending.name
            )
            yield _problem("ending", severity, message, Source(ending.file, ending.line))


def _unseen(search: Search, exhaustive: bool) -> Iterator[Problem]:
    """One problem for each run of passages in a knot."""
    # A step that an error cut off cannot always tell what it had shown.
    is_complete = exhaustive and not any(
        isinstance(end, Fault) and end.kind == "run-time-error" for end in search.finals
    )
    runs = groupby(
        enumerate(search.outline.passages),
        lambda each: (each[0] in search.shown, each[1].is_linked, each[1].source.knot),
    )
    for (is_shown, is_linked, _), run in runs:
        if is_shown:
            continue
        first, *rest = (passage for _, passage in run)
        is_proved = is_complete or not is_linked
        last = rest[-1].source.line if rest else None
        message = say(
            "never shown" if is_proved else "not reached",
            text=excerpt(first.text),
            more=say("more passages", n=len(rest)) if rest else "",
            to=say("to line", n=last) if last else "",
        )
        yield _problem("unseen-text", "warning" if is_proved else "note", message, first.source)


def _why_not_exhaustive(search: Search, stopped: str) -> str:
    causes = [say("stopped", when=stopped)] * bool(stopped)
    if search.outline.is_random:
        causes.append(say("chance", n=len(search.starts)))
    return say("not exhaustive", causes=joined(causes, "semicolon"))
