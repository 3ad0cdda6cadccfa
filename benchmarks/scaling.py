"""How cost grows with the length of a stage, for each strategy and for LangChain's own agent."""

from collections.abc import Mapping
from itertools import product
from pathlib import Path

import peers
from figures import Figures, print_table
from matplotlib.figure import Figure
from solution_player import SolutionPlayer, follow

from planner_exec import generate_stage
from planner_exec.evaluation.chart import save_svg
from planner_exec.worlds.escape.generating.wording import Language

LENGTHS = (50, 200, 500)
LANGUAGES: dict[Language, str] = {"en": "English", "ja": "Japanese"}
FEWEST_TOKENS = "planner, objective tokens"
STRATEGIES = ("planner", "full-history", "swarm", "window", "masking", "summary")
AGENTS = (*STRATEGIES, peers.PLAIN, peers.SUMMARISING, FEWEST_TOKENS)
CHARTED = ("planner", "summary", "window", "full-history")
CHART = Path(__file__).parents[1] / "docs" / "reference" / "scaling.svg"

Results = Mapping[tuple[Language, int, str], Figures]


def measure(language: Language, length: int, agent: str) -> Figures:
    stage = generate_stage(length, language=language)
    if agent == FEWEST_TOKENS:
        return Figures.of(follow(SolutionPlayer.of(stage), "planner", "tokens").events)
    return peers.measure(stage, agent)


def chart(results: Results) -> Figure:
    figure = Figure(figsize=(8, 3.6), layout="constrained")
    row = figure.subplots(1, len(LANGUAGES), sharey=True)
    for axes, (language, name) in zip(row, LANGUAGES.items(), strict=True):
        for agent in CHARTED:
            dollars = [results[language, length, agent].dollars or 0 for length in LENGTHS]
            axes.plot(
                LENGTHS, dollars, "o-", linewidth=3 if agent == "planner" else 1.5, label=agent
            )
        axes.set(title=name, xticks=LENGTHS, xlabel="length of the shortest solution")
        axes.grid(axis="y", alpha=0.25)
        axes.spines[["top", "right"]].set_visible(False)
    row[0].set_ylabel("dollars")
    row[0].legend(frameon=False)
    figure.suptitle("Player: a script that follows the solution")
    return figure


if __name__ == "__main__":
    results = {case: measure(*case) for case in product(LANGUAGES, LENGTHS, AGENTS)}
    stages = [*product(LANGUAGES, LENGTHS)]
    for title, cell in {
        "Dollars": lambda figures: f"{figures.dollars:.3f}",
        "Thousands of tokens": lambda figures: f"{figures.tokens / 1000:,.0f}",
        "Largest prompt": lambda figures: f"{figures.largest_prompt:,}",
    }.items():
        print_table(
            (title, *(f"{language} {length}" for language, length in stages)),
            ([agent, *(cell(results[*stage, agent]) for stage in stages)] for agent in AGENTS),
        )
    save_svg(chart(results), CHART)
