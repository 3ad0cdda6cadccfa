"""The result of one run."""

from collections.abc import Sequence
from functools import cached_property
from os import PathLike
from pathlib import Path
from typing import Any, Literal, Self, TypeVar

from planner_exec.agent.results.display import dollars, html, player_note, shadow_note
from planner_exec.agent.results.repricing import Turn, priced, recorded_turns, shadow_turns
from planner_exec.agent.results.sharing import shared
from planner_exec.agent.results.totals import Totals
from planner_exec.core.environment import Image
from planner_exec.core.errors import InputError
from planner_exec.core.usage import Usage
from planner_exec.models.prices import Listing, Price, pricing_for, required_pricing
from planner_exec.trace.events import (
    UNFINISHED,
    Assist,
    End,
    Event,
    Fact,
    HandOff,
    Request,
    Start,
    Step,
)
from planner_exec.trace.reading import read_trace

E = TypeVar("E")


class Run:
    """A view of one trace."""

    def __init__(self, events: Sequence[Event], trace: Path | None) -> None:
        self.trace: Any = trace
        """Its path, or None if it was kept off the disk."""
        self._hold(events)
        self.start = start = self._all(Start)[0]
        self.stage = start.stage
        self.strategy = start.strategy
        self.model = start.model
        self.seed = start.seed
        self.objective: str | None = start.settings.get("objective")
        """The one that was asked for, if any."""
        self.persona: str = start.settings.get("persona", "")

        end = (self._all(End) or [UNFINISHED])[-1]
        self.stop_reason = end.reason
        self.stop_detail = end.detail
        self.score = end.score
        answers = (s.outcome.value for s in self.steps if s.outcome.done and not s.specialist)
        self.answer: Any = next(answers, None)
        """The final answer to a task, if one was given."""
        self.actions = len(self.steps)
        self.assists = self._all(Assist)
        self.hand_offs = self._all(HandOff)

        totals = Totals.of(events)
        self.turns = len(totals.tokens_by_turn)
        self.tokens_by_turn = totals.tokens_by_turn
        self.peak_prompt_tokens = totals.peak_prompt_tokens
        self.usage = totals.usage
        self.usage_by_role = totals.by_role
        self.paid = totals.paid
        """`usage` is what the run would cost; this leaves out replies from the response cache."""
        self.unconfirmed = totals.unconfirmed
        """The most that can have been billed beyond `usage` where no count arrived."""

    @classmethod
    def load(cls, trace: str | PathLike[str]) -> "Run":
        return cls(read_trace(Path(trace)), Path(trace))

    def compact(self) -> Self:
        """Share equal messages and steps with other runs, as a sweep does. They read as before."""
        self._hold(list(map(shared, self.events)))
        return self

    @property
    def events(self) -> Sequence[Event]:
        return self._events

    @property
    def steps(self) -> list[Step]:
        return self._steps

    @property
    def facts(self) -> list[Fact]:
        return self._facts

    @property
    def won(self) -> bool:
        return self.stop_reason == "won"

    @property
    def pictures(self) -> Literal["seen", "text"] | None:
        """How the player met the world's pictures. None if it met none."""
        if self._pictures_sent:
            return "seen"
        # A model is never told what its last turn brought.
        told = (step for step in self.steps if not self.turns or step.turn < self.turns)
        return "text" if any(step.outcome.images for step in told) else None

    @cached_property
    def shadow(self) -> Usage | None:
        """For a planner run, the same actions in the same batches under full history."""
        if self.strategy != "planner" or (view := self.start.view).lone_gimmick:
            return None
        turns = shadow_turns(view, self.steps, self._pictures_sent)
        return priced(turns, pricing_for(self.model, self._prices, self._listing), cache=True)

    def reprice(
        self, model: str | Price, *, cache: bool = True, reasoning_tokens: int | None = None
    ) -> Usage:
        """The same tokens at another price, with or without a provider's prompt cache.

        `reasoning_tokens` assumes that many hidden tokens a turn, in place of those recorded.
        """
        own = self._listing if model == self.model else None
        pricing = model if isinstance(model, Price) else required_pricing(model, self._prices, own)
        if reasoning_tokens is not None and reasoning_tokens < 0:
            raise InputError(f"reasoning tokens must be 0 or more, not {reasoning_tokens}")
        return priced(self._turns, pricing, cache=cache, reasoning=reasoning_tokens)

    def summary(self) -> dict[str, Any]:
        """The run's figures as JSON."""
        return {
            "stage": self.stage,
            "strategy": self.strategy,
            "model": self.model,
            "seed": self.seed,
            "won": self.won,
            "stop_reason": self.stop_reason,
            "stop_detail": self.stop_detail,
            "score": self.score,
            "answer": self.answer if isinstance(self.answer, str) else None,
            "turns": self.turns,
            "actions": self.actions,
            "assists": len(self.assists),
            "pictures": self.pictures,
            **vars(self.usage),
            "paid_tokens": self.paid.tokens,
            "paid_cost": self.paid.cost,
            "shadow_tokens": self.shadow and self.shadow.tokens,
            "shadow_cost": self.shadow and self.shadow.cost,
            "peak_prompt_tokens": self.peak_prompt_tokens,
            "unconfirmed_tokens": self.unconfirmed.tokens,
            "unconfirmed_cost": self.unconfirmed.cost,
            "usage_by_role": {role: {**vars(usage)} for role, usage in self.usage_by_role.items()},
            "trace": self.trace and str(self.trace),
        }

    def notes(self) -> list[str]:
        if not self.turns:
            return ["No model gave a reply."]
        shadow = [shadow_note(self.shadow)] if self.shadow and self.actions else []
        return [*shadow, player_note(self.model, self.usage.counted_by)]

    def __repr__(self) -> str:
        verdict = "won" if self.won else f"not won ({self.stop_detail or self.stop_reason})"
        text = (
            f"{self.stage}, {self.strategy}, played by {self.model}: {verdict} after "
            f"{self.turns} turns, {self.actions} actions and {self.usage.tokens:,} tokens; "
            f"cost {dollars(self.usage.cost)}"
        )
        if self.score is not None:
            text += f"; score {self.score:g}"
        if self.paid != self.usage:
            text += f"; paid this time: {self.paid.tokens:,} tokens, {dollars(self.paid.cost)}"
        if self.unconfirmed.tokens:
            text += f"; up to {self.unconfirmed.tokens:,} more tokens are unconfirmed"
        return text

    def _repr_html_(self) -> str:
        return html("run.html", run=self)

    def _hold(self, events: Sequence[Event]) -> None:
        self._events = events
        self._steps, self._facts = self._all(Step), self._all(Fact)

    def _all(self, kind: type[E]) -> list[E]:
        return [event for event in self.events if isinstance(event, kind)]

    @cached_property
    def _pictures_sent(self) -> set[Image]:
        requests = self._all(Request) if any(step.outcome.images for step in self.steps) else []
        return {image for r in requests for message in r.messages for image in message.images}

    @cached_property
    def _turns(self) -> list[Turn]:
        return list(recorded_turns(self.events))

    @property
    def _listing(self) -> Listing | None:
        recorded = self.start.settings.get("listing")
        return Listing(**recorded) if recorded else None

    @property
    def _prices(self) -> dict[str, Price]:
        return {name: Price(**r) for name, r in self.start.settings.get("prices", {}).items()}
