"""Tokens and dollars against their limits: one run's, and those that a sweep's runs share."""

import asyncio
from bisect import bisect_left
from collections.abc import AsyncIterator, Callable
from contextlib import asynccontextmanager
from dataclasses import dataclass

from langchain_core.rate_limiters import InMemoryRateLimiter

from planner_exec.core.budget import Budget, LimitReached, lowest
from planner_exec.core.usage import Usage

_SHORTEST_USEFUL_REPLY = 32


@dataclass
class Account:
    most_tokens: float
    most_dollars: float
    tokens: int = 0
    dollars: float = 0.0

    def charge(self, usage: Usage) -> None:
        self.tokens += usage.tokens
        self.dollars += usage.cost or 0

    def refund(self, usage: Usage) -> None:
        self.tokens -= usage.tokens
        self.dollars -= usage.cost or 0

    def refusal(self, *usages: Usage) -> LimitReached | None:
        if self.tokens + sum(usage.tokens for usage in usages) > self.most_tokens:
            detail = f"another turn could pass {self.most_tokens:,.0f} tokens"
            return LimitReached("max_tokens", detail)
        if self.dollars + sum(usage.cost or 0 for usage in usages) > self.most_dollars:
            return LimitReached("max_cost", f"another turn could pass ${self.most_dollars:g}")
        return None

    def affordable(
        self, worst_case: Callable[[int], Usage], output: int, thinking: int = 0
    ) -> Usage:
        """The request with the longest reply, up to `output`, that can still be paid for."""
        if not self.refusal(whole := worst_case(output)):
            return whole
        if limit := self.refusal(worst_case(min(thinking + _SHORTEST_USEFUL_REPLY, output))):
            raise limit
        too_long = bisect_left(range(output), True, key=lambda n: bool(self.refusal(worst_case(n))))
        return worst_case(too_long - 1)


class SharedAccount(Account):
    """What the runs of one event loop draw on together."""

    def __init__(self, budget: Budget) -> None:
        super().__init__(lowest(budget.tokens), lowest(budget.cost))
        self._in_flight: list[Usage] = []
        self._landed = asyncio.Event()
        per_second = lowest(budget.requests_per_minute) / 60
        self.pace = budget.requests_per_minute and InMemoryRateLimiter(
            requests_per_second=per_second, check_every_n_seconds=min(0.05, 0.2 / per_second)
        )

    @asynccontextmanager
    async def reserving(
        self, worst_case: Callable[[int], Usage], output: int, thinking: int = 0
    ) -> AsyncIterator[Usage]:
        """Hold a request's worst case until the caller has charged what it really cost."""
        # Most of a reservation comes back, so it is better to wait than to cut a reply short.
        while self._in_flight and self.refusal(worst_case(output), *self._in_flight):
            self._landed.clear()
            await self._landed.wait()
        reserved = self.affordable(worst_case, output, thinking)
        self._in_flight.append(reserved)
        try:
            yield reserved
        finally:
            self._in_flight.remove(reserved)
            self._landed.set()

    async def wait_for_a_slot(self) -> None:
        if self.pace:
            await self.pace.aacquire()
