"""Runs against a loopback server that fails 30% of requests: how they end, and what they count."""

import asyncio
import random
import sys
import tempfile
import time
from collections import Counter, defaultdict
from dataclasses import dataclass, field
from pathlib import Path

from figures import print_table
from langchain_openai import ChatOpenAI

from planner_exec import Agent, Budget, Price, Run, Stage
from planner_exec.core.usage import Usage
from planner_exec.trace.events import Fault, Reply

sys.path.append(str(Path(__file__).parents[1] / "tests"))  # the tests' own server
from support import mishaps
from support.server import Server

RUNS, AT_ONCE, FAILING, TIMEOUT = 200, 16, 0.3, 3
PRICE = Price(2, 10, cached=0.5)
STRATEGIES = ("planner", "full-history")
# A request goes wrong in one of these groups of ways, by these weights.
GROUPS = (
    (mishaps.TURNED_AWAY, 20),
    (mishaps.LOST, 30),
    (mishaps.STALLS, 3),
    (mishaps.COUNTED, 32),
    (mishaps.UNCOUNTED, 12),
    (mishaps.FATAL, 3),
)


@dataclass
class Ledger:
    """The server's side of one run."""

    met: list[str | None] = field(default_factory=list)
    """For each request, its mishap."""
    bills: list[tuple[str | None, dict]] = field(default_factory=list)

    def billed(self) -> Usage:
        return total(bill for _, bill in self.bills)

    def reported(self) -> Usage:
        """The part of the bill that was sent with a reply."""
        return total(bill for name, bill in self.bills if name is None or name in mishaps.COUNTED)


class FaultyServer(Server):
    """Each run has a model name of its own, which seeds its mishaps and tells its bills apart."""

    def __init__(self, seed: int) -> None:
        super().__init__()
        self.seed = seed
        self.ledgers: dict[str, Ledger] = defaultdict(Ledger)

    def next_fault(self, request):
        met = self.ledgers[request["model"]].met
        dice = random.Random(f"{self.seed} {request['model']} {len(met)}")
        name = mishap = None
        if dice.random() < FAILING:
            [group] = dice.choices(*zip(*GROUPS, strict=True))
            name, mishap = dice.choice(list(group.items()))
        met.append(name)
        return mishap

    def complete(self, request):
        ledger = self.ledgers[request["model"]]
        name, completion = ledger.met[-1], super().complete(request)
        ledger.bills.append((name, completion["usage"]))
        return completion


@dataclass
class Trial:
    run: Run
    ledger: Ledger

    @property
    def ending(self) -> str:
        is_a_failure = self.run.stop_reason == "model_error"
        cause = self.run.stop_detail.partition("failed: ")[2].split(";")[0].split(" (")[0]
        return f"model_error: {cause}" if is_a_failure else self.run.stop_reason

    @property
    def counted(self) -> Usage:
        """What the run puts down to the provider's own counts."""
        usages = (event.usage for event in self.run.events if isinstance(event, Reply))
        return sum((usage for usage in usages if usage.counted_by == "provider"), Usage())

    @property
    def was_on_time(self) -> bool:
        """A busy machine can make a sound reply miss the timeout, and its usage with it."""
        causes = [event.error for event in self.run.events if isinstance(event, Fault)]
        timeouts = sum(cause.startswith("no reply within") for cause in causes)
        return timeouts == sum(name in mishaps.STALLS for name in self.ledger.met)

    @property
    def is_exact(self) -> bool:
        return figures(self.counted) == figures(self.ledger.reported())

    @property
    def is_covered(self) -> bool:
        billed, held = self.ledger.billed(), self.run.usage + self.run.unconfirmed
        return (
            billed.input_tokens <= held.input_tokens
            and billed.output_tokens <= held.output_tokens
            and billed.cost <= held.cost + 1e-12
        )


def total(bills) -> Usage:
    def usage(bill: dict) -> Usage:
        sent, received = bill["prompt_tokens"], bill["completion_tokens"]
        cached = bill["prompt_tokens_details"]["cached_tokens"]
        reasoning = bill.get("completion_tokens_details", {}).get("reasoning_tokens", 0)
        dollars = (sent - cached) * PRICE.input + cached * PRICE.cached + received * PRICE.output
        return Usage(sent, cached, 0, received, reasoning, dollars / 1e6)

    return sum(map(usage, bills), Usage())


def figures(usage: Usage) -> list[str]:
    counts = usage.input_tokens, usage.cached_tokens, usage.output_tokens, usage.reasoning_tokens
    return [*(f"{count:,}" for count in counts), f"{usage.cost:.7f}"]


async def play(stage: str | Stage, server: FaultyServer, out: str | Path) -> list[Trial]:
    """Half of each strategy's runs name their model; half bring one that uses the Responses API."""
    slots = asyncio.Semaphore(AT_ONCE)

    async def trial(number: int) -> Trial:
        name = f"faulty-{number}"
        async with slots:
            model = f"openai:{name}"
            if number % 4 >= 2:
                model = ChatOpenAI(
                    model=name, base_url=server.url, api_key="none", use_responses_api=True
                )
            agent = Agent(
                model,
                strategy=STRATEGIES[number % 2],
                base_url=server.url,
                budget=Budget(cost=5),
                prices={name: PRICE},
                timeout=TIMEOUT,
                cache=False,
                out=out,
            )
            return Trial(await agent.arun(stage, seed=number), server.ledgers[name])

    return await asyncio.gather(*map(trial, range(RUNS)))


def report(trials: list[Trial]) -> None:
    endings = Counter((trial.ending, trial.run.strategy) for trial in trials)
    names = [name for name, _ in Counter(trial.ending for trial in trials).most_common()]
    print_table(["Ending", *STRATEGIES], ([n, *(endings[n, s] for s in STRATEGIES)] for n in names))
    rows = {
        "Usage that the server sent": (trial.ledger.reported() for trial in trials),
        "Counted as the provider's": (trial.counted for trial in trials),
        "The server's whole bill": (trial.ledger.billed() for trial in trials),
        "Confirmed": (trial.run.usage for trial in trials),
        "Confirmed plus unconfirmed": (trial.run.usage + trial.run.unconfirmed for trial in trials),
    }
    print_table(
        ["Total", "Input", "Cached", "Output", "Reasoning", "Dollars"],
        ([name, *figures(sum(usages, Usage()))] for name, usages in rows.items()),
    )
    met = [name for trial in trials for name in trial.ledger.met]
    failed = list(filter(None, met))
    print(f"{len(failed):,} of {len(met):,} requests went wrong, in {len(set(failed))} ways.")
    print(f"Exact where usage arrived: {sum(trial.is_exact for trial in trials)} runs.")
    print(f"Bill within confirmed plus unconfirmed: {sum(t.is_covered for t in trials)} runs.")


if __name__ == "__main__":
    started = time.perf_counter()
    with FaultyServer(seed=0) as server, tempfile.TemporaryDirectory() as out:
        report(asyncio.run(play("lab", server, out)))
    print(f"Histories rejected: {len(server.rejected)}. {time.perf_counter() - started:.0f} s.")
