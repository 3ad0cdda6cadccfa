"""What a run's requests and replies add up to."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import Self

from planner_exec.core.usage import Usage
from planner_exec.trace.events import Event, Reply, Request, Spend, is_unbilled_fault


@dataclass(frozen=True)
class Totals:
    usage: Usage
    paid: Usage
    unconfirmed: Usage
    by_role: dict[str, Usage]
    tokens_by_turn: tuple[int, ...]
    peak_prompt_tokens: int

    @classmethod
    def of(cls, events: Sequence[Event]) -> Self:
        replies = [event for event in events if isinstance(event, Reply | Spend)]
        fresh = [reply for reply in replies if not (isinstance(reply, Reply) and reply.reused)]
        margins = [reply.doubt for reply in fresh if isinstance(reply, Reply) and reply.doubt]
        by_role: dict[str, Usage] = defaultdict(Usage)
        for reply in replies:
            by_role[reply.role] += reply.usage
        return cls(
            usage=sum((reply.usage for reply in replies), Usage()),
            paid=sum((reply.usage for reply in fresh), Usage()),
            unconfirmed=sum((*_unanswered(events), *margins), Usage()),
            by_role=dict(by_role),
            tokens_by_turn=tuple(reply.usage.tokens for reply in replies),
            peak_prompt_tokens=max((reply.usage.input_tokens for reply in replies), default=0),
        )


def _unanswered(events: Iterable[Event]) -> list[Usage]:
    """The worst case of each request that may have been billed without a reply."""
    pending: list[Usage] = []
    for event in events:
        if isinstance(event, Request):
            pending.append(event.reserved)
        elif isinstance(event, Reply) or is_unbilled_fault(event):
            del pending[-1:]
    return pending
