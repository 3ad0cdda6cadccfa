"""Charts."""

import math
import warnings
from collections import defaultdict
from collections.abc import Sequence
from itertools import accumulate
from pathlib import Path

from matplotlib import rc_context
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.lines import Line2D
from matplotlib.ticker import EngFormatter, MaxNLocator

from planner_exec.agent.results.run import Run
from planner_exec.core.text import printable

_COLUMNS = 3
_MOST_PANELS = 24
_MOST_LINES = 11
"""Of one strategy in one panel: the least, the most and the deciles between."""


def cumulative_tokens(runs: Sequence[Run]) -> Figure:
    panels = _panels(runs)
    strategies = dict.fromkeys(run.strategy for run in runs)
    colours = {strategy: f"C{number}" for number, strategy in enumerate(strategies)}
    columns = 2 if len(panels) == 4 else min(_COLUMNS, len(panels))
    rows = math.ceil(len(panels) / columns)
    figure = Figure(figsize=(max(5.5, 3.6 * columns), 2.7 * rows + 0.7), layout="constrained")
    for position, (title, shown) in enumerate(panels.items(), 1):
        axes = figure.add_subplot(rows, columns, position, xlabel="turn", ylabel="tokens so far")
        _draw(axes, title, shown, colours)
    players = ", ".join(dict.fromkeys(run.model for run in runs))
    figure.suptitle(printable(f"Player: {players}   (● won, × not won)"), parse_math=False)
    keys = [Line2D([], [], color=colour) for colour in colours.values()]
    figure.legend(keys, colours, loc="outside lower center", ncols=4, frameon=False)
    return figure


def _panels(runs: Sequence[Run]) -> dict[str, Sequence[Run]]:
    by_stage: dict[str, list[Run]] = defaultdict(list)
    for run in runs:
        by_stage[run.stage].append(run)
    return {**by_stage} if len(by_stage) <= _MOST_PANELS else {f"{len(by_stage):,} stages": runs}


def _draw(axes: Axes, title: str, runs: Sequence[Run], colours: dict[str, str]) -> None:
    drawn = [run for name in colours for run in _spread([r for r in runs if r.strategy == name])]
    is_a_sample = len(drawn) < len(runs)
    for run in drawn:
        axes.plot(
            list(accumulate(run.tokens_by_turn, initial=0)),
            color=colours[run.strategy],
            linewidth=0.8 if is_a_sample else 1.5,
            marker="o" if run.won and not run.assists else "x",
            markevery=[-1],
        )
    sample = f"\n{len(drawn)} of {len(runs):,} runs, by decile of tokens" if is_a_sample else ""
    axes.set_title(printable(title) + sample, parse_math=False)
    axes.xaxis.set_major_locator(MaxNLocator(6, integer=True))
    axes.yaxis.set_major_formatter(EngFormatter(sep=""))
    axes.spines[["top", "right"]].set_visible(False)


def _spread(runs: list[Run]) -> list[Run]:
    if len(runs) <= _MOST_LINES:
        return runs
    ranked = sorted(runs, key=lambda run: run.usage.tokens)
    return [ranked[n * (len(runs) - 1) // (_MOST_LINES - 1)] for n in range(_MOST_LINES)]


def save_svg(figure: Figure, path: Path) -> None:
    # Text stays text, so the viewer's fonts draw Japanese even where matplotlib's cannot.
    with rc_context({"svg.fonttype": "none", "svg.hashsalt": "0"}), warnings.catch_warnings():
        warnings.filterwarnings("ignore", "Glyph .* missing")
        figure.savefig(path, format="svg", metadata={"Date": None})
