"""The result of one run."""

from collections import defaultdict
from collections.abc import Sequence
from functools import cached_property
from os import PathLike
from pathlib import Path
from typing import Any, TypeVar

from planner_exec.errors import InputError
from planner_exec.models.prices import Price, pricing_for, required_pricing
from planner_exec.reports.display import dollars, html, player_note, shadow_note
from planner_exec.reports.repricing import Turn, priced, recorded_turns, shadow_turns
from planner_exec.trace.events import (
    Assist,
    End,
    Event,
    Fact,
    Fault,
    HandOff,
    Reply,
    Request,
    Start,
    Step,
)
from planner_exec.trace.reading import read_trace
from planner_exec.usage import Usage

E = TypeVar("E")


class Run:
    """A view of one trace."""

    def __init__(self, events: Sequence[Event], trace: Path) -> None:
        self.events = events
        self.trace = trace
        self._start = self._all(Start)[0]
        self.stage = self._start.stage
        self.strategy = self._start.strategy
        self.model = self._start.model
        self.seed = self._start.seed
        self.steps = self._all(Step)
        self.persona: str = self._start.settings.get("persona", "")
        self.assists = self._all(Assist)
        self.hand_offs = self._all(HandOff)
        self.facts = self._all(Fact)
        self._replies = self._all(Reply)
        end = self._end = (self._all(End) or [End("unfinished", "the trace has no end record")])[-1]
        self.stop_reason = end.reason
        self.stop_detail = end.detail

    @classmethod
    def load(cls, trace: str | PathLike[str]) -> "Run":
        return cls(read_trace(Path(trace)), Path(trace))

    @property
    def won(self) -> bool:
        return self.stop_reason == "won"

    @property
    def answer(self) -> Any:
        """The final answer to a task, if one was given."""
        return next((step.outcome.value for step in self.steps if step.outcome.done), None)

    @property
    def score(self) -> float | None:
        return self._end.score

    @property
    def turns(self) -> int:
        return len(self._replies)

    @property
    def actions(self) -> int:
        return len(self.steps)

    @property
    def peak_prompt_tokens(self) -> int:
        return max((reply.usage.input_tokens for reply in self._replies), default=0)

    @cached_property
    def usage(self) -> Usage:
        return sum((reply.usage for reply in self._replies), Usage())

    @cached_property
    def paid(self) -> Usage:
        """`usage` is what the run would cost; this leaves out replies from the response cache."""
        return sum((reply.usage for reply in self._replies if not reply.reused), Usage())

    @cached_property
    def shadow(self) -> Usage | None:
        """For a planner run, the same actions in the same batches under full history."""
        if self.strategy != "planner" or self._start.view.lone_gimmick:
            return None
        turns = shadow_turns(self._start.view, self.steps)
        return priced(turns, pricing_for(self.model, self._prices), cache=True)

    def reprice(
        self, model: str | Price, *, cache: bool = True, reasoning_tokens: int | None = None
    ) -> Usage:
        """The same tokens at another price, with or without a provider's prompt cache.

        `reasoning_tokens` assumes that many hidden tokens a turn, in place of those recorded.
        """
        pricing = model if isinstance(model, Price) else required_pricing(model, self._prices)
        if reasoning_tokens is not None and reasoning_tokens < 0:
            raise InputError(f"reasoning tokens must be 0 or more, not {reasoning_tokens}")
        return priced(self._turns, pricing, cache=cache, reasoning=reasoning_tokens)

    @cached_property
    def usage_by_role(self) -> dict[str, Usage]:
        totals: dict[str, Usage] = defaultdict(Usage)
        for reply in self._replies:
            totals[reply.role] += reply.usage
        return dict(totals)

    @cached_property
    def unconfirmed(self) -> Usage:
        """The most that can have been billed beyond `usage` where no count arrived."""
        pending: list[Usage] = []
        for event in self.events:
            if isinstance(event, Request):
                pending.append(event.reserved)
            elif isinstance(event, Reply) or (isinstance(event, Fault) and not event.may_be_billed):
                pending.pop()
        doubts = (reply.doubt for reply in self._replies if reply.doubt and not reply.reused)
        return sum((*pending, *doubts), Usage())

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
            **vars(self.usage),
            "paid_tokens": self.paid.tokens,
            "paid_cost": self.paid.cost,
            "shadow_tokens": self.shadow and self.shadow.tokens,
            "shadow_cost": self.shadow and self.shadow.cost,
            "peak_prompt_tokens": self.peak_prompt_tokens,
            "unconfirmed_tokens": self.unconfirmed.tokens,
            "unconfirmed_cost": self.unconfirmed.cost,
            "usage_by_role": {role: {**vars(usage)} for role, usage in self.usage_by_role.items()},
            "trace": str(self.trace),
        }

    def notes(self) -> list[str]:
        if not self.turns:
            return ["No model was asked."]
        shadow = [shadow_note(self.shadow)] if self.shadow and self.steps else []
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

    @cached_property
    def _turns(self) -> list[Turn]:
        return list(recorded_turns(self.events))

    @property
    def _prices(self) -> dict[str, Price]:
        return {name: Price(**r) for name, r in self._start.settings.get("prices", {}).items()}

    def _all(self, kind: type[E]) -> list[E]:
        return [event for event in self.events if isinstance(event, kind)]
