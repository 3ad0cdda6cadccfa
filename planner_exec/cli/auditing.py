"""`audit`."""

from pathlib import Path
from typing import Annotated

from typer import Argument, Option

from planner_exec.cli.agent_options import PriceOption, read_prices
from planner_exec.cli.terminal import JsonOption, Terminal


def audit(
    file: Annotated[Path, Argument(help="LangChain or OpenAI messages, as JSON or JSON Lines.")],
    model: Annotated[
        str | None, Option(help="Whose prices apply.  [default: the model that FILE names]")
    ] = None,
    tools: Annotated[
        Path | None, Option(metavar="FILE", help="The tools' schemas, if they were not logged.")
    ] = None,
    price: PriceOption = None,
    as_json: JsonOption = False,
) -> None:
    """Show what an existing history cost, and where. It calls no model."""
    from planner_exec.evaluation.audit import audit as audited

    report, terminal = audited(file, tools, model, prices=read_prices(price)), Terminal(as_json)
    terminal.say(str(report))
    terminal.result(report.summary())
