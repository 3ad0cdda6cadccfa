"""The one door to every model: budget, cache, time limit, retries, tokens, price and trace."""

import asyncio
import math
from bisect import bisect_left
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import replace

from planner_exec.budget import Budget, LimitReached
from planner_exec.environment import Tool
from planner_exec.errors import InputError
from planner_exec.messages import Message
from planner_exec.models import tokens
from planner_exec.models.base import Answer, Model, Question
from planner_exec.models.cache import Keys, ResponseCache
from planner_exec.models.faults import ModelFailed, diagnose
from planner_exec.trace.events import Fault, Reply, Request
from planner_exec.trace.writing import Trace
from planner_exec.usage import Usage

RETRY_PAUSES = (0.5, 2.0)
_SHORTEST_USEFUL_REPLY = 32


class Meter:
    def __init__(
        self,
        budget: Budget,
        trace: Trace,
        *,
        output_cap: int,
        sample: int,
        cache: ResponseCache | None,
    ) -> None:
        self.turns = 0
        self._budget = budget
        self._trace = trace
        self._output_cap = output_cap
        self._keys = Keys(sample, output_cap)
        self._cache = cache
        # Held against the budget: the worst case of every unanswered request, and every reply,
        # cached or not, so that a repeated run ends where the first did.
        self._tokens = 0
        self._dollars = 0.0
        # Providers frame and tokenise in their own ways; replies show by how much they count more.
        self._overcount = 1.0

    async def ask(
        self, model: Model, role: str, messages: Sequence[Message], tools: Sequence[Tool] = ()
    ) -> Reply:
        """One turn. Raises `LimitReached` before it would overspend, or `ModelFailed`."""
        if self.turns >= self._budget.turns:
            raise LimitReached("max_turns", f"all {self._budget.turns} turns are used")
        turn = self.turns + 1
        prompt = tokens.count_request(messages, tools)
        key = "" if model.identity is None else self._keys.next(model.identity, messages, tools)
        pauses = iter(() if model.free else RETRY_PAUSES)
        while True:
            reserved = self._reserve(model, math.ceil(prompt * self._overcount))
            self._trace.add(Request(turn, role, model.name, (*messages,), (*tools,), reserved))
            try:
                question = Question(turn, messages, tools, reserved.output_tokens, key)
                answer, reused = await self._answer(model, question)
            except InputError:
                raise
            except Exception as error:
                fault = diagnose(error, model.timeout)
                may_be_billed = fault.may_be_billed and not model.free
                self._trace.add(Fault(turn, fault.cause, may_be_billed))
                if may_be_billed:
                    self._charge(reserved)
                pause = next(pauses, None)
                if pause is None or not fault.worth_retrying:
                    raise ModelFailed(f"{model.name} failed: {fault.cause}") from error
                await asyncio.sleep(pause)
            else:
                return self._settle(model, role, prompt, answer, reused)

    async def _answer(self, model: Model, question: Question) -> tuple[Answer, bool]:
        """The answer, and whether it came from the cache."""
        cache = self._cache if question.key and not model.free else None
        cap = question.output_cap
        stored = cache.get(question.key) if cache else None
        if stored and (stored.usage.output_tokens if stored.usage else 0) <= cap:
            return stored, True
        async with asyncio.timeout(model.timeout):
            answer = await model.answer(question)
        if model.free and tokens.count_output(answer.message) > cap:
            return Answer(tokens.clipped(answer.message, cap), cut_off=True), False
        # A reply that this run's budget cut short would be wrong for a run with more to spend.
        if cache and not (answer.cut_off and cap < self._output_cap):
            cache.put(question.key, answer)
        return answer, False

    @contextmanager
    def share(self, fraction: float) -> Iterator[None]:
        """Hold the calls inside to a fraction of what is left of the budget."""
        whole = self._budget
        self._budget = replace(
            whole,
            turns=self.turns + math.ceil((whole.turns - self.turns) * fraction),
            tokens=whole.tokens and self._tokens + int((whole.tokens - self._tokens) * fraction),
            cost=self._dollars + (whole.dollars - self._dollars) * fraction,
        )
        try:
            yield
        finally:
            self._budget = whole

    def _reserve(self, model: Model, prompt: int) -> Usage:
        """The prompt and the longest reply that the budget can still pay for."""

        def worst_case(output: int) -> Usage:
            usage = Usage(prompt, output_tokens=output, counted_by=tokens.counter())
            # Some providers charge extra for writing a prompt to their cache.
            cost = model.pricing and max(
                model.pricing(usage), model.pricing(replace(usage, cache_write_tokens=prompt))
            )
            return replace(usage, cost=cost)

        reserved = worst_case(self._output_cap)
        if not self._passed_limit(reserved):
            return reserved
        shortest = min(_SHORTEST_USEFUL_REPLY, self._output_cap)
        if limit := self._passed_limit(worst_case(shortest)):
            raise limit
        too_long = bisect_left(
            range(self._output_cap), True, key=lambda n: bool(self._passed_limit(worst_case(n)))
        )
        return worst_case(too_long - 1)

    def _passed_limit(self, usage: Usage) -> LimitReached | None:
        most_tokens = self._budget.tokens
        if most_tokens is not None and self._tokens + usage.tokens > most_tokens:
            return LimitReached("max_tokens", f"another turn would pass {most_tokens:,} tokens")
        most_dollars = self._budget.dollars
        if self._dollars + (usage.cost or 0) > most_dollars:
            return LimitReached("max_cost", f"another turn could pass ${most_dollars:g}")
        return None

    def _settle(self, model: Model, role: str, prompt: int, answer: Answer, reused: bool) -> Reply:
        usage = answer.usage or Usage(
            prompt, output_tokens=tokens.count_output(answer.message), counted_by=tokens.counter()
        )
        usage = replace(usage, cost=model.pricing(usage) if model.pricing else None)
        self._overcount = max(1.0, usage.input_tokens / prompt)
        self._charge(usage)
        self.turns += 1
        reply = Reply(self.turns, role, answer.message, usage, answer.cut_off, reused)
        self._trace.add(reply)
        return reply

    def _charge(self, usage: Usage) -> None:
        self._tokens += usage.tokens
        self._dollars += usage.cost or 0
