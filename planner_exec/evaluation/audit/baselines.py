"""What the baselines would have sent for the same calls.

The policies themselves rebuild the whole prompt on each turn. Running sums give the same sizes in
linear time.
"""

from collections.abc import Callable, Iterator, Sequence
from itertools import accumulate, takewhile

from planner_exec.agent.baselines.history import (
    RECENT_TURNS,
    SUMMARY_AT_TOKENS,
    TURNS_KEPT_BY_SUMMARY,
)
from planner_exec.agent.prompts import SUMMARY_REQUEST
from planner_exec.agent.results.repricing import Turn
from planner_exec.core.messages import MASKED, Message
from planner_exec.core.usage import Usage
from planner_exec.evaluation.audit.billing import Bill, size_of
from planner_exec.evaluation.audit.conversations import Conversation
from planner_exec.models import tokens

SUMMARY_TOKENS = 300
_LEFT_OUT_TOKENS = 10  # the line that says so


class Outline:
    """A conversation by its sizes, which is all that an estimate needs."""

    def __init__(self, conversation: Conversation, bills: Sequence[Bill]) -> None:
        self.messages = [entry.message for entry in conversation.history]
        self.tools = bills[-1].record.tools
        self.unlogged = bills[0].unlogged
        usages = {bill.reply: bill.usage for bill in bills}
        positions = enumerate(conversation.history)
        self.usages = {at: usages[entry] for at, entry in positions if entry in usages}
        """By the position of each reply that was paid for."""
        self.starts = [*self.usages]
        self.before = self.sums(self.messages)
        self.fixed = self.before[len([*takewhile(lambda m: m.role == "system", self.messages)])]
        sizes = (tokens.count_message(m) if m.role == "user" else 0 for m in self.messages)
        self.task = [*accumulate(sizes, _latest)]
        """At each position, the user's latest message, which a policy that forgets sends again."""

    def sums(self, messages: Sequence[Message]) -> list[int]:
        """The size of a prompt that ends before each message."""
        start = tokens.count_request((), self.tools) + self.unlogged
        return [*accumulate(map(size_of, messages), initial=start)]

    def turn(self, at: int, prompt: int, repeated: int, output: int | None = None) -> Turn:
        """It reasons for as long as the reply at that position did."""
        thought = self.usages[at].reasoning_tokens
        output = tokens.count_output(self.messages[at]) if output is None else output
        usage = Usage(prompt, 0, 0, output + thought, thought, counted_by=tokens.counter())
        return Turn(usage, min(repeated, prompt))


def full_history(outline: Outline, turns: int | None = None) -> Iterator[Turn]:
    repeated = 0
    for at in outline.starts[:turns]:
        yield outline.turn(at, outline.before[at], repeated)
        repeated = outline.before[at]


def window(outline: Outline) -> Iterator[Turn]:
    yield from full_history(outline, RECENT_TURNS + 1)
    for cut, at in _cuts(outline):
        kept = outline.before[at] - outline.before[cut] + outline.task[at]
        yield outline.turn(at, outline.fixed + _LEFT_OUT_TOKENS + kept, outline.fixed)


def masking(outline: Outline) -> Iterator[Turn]:
    yield from full_history(outline, RECENT_TURNS + 1)
    masked = outline.sums(
        [Message("tool", MASKED) if m.role == "tool" else m for m in outline.messages]
    )
    repeated = outline.fixed
    for cut, at in _cuts(outline):
        kept = outline.before[at] - outline.before[cut] + outline.task[at]
        yield outline.turn(at, masked[cut] + kept, repeated)
        repeated = masked[cut]


def summary(outline: Outline) -> Iterator[Turn]:
    before, starts = outline.before, outline.starts
    dropped, repeated, oldest = 0, 0, starts[0]
    for number, at in enumerate(starts):
        cut = starts[max(0, number - TURNS_KEPT_BY_SUMMARY)]
        if before[cut] - before[oldest] >= SUMMARY_AT_TOKENS:
            asking = before[at] - dropped + tokens.count_message(SUMMARY_REQUEST)
            yield outline.turn(at, asking, repeated, SUMMARY_TOKENS)
            dropped = before[cut] - outline.fixed - SUMMARY_TOKENS - outline.task[at]
            repeated, oldest = outline.fixed, cut
        yield outline.turn(at, before[at] - dropped, repeated)
        repeated = before[at] - dropped


def _latest(earlier: int, size: int) -> int:
    return size or earlier


def _cuts(outline: Outline) -> Iterator[tuple[int, int]]:
    """For each turn that forgets, where its recent turns start, and its own position."""
    return zip(outline.starts[1:], outline.starts[RECENT_TURNS + 1 :], strict=False)


BASELINES: dict[str, Callable[[Outline], Iterator[Turn]]] = {
    "full-history": full_history,
    "window": window,
    "masking": masking,
    "summary": summary,
}
