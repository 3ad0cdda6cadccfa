"""What each request cost, and which of its messages the money went on."""

from bisect import bisect_right
from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from itertools import accumulate, groupby

from planner_exec.agent.results.repricing import Turn, priced, shared_tokens
from planner_exec.core.messages import Message
from planner_exec.core.usage import Usage
from planner_exec.evaluation.audit.conversations import Conversation
from planner_exec.evaluation.audit.entries import Entry
from planner_exec.evaluation.audit.reading import Record
from planner_exec.models import tokens
from planner_exec.models.prices import Listing, Price, Pricing, pricing_for
from planner_exec.models.prompt_cache import NEWER_OPENAI
from planner_exec.trace.events import Request

UNLOGGED = "unlogged"
_PARTS = {"system": "instructions", "tool": "results", "assistant": "replies", "user": "user"}
_EMPTY = Message("user", "")
_TOKENISERS_DIFFER_BY = 1.3


@dataclass
class Share:
    input_tokens: float = 0
    output_tokens: float = 0
    cost: float = 0
    times_sent: int = 0

    def add(self, other: "Share") -> None:
        for name, amount in vars(other).items():
            setattr(self, name, getattr(self, name) + amount)


@dataclass(frozen=True)
class Bill:
    """One request."""

    record: Record
    at: int
    """The position of its reply, which is also the length of its prompt."""
    pricing: Pricing | None
    usage: Usage
    repeated: int
    """The tokens at its start that the request before it had too."""
    unlogged: int
    """Tokens that the provider counted, and that the log does not show."""
    gap: float
    """The seconds since the request before, if the cache may not have lasted so long."""

    @property
    def reply(self) -> Entry:
        return self.record.entries[self.at]


def bills_for(conversation: Conversation, prices: Mapping[str, Price]) -> list[Bill]:
    bills: list[Bill] = []
    for record, turns in conversation.records:
        ends = _ends(record)
        for at in turns:
            bills.append(_bill(record, at, ends[at], bills, prices))
    return bills


def size_of(message: Message) -> int:
    """Not through `count_message`'s cache, in which repeats of one call all share a hash."""
    return tokens.count_message(_EMPTY) + tokens.count_output(message)


def lifetime(reply: Entry) -> int:
    """In seconds, the least that the provider promises."""
    if reply.answer and reply.answer.hour_share:
        return 3600
    return 1800 if NEWER_OPENAI.search(reply.model) else 300


def _bill(
    record: Record, at: int, size: int, earlier: Sequence[Bill], prices: Mapping[str, Price]
) -> Bill:
    reply = record.entries[at]
    pricing, recorded = _pricing(reply, prices), reply.answer and reply.answer.usage
    # What the first request hid, such as tools that were not logged, the later ones hide too.
    unlogged = earlier[0].unlogged if earlier else 0
    if recorded and not 0 < recorded.input_tokens - unlogged <= size * _TOKENISERS_DIFFER_BY:
        unlogged = max(0, recorded.input_tokens - size)
    output = tokens.count_output(reply.message)
    usage = recorded or Usage(size + unlogged, output_tokens=output, counted_by=tokens.counter())
    turn, gap = Turn(usage, 0), 0.0
    if earlier and (before := earlier[-1]).reply.model == reply.model:
        turn = _after(before, record, at, usage)
        if reply.time and before.reply.time:
            gap = reply.time - before.reply.time
            gap = gap if gap > lifetime(before.reply) else 0
    if recorded:
        usage = replace(recorded, cost=pricing(recorded) if pricing else None)
    else:
        usage = priced([Turn(usage, 0) if gap else turn], pricing, cache=True)
    return Bill(record, at, pricing, usage, turn.repeated, unlogged, gap)


def _after(before: Bill, record: Record, at: int, usage: Usage) -> Turn:
    whole = min(before.usage.input_tokens, usage.input_tokens)
    if before.record is record:
        return Turn(usage, whole)
    old, new = _request(before.record, before.at), _request(record, at)
    if (old.tools, old.messages) == (new.tools, new.messages[: before.at]):
        return Turn(usage, whole)
    shared, marked = shared_tokens(old, new)
    return Turn(usage, min(shared, whole), min(shared - marked, whole))


def _request(record: Record, at: int) -> Request:
    messages = tuple(entry.message for entry in record.entries[:at])
    return Request(0, "", "", messages, record.tools, Usage())


def _pricing(reply: Entry, prices: Mapping[str, Price]) -> Pricing | None:
    if not reply.model:
        return None
    listing = Listing.named(reply.model)
    if answer := reply.answer:
        listing = replace(listing, tier=answer.tier, hour_share=answer.hour_share or 0.0)
    return pricing_for(reply.model, prices, listing)


def _ends(record: Record) -> list[int]:
    """Where the tools end in the prompt, and then each message."""
    sizes = (size_of(entry.message) for entry in record.entries)
    return [*accumulate(sizes, initial=tokens.count_request((), record.tools))]


def shares(bills: Sequence[Bill]) -> Iterator[tuple[str, Entry | None, Share]]:
    """The bills shared out, by the name of each part and the message, if it is one."""
    for record, group in groupby(bills, lambda bill: bill.record):
        ends = _ends(record)
        sizes = [end - start for start, end in zip([0, *ends], ends, strict=False)]
        # What a token costs at each position, as changes from the end of the prompt backwards,
        # so that a request takes the same few steps however long it is.
        changes: dict[int, Share] = defaultdict(Share)
        partly_cached: dict[int, float] = defaultdict(float)
        for bill in group:
            usage, (read, fresh, output) = bill.usage, _rates(bill)
            yield "replies", None, Share(output_tokens=usage.output_tokens, cost=output)
            hidden = min(bill.unlogged, usage.cached_tokens)
            cost = hidden * read + (bill.unlogged - hidden) * fresh
            yield UNLOGGED, None, Share(bill.unlogged, cost=cost)
            scale = (usage.input_tokens - bill.unlogged) / ends[bill.at]
            cached = (usage.cached_tokens - hidden) / scale
            edge = min(bisect_right(ends, cached), bill.at)
            changes[bill.at].add(Share(scale, cost=scale * fresh, times_sent=1))
            changes[edge - 1].cost += scale * (read - fresh)
            partly_cached[edge] += (cached - ends[edge] + sizes[edge]) * scale * (read - fresh)
        rate = Share()
        for at, size in reversed([*enumerate(sizes)]):
            rate.add(changes.get(at, Share()))
            cost = size * rate.cost + partly_cached.get(at, 0)
            share = Share(size * rate.input_tokens, 0, cost, rate.times_sent)
            if at:
                yield _PARTS[record.entries[at - 1].message.role], record.entries[at - 1], share
            else:  # with no tools, this is only the few tokens that frame a request
                yield "schemas" if record.tools else "user", None, share


def _rates(bill: Bill) -> tuple[float, float, float]:
    """Dollars for a cached token, for any other token of the prompt, and for the whole output."""
    usage, sent = bill.usage, bill.usage.input_tokens
    if bill.pricing is None or usage.cost is None:
        return 0, 0, 0
    prompt = bill.pricing(replace(usage, output_tokens=0))
    read = bill.pricing(Usage(sent, sent)) / sent
    fresh = (prompt - read * usage.cached_tokens) / max(1, sent - usage.cached_tokens)
    return read, fresh, usage.cost - prompt
