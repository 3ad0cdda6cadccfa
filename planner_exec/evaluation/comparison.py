"""Runs side by side."""

import csv
import json
from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from os import PathLike
from pathlib import Path
from typing import TYPE_CHECKING, Any, Self

from planner_exec.agent.results.display import dollars, html, player_note
from planner_exec.agent.results.run import Run
from planner_exec.agent.results.stop_reasons import BLIND, CRITIC, is_partial, is_unfinished
from planner_exec.core.errors import InputError
from planner_exec.core.text import printable
from planner_exec.core.usage import Usage
from planner_exec.evaluation.table import table
from planner_exec.models.prices import Listing, Price, pricing_for
from planner_exec.trace.events import Start
from planner_exec.trace.resuming.finding import run_name

if TYPE_CHECKING:
    from matplotlib.figure import Figure
    from pandas import DataFrame

REFERENCE_MODEL = "gpt-6.2-sol"
_RUNS_LISTED = 3


@dataclass(frozen=True, repr=False)
class Comparison:
    runs: Sequence[Run]
    _repriced: Sequence[Usage] | None = None
    _basis: str = ""
    _left_out: Sequence[str] = ()

    @classmethod
    def load(cls, directory: str | PathLike[str]) -> Self:
        """The latest sound trace of each run in the directory and below it."""
        paths = sorted(Path(directory).rglob("*.jsonl"))
        # A run that was killed as it began leaves an empty file.
        traces = (path for path in paths if not path.is_file() or path.stat().st_size)
        runs, errors = [], []
        for trace in traces:
            try:
                runs.append(Run.load(trace).compact())
            except InputError as error:
                errors.append(error)
        # A playtest's blind control has no player and spends nothing.
        runs = [run for run in runs if run.strategy != BLIND] or runs
        if errors and not runs:
            raise errors[0]
        if not runs:
            raise InputError(f"there are no traces (*.jsonl) in {directory}")
        left_out = [f"Set aside, and not counted: {error}." for error in errors]
        latest = _latest_tries(runs)
        if earlier := len(runs) - len(latest):
            left_out.append(
                f"Only the latest try of each run counts. Earlier tries left out: {earlier:,}."
            )
        plays = [run for run in latest if run.strategy != CRITIC and not is_partial(run)]
        if plays:
            left_out += _spent_aside(latest)
        plays = plays or latest
        _number_editions(plays)
        plays.sort(key=lambda run: (run.stage, run.strategy != "planner"))
        return cls(plays, _left_out=left_out)

    def reprice(
        self,
        model: str | None = None,
        *,
        prices: Mapping[str, Price] | None = None,
        cache: bool = True,
        reasoning_tokens: int | None = None,
    ) -> Self:
        """Dollars at one model's prices: by default the runs' own, else the reference model's."""
        if any(run.usage.cost is None for run in self.runs) and model is None:
            own = all(pricing_for(run.model, prices or {}) for run in self.runs)
            model = None if own else REFERENCE_MODEL
        elif model is None and not prices and cache and reasoning_tokens is None:
            return self
        usages, own_prices = [], prices or {}
        for run in self.runs:
            name = model or run.model
            price = own_prices.get(name) or own_prices.get(Listing.named(name).name) or name
            usages.append(run.reprice(price, cache=cache, reasoning_tokens=reasoning_tokens))
        basis = f"Cost is repriced at {model or 'each player'}'s rates, "
        basis += "with a prompt cache" if cache else "with no prompt cache"
        if reasoning_tokens is not None:
            basis += f", assuming {reasoning_tokens} reasoning tokens a turn"
        return replace(self, _repriced=usages, _basis=f"{basis}.")

    def to_pandas(self) -> "DataFrame":
        """One row per run."""
        from pandas import DataFrame

        return DataFrame(self._flat_summaries())

    def chart(self) -> "Figure":
        """Cumulative tokens by turn, one panel per stage."""
        from planner_exec.evaluation.chart import cumulative_tokens

        return cumulative_tokens([run for run in self.runs if not is_unfinished(run)] or self.runs)

    def summary(self) -> dict[str, Any]:
        return {"runs": self._summaries(), "notes": self.notes()}

    def save(self, directory: str | PathLike[str]) -> list[Path]:
        """Write the figures as JSON and CSV, and the chart as SVG."""
        from planner_exec.evaluation.chart import save_svg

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
        return table(self.runs, {run: usage.cost for run, usage in self._usages().items()})

    def notes(self) -> list[str]:
        """What a reader must know to read the table."""
        notes = [player_note(run.model, run.usage.counted_by) for run in self.runs if run.turns]
        if self._basis:
            notes.append(self._basis)
        if any(run.paid != run.usage for run in self.runs):
            paid = sum((run.paid for run in self.runs), Usage())
            notes.append(
                f"Some replies came from the response cache. Paid this time, in all: "
                f"{paid.tokens:,} tokens, {dollars(paid.cost)}."
            )
        return list(dict.fromkeys([*notes, *self._left_out, *self._scope(), *self._setbacks()]))

    def _usages(self) -> dict[Run, Usage]:
        usages = self._repriced or [run.usage for run in self.runs]
        return dict(zip(self.runs, usages, strict=True))

    def _scope(self) -> Iterator[str]:
        """Which runs the table's figures are of, and what the others spent."""
        played, usages = self.runs, self._usages()
        unfinished = [run for run in played if is_unfinished(run)]
        if len(played) > len(self.table()):
            yield f"Figures are medians over all {'finished ' * bool(unfinished)}runs, won or not."
        if unfinished:
            yield (
                "A run that failed, was interrupted or could not afford one turn is unfinished: "
                "it is no loss, and no figure or saving rests on it. "
                f"Unfinished: {len(unfinished):,} of {len(played):,}, "
                f"with {_spend(usages[run] for run in unfinished)}."
            )
        if any(run.assists for run in played):
            yield "A run that needed an assist is not counted as won."

    def _setbacks(self) -> Iterator[str]:
        """Each run that was not won or has unconfirmed spend; many of a kind make one line."""
        alike: dict[tuple[str, str, str], list[Run]] = defaultdict(list)
        for run in self.runs:
            if run.stop_reason not in ("won", "done") or run.unconfirmed.tokens:
                alike[run.stage, run.strategy, run.stop_reason].append(run)
        for (_, _, reason), runs in alike.items():
            if len(runs) <= _RUNS_LISTED:
                yield from map(repr, runs)
            else:
                yield f"{runs[0]!r}. {len(runs) - 1:,} more runs ended as {reason}."
        if unconfirmed := sum(run.unconfirmed.tokens for run in self.runs):
            yield f"In all, up to {unconfirmed:,} tokens are unconfirmed."

    def __repr__(self) -> str:
        return "\n".join(map(repr, self.runs))

    def _repr_html_(self) -> str:
        return html(
            "comparison.html", "planner_exec.evaluation", rows=self.table(), notes=self.notes()
        )

    def _flat_summaries(self) -> list[dict[str, Any]]:
        return [
            {key: value for key, value in summary.items() if not isinstance(value, dict)}
            for summary in self._summaries()
        ]

    def _summaries(self) -> list[dict[str, Any]]:
        summaries = [run.summary() for run in self.runs]
        for summary, usage in zip(summaries, self._repriced or (), strict=False):
            summary["repriced_cost"] = usage.cost
        return summaries


