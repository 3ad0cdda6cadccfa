"""An audit's figures, as JSON values."""

from collections import defaultdict
from collections.abc import Callable, Iterator, Mapping, Sequence
from functools import partial
from heapq import nlargest
from typing import Any

from planner_exec.agent.results.repricing import Turn, priced
from planner_exec.core.messages import Message, ToolCall
from planner_exec.core.usage import Usage
from planner_exec.evaluation.audit.baselines import BASELINES, Outline
from planner_exec.evaluation.audit.billing import UNLOGGED, Bill, Share, bills_for, shares
from planner_exec.evaluation.audit.cache_breaks import cache_breaks
from planner_exec.evaluation.audit.conversations import Conversation
from planner_exec.evaluation.audit.entries import Entry
from planner_exec.evaluation.audit.planner import planner
from planner_exec.files.tree import excerpt
from planner_exec.models.prices import Price
from planner_exec.models.tokens import count

CAUTIOUS = "planner, reading everything"
_STRATEGIES: dict[str, Callable[[Outline], Iterator[Turn]]] = {
    **BASELINES,
    "planner": planner,
    CAUTIOUS: partial(planner, reads_all=True),
}
_DEAREST = 5


def figures(conversations: Sequence[Conversation], prices: Mapping[str, Price]) -> dict[str, Any]:
    billed = [bills_for(conversation, prices) for conversation in conversations]
    bills = [bill for group in billed for bill in group]
    usage = sum((bill.usage for bill in bills), Usage())
    parts = {name: Share() for name in ("instructions", "schemas", "results", "replies", "user")}
    results: list[tuple[Entry, ToolCall | None, Share]] = []
    for conversation, group in zip(conversations, billed, strict=True):
        by_result: dict[Message, Share] = defaultdict(Share)
        for part, entry, share in shares(group):
            if part != UNLOGGED or share.input_tokens:
                parts.setdefault(part, Share()).add(share)
            if entry and part == "results":
                by_result[entry.message].add(share)
        # A result that is logged twice, word for word and under one id, is taken as one.
        for entry, call in _results(conversation):
            results.append((entry, call, by_result.pop(entry.message, Share())))

    def amounts(share: Share) -> dict[str, Any]:
        cost = None if usage.cost is None else max(0.0, share.cost)
        return {"input_tokens": round(share.input_tokens), "cost": cost}

    entries = [entry for conversation in conversations for entry in conversation.history]
    return {
        "models": [*dict.fromkeys(bill.reply.model for bill in bills if bill.reply.model)],
        "conversations": len(conversations),
        "turns": len(bills),
        "recorded_turns": sum(bill.usage.counted_by == "provider" for bill in bills),
        "calls": sum(len(bill.reply.message.calls) for bill in bills),
        **vars(usage),
        "parts": {
            name: {**amounts(share), "output_tokens": round(share.output_tokens)}
            for name, share in parts.items()
        },
        "dearest_results": [
            {
                "tool": call and call.name,
                "arguments": call and excerpt(call.arguments),
                "place": entry.place,
                "tokens": count(entry.message.text),
                "times_sent": share.times_sent,
                **amounts(share),
            }
            for entry, call, share in nlargest(_DEAREST, results, lambda r: r[2].input_tokens)
            if share.times_sent
        ],
        "cache_breaks": [vars(found) for found in cache_breaks(billed)],
        "estimates": _estimates(conversations, billed),
        "unpriced_models": sorted({b.reply.model for b in bills if not b.pricing} - {""}),
        "has_tools": any(bill.record.tools for bill in bills),
        "uncounted_blocks": sum(entry.uncounted for entry in entries),
        "orphan_results": sum(call is None for _, call, _ in results),
    }


def _results(conversation: Conversation) -> Iterator[tuple[Entry, ToolCall | None]]:
    calls: dict[str | None, ToolCall] = {}
    for entry in conversation.history:
        calls.update((call.id, call) for call in entry.message.calls)
        if entry.message.role == "tool":
            yield entry, calls.get(entry.message.answers)


def _estimates(
    conversations: Sequence[Conversation], billed: Sequence[Sequence[Bill]]
) -> dict[str, dict[str, Any]]:
    usages, turns = dict.fromkeys(_STRATEGIES, Usage()), dict.fromkeys(_STRATEGIES, 0)
    for conversation, bills in zip(conversations, billed, strict=True):
        outline = Outline(conversation, bills)
        pricing = bills[-1].pricing if all(bill.pricing for bill in bills) else None
        for name, strategy in _STRATEGIES.items():
            taken = [*strategy(outline)]
            usages[name] += priced(taken, pricing, cache=True)
            turns[name] += len(taken)
    return {name: {"turns": turns[name], **vars(usages[name])} for name in _STRATEGIES}
