"""Runs side by side."""

import csv
import json
from collections.abc import Iterable
from os import PathLike
from pathlib import Path
from statistics import median
from typing import TYPE_CHECKING, Any

from planner_exec.errors import InputError
from planner_exec.reports.display import dollars, html, player_note
from planner_exec.reports.run import Run
from planner_exec.text import printable

if TYPE_CHECKING:
    from matplotlib.figure import Figure
    from pandas import DataFrame

BASELINE = "full-history"


class Comparison:
    def __init__(self, runs: Iterable[Run]) -> None:
        self.runs = list(runs)

    def to_pandas(self) -> "DataFrame":
        """One row per run."""
        from pandas import DataFrame

        return DataFrame(self._flat_summaries())

    def chart(self) -> "Figure":
        """Cumulative tokens by turn, one panel per stage."""
        from planner_exec.reports.chart import cumulative_tokens

        return cumulative_tokens(self.runs)

    def summary(self) -> dict[str, Any]:
        return {"runs": [run.summary() for run in self.runs], "notes": self.notes()}

    def save(self, directory: str | PathLike[str]) -> list[Path]:
        """Write the figures as JSON and CSV, and the chart as SVG."""
        from planner_exec.reports.chart import save_svg

        paths = [Path(directory, name) for name in ("results.json", "results.csv", "tokens.svg")]
        try:
            Path(directory).mkdir(parents=True, exist_ok=True)
            paths[0].write_text(json.dumps(self.summary(), indent=1) + "\n", encoding="utf-8")
            _write_csv(paths[1], self._flat_summaries())
            save_svg(self.chart(), paths[2])
        except OSError as error:
            raise InputError(f"cannot save results in {directory}: {error.strerror}") from error
        return paths

    def table(self) -> list[dict[str, str]]:
        """One row of medians per stage and strategy, as text."""
        groups: dict[tuple[str, str, str], list[Run]] = {}
        for run in self.runs:
            groups.setdefault((run.stage, run.model, run.strategy), []).append(run)
        several_players = len({run.model for run in self.runs}) > 1
        rows = []
        for (stage, model, strategy), runs in groups.items():
            baseline = groups.get((stage, model, BASELINE))
            costs = [run.usage.cost for run in runs if run.usage.cost is not None]
            compared = baseline is not None and baseline is not runs and _tokens(runs) > 0
            rows.append(
                {
                    "Stage": stage,
                    **({"Player": model} if several_players else {}),
                    "Strategy": strategy,
                    "Won": f"{sum(run.won for run in runs)}/{len(runs)}",
                    "Turns": f"{median(run.turns for run in runs):,.0f}",
                    "Actions": f"{median(run.actions for run in runs):,.0f}",
                    "Tokens": f"{_tokens(runs):,.0f}",
                    "Fewer": f"{_tokens(baseline) / _tokens(runs):.1f}x"
                    if compared and baseline
                    else "",
                    "Cost": dollars(median(costs) if len(costs) == len(runs) else None),
                }
            )
        return rows

    def notes(self) -> list[str]:
        """What a reader must know to read the table."""
        notes = [player_note(run.model, run.usage.counted_by) for run in self.runs if run.turns]
        if len(self.runs) > len(self.table()):
            notes.append("Figures are medians over all runs, won or not.")
        notes += [repr(run) for run in self.runs if not run.won or run.unconfirmed.tokens]
        return list(dict.fromkeys(notes))

    def __repr__(self) -> str:
        return "\n".join(map(repr, self.runs))

    def _repr_html_(self) -> str:
        return html("comparison.html", rows=self.table(), notes=self.notes())

    def _flat_summaries(self) -> list[dict[str, Any]]:
        return [
            {key: value for key, value in run.summary().items() if not isinstance(value, dict)}
            for run in self.runs
        ]


def _tokens(runs: list[Run]) -> float:
    return median(run.usage.tokens for run in runs)


def _write_csv(path: Path, rows: list[dict[str, Any]]) -> None:
    # Without the byte-order mark, Excel misreads Japanese.
    with path.open("w", encoding="utf-8-sig", newline="") as file:
        writer = csv.DictWriter(file, list(rows[0]))
        writer.writeheader()
        writer.writerows({key: _inert(value) for key, value in row.items()} for row in rows)


def _inert(value: object) -> object:
    """Text that a spreadsheet will not take for a formula."""
    if not isinstance(value, str):
        return value
    text = printable(value)
    return f"'{text}" if text.lstrip().startswith(("=", "+", "-", "@")) else text
