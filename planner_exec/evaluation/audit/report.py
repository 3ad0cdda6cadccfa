"""An audit in words and tables, for a terminal or a notebook."""

from collections.abc import Iterator, Mapping, Sequence
from copy import deepcopy
from dataclasses import fields
from typing import Any, NamedTuple

from rich.cells import cell_len

from planner_exec.agent.baselines.history import RECENT_TURNS
from planner_exec.agent.results.display import dollars, html, player_note
from planner_exec.core.redaction import redacted
from planner_exec.core.text import one_line, printable
from planner_exec.core.usage import Usage
from planner_exec.evaluation.audit.baselines import SUMMARY_TOKENS
from planner_exec.evaluation.audit.figures import CAUTIOUS
from planner_exec.models.prices import HOW_TO_PRICE

_WORTHWHILE = 1.25  # a smaller saving is within the estimate's error
_SHORT = 3  # turns
_ASSUMPTIONS = (
    "Estimates assume the same calls, results and answers, and a prompt cache that starts cold in "
    "each conversation and then always works. Compare them with full-history, not with the bill.",
    f"window and masking keep {RECENT_TURNS} turns, and a summary takes {SUMMARY_TOKENS} tokens. "
    "They forget, so they might not have made the same calls.",
    "The planner keeps a turn wherever an argument or a reply is not a value that it already has. "
    "It reads short results and prose whole, and of long lists only the records that later "
    "replies name. Its programs never fail, and its journal is never distilled.",
)


class _Section(NamedTuple):
    title: str
    rows: list[list[str]]
    """The first holds the headings."""
    notes: list[str]


class Audit:
    def __init__(self, figures: dict[str, Any]) -> None:
        self._figures = figures
        self.usage = Usage(**{field.name: figures[field.name] for field in fields(Usage)})
        self.turns: int = figures["turns"]
        self.planner_helps, self.verdict = _verdict(figures)

    def summary(self) -> dict[str, Any]:
        """The audit's figures as JSON."""
        words = {"verdict": self.verdict, "notes": self.notes(), "assumptions": [*_ASSUMPTIONS]}
        return deepcopy(self._figures) | {"planner_helps": self.planner_helps, **words}

    def notes(self) -> list[str]:
        return [*_notes(self._figures)]

    def __repr__(self) -> str:
        sections = ([s.title, *_aligned(s.rows), *s.notes] for s in self._sections())
        return "\n\n".join(map("\n".join, sections))

    def _repr_html_(self) -> str:
        return html("audit.html", "planner_exec.evaluation.audit", sections=self._sections())

    def _sections(self) -> list[_Section]:
        figures, usage = self._figures, self.usage
        title = (
            f"Cost {dollars(usage.cost)}: {_many(self.turns, 'turn')} in "
            f"{_many(figures['conversations'], 'conversation')}, {usage.tokens:,} tokens, "
            f"{usage.cached_tokens:,} of them read from the cache"
        )
        parts = [[name, *_amounts(part)] for name, part in figures["parts"].items()]
        results = [
            [
                f"{r['tool']}({r['arguments']})" if r["tool"] else f"no call ({r['place']})",
                *(f"{r[key]:,}" for key in ("tokens", "times_sent", "input_tokens")),
                dollars(r["cost"]),
            ]
            for r in figures["dearest_results"]
        ]
        breaks = [
            f"{b['detail']} ({_many(b['requests'], 'request')}, first at {b['place']}"
            + (f"; {b['tokens']:,} tokens paid for again)" if b["tokens"] else ")")
            for b in figures["cache_breaks"]
        ]
        estimates = [[n, f"{e['turns']:,}", *_amounts(e)] for n, e in figures["estimates"].items()]
        return [
            _section(title, "Part,Input,Output,Cost", parts, self.notes()),
            _section("Dearest results", "Result,Size,Times sent,Input,Cost", results, []),
            _section("What broke the cache", "", [], breaks),
            _section("Estimates", "Strategy,Turns,Input,Output,Cost", estimates, _ASSUMPTIONS),
            _section("Verdict", "", [], [self.verdict]),
        ]


