"""The learning curve."""

import csv
from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

from matplotlib.figure import Figure
from matplotlib.ticker import EngFormatter, PercentFormatter

from planner_exec.evaluation.chart import save_svg

EPISODES_AVERAGED = 200


class Point(NamedTuple):
    """Success and reward are means over the latest training episodes, exploration included."""

    steps: int
    seconds: float
    episodes: int
    success: float | None
    reward: float | None

    def __str__(self) -> str:
        text = f"{self.steps:,} steps, {self.episodes:,} episodes, {self.seconds:.0f} s"
        if self.success is None:
            return text
        return f"{text}; lately {self.success:.0%} succeed, mean reward {self.reward:.2f}"


def save_curve(curve: Sequence[Point], title: str, table: Path, picture: Path) -> None:
    with table.open("w", encoding="utf-8", newline="") as file:
        csv.writer(file).writerows([Point._fields, *curve])
    figure = Figure(figsize=(7.2, 2.8), layout="constrained")
    measured = [point for point in curve if point.success is not None]
    for axes, measure in zip(figure.subplots(1, 2), ("success", "reward"), strict=True):
        axes.plot([p.steps for p in measured], [getattr(p, measure) for p in measured])
        axes.set(xlabel="steps", ylabel=measure)
        axes.xaxis.set_major_formatter(EngFormatter(sep=""))
        axes.spines[["top", "right"]].set_visible(False)
    figure.axes[0].set_ylim(0, 1.02)
    figure.axes[0].yaxis.set_major_formatter(PercentFormatter(1))
    figure.suptitle(f"{title} (last {EPISODES_AVERAGED} training episodes)", parse_math=False)
    save_svg(figure, picture)