def _spend(usages: Iterable[Usage]) -> str:
    usage = sum(usages, Usage())
    return f"{usage.tokens:,} tokens, cost {dollars(usage.cost)}"


def _spent_aside(runs: Sequence[Run]) -> Iterator[str]:
    if critics := [run.usage for run in runs if run.strategy == CRITIC]:
        yield f"The playtest's critic used {_spend(critics)}."
    if partial := [run.usage for run in runs if run.strategy != CRITIC and is_partial(run)]:
        yield f"Runs of only a part of a stage, left out: {len(partial):,}, with {_spend(partial)}."


def _number_editions(runs: Sequence[Run]) -> None:
    """Where one name stands for several stages, each run's is numbered, the oldest first."""
    editions: dict[str, dict[str, list[Run]]] = defaultdict(lambda: defaultdict(list))
    for run in sorted(runs, key=lambda run: run.trace.stat().st_mtime_ns):
        start = run.events[0]
        # Tasks that share a name are a suite, with one median.
        if isinstance(start, Start) and start.world and "task" not in start.world:
            editions[run.stage][json.dumps(start.world, sort_keys=True)].append(run)
    for name, groups in editions.items():
        for number, group in enumerate(groups.values() if len(groups) > 1 else (), 1):
            for run in group:
                run.stage = f"{name} (edition {number})"


def _latest_tries(runs: Sequence[Run]) -> list[Run]:
    """In each directory, the one written last, as for resuming."""
    latest: dict[object, Run] = {}
    for run in sorted(runs, key=lambda run: run.trace.stat().st_mtime_ns):
        start = run.events[0]
        assert isinstance(start, Start)
        name = run_name(run.trace, start) or run.trace.name
        latest[run.trace.parent, name, start.view.task] = run  # two tasks may share a name
    kept = set(latest.values())
    return [run for run in runs if run in kept]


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
