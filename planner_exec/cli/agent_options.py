"""The options of every command that runs an agent, declared once."""

import inspect
import json
import sys
from collections.abc import Callable
from functools import wraps
from pathlib import Path
from typing import Annotated, Any

from typer import Option

from planner_exec.cli.terminal import HOW_TO_GO_ON, Exit
from planner_exec.core.budget import Budget
from planner_exec.core.errors import InputError
from planner_exec.models.prices import Price

PriceOption = Annotated[
    list[str] | None,
    Option(metavar="NAME=IN,OUT[,CACHED[,WRITE]]", help="Dollars per million tokens. Repeatable."),
]


def read_prices(entries: list[str] | None) -> dict[str, Price]:
    prices = {}
    for entry in entries or []:
        name, _, rates = entry.rpartition("=")
        try:
            numbers = [float(rate) for rate in rates.split(",")]
        except ValueError:
            numbers = []
        if not (name and 2 <= len(numbers) <= 4):
            raise InputError(f"a price is NAME=INPUT,OUTPUT[,CACHED[,WRITE]], not {entry!r}")
        prices[name.removeprefix("openai:")] = Price(*numbers)
    return prices


def _model_option(entry: str) -> tuple[str, Any]:
    name, _, value = entry.partition("=")
    if not (name.isidentifier() and value):
        raise InputError("a model option is NAME=VALUE")  # the entry may be a key
    try:
        return name, json.loads(value)
    except ValueError:
        if value.startswith(("{", "[")):
            raise InputError(f"the value of the model option {name} is not valid JSON") from None
        return name, value


def _by_kind(choice: str) -> tuple[str, str]:
    kind, _, name = choice.partition("=")
    return (kind, name) if name and Path(kind).name == kind else ("", choice)


def _agent_options(
    model: Annotated[str, Option(help="offline, PROVIDER:NAME or relay:DIR.")] = "offline",
    memory_model: Annotated[str | None, Option(help="A cheaper model to distil with.")] = None,
    strong_model: Annotated[str | None, Option(help="Takes over while turns get nowhere.")] = None,
    specialist: Annotated[
        list[str] | None,
        Option(
            metavar="[KIND=]NAME",
            help="Who plays gimmicks: model, an algorithm, or a saved policy. Repeatable.",
        ),
    ] = None,
    instructions: Annotated[str | None, Option(help="Your own system text.")] = None,
    player: Annotated[str | None, Option(help="Who answers a relay, for reports.")] = None,
    price: PriceOption = None,
    base_url: Annotated[str | None, Option(help="Another server, such as a local one.")] = None,
    reasoning_effort: Annotated[str | None, Option(help="Such as low or high.")] = None,
    api: Annotated[str | None, Option(help="chat or responses, for OpenAI's protocol.")] = None,
    service_tier: Annotated[str | None, Option(help="Such as flex or priority.")] = None,
    model_option: Annotated[
        list[str] | None,
        Option(metavar="NAME=VALUE", help="Any other setting, as JSON or text. Repeatable."),
    ] = None,
    images: Annotated[
        bool | None,
        Option(
            "--images/--no-images",
            help="Send pictures, or their alt text.  [default: by the model's profile]",
        ),
    ] = None,
    timeout: Annotated[
        float | None, Option(help="Seconds per request.  [default: 120; a day for a relay]")
    ] = None,
    max_turns: Annotated[int, Option(help="Model calls per run.")] = Budget.turns,
    max_actions: Annotated[int, Option(help="Actions per run.")] = Budget.actions,
    max_idle_turns: Annotated[
        int, Option(help="Turns in a row that try nothing new.")
    ] = Budget.idle_turns,
    max_tokens: Annotated[int | None, Option(help="Input plus output tokens, in all.")] = None,
    max_cost: Annotated[float | None, Option(help="Dollars, in all.")] = None,
    max_run_tokens: Annotated[int | None, Option(help="Tokens for each run.")] = None,
    max_run_cost: Annotated[
        float | None, Option(help="Dollars for each run.  [default: 1, without --max-cost]")
    ] = None,
    rate: Annotated[float | None, Option(help="The most requests a minute, in all.")] = None,
    max_output_tokens: Annotated[
        int | None, Option(help="The longest reply.  [default: 8192]")
    ] = None,
    plan_format: Annotated[
        str | None,
        Option(help="text, python, or json under a schema.  [default: python for tools]"),
    ] = None,
    objective: Annotated[
        str | None,
        Option(help="cost or tokens.  [default: cost, if the model's price has a cache rate]"),
    ] = None,
    memory: Annotated[
        str | None,
        Option(help="extractive, inline or model.  [default: model for cost, else extractive]"),
    ] = None,
    memory_tokens: Annotated[
        int | None, Option(help="The most that facts may take.  [default for tokens: 1000]")
    ] = None,
    cache_dir: Annotated[
        Path | None, Option(help="The response cache.  [default: ~/.cache/planner-exec]")
    ] = None,
    no_cache: Annotated[bool, Option("--no-cache", help="Neither read nor write it.")] = False,
    out: Annotated[Path, Option(help="The directory for traces and results.")] = Path("runs"),
) -> dict[str, Any]:
    """The arguments for `Agent`."""
    options = {
        "model": model,
        "memory_model": memory_model,
        "strong_model": strong_model,
        "specialist": dict(map(_by_kind, specialist or [])),
        "instructions": instructions,
        "player": player,
        "prices": read_prices(price),
        "plan_format": plan_format,
        "objective": objective,
        "memory": memory,
        "cache": False if no_cache else cache_dir,
        "base_url": base_url,
        "reasoning_effort": reasoning_effort,
        "api": api,
        "service_tier": service_tier,
        "model_options": dict(map(_model_option, model_option or [])),
        "images": images,
        "timeout": timeout,
        "budget": Budget(
            turns=max_turns,
            actions=max_actions,
            idle_turns=max_idle_turns,
            tokens=max_tokens,
            cost=max_cost,
            tokens_per_run=max_run_tokens,
            cost_per_run=max_run_cost,
            requests_per_minute=rate,
        ),
        "max_output_tokens": max_output_tokens,
        "memory_tokens": memory_tokens,
        "out": out,
    }
    return {name: value for name, value in options.items() if value is not None}


def with_agent_options(command: Callable[..., None]) -> Callable[..., None]:
    """Offer the shared options on a command, which gets them as its first argument."""
    shared = inspect.signature(_agent_options).parameters
    _, *own = inspect.signature(command).parameters.values()

    @wraps(command)
    def extended(**values: Any) -> None:
        try:
            command(_agent_options(**{name: values.pop(name) for name in shared}), **values)
        except KeyboardInterrupt:
            print(f"\nInterrupted. {HOW_TO_GO_ON}", file=sys.stderr)
            sys.exit(Exit.INTERRUPTED)

    parameters = [*own, *shared.values()]
    extended.__signature__ = inspect.Signature(parameters)  # type: ignore[attr-defined]
    extended.__annotations__ = {parameter.name: parameter.annotation for parameter in parameters}
    return extended
