"""How each strategy's cost grows with the length of a stage. It also redraws the chart."""

from collections.abc import Mapping
from itertools import product
from pathlib import Path

from figures import COLUMNS, Figures, print_table
from matplotlib.figure import Figure
from matplotlib.ticker import EngFormatter, LogLocator, NullFormatter
from solution_player import SolutionPlayer, follow

from planner_exec import generate_stage
from planner_exec.evaluation.chart import save_svg
from planner_exec.worlds.escape.generating.wording import Language

LENGTHS = (50, 200, 500)
LANGUAGES: dict[Language, str] = {"en": "English", "ja": "Japanese"}
STRATEGIES = ("planner", "full-history", "swarm", "window", "masking", "summary")
CHART = Path(__file__).parents[1] / "docs" / "reference" / "scaling.svg"

PROMPT_TARGET = 2000
GROWTH_TARGET = 1.3  # of tokens per action, from length 200 to 500

Results = Mapping[tuple[Language, int, str], Figures]


def measure(language: Language, length: int, strategy: str) -> Figures:
    player = SolutionPlayer.of(generate_stage(length, language=language))
    return Figures.of(follow(player, strategy).events)


def chart(results: Results) -> Figure:
    figure = Figure(figsize=(8, 6.4), layout="constrained")
    grid = figure.subplots(2, len(LANGUAGES), sharex=True, sharey="row")
    for row, quantity in zip(grid, ("tokens_per_action", "largest_prompt"), strict=True):
        for axes, language in zip(row, LANGUAGES, strict=True):
            for strategy in STRATEGIES:
                values = [getattr(results[language, n, strategy], quantity) for n in LENGTHS]
                # `swarm` sends nearly what `full-history` does, and would hide it.
                style = "x--" if strategy == "swarm" else "o-"
                width = 3 if strategy == "planner" else 1.5
                axes.plot(LENGTHS, values, style, linewidth=width, label=strategy)
            axes.set(yscale="log", xticks=LENGTHS)
            axes.yaxis.set_major_locator(LogLocator(subs=(1, 2, 5)))
            axes.yaxis.set_major_formatter(EngFormatter(sep=""))
            axes.yaxis.set_minor_formatter(NullFormatter())
            axes.grid(axis="y", alpha=0.25)
            axes.spines[["top", "right"]].set_visible(False)
        row[0].set_ylabel(f"{quantity.replace('_', ' ')} (log scale)")
    for (top, bottom), name in zip(grid.T, LANGUAGES.values(), strict=True):
        top.set_title(name)
        bottom.set_xlabel("length of the shortest solution")
    figure.suptitle("Player: a script that follows the solution")
    legend = grid[0, 0].get_legend_handles_labels()
    figure.legend(*legend, loc="outside lower center", ncols=len(STRATEGIES), frameon=False)
    return figure


def targets(results: Results, language: Language) -> list[str]:
    planner = {length: results[language, length, "planner"] for length in LENGTHS}
    largest = max(figures.largest_prompt for figures in planner.values())
    growth = planner[500].tokens_per_action / planner[200].tokens_per_action
    return [
        f"{largest:,} ({'met' if largest < PROMPT_TARGET else 'missed'})",
        f"{growth:.2f}x ({'met' if growth <= GROWTH_TARGET else 'missed'})",
    ]


if __name__ == "__main__":
    results = {case: measure(*case) for case in product(LANGUAGES, LENGTHS, STRATEGIES)}
    print_table(
        (
            "Planner",
            f"Largest prompt (target: under {PROMPT_TARGET:,})",
            f"Tokens per action, 500 against 200 (target: within {GROWTH_TARGET}x)",
        ),
        ([name, *targets(results, language)] for language, name in LANGUAGES.items()),
    )
    for language, name in LANGUAGES.items():
        print(f"### {name}\n")
        print_table(
            ("Length", "Strategy", *COLUMNS),
            ([n, s, *results[language, n, s].cells()] for n, s in product(LENGTHS, STRATEGIES)),
        )
    save_svg(chart(results), CHART)
