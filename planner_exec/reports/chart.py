"""Charts."""

import math
import warnings
from collections.abc import Sequence
from itertools import accumulate
from pathlib import Path

from matplotlib import rc_context
from matplotlib.figure import Figure
from matplotlib.ticker import EngFormatter, MaxNLocator

from planner_exec.reports.run import Run
from planner_exec.text import printable
from planner_exec.trace.events import Reply

_COLUMNS = 3


def cumulative_tokens(runs: Sequence[Run]) -> Figure:
    stages = list(dict.fromkeys(run.stage for run in runs))
    strategies = list(dict.fromkeys(run.strategy for run in runs))
    columns = 2 if len(stages) == 4 else min(_COLUMNS, len(stages))
    rows = math.ceil(len(stages) / columns)
    figure = Figure(figsize=(max(5.5, 3.6 * columns), 2.7 * rows + 0.7), layout="constrained")
    lines = {}
    for position, stage in enumerate(stages, 1):
        axes = figure.add_subplot(rows, columns, position, xlabel="turn", ylabel="tokens so far")
        for run in (run for run in runs if run.stage == stage):
            spent = (event.usage.tokens for event in run.events if isinstance(event, Reply))
            [lines[run.strategy]] = axes.plot(
                list(accumulate(spent, initial=0)),
                color=f"C{strategies.index(run.strategy)}",
                marker="o" if run.won else "x",
                markevery=[-1],
            )
        axes.set_title(printable(stage), parse_math=False)
        axes.xaxis.set_major_locator(MaxNLocator(6, integer=True))
        axes.yaxis.set_major_formatter(EngFormatter(sep=""))
        axes.spines[["top", "right"]].set_visible(False)
    players = ", ".join(dict.fromkeys(run.model for run in runs))
    figure.suptitle(printable(f"Player: {players}   (● won, × not won)"), parse_math=False)
    figure.legend(lines.values(), lines, loc="outside lower center", ncols=4, frameon=False)
    return figure


def save_svg(figure: Figure, path: Path) -> None:
    # Text stays text, so the viewer's fonts draw Japanese even where matplotlib's cannot.
    with rc_context({"svg.fonttype": "none", "svg.hashsalt": "0"}), warnings.catch_warnings():
        warnings.filterwarnings("ignore", "Glyph .* missing")
        figure.savefig(path, format="svg", metadata={"Date": None})
