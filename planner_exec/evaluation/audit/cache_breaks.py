"""Why requests did not read from the provider's cache what they might have."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import pairwise, zip_longest

from planner_exec.evaluation.audit.billing import Bill, lifetime
from planner_exec.models.prompt_cache import cache_rule

_TIME = re.compile(r"\d:\d\d|\d{4}-\d\d-\d\d")
_CLOCK = re.compile(
    r"\d{4}-\d\d-\d\d[T ]\d\d:\d\d(:\d\d)?|\b\d\d:\d\d:\d\d\b"
    r"|(?i:current time|time is|now)\b[^\n.]{0,40}\d:\d\d"
)
_READ_ENOUGH = 0.8  # providers cache in blocks, so a full read is a little short


@dataclass
class CacheBreak:
    cause: str
    place: str
    """Of the first request that it touched."""
    detail: str
    requests: int = 1
    tokens: int = 0
    """Sent before, and yet not read from the cache."""


def cache_breaks(conversations: Sequence[Sequence[Bill]]) -> list[CacheBreak]:
    by_cause: dict[str, CacheBreak] = {}
    for bills in conversations:
        for found in _breaks(bills):
            if (first := by_cause.setdefault(found.cause, found)) is not found:
                first.requests += found.requests
                first.tokens += found.tokens
    return sorted(by_cause.values(), key=lambda found: -found.tokens)


def _breaks(bills: Sequence[Bill]) -> Iterator[CacheBreak]:
    for entry in bills[0].record.entries:
        if entry.message.role == "system" and (clock := _CLOCK.search(entry.message.text)):
            detail = (
                f"The instructions hold a timestamp ({clock[0]}). Whenever it changes, nothing "
                "after it is read from the cache: put it in the last message."
            )
            yield CacheBreak("timestamp", entry.place, detail, len(bills))
            break
    for before, bill in pairwise(bills):
        sent_before = min(before.usage.input_tokens, bill.usage.input_tokens)
        if found := _cause(before, bill):
            lost = max(0, sent_before - bill.usage.cached_tokens)
            yield CacheBreak(found[0], bill.reply.place, found[1], tokens=lost)


def _cause(before: Bill, bill: Bill) -> tuple[str, str] | None:
    model, rule, read = bill.reply.model, cache_rule(bill.reply.model), bill.usage.cached_tokens
    if read >= _READ_ENOUGH * before.usage.input_tokens and bill.repeated >= read:
        return None
    if before.reply.model != model:
        return "model_changed", f"The model changed from {before.reply.model} to {model}."
    if before.record is not bill.record and (change := _change(before, bill)):
        return change
    if read >= _READ_ENOUGH * bill.repeated:
        return None
    if bill.repeated < rule.shortest:
        detail = f"The prefix, {bill.repeated:,} tokens, is under the minimum of {rule.shortest:,}."
        return "too_short", detail
    if bill.gap:
        return "expired", (
            f"A gap of {bill.gap / 60:,.0f} minutes passed the cache's lifetime, "
            f"taken as {lifetime(before.reply) // 60}."
        )
    if bill.usage.counted_by != "provider":
        return None
    is_unasked = "claude" in model and not (read or bill.usage.cache_write_tokens)
    guess = "The prompt's start may change on each call, or the cache may have expired."
    return "short_read", (
        f"The provider read {read:,} tokens from its cache, of {bill.repeated:,} sent before. "
        + ("Claude caches only where cache_control asks it to." if is_unasked else guess)
    )


def _change(before: Bill, bill: Bill) -> tuple[str, str] | None:
    old_tools, new_tools = before.record.tools, bill.record.tools
    if old_tools != new_tools:
        names = ", ".join(sorted({tool.name for tool in {*old_tools} ^ {*new_tools}})[:5])
        return "tools_changed", f"The tool list changed: {names or 'only its order'}."
    for old, new in zip(before.record.entries[: before.at], bill.record.entries, strict=False):
        if old.message == new.message:
            continue
        if "system" not in (old.message.role, new.message.role):
            return "history_rewritten", f"Earlier messages were cut or rewritten, from {new.place}."
        pairs = enumerate(zip_longest(old.message.text, new.message.text))
        at = next((at for at, (one, other) in pairs if one != other), 0)
        was, now = (entry.message.text[max(0, at - 24) : at + 16] for entry in (old, new))
        where = " at a timestamp" if _TIME.search(now) else ""
        return "instructions_changed", f"The system prompt changed{where}: {was!r} became {now!r}."
    return None
