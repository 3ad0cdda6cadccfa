"""When memory distils, who does it and how much it keeps: decided by the model's prices and window.

A provider sells a prefix that it has seen far below its usual price, so a journal that only grows
is cheap, and rewriting the prompt is not. With cached price r, write price w, a prompt of J tokens
that would become D, and n turns to come, distilling pays when n·r·(J − D) exceeds w·D plus the
call that does it.
"""

from collections.abc import Mapping
from typing import Any, NamedTuple

from planner_exec.agent.settings import Settings
from planner_exec.core.usage import Usage
from planner_exec.models.base import Model
from planner_exec.models.prices import Price, Pricing
from planner_exec.models.prompt_cache import cache_rule
from planner_exec.trace.events import MEMORY

QUOTED_TOKENS = 1000

# For a cost that is not known, or a local model's time. Only the ratios count.
_TYPICAL = Price(input=1, output=5, cached=0.05, cache_write=1.25)
_TYPICAL_WINDOW = 128_000
_LONGEST_NOTE = 150
_REQUEST_TOKENS = 100


class Rates(NamedTuple):
    input: float
    cached: float
    write: float
    output: float

    @classmethod
    def of(cls, pricing: Pricing) -> "Rates":
        n = 10_000
        samples = Usage(n), Usage(n, n), Usage(n, cache_write_tokens=n), Usage(output_tokens=n)
        return cls(*(pricing(usage) / n for usage in samples))


class Sizes(NamedTuple):
    """A prompt, in tokens."""

    fixed: int
    """The instructions and the context variables."""
    journal: int
    turns: int
    """How many the journal holds."""


class Schedule:
    def __init__(self, settings: Settings, models: Mapping[str, Model]) -> None:
        main, distiller = models["main"], models.get(MEMORY, models["main"])
        paid = main.pricing if main.pricing and any(Rates.of(main.pricing)) else None
        self._rates = Rates.of(paid or _TYPICAL)
        self._shortest_cached = cache_rule(main.name).shortest
        has_cache = self._rates.cached < self._rates.input
        objective = settings.objective or ("cost" if paid else "tokens")
        self.keeps_journal = objective == "cost" and has_cache
        self.distiller = settings.memory or ("model" if self.keeps_journal else "extractive")
        self.is_citing = self.keeps_journal or settings.reasons or self.distiller == "inline"

        self.window = min(model.window or _TYPICAL_WINDOW for model in (main, distiller))
        self.quote_tokens = settings.memory_tokens or min(QUOTED_TOKENS, self.window // 8)
        """For facts that are sent afresh, at the full price."""
        self.fact_tokens = self.quote_tokens
        if self.keeps_journal and not settings.memory_tokens:
            self.fact_tokens = self.window // 8
        self.note_tokens = min(_LONGEST_NOTE, self.quote_tokens // 4)

        self._call_rates = Rates.of(distiller.pricing) if distiller.pricing else self._rates
        if distiller is not main:  # it has not seen the prompt
            self._call_rates = self._call_rates._replace(cached=self._call_rates.write)
        # Guesses, until there is a distillation to learn from.
        self._share_kept = 0.1 if self.distiller == "model" else 0.5
        self._reply_tokens: int | None = None
        self.is_kept = True
        """Whether what is distilled will be there for the turns to come."""

    @property
    def learnt(self) -> list[Any]:
        return [self._share_kept, self._reply_tokens]

    @learnt.setter
    def learnt(self, values: list[Any]) -> None:
        self._share_kept, self._reply_tokens = values

    def is_due(self, now: Sizes, turns_left: int) -> bool:
        if not self.keeps_journal or now.fixed + now.journal > self.window // 2:
            return True
        # The end cannot be foreseen. Taking n as half the journal's age distils once the journal
        # has cost as much as distilling would, which is also the best period for an endless run.
        turns_to_come = min(now.turns / 2, turns_left) if self.is_kept else 0
        kept = self._share_kept * now.journal
        return turns_to_come * self._rates.cached * (now.journal - kept) > self._cost(now, kept)

    def learn(self, before: Sizes, fixed_after: int, reply_tokens: int) -> None:
        self._share_kept = min(1, max(0, (fixed_after - before.fixed) / max(1, before.journal)))
        self._reply_tokens = reply_tokens or self._reply_tokens

    def _cost(self, now: Sizes, kept: float) -> float:
        rates, call, after = self._rates, self._call_rates, now.fixed + kept
        cost = rates.write * max(after, self._shortest_cached)
        # A prompt that is too short to be cached is paid for in full until it has grown.
        uncached_turns = max(0, self._shortest_cached - after) / max(1, now.journal / now.turns)
        cost += uncached_turns * rates.input * (after + self._shortest_cached) / 2
        if self.distiller == "model":
            cost += call.cached * (now.fixed + now.journal) + call.write * _REQUEST_TOKENS
            cost += call.output * (self._reply_tokens or kept)
        return cost
