"""The one door to every model: budget, cache, rate, retries, tokens, price and trace."""

import asyncio
import math
import random
from collections.abc import Awaitable, Callable, Iterator
from contextlib import contextmanager
from dataclasses import replace
from functools import cache, partial
from typing import NamedTuple

from planner_exec.core.budget import Budget, LimitReached
from planner_exec.core.errors import InputError
from planner_exec.core.host import Suspended
from planner_exec.core.messages import Message
from planner_exec.core.usage import Usage
from planner_exec.models import tokens
from planner_exec.models.accounts import Account, SharedAccount
from planner_exec.models.base import Answer, Model, Prompt, Question
from planner_exec.models.bounds import Bounds
from planner_exec.models.cache import Keys, ResponseCache
from planner_exec.models.faults import Diagnosis, ModelFailed, diagnose
from planner_exec.trace.events import Fault, Reply, Request
from planner_exec.trace.writing import Trace

FIRST_PAUSE = 0.5


class _Share(NamedTuple):
    first_turn: int
    most_turns: int
    most_tokens: float
    most_dollars: float


def _answer(model: Model, question: Question) -> Awaitable[Answer]:
    return model.answer(question)


class Meter:
    """Charges every reply, cached or not, so that a repeated run ends where the first did, and
    the worst case of every request that may have been billed without one."""

    def __init__(
        self,
        budget: Budget,
        trace: Trace,
        shared_account: SharedAccount,
        *,
        output_cap: int,
        sample: int,
        responses: ResponseCache | None,
    ) -> None:
        self.send: Callable[[Model, Question], Awaitable[Answer]] = _answer
        self._live_turns = self._live_spends = 0
        self._most_turns = budget.turns
        self._account = Account(budget.run_tokens, budget.run_dollars)
        self._share: _Share | None = None
        self._shared_account = shared_account
        self._trace = trace
        self._output_cap = output_cap
        self._keys = Keys(sample, output_cap)
        self._responses = responses
        self._bounds = cache(Bounds)
        # A sweep's shared account was charged for a resumed run's past at the start.
        trace.past.charge = self._account.charge

    @property
    def turns(self) -> int:
        return self._trace.past.turns + self._live_turns

    @property
    def turns_left(self) -> int:
        return self._most_turns - self.turns - self._trace.past.spends - self._live_spends

    def admit(self, prompt: Usage) -> None:
        """For a request that a tool makes by itself. Raises `LimitReached` if it cannot be paid."""
        if limit := self._allowance().refusal(prompt) or self._shared_account.refusal(prompt):
            raise limit

    def spend(self, usage: Usage) -> None:
        """What such a request cost."""
        self._live_spends += 1
        self._charge(usage)

    async def ask(self, model: Model, role: str, prompt: Prompt) -> Reply:
        """One turn. Raises `LimitReached` before it would overspend, `ModelFailed`, or `Diverged`
        where a resumed run did not take this turn."""
        key = "" if model.identity is None else self._keys.next(model.identity, prompt)
        if recorded := self._trace.past.turn(role):
            request, reply = recorded
            if request.messages == prompt.messages:
                self._bounds(model).learn(prompt, reply.usage)
            return reply
        self._write_off_unanswered(model)
        reply = await self._live(model, role, prompt, key)
        self._live_turns += 1
        return reply

    @contextmanager
    def share(self, fraction: float) -> Iterator[None]:
        """Hold the calls inside to a fraction of what the run has left."""
        account = self._account
        self._share = _Share(
            self.turns,
            self.turns + math.ceil(self.turns_left * fraction),
            account.tokens + (account.most_tokens - account.tokens) * fraction,
            account.dollars + (account.most_dollars - account.dollars) * fraction,
        )
        try:
            yield
        finally:
            self._share = None

    def _allowance(self) -> Account:
        """A share's first turn may draw on the whole, or a small share could never be used."""
        share = self._share if self._share and self.turns > self._share.first_turn else None
        if self.turns_left <= 0 or (share and self.turns >= share.most_turns):
            raise LimitReached("max_turns", f"all {self._most_turns} turns are used")
        if share is None:
            return self._account
        return replace(
            self._account, most_tokens=share.most_tokens, most_dollars=share.most_dollars
        )

    def _write_off_unanswered(self, model: Model) -> None:
        if isinstance(request := self._trace.events[-1], Request):
            cause = "the run stopped before a reply came"
            self._trace.add(Fault(request.turn, cause, may_be_billed=not model.free))
            self._account.charge(Usage() if model.free else request.reserved)

    async def _live(self, first: Model, role: str, prompt: Prompt, key: str) -> Reply:
        allowances: list[int] = []  # of the faults so far; each kind is counted by itself
        while True:
            model, result = await self._with_fallbacks(first, role, prompt, key)
            if isinstance(result, Reply):
                self._bounds(model).learn(prompt, result.usage)
                return result
            if result.overflowed:
                raise LimitReached("context_overflow", result.cause)
            if model.free or allowances.count(result.retries) >= result.retries:
                raise ModelFailed(f"{model.name} failed: {result.cause}")
            # Jitter keeps a sweep's workers from coming back together.
            pause = FIRST_PAUSE * 2 ** min(len(allowances), 4) * random.uniform(0.5, 1)
            await asyncio.sleep(max(pause, result.retry_after))
            allowances.append(result.retries)

    async def _with_fallbacks(
        self, model: Model, role: str, prompt: Prompt, key: str
    ) -> tuple[Model, Reply | Diagnosis]:
        """If all fail, it gives the fault that is most worth another try."""
        faults: list[tuple[Model, Diagnosis]] = []
        for each in (model, *model.fallbacks):
            key = self._keys.next(each.identity, prompt) if key and faults else key
            result = await self._within_budget(each, role, prompt, key)
            if isinstance(result, Reply):
                return each, result
            faults.append((each, result))
            if not issubclass(result.kind, each.gives_way_on):
                break
        return max(faults, key=lambda fault: fault[1].retries)

    async def _within_budget(
        self, model: Model, role: str, prompt: Prompt, key: str
    ) -> Reply | Diagnosis:
        bounds, thinking = self._bounds(model), model.thinking_budget
        worst_case = cache(partial(bounds.worst_case, bounds.prompt_tokens(prompt)))
        output = self._allowance().affordable(worst_case, self._output_cap, thinking).output_tokens
        async with self._shared_account.reserving(worst_case, output, thinking) as reserved:
            question = Question(self.turns + 1, prompt, reserved.output_tokens, key)
            return await self._attempt(model, role, question, reserved)

    async def _attempt(
        self, model: Model, role: str, question: Question, reserved: Usage
    ) -> Reply | Diagnosis:
        stored = self._stored(model, question)
        if not (stored or model.free):
            await self._shared_account.wait_for_a_slot()
        turn, prompt = question.turn, question.prompt
        self._trace.add(Request(turn, role, model.name, prompt.messages, prompt.tools, reserved))
        answer = stored or await self._send(model, question)
        if isinstance(answer, Diagnosis):
            may_be_billed = answer.may_be_billed and not model.free
            self._charge(reserved if may_be_billed else Usage())
            self._trace.add(Fault(turn, answer.cause, may_be_billed))
            return answer
        usage = answer.usage or Usage(
            tokens.count_request(prompt.messages, prompt.tools),
            output_tokens=tokens.count_output(answer.message),
            counted_by=tokens.counter(),
        )
        usage = replace(usage, cost=model.cost_of(usage, answer))
        margin = self._bounds(model).unconfirmed(reserved, answer, usage)
        reply = Reply(
            turn, role, answer.message, usage, answer.cut_off, bool(stored), answer.refused, margin
        )
        self._charge(reply.charge)
        self._trace.add(reply)
        return reply

    def _stored(self, model: Model, question: Question) -> Answer | None:
        if not (self._responses and question.key) or model.free:
            return None
        stored = self._responses.get(question.key)
        is_too_long = stored and stored.usage and stored.usage.output_tokens > question.output_cap
        return None if is_too_long else stored

    async def _send(self, model: Model, question: Question) -> Answer | Diagnosis:
        try:
            async with asyncio.timeout(model.timeout):
                answer = await self.send(model, question)
        except (InputError, Suspended):
            raise
        except Exception as error:  # it may quote a key, so it goes no further than this
            diagnosis = replace(diagnose(error, model), kind=type(error))
            refusal = Answer(Message("assistant", diagnosis.cause), refused=True)
            return refusal if diagnosis.refused else diagnosis
        message, cap = answer.message, question.output_cap
        if model.free:
            is_too_long = tokens.count_output(message) > cap
            return Answer(tokens.clipped(message, cap), cut_off=True) if is_too_long else answer
        # A mishap is not kept, nor a reply that only this run's budget cut short.
        is_cut_by_budget = answer.cut_off and cap < self._output_cap
        is_worth_keeping = not (answer.is_blank_or_refused or is_cut_by_budget)
        if self._responses and question.key and is_worth_keeping:
            self._responses.put(question.key, answer)
        return answer

    def _charge(self, usage: Usage) -> None:
        self._account.charge(usage)
        self._shared_account.charge(usage)