def _verdict(figures: Mapping[str, Any]) -> tuple[bool, str]:
    estimates, is_priced = figures["estimates"], figures["cost"]
    theirs, ours, cautious = (
        e["cost"] if is_priced else e["input_tokens"] + e["output_tokens"]
        for e in (estimates["full-history"], estimates["planner"], estimates[CAUTIOUS])
    )
    measure = "cost" if is_priced else "tokens"
    estimate = f"an estimated {ours / theirs:.0%} of full history's {measure}"
    if theirs >= ours * _WORTHWHILE:
        return True, (
            f"The planner may help, at {estimate}, or {cautious / theirs:.0%} if it kept every "
            "turn and read every result. Only a run of both can settle it."
        )
    turns, calls = figures["turns"], figures["calls"]
    reasons = {
        "no tool was called": not calls,
        "the history is short": turns <= _SHORT * figures["conversations"],
        "it goes one call a turn": 1 < calls <= turns,
        "the results are small or the replies need them": calls and ours > 0.8 * cautious,
    }
    why = "; ".join(reason for reason, holds in reasons.items() if holds)
    return False, f"The planner would not help here, at {estimate}{': ' * bool(why)}{why}."


def _notes(figures: Mapping[str, Any]) -> Iterator[str]:
    recorded, turns = figures["recorded_turns"], figures["turns"]
    counted = player_note("", figures["counted_by"]).removeprefix("Player: . ")
    if 0 < recorded < turns:
        counted = f"{recorded:,} of {turns:,} turns have the provider's counts. The rest: {counted}"
    yield counted
    if recorded < turns:
        yield "Where no usage was recorded, a prompt cache is assumed, and no hidden reasoning."
    if recorded:
        yield "The provider's counts are shared among the parts by the size of their text."
    if not figures["models"]:
        yield "No model is named, so the cost is unknown; name one with --model or model=."
    elif figures["unpriced_models"]:
        yield f"{', '.join(figures['unpriced_models'])} has no known price; {HOW_TO_PRICE}."
    else:
        yield f"Prices are those of {', '.join(figures['models'])}."
    if "unlogged" in figures["parts"]:
        yield "Unlogged is what was billed but not logged, such as instructions, tools or images."
    if figures["calls"] and not figures["has_tools"]:
        yield "The tools' schemas are not known; give them with --tools or tools=."
    if blocks := figures["uncounted_blocks"]:
        yield f"Only the provider can count {_many(blocks, 'block')} with no text, such as images."
    if orphans := figures["orphan_results"]:
        yield f"Counted, though the history has no call for them: {_many(orphans, 'result')}."


def _section(title: str, headings: str, rows: list[list[str]], notes: Sequence[str]) -> _Section:
    def as_text(lines: Sequence[str]) -> list[str]:
        return [printable(one_line(redacted(line))) for line in lines]

    table = [*map(as_text, [headings.split(","), *rows])] if rows else []
    return _Section(title, table, as_text(notes if notes or rows else ["None found."]))


def _amounts(row: Mapping[str, Any]) -> list[str]:
    return [f"{row['input_tokens']:,}", f"{row['output_tokens']:,}", dollars(row["cost"])]


def _many(number: int, noun: str) -> str:
    return f"{number:,} {noun}{'s' * (number != 1)}"


def _aligned(rows: Sequence[Sequence[str]]) -> Iterator[str]:
    widths = [max(map(cell_len, column)) for column in zip(*rows, strict=True)]
    for name, *cells in rows:
        numbers = (cell.rjust(width + 2) for cell, width in zip(cells, widths[1:], strict=True))
        yield f"  {name}{' ' * (widths[0] - cell_len(name))}{''.join(numbers)}"
