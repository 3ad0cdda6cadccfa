"""Records joined into conversations, so that a reply counts once however often it was logged."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from planner_exec.core.messages import Message
from planner_exec.evaluation.audit.entries import Entry
from planner_exec.evaluation.audit.reading import NO_REPLY, Record

_Ending = tuple[Message, ...]


@dataclass
class Conversation:
    history: list[Entry]
    """As it would be if nothing had been trimmed or rewritten."""
    records: list[tuple[Record, list[int]]]
    """Each with the positions of the replies that it was the first to ask for."""

    @property
    def replies(self) -> list[Entry]:
        return [record.entries[at] for record, turns in self.records for at in turns]


def joined(records: Sequence[Record]) -> list[Conversation]:
    found: list[Conversation] = []
    waiting: dict[_Ending, list[Conversation]] = defaultdict(list)
    for record in records:
        record.close(record.entries[-1].place)
        replies = [*_replies(record)]
        turns, (last, ending) = [at for at, _ in replies], replies[-1]
        for at, before in reversed(replies):
            if waiting.get(before) and _goes_on(waiting[before][-1], record, at):
                conversation = waiting[before].pop()
                _take_reply(conversation.history[-1], record.entries[at])
                conversation.history += record.entries[at + 1 :]
                conversation.records.append((record, [turn for turn in turns if turn > at]))
                break
        else:
            # In a log of calls, replies that no call of the log gave are examples, or came before.
            turns = [last] if record.responses == 1 and len(records) > 1 else turns
            found.append(conversation := Conversation([*record.entries], [(record, turns)]))
        waiting[ending].append(conversation)
    for conversation in found:
        (_, turns), *later = conversation.records
        end = conversation.history[-1]
        if end.message is NO_REPLY and not (later or end.answer) and len(turns) > 1:
            turns.pop()  # nothing shows that the last messages were ever sent
    return found


def _replies(record: Record) -> Iterator[tuple[int, _Ending]]:
    """Each with the two messages before it, which outlast trimming and new instructions."""
    ending: _Ending = ()
    for at, entry in enumerate(record.entries):
        if entry.message.role == "assistant":
            yield at, ending
        if entry.message.role != "system":
            ending = (*ending[-1:], entry.message)


def _goes_on(conversation: Conversation, record: Record, at: int) -> bool:
    earlier, _ = conversation.records[-1]
    is_unanswered = not earlier.responses and earlier.entries[-1].message is NO_REPLY
    if at == len(record.entries) - 1:  # a retry, unless all that it adds is the missing reply
        return is_unanswered and not record.responses and record.entries[at].message is not NO_REPLY
    if earlier.responses or is_unanswered:
        return True
    if len(earlier.entries) != at + 1:
        return False
    pairs = zip(earlier.entries, record.entries, strict=False)
    return all(old.message == new.message or old.message.role == "system" for old, new in pairs)


def _take_reply(asked: Entry, logged: Entry) -> None:
    """A log of requests alone shows each reply only in the next request."""
    if asked.message is NO_REPLY:
        asked.message, asked.answer = logged.message, asked.answer or logged.answer
        asked.model = logged.model or asked.model
