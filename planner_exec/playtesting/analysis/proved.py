"""What `check` proved, as findings."""

import re
from collections import Counter
from collections.abc import Iterator
from dataclasses import replace
from itertools import pairwise

from planner_exec.core.environment import Action
from planner_exec.core.text import one_line, printable
from planner_exec.playtesting.analysis.finding_texts import Writer
from planner_exec.playtesting.analysis.puzzles import Puzzles
from planner_exec.playtesting.analysis.stage_puzzles import StagePuzzles
from planner_exec.playtesting.results import Finding, Severity
from planner_exec.playtesting.wording import path_in_words, quoted
from planner_exec.worlds.checking.verdict import Problem
from planner_exec.worlds.messages import Message

_LINE_NUMBER = re.compile(r"(?:,? line |:)\d+")  # it moves with any edit above it
_ONLY_NOT_FOUND = ("ending not reached", "not reached")


def proved(puzzles: Puzzles, write: Writer) -> Iterator[Finding]:
    """No two share an id, or accepting one would hide the other."""
    seen: Counter[str] = Counter()
    for finding in _proved(puzzles, write):
        seen[finding.id] += 1
        about = f"{finding.id.partition(': ')[2]} ({seen[finding.id]})"
        yield replace(finding, about=about) if seen[finding.id] > 1 else finding


def _proved(puzzles: Puzzles, write: Writer) -> Iterator[Finding]:
    if (verdict := puzzles.verdict) is None:
        return

    def path(steps: list[Action], seed: int) -> str:
        spelt_out = puzzles.spelt_out(steps, seed)
        return write.evidence("path", path=path_in_words(spelt_out, puzzles.language))

    for softlock in verdict.softlocks:
        fatal = puzzles.spelt_out(softlock.path, softlock.seed)[-1:]
        yield write.finding(
            "softlock", "high", next(iter(fatal), None), [path(softlock.path, softlock.seed)]
        )
    for problem in verdict.problems:
        if problem.kind == "shortcut" and isinstance(puzzles, StagePuzzles):
            way = problem.path or verdict.solution
            evidence = [path(way, 0), _said(problem, puzzles.language)]
            yield write.finding("shortcut", "high", _leak(puzzles, way), evidence, n=len(way))
        elif problem.kind != "softlock":
            severity: Severity = "high" if problem.severity == "error" else "low"
            evidence = [
                _said(problem, puzzles.language),
                *([path(problem.path, problem.seed)] if problem.path else []),
            ]
            text = problem.kind if problem.kind in write.texts.findings else "problem"
            values = getattr(problem.message, "values", {})
            if getattr(values.get("message"), "key", "") in _ONLY_NOT_FOUND:
                text = "not found"
            finding = write.finding(problem.kind, severity, None, evidence, text)
            about = _LINE_NUMBER.sub("", problem.message)
            if knot := values.get("knot"):
                about = _LINE_NUMBER.sub("", f"{values['file']}, {knot}: {values['message']}")
            yield replace(finding, about=about)


def _said(problem: Problem, language: str) -> str:
    if not isinstance(message := problem.message, Message):
        return message
    return printable(one_line(message.worded(language, lambda action: quoted(action, language))))


def _leak(puzzles: StagePuzzles, way: list[Action]) -> Action | None:
    """Where a way leaves the intended route, or else where it rejoins it."""
    route, taken = [*map(puzzles.canonical, puzzles.route)], [*map(puzzles.canonical, way)]
    strays = (action for action in taken if route and action not in route)
    rejoins = (b for a, b in pairwise(route) if a not in taken and b in taken)
    return next(strays, None) or next(rejoins, None)
