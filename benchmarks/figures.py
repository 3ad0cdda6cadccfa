"""What a play cost, worked out in one way for our strategies and for their peers."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import Self

from planner_exec.agent.results.repricing import priced, recorded_turns
from planner_exec.models.prices import required_pricing
from planner_exec.trace.events import Event, Step

PRICED_AS = "gpt-6.2-sol"
COLUMNS = ("Turns", "Actions", "Tokens", "Per action", "Largest prompt", "Dollars")


@dataclass(frozen=True)
class Figures:
    turns: int
    actions: int
    tokens: int
    largest_prompt: int
    dollars: float | None
    """At the rates of `PRICED_AS`, with prompt caching."""

    @classmethod
    def of(cls, events: Sequence[Event]) -> Self:
        turns = list(recorded_turns(events))
        total = priced(turns, required_pricing(PRICED_AS, {}), cache=True)
        return cls(
            turns=len(turns),
            actions=sum(isinstance(event, Step) for event in events),
            tokens=total.tokens,
            largest_prompt=max(turn.usage.input_tokens for turn in turns),
            dollars=total.cost,
        )

    @property
    def tokens_per_action(self) -> float:
        return self.tokens / self.actions

    def cells(self) -> list[str]:
        counts = self.turns, self.actions, self.tokens, self.tokens_per_action, self.largest_prompt
        return [*(f"{number:,.0f}" for number in counts), f"{self.dollars:.3f}"]


def print_table(header: Sequence[str], rows: Iterable[Sequence[object]]) -> None:
    """As Markdown, a row as soon as it is measured."""
    print(f"| {' | '.join(header)} |\n{'|---' * len(header)}|")
    for row in rows:
        print(f"| {' | '.join(map(str, row))} |", flush=True)
    print()
