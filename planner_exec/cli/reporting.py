"""`report`, and the table that it shares with `bench`."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated

from typer import Argument, Option

from planner_exec.cli.agent_options import PriceOption, read_prices
from planner_exec.cli.terminal import JsonOption, Terminal

if TYPE_CHECKING:
    from planner_exec.evaluation.comparison import Comparison

PriceAsOption = Annotated[
    str | None,
    Option(help="Show dollars at this model's prices.  [default: gpt-6.2-sol, if unknown]"),
]


def report(
    directory: Annotated[Path, Argument(help="A directory of traces.")],
    price_as: PriceAsOption = None,
    price: PriceOption = None,
    prompt_cache: Annotated[bool, Option(help="Whether repricing assumes a prompt cache.")] = True,
    reasoning_tokens: Annotated[
        int | None, Option(help="Assume this many hidden tokens a turn when repricing.")
    ] = None,
    out: Annotated[Path | None, Option(help="Where to save.  [default: DIRECTORY]")] = None,
    as_json: JsonOption = False,
) -> None:
    """Rebuild the table and the chart from traces, at any model's prices."""
    from planner_exec.evaluation.comparison import Comparison

    comparison = Comparison.load(directory).reprice(
        price_as, prices=read_prices(price), cache=prompt_cache, reasoning_tokens=reasoning_tokens
    )
    show(comparison, out or directory, Terminal(as_json))


def show(comparison: "Comparison", directory: Path, terminal: Terminal) -> None:
    terminal.table(comparison.table())
    terminal.say("\n".join(["", *comparison.notes()]))
    terminal.say(f"Saved {', '.join(map(str, comparison.save(directory)))}")
    terminal.result(comparison.summary())
